/* Has a game's runner turn one of its native replays into a demo. */
#include "server/verify/verifier_internal.h"

#include "proto/json/write.h"

#include <stdio.h>
#include <string.h>

/* The name without its folders, or without the bundle that holds it: "week.zip!a.lmp". */
static const char *base_name(const char *file)
{
    const char *name = path_file_name(file);
    const char *member = strrchr(name, '!');
    const char *dot = strchr(name, '.');
    return member != NULL && dot != NULL && dot < member ? member + 1 : name;
}

bool verifier_imports(verifier *self, const char *file)
{
    bool found = false;
    catalog *games = verifier_hold_catalog(self);
    for (const catalog_game *game = games->games; game != NULL && !found; game = game->next) {
        found = catalog_game_imports(game, base_name(file));
    }
    verifier_release_catalog(self, games);
    return found;
}

static const catalog_game *find_importer(const catalog *games, const char *name, const char *chosen,
                                         reason *why)
{
    const catalog_game *preferred = chosen != NULL ? catalog_find_game(games, chosen) : NULL;
    if (preferred != NULL && catalog_game_imports(preferred, name)) {
        return preferred;
    }
    const catalog_game *found = NULL;
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        if (!catalog_game_imports(game, name)) {
            continue;
        }
        if (found != NULL) {
            refuse(why, REASON_UNKNOWN_GAME, "both %s and %s import %s; choose with --game",
                   found->name, game->name, name);
            return NULL;
        }
        found = game;
    }
    if (found == NULL) {
        refuse(why, REASON_UNKNOWN_GAME, "%s fits the \"replays\" of no game.json", name);
    }
    return found;
}

static bool choose_game(verifier *self, const verify_options *options, char name[DEMO_NAME_SIZE],
                        reason *why)
{
    const char *chosen = options->game != NULL ? options->game : verifier_settings_of(self)->game;
    catalog *games = verifier_hold_catalog(self);
    const catalog_game *game = find_importer(games, base_name(options->file), chosen, why);
    if (game != NULL) {
        memcpy(name, game->name, DEMO_NAME_SIZE);
    }
    verifier_release_catalog(self, games);
    return game != NULL;
}

static bool ask_import(verifier *self, const char *game, const char *file, bytes content,
                       buffer *reply, reason *why)
{
    buffer members = {0};
    json_begin_object(&members, NULL);
    json_write_text(&members, "op", "import");
    json_write_text(&members, "file", base_name(file));
    json_write_text(&members, "source", file);
    json_write_base64(&members, "data", content);
    json_end_object(&members);
    /* The tape's length is not known yet, so the deadline takes each byte for a step. */
    uint32_t most_steps = verifier_settings_of(self)->limits.steps;
    runner_question question = {game, NULL, buffer_bytes(&members),
                                content.size < most_steps ? (uint32_t)content.size : most_steps};
    bool answered =
        members.failed ? refuse_out_of_memory(why) : verifier_ask(self, &question, reply, why);
    buffer_free(&members);
    return answered;
}

/* Writes the level that the replay names, or else the one that the user or the catalog offers. */
static bool write_level(verifier *self, const char *game, bytes imported, const char *offered,
                        buffer *out, reason *why)
{
    if (json_is_set(json_member(imported, "levelHash"))) {
        return true;
    }
    char version[DEMO_NAME_SIZE] = "";
    char name[DEMO_LABEL_SIZE] = "";
    json_read_text(json_member(imported, "gameVersion"), version, sizeof version);
    json_read_text(json_member(imported, "level"), name, sizeof name);
    game_facts facts;
    if (!verifier_find_level(self, game, version, name[0] != '\0' ? name : offered, &facts, why)) {
        return false;
    }
    json_write_text(out, "levelHash", facts.level_hash);
    if (!json_is_set(json_member(imported, "level"))) {
        json_write_text(out, "level", facts.level);
    }
    return true;
}

static bool write_demo(verifier *self, const char *game, bytes imported, const char *level,
                       buffer *out, reason *why)
{
    static const char *const keys[] = {"gameVersion", "level", "levelHash",  "platform",   "start",
                                       "tape",        "claim", "buildStamp", "checkpoints"};
    if (json_type_of(json_member(imported, "tape")) != JSON_OBJECT) {
        return refuse(why, REASON_RUNNER_PROTOCOL,
                      "the runner of %s answered import with no demo.tape", game);
    }
    json_begin_object(out, NULL);
    json_write_text(out, "format", demo_format_name(DEMO_RUNPROOF));
    json_write_integer(out, "version", 1);
    json_write_text(out, "game", game);
    if (!write_level(self, game, imported, level, out, why)) {
        return false;
    }
    for (size_t index = 0; index < sizeof keys / sizeof *keys; index++) {
        bytes value = json_member(imported, keys[index]);
        if (json_is_set(value)) {
            json_write_raw(out, keys[index], value);
        }
    }
    json_end_object(out);
    return !out->failed || refuse_out_of_memory(why);
}

bool verifier_import(verifier *self, bytes content, const verify_options *options,
                     buffer *demo_text, reason *why)
{
    size_t limit = verifier_settings_of(self)->limits.upload_size;
    if (content.size > limit) {
        return refuse(why, REASON_TOO_LARGE, "the replay is over the limit of %zu bytes", limit);
    }
    char game[DEMO_NAME_SIZE];
    if (!choose_game(self, options, game, why)) {
        return false;
    }
    buffer reply = {0};
    bool imported = ask_import(self, game, options->file, content, &reply, why) &&
                    write_demo(self, game, json_member(buffer_bytes(&reply), "demo"),
                               options->level, demo_text, why);
    buffer_free(&reply);
    return imported;
}

bool verifier_read_native(verifier *self, bytes content, const verify_options *options,
                          buffer *demo_text, demo *recording, reason *why)
{
    *recording = (demo){0};
    if (!verifier_import(self, content, options, demo_text, why)) {
        return false;
    }
    demo_limits limits = verifier_settings_of(self)->limits;
    limits.upload_size = limits.expanded_size;
    if (demo_read(buffer_bytes(demo_text), &limits, recording, why)) {
        return true;
    }
    if (why->code == REASON_MALFORMED) {
        refuse(why, REASON_RUNNER_PROTOCOL, "the runner of %s answered import with a bad demo: %s",
               recording->labels.game, why->message);
    }
    return false;
}
