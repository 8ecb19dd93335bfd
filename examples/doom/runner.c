/* The runner protocol: one JSON request a line in, one answer a line out. */
#include "doom.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    HEX_SIZE = 17,
    MESSAGE_SIZE = 400,
    BASE64 = sodium_base64_VARIANT_ORIGINAL
};

static const char *const player_names[MOST_PLAYERS] = {"player1", "player2", "player3", "player4"};

static const char *engine;
static const char *error_code;
static char error_message[MESSAGE_SIZE];

bool refuse(const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error_message, sizeof error_message, format, arguments);
    va_end(arguments);
    error_code = code;
    return false;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (memory == NULL) {
        perror("doom");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text_of(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(member(object, name));
    return text != NULL ? text : "";
}

static const char *to_hex(uint64_t digest, char hex[HEX_SIZE])
{
    snprintf(hex, HEX_SIZE, "%016" PRIx64, digest);
    return hex;
}

static bool open_level(const cJSON *request, doom_level *level, char hex[HEX_SIZE])
{
    uint64_t hash = 0;
    return level_open(text_of(request, "path"), level) && level_hash(level, &hash) &&
           to_hex(hash, hex) != NULL;
}

static bool answer_level(const cJSON *request, cJSON *answer)
{
    doom_level level;
    char hex[HEX_SIZE];
    return open_level(request, &level, hex) && cJSON_AddStringToObject(answer, "levelHash", hex);
}

static bool answer_import(const cJSON *request, cJSON *answer)
{
    const char *base64 = text_of(request, "data");
    size_t size = strlen(base64);
    uint8_t *lmp = allocate(size, 1);
    if (sodium_base642bin(lmp, size, base64, size, NULL, &size, NULL, BASE64) != 0) {
        size = 0;
    }
    doom_demo demo = {0};
    bool is_demo = demo_from_lmp(lmp, size, &demo);
    if (is_demo) {
        char level[NAME_MAX];
        cJSON *imported = cJSON_AddObjectToObject(answer, "demo");
        cJSON_AddItemToObject(imported, "tape", demo_to_tape(&demo));
        if (level_find_for(&demo, lmp, size, level)) {
            cJSON_AddStringToObject(imported, "level", level);
        }
    }
    free(demo.inputs);
    free(lmp);
    return is_demo;
}

/* A demo that has been played. Steps count from 1. */
typedef struct replay {
    doom_level level;
    doom_demo demo;
    playback played;
} replay;

static const player_state *players_at(const replay *run, size_t step)
{
    return run->played.states + (step - 1) * (size_t)run->demo.players;
}

static uint64_t digest_of(const player_state *players, int count)
{
    return XXH3_64bits(players, (size_t)count * sizeof *players);
}

static bool is_step(const replay *run, const cJSON *step)
{
    return step->valueint >= 1 && (size_t)step->valueint <= run->demo.tics;
}

/* The low 16 bits of digests, as a trail and a section hold them. */
typedef struct short_digests {
    uint8_t *bytes;
    size_t size;
} short_digests;

static void add_short_digest(short_digests *list, uint64_t digest)
{
    list->bytes[list->size++] = (uint8_t)digest;
    list->bytes[list->size++] = (uint8_t)(digest >> 8);
}

static void write_and_free(cJSON *object, const char *name, short_digests list)
{
    size_t room = sodium_base64_encoded_len(list.size, BASE64);
    char *text = allocate(room, 1);
    cJSON_AddStringToObject(object, name,
                            sodium_bin2base64(text, room, list.bytes, list.size, BASE64));
    free(text);
    free(list.bytes);
}

static bool write_digests(const replay *run, const cJSON *steps, cJSON *answer)
{
    cJSON *digests = cJSON_AddArrayToObject(answer, "digests");
    const cJSON *step;
    cJSON_ArrayForEach (step, steps) {
        if (!is_step(run, step)) {
            return refuse("bad_input", "the tape has no step %d", step->valueint);
        }
        char hex[HEX_SIZE];
        uint64_t digest = digest_of(players_at(run, (size_t)step->valueint), run->demo.players);
        cJSON_AddItemToArray(digests, cJSON_CreateString(to_hex(digest, hex)));
    }
    return true;
}

static void write_trail(const replay *run, cJSON *answer)
{
    short_digests trail = {allocate(run->demo.tics, 2), 0};
    for (size_t step = 1; step <= run->demo.tics; step++) {
        add_short_digest(&trail, digest_of(players_at(run, step), run->demo.players));
    }
    write_and_free(answer, "trail", trail);
}

static void write_sections(const replay *run, const cJSON *steps, cJSON *answer)
{
    cJSON *sections = cJSON_AddObjectToObject(answer, "sections");
    for (int player = 0; player < run->demo.players; player++) {
        short_digests section = {allocate((size_t)cJSON_GetArraySize(steps), 2), 0};
        const cJSON *step;
        cJSON_ArrayForEach (step, steps) {
            const player_state *players = players_at(run, (size_t)step->valueint);
            add_short_digest(&section, digest_of(&players[player], 1));
        }
        write_and_free(sections, player_names[player], section);
    }
}

static void write_snapshot(const replay *run, const player_state *players, cJSON *snapshot)
{
    for (int index = 0; index < run->demo.players; index++) {
        const player_state *state = &players[index];
        cJSON *player = cJSON_AddObjectToObject(snapshot, player_names[index]);
        cJSON_AddNumberToObject(player, "x", state->x);
        cJSON_AddNumberToObject(player, "y", state->y);
        cJSON_AddNumberToObject(player, "z", state->z);
        cJSON_AddNumberToObject(player, "angle", state->angle);
        cJSON_AddNumberToObject(player, "sprite", state->sprite);
        cJSON_AddNumberToObject(player, "frame", state->frame);
        cJSON_AddNumberToObject(player, "episode", state->episode);
        cJSON_AddNumberToObject(player, "map", state->map);
    }
}

/* The state at the start is that after a tic in which the game is paused. */
static bool write_start(const replay *run, cJSON *snapshot)
{
    uint8_t paused[MOST_PLAYERS * INPUTS] = {[BUTTONS] = PAUSE_BUTTON};
    doom_demo demo = run->demo;
    demo.tics = 1;
    demo.inputs = paused;
    playback played = {0};
    bool has_played = engine_play(engine, &run->level, &demo, &played);
    if (has_played) {
        write_snapshot(run, played.states, snapshot);
    }
    free(played.states);
    return has_played;
}

static bool write_states(const replay *run, const cJSON *steps, cJSON *answer)
{
    cJSON *states = cJSON_AddObjectToObject(answer, "states");
    const cJSON *step;
    cJSON_ArrayForEach (step, steps) {
        char name[HEX_SIZE];
        snprintf(name, sizeof name, "%d", step->valueint);
        if (is_step(run, step)) {
            write_snapshot(run, players_at(run, (size_t)step->valueint),
                           cJSON_AddObjectToObject(states, name));
        } else if (step->valueint == 0 &&
                   !write_start(run, cJSON_AddObjectToObject(states, name))) {
            return false;
        }
    }
    return true;
}

/* A demo may go on to further maps, so its run ends where its tape does. */
static void write_result(const replay *run, cJSON *answer)
{
    const playback *played = &run->played;
    cJSON *result = cJSON_AddObjectToObject(answer, "result");
    cJSON_AddStringToObject(result, "state", played->maps > 0 ? "complete" : "playing");
    cJSON_AddItemToObject(result, "endStep",
                          played->maps > 0 ? cJSON_CreateNumber((double)run->demo.tics)
                                           : cJSON_CreateNull());
    cJSON_AddNumberToObject(result, "maps", played->maps);
    cJSON_AddNumberToObject(result, "tics", played->time_tics);
    cJSON_AddNumberToObject(result, "kills", played->kills);
    cJSON_AddNumberToObject(result, "items", played->items);
    cJSON_AddNumberToObject(result, "secrets", played->secrets);
}

static bool play(const cJSON *request, replay *run)
{
    char hex[HEX_SIZE];
    if (member(request, "start") != NULL) {
        return refuse("bad_start", "a Doom demo begins with a new game");
    }
    if (!demo_from_tape(member(request, "tape"), &run->demo) ||
        !open_level(request, &run->level, hex)) {
        return false;
    }
    if (member(request, "levelHash") != NULL && strcmp(hex, text_of(request, "levelHash")) != 0) {
        return refuse("unreadable", "%s has changed", text_of(request, "path"));
    }
    if (!level_has_map(&run->level, &run->demo)) {
        return refuse("unknown_level", "%s has no map %d in episode %d", text_of(request, "path"),
                      run->demo.map, run->demo.episode);
    }
    return engine_play(engine, &run->level, &run->demo, &run->played);
}

static bool write_replay(const replay *run, const cJSON *request, cJSON *answer)
{
    cJSON_AddNumberToObject(answer, "steps", (double)run->demo.tics);
    cJSON_AddTrueToObject(answer, "fresh");
    write_result(run, answer);
    if (!write_digests(run, member(request, "digestsAt"), answer)) {
        return false;
    }
    if (cJSON_IsTrue(member(request, "trail"))) {
        write_trail(run, answer);
    }
    if (cJSON_IsTrue(member(request, "sections"))) {
        write_sections(run, member(request, "digestsAt"), answer);
    }
    const cJSON *states_at = member(request, "statesAt");
    return states_at == NULL || write_states(run, states_at, answer);
}

static bool answer_replay(const cJSON *request, cJSON *answer)
{
    replay run = {0};
    bool has_answered = play(request, &run) && write_replay(&run, request, answer);
    free(run.played.states);
    free(run.demo.inputs);
    return has_answered;
}

static bool answer_request(const cJSON *request, cJSON *answer)
{
    const char *operation = text_of(request, "op");
    if (strcmp(operation, "level") == 0) {
        return answer_level(request, answer);
    }
    if (strcmp(operation, "import") == 0) {
        return answer_import(request, answer);
    }
    if (strcmp(operation, "replay") == 0) {
        return answer_replay(request, answer);
    }
    return refuse("unsupported_feature", "this runner has no operation \"%.40s\"", operation);
}

static void send_and_free(cJSON *message)
{
    char *line = cJSON_PrintUnformatted(message);
    if (line == NULL || puts(line) == EOF || fflush(stdout) != 0) {
        exit(EXIT_FAILURE);
    }
    free(line);
    cJSON_Delete(message);
}

int main(int count, char **words)
{
    if (count != 2) {
        fputs("usage: runner /path/to/dsda-doom\n", stderr);
        return EXIT_FAILURE;
    }
    engine = words[1];
    cJSON *greeting = cJSON_Parse("{\"protocol\": 1, \"ops\": [\"import\"], \"channels\": "
                                  "[\"maps\", \"tics\", \"kills\", \"items\", \"secrets\"]}");
    cJSON_AddItemToObject(greeting, "inputs", declare_inputs());
    send_and_free(greeting);

    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        cJSON *request = cJSON_Parse(line);
        cJSON *answer = cJSON_CreateObject();
        if (!answer_request(request, answer)) {
            cJSON_Delete(answer);
            answer = cJSON_CreateObject();
            cJSON *error = cJSON_AddObjectToObject(answer, "error");
            cJSON_AddStringToObject(error, "code", error_code);
            cJSON_AddStringToObject(error, "message", error_message);
        }
        cJSON_AddNumberToObject(answer, "id", cJSON_GetNumberValue(member(request, "id")));
        send_and_free(answer);
        cJSON_Delete(request);
    }
    free(line);
    return EXIT_SUCCESS;
}
