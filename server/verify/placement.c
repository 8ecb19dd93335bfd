/* Threads that want the same level each hash it, and the first to finish publishes the result. So
 * nobody waits for another thread's runner. */
#include "server/verify/placement.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/catalog/builtin.h"
#include "server/support/log.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* In one search, before the runner is taken to be at fault rather than a level. */
    MOST_CRASHES = 3,
    MOST_LISTED = 10
};

typedef enum search_extent {
    ALREADY_HASHED,
    SAME_NAME,
    EVERY_LEVEL
} search_extent;

/* While a runner has failed on some level, nobody can say that a level is unknown. */
typedef struct search {
    runner_pool *pool;
    bytes name;
    const char *hash; /* NULL matches nothing */
    int crashes_left;
    reason failure;
} search;

bool ask_level_hash(runner *child, const char *path, char hash[DEMO_NAME_SIZE], reason *why)
{
    buffer members = {0};
    json_write_text(&members, "op", "level");
    json_write_text(&members, "path", path);
    runner_request request = {.parts = {buffer_bytes(&members)}};
    runner_answer answer = {0};
    hash[0] = '\0';
    bool asked =
        members.failed ? refuse_out_of_memory(why) : runner_ask(child, &request, &answer, why);
    if (asked && answer.error.data != NULL) {
        bytes message = json_member(answer.error, "message");
        asked = !json_string_is(json_member(answer.error, "code"), reason_name(REASON_BUSY));
        refuse(why, asked ? REASON_UNKNOWN_LEVEL : REASON_BUSY, "the runner gave no cause");
        char text[REASON_MESSAGE_SIZE];
        if (json_read_text(message, text, sizeof text)) {
            refuse(why, why->code, "%s", text);
        }
    } else if (asked) {
        bytes value = json_member(answer.root, "levelHash");
        asked =
            (json_read_text(value, hash, DEMO_NAME_SIZE) && hash[0] != '\0') ||
            runner_protocol_error(child, why, "gave no levelHash, of 1 to 128 bytes, for %s", path);
    }
    buffer_free(&answer.line);
    buffer_free(&members);
    return asked;
}

static bool hash_level(runner_pool *pool, const placement *place, reason *why)
{
    runner_spec *spec = &place->version->runner;
    const char *path = path_list_at(&place->game->levels, place->level);
    runner *child = pool_borrow(pool, spec, false, why);
    if (child == NULL) {
        return false;
    }
    char hash[DEMO_NAME_SIZE];
    bool asked = ask_level_hash(child, path, hash, why);
    pool_return(pool, spec, child);
    char *kept = asked ? strdup(hash) : NULL;
    if (kept == NULL) {
        return asked && refuse_out_of_memory(why);
    }
    char *none = NULL;
    if (!atomic_compare_exchange_strong(&place->version->hashes[place->level], &none, kept)) {
        free(kept);
    } else if (hash[0] == '\0') {
        log_message(LOG_WARNING, "%s: %s is passed over: %s", spec->label, path, why->message);
    }
    return true;
}

/* The level's hash, asked for if need be. Empty if the runner refuses the level, or fails. */
static const char *hash_of(search *lookup, const placement *place)
{
    _Atomic(char *) *slot = &place->version->hashes[place->level];
    reason why;
    if (atomic_load(slot) == NULL && lookup->crashes_left > 0 &&
        !hash_level(lookup->pool, place, &why)) {
        bool may_be_the_level = why.code == REASON_RUNNER_CRASHED &&
                                !atomic_load(&place->version->runner.fails_to_start);
        lookup->crashes_left = may_be_the_level ? lookup->crashes_left - 1 : 0;
        lookup->failure = why;
    }
    const char *hash = atomic_load(slot);
    return hash != NULL ? hash : "";
}

static bool has_name(const placement *place, bytes name)
{
    return bytes_same(level_name(path_list_at(&place->game->levels, place->level)), name);
}

static bool search_levels(search *lookup, search_extent extent, placement *place)
{
    size_t count = path_list_count(&place->game->levels);
    for (place->level = place->version->first_level; place->level < count; place->level++) {
        if (extent == SAME_NAME && !has_name(place, lookup->name)) {
            continue;
        }
        const char *hash = extent == ALREADY_HASHED
                               ? atomic_load(&place->version->hashes[place->level])
                               : hash_of(lookup, place);
        if (hash != NULL && lookup->hash != NULL && strcasecmp(hash, lookup->hash) == 0) {
            place->level_hash = hash;
            return true;
        }
    }
    return false;
}

static bool refuse_level(const search *lookup, placement place, reason *why)
{
    size_t count = path_list_count(&place.game->levels);
    for (place.level = place.version->first_level; place.level < count; place.level++) {
        const char *hash = atomic_load(&place.version->hashes[place.level]);
        if (hash != NULL && hash[0] != '\0' && has_name(&place, lookup->name)) {
            return refuse(why, REASON_UNKNOWN_LEVEL,
                          "level \"%.*s\" has hash %s, but this demo was recorded on %s; keep that "
                          "edition under levels/",
                          (int)lookup->name.size, lookup->name.data, hash, lookup->hash);
        }
    }
    return refuse(why, REASON_UNKNOWN_LEVEL,
                  "%s has no level with hash %s; add its file under %s/levels/ of a --games folder",
                  place.version->runner.label, lookup->hash, place.game->name);
}

static bool refuse_game(const catalog *games, const char *name, reason *why)
{
    refuse(why, REASON_UNKNOWN_GAME, "there is no game called \"%s\", %s", name,
           games->games != NULL ? "only" : "nor any other; add its runner with --games");
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        refuse(why, why->code, "%s %s%s", why->message, game->name,
               game->next != NULL ? "," : "; add its runner with --games");
    }
    return false;
}

static bool find_version(const char *name, placement *place, reason *why)
{
    place->version = catalog_find_version(place->game, name);
    return place->version != NULL ||
           refuse(why, REASON_UNKNOWN_GAME_VERSION,
                  "there is no runner for version \"%s\" of %s, whose latest is \"%s\"", name,
                  place->game->name, place->game->latest);
}

static bool find_level(search *lookup, placement *place, reason *why)
{
    lookup->crashes_left = MOST_CRASHES;
    for (search_extent extent = ALREADY_HASHED; extent <= EVERY_LEVEL; extent++) {
        if (search_levels(lookup, extent, place)) {
            return true;
        }
    }
    if (lookup->failure.code == REASON_NONE) {
        return refuse_level(lookup, *place, why);
    }
    *why = lookup->failure;
    return false;
}

/* Every game is searched, so that the answer does not depend on what was hashed before. */
static bool find_game(const catalog *games, search *lookup, const char *version, placement *place,
                      reason *why)
{
    for (search_extent extent = SAME_NAME; extent <= EVERY_LEVEL && place->game == NULL; extent++) {
        for (const catalog_game *game = games->games; game != NULL; game = game->next) {
            catalog_version *named = catalog_find_version(game, version);
            placement tried = {game, named != NULL ? named : catalog_find_version(game, NULL)};
            lookup->crashes_left = MOST_CRASHES;
            if (!search_levels(lookup, extent, &tried)) {
                continue;
            }
            if (place->game != NULL) {
                refuse(
                    why, REASON_UNKNOWN_GAME,
                    "the demo names no game, and both %s and %s have its level; choose with --game",
                    place->game->name, game->name);
                *place = (placement){0};
                return false;
            }
            *place = tried;
        }
    }
    if (place->game != NULL) {
        return find_version(version, place, why);
    }
    if (lookup->failure.code == REASON_NONE) {
        return refuse(why, REASON_UNKNOWN_LEVEL,
                      "the demo names no game, and none has a level with hash %s; add its game's "
                      "runner and level with --games",
                      lookup->hash);
    }
    *why = lookup->failure;
    return false;
}

bool placement_find(const catalog *games, runner_pool *pool, const placement_query *query,
                    placement *place, reason *why)
{
    search lookup = {pool, level_name(query->level), query->level_hash};
    *place = (placement){0};
    if (query->game[0] == '\0' && query->level_hash[0] != '\0') {
        return find_game(games, &lookup, query->version, place, why);
    }
    place->game = catalog_find_game(games, query->game);
    if (place->game == NULL) {
        return refuse_game(games, query->game, why);
    }
    return find_version(query->version, place, why) &&
           (query->level_hash[0] == '\0' || find_level(&lookup, place, why));
}

bool placement_find_under(const catalog *games, runner_pool *pool, const placement_query *query,
                          const char *version, placement *place, reason *why)
{
    bool recorded = placement_find(games, pool, query, place, why);
    if ((!recorded && why->code != REASON_UNKNOWN_GAME_VERSION) ||
        !find_version(version, place, why)) {
        return false;
    }
    search lookup = {pool, level_name(query->level), query->level_hash, .crashes_left = 1};
    if (recorded && place->level >= place->version->first_level) {
        place->level_hash = hash_of(&lookup, place);
        if (place->level_hash[0] != '\0') {
            return true;
        }
    }
    return find_level(&lookup, place, why);
}

/* "court" names court.json and court.map alike. An empty name fits every level. */
static bool is_called(const char *path, const char *name)
{
    const char *file = path_file_name(path);
    const char *dot = strrchr(file, '.');
    bytes stem = {file, dot != NULL ? (size_t)(dot - file) : strlen(file)};
    return name[0] == '\0' || bytes_equal(level_name(path), name) || bytes_equal(stem, name) ||
           strcmp(file, name) == 0;
}

/* Built-in levels come first, and earlier editions lie deeper than the present one. */
static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (const char *slash = path; (slash = strchr(slash, '/')) != NULL; slash++) {
        depth++;
    }
    return strncmp(path, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0 ? 0 : depth + 1;
}

static bool refuse_name(const placement *place, const char *name, reason *why)
{
    if (name[0] == '\0') {
        refuse(why, REASON_UNKNOWN_LEVEL, "no level is named; choose with --level. %s has",
               place->game->name);
    } else {
        refuse(why, REASON_UNKNOWN_LEVEL, "there is no level called \"%s\". %s has", name,
               place->game->name);
    }
    size_t first = place->version->first_level;
    size_t count = path_list_count(&place->game->levels);
    for (size_t level = first; level < count && level < first + MOST_LISTED; level++) {
        bytes other = level_name(path_list_at(&place->game->levels, level));
        refuse(why, why->code, "%s%s %.*s", why->message, level > first ? "," : "", (int)other.size,
               other.data);
    }
    const char *ending = count == first ? " none" : count > first + MOST_LISTED ? " and more" : "";
    return refuse(why, why->code, "%s%s", why->message, ending);
}

bool placement_find_by_name(const catalog *games, runner_pool *pool, const placement_query *query,
                            placement *place, reason *why)
{
    if (!placement_find(games, pool, query, place, why)) {
        return false;
    }
    size_t matches = 0;
    size_t least_depth = SIZE_MAX;
    const path_list *levels = &place->game->levels;
    for (size_t level = place->version->first_level; level < path_list_count(levels); level++) {
        const char *path = path_list_at(levels, level);
        if (!is_called(path, query->level)) {
            continue;
        }
        matches++;
        if (depth_of(path) < least_depth) {
            least_depth = depth_of(path);
            place->level = level;
        }
    }
    if (matches == 0 || (matches > 1 && query->level[0] == '\0')) {
        return refuse_name(place, query->level, why);
    }
    search lookup = {pool, .crashes_left = 1};
    place->level_hash = hash_of(&lookup, place);
    if (lookup.failure.code != REASON_NONE) {
        *why = lookup.failure;
        return false;
    }
    return place->level_hash[0] != '\0' ||
           refuse(why, REASON_UNKNOWN_LEVEL, "the runner of %s refuses the level %s",
                  place->version->runner.label, path_list_at(levels, place->level));
}

bool placement_hash_all(runner_pool *pool, const catalog_game *game, catalog_version *version,
                        reason *why)
{
    search lookup = {pool, .crashes_left = MOST_CRASHES};
    placement place = {game, version};
    search_levels(&lookup, EVERY_LEVEL, &place);
    *why = lookup.failure;
    return why->code == REASON_NONE;
}
