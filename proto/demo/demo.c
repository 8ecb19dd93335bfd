/* Reads a demo's envelope, labels and tape. The inputs themselves are the game's to read. */
#include "proto/demo/demo.h"

#include "proto/base/utf8.h"
#include "proto/demo/checkpoints.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const demo_limits demo_default_limits = {.upload_size = 16 << 20,
                                         .expanded_size = 64 << 20,
                                         .depth = JSON_DEFAULT_DEPTH,
                                         .steps = 2000000,
                                         .checkpoints = 100000};

enum {
    LONGEST_LABEL = 4096,
    QUOTED_SIZE = 16,
    NEWEST_FLUTTER3D_TAPE = 2
};

#define KEYS(X)                          \
    X(FORMAT, "format")                  \
    X(VERSION, "version")                \
    X(GAME, "game")                      \
    X(GAME_VERSION, "gameVersion")       \
    X(LEVEL, "level")                    \
    X(LEVEL_HASH, "levelHash")           \
    X(PLATFORM, "platform")              \
    X(BUILD_STAMP, "buildStamp")         \
    X(START, "start")                    \
    X(TAPE, "tape")                      \
    X(CHECKPOINTS, "checkpoints")        \
    X(CLAIM, "claim")                    \
    X(SEALED, "sealed")                  \
    X(RUN, "run")                        \
    X(SIMULATION, "simulation")          \
    X(PHYSICS, "physics")                \
    X(CONSENT, "consent")                \
    X(REQUIRES, "requires")              \
    X(LEVEL_SWAPS, "levelSwaps")         \
    X(EXTERNAL_INPUTS, "externalInputs") \
    X(LOOP_CHANGES, "loopChanges")

#define KEY_ENUM(name, text) KEY_##name,
#define KEY_TEXT(name, text) text,
typedef enum key {
    KEYS(KEY_ENUM) KEY_COUNT
} key;
static const char *const keys[KEY_COUNT] = {KEYS(KEY_TEXT)};

static const struct {
    const char *id;
    int newest_version;
} formats[] = {[DEMO_RUNPROOF] = {"runproof.demo", 1}, [DEMO_FLUTTER3D] = {"f3d.run", 5}};

const char *demo_format_name(demo_format format)
{
    return formats[format].id;
}

static bool expected(reason *why, const char *path, bytes found, const char *what)
{
    return refuse(why, REASON_MALFORMED, "%s: %sexpected %s", path,
                  found.data == NULL ? "missing; " : "", what);
}

/* Past white space, byte-order marks and the zeros of UTF-16, which the scan refuses by name. */
static size_t skip_lead(bytes text)
{
    static const char lead[] = " \t\r\n\xef\xbb\xbf\xff\xfe";
    size_t at = 0;
    while (at < text.size && memchr(lead, text.data[at], sizeof lead) != NULL) {
        at++;
    }
    return at;
}

bool demo_could_begin(bytes head)
{
    size_t at = skip_lead(head);
    return compression_of(head) != COMPRESSION_NONE || (at < head.size && head.data[at] == '{');
}

static bool read_envelope(const bytes *member, demo *recording, reason *why)
{
    bytes format = member[KEY_FORMAT];
    bool old_flutter3d =
        !json_is_set(format) && json_is_set(member[KEY_RUN]) && json_is_set(member[KEY_LEVEL_HASH]);
    if (old_flutter3d || json_string_is(format, formats[DEMO_FLUTTER3D].id)) {
        recording->format = DEMO_FLUTTER3D;
    } else if (!json_string_is(format, formats[DEMO_RUNPROOF].id)) {
        recording->foreign = member[KEY_TAPE].data == NULL;
        return expected(why, keys[KEY_FORMAT], format, "\"runproof.demo\" or \"f3d.run\"");
    }
    int64_t version = 0;
    if (!json_read_integer(member[KEY_VERSION], 1, INT32_MAX, &version)) {
        return expected(why, keys[KEY_VERSION], member[KEY_VERSION], "a whole number from 1");
    }
    recording->version = (int)version;
    int newest = formats[recording->format].newest_version;
    return version <= newest ||
           refuse(why, REASON_UNSUPPORTED_VERSION,
                  "version: this is %s version %d, and the newest that this runproof reads is %d",
                  formats[recording->format].id, recording->version, newest);
}

static bool read_name(const bytes *member, key which, char *out, reason *why)
{
    bytes value = member[which];
    if (!json_is_set(value) || json_read_text(value, out, DEMO_NAME_SIZE)) {
        return true;
    }
    out[0] = '\0';
    return expected(why, keys[which], value, "a string of at most 128 bytes");
}

static bool read_label(const bytes *member, key which, char *out, reason *why)
{
    char text[LONGEST_LABEL + 1];
    if (!json_is_set(member[which])) {
        return true;
    }
    if (!json_read_text(member[which], text, sizeof text)) {
        return expected(why, keys[which], member[which], "a string of at most 4096 bytes");
    }
    size_t size = strnlen(text, DEMO_LABEL_SIZE - 1);
    while (size > 0 && (text[size] & 0xc0) == 0x80) { /* inside a character */
        size--;
    }
    memcpy(out, text, size);
    out[size] = '\0';
    return true;
}

static bool read_labels(const bytes *member, demo *recording, reason *why)
{
    demo_labels *labels = &recording->labels;
    /* flutter3d passes over a platform that is not text. */
    bool has_platform =
        recording->format == DEMO_RUNPROOF || json_type_of(member[KEY_PLATFORM]) == JSON_STRING;
    return read_name(member, KEY_GAME, labels->game, why) &&
           read_name(member, KEY_GAME_VERSION, labels->game_version, why) &&
           read_name(member, KEY_LEVEL_HASH, labels->level_hash, why) &&
           read_label(member, KEY_LEVEL, labels->level, why) &&
           read_label(member, KEY_BUILD_STAMP, labels->build_stamp, why) &&
           (!has_platform || read_label(member, KEY_PLATFORM, labels->platform, why)) &&
           (labels->level_hash[0] != '\0' ||
            expected(why, keys[KEY_LEVEL_HASH], member[KEY_LEVEL_HASH], "the level's hash"));
}

static bool read_object(const bytes *member, key which, bytes *out, reason *why)
{
    if (json_type_of(member[which]) == JSON_OBJECT) {
        *out = member[which];
        return true;
    }
    /* Lua writes an empty table as a list. */
    bool is_absent =
        !json_is_set(member[which]) || (which == KEY_CLAIM && json_is_empty(member[which]));
    return is_absent || expected(why, keys[which], member[which], "an object");
}

/* Counts no further than one past `limit`. */
static int64_t count_items(bytes list, uint32_t limit)
{
    int64_t count = 0;
    json_cursor cursor = json_enter(list);
    for (bytes item; count <= limit && json_next_item(&cursor, &item);) {
        count++;
    }
    return count;
}

static bool read_length(bytes frames, bytes declared, uint32_t limit, demo *recording, reason *why)
{
    int64_t steps = 0;
    if ((json_is_set(declared) || !json_is_set(frames)) &&
        !json_read_integer(declared, 1, INT64_MAX, &steps)) {
        return expected(why, "tape.steps", declared, "a whole number from 1, or tape.frames");
    }
    int64_t length = json_is_set(frames) ? count_items(frames, limit) : steps;
    if (length > limit) {
        return refuse(why, REASON_TOO_LARGE, "tape: over the limit of %" PRIu32 " steps", limit);
    }
    if (length == 0) {
        return expected(why, "tape.frames", frames, "a list of at least one step");
    }
    if (steps != 0 && steps != length) {
        return refuse(why, REASON_MALFORMED,
                      "tape.steps: is %" PRId64 ", but tape.frames has %" PRId64, steps, length);
    }
    recording->steps = (uint32_t)length;
    return true;
}

static bool read_tape(bytes tape, const demo_limits *limits, demo *recording, reason *why)
{
    if (json_type_of(tape) != JSON_OBJECT) {
        return expected(why, keys[KEY_TAPE], tape, "an object");
    }
    tape_members members = tape_members_of(tape);
    recording->tape = tape;
    recording->packed = json_is_set(members.packed);
    recording->frames = json_is_set(members.frames) ? members.frames : (bytes){0};
    if (recording->packed && recording->frames.data != NULL) {
        return refuse(why, REASON_MALFORMED, "tape: has both frames and packed; give one of them");
    }
    int64_t version = 0;
    if (recording->format == DEMO_FLUTTER3D &&
        json_read_integer(json_member(tape, "version"), NEWEST_FLUTTER3D_TAPE + 1, INT32_MAX,
                          &version)) {
        return refuse(why, REASON_UNSUPPORTED_VERSION,
                      "tape.version: is %" PRId64 ", and the newest that this runproof reads is %d",
                      version, NEWEST_FLUTTER3D_TAPE);
    }
    int64_t seed = 0;
    recording->has_seed = json_read_integer(members.seed, 0, UINT32_MAX, &seed);
    recording->seed = (uint32_t)seed;
    recording->spelling = tape_spelling_of(&members);
    return read_length(recording->frames, members.steps_text, limits->steps, recording, why);
}

static bool changes_the_simulation(bytes loop_changes)
{
    json_cursor cursor = json_enter(loop_changes);
    for (bytes change; json_next_item(&cursor, &change);) {
        bytes kind = json_member(change, "kind");
        bool affects = !json_string_is(kind, "timeScale");
        if (json_string_is(kind, "plugin")) {
            json_read_bool(json_member(json_member(change, "change"), "simulation"), &affects);
        }
        if (affects) {
            return true;
        }
    }
    return false;
}

static const char *unsupported_feature(const bytes *member)
{
    if (count_items(member[KEY_LEVEL_SWAPS], 1) > 0) {
        return "level swaps (levelSwaps)";
    }
    if (count_items(member[KEY_EXTERNAL_INPUTS], 1) > 0) {
        return "external inputs (externalInputs)";
    }
    if (changes_the_simulation(member[KEY_LOOP_CHANGES])) {
        return "loop changes that affect the simulation (loopChanges)";
    }
    return count_items(member[KEY_REQUIRES], 1) > 0 ? "required extensions (requires)" : NULL;
}

static bool read_flutter3d(const bytes *member, demo *recording, reason *why)
{
    for (key list = KEY_REQUIRES; list <= KEY_LOOP_CHANGES; list++) {
        if (json_is_set(member[list]) && json_type_of(member[list]) != JSON_ARRAY) {
            return expected(why, keys[list], member[list], "a list");
        }
    }
    recording->unsupported = unsupported_feature(member);

    if (json_type_of(member[KEY_PHYSICS]) == JSON_STRING) {
        recording->physics = member[KEY_PHYSICS];
    }
    if (!read_object(member, KEY_SIMULATION, &recording->simulation, why)) {
        return false;
    }
    bytes genre_version = json_member(recording->simulation, "genreVersion");
    int64_t number = 0;
    if (json_read_integer(genre_version, 0, INT32_MAX, &number)) {
        snprintf(recording->labels.game_version, sizeof recording->labels.game_version, "%" PRId64,
                 number);
    } else if (json_is_set(genre_version)) {
        return expected(why, "simulation.genreVersion", genre_version, "a whole number");
    }
    return read_object(member, KEY_RUN, &recording->start, why) &&
           (recording->start.data != NULL ||
            expected(why, keys[KEY_RUN], recording->start, "a snapshot"));
}

/* flutter3d's telemetry uploads and share bundles hold a whole run file under `run`. */
static bool is_flutter3d_wrapper(const bytes *member)
{
    bytes format = member[KEY_FORMAT];
    if (json_is_set(format)) {
        return json_string_is(format, "f3d.telemetry") || json_string_is(format, "f3d.share");
    }
    bool has_own_keys =
        json_is_set(member[KEY_CONSENT]) || json_type_of(member[KEY_LEVEL]) == JSON_OBJECT;
    return has_own_keys && json_is_set(member[KEY_GAME]) && !json_is_set(member[KEY_TAPE]);
}

static bool refuse_as_no_demo(const demo *recording, reason *why)
{
    buffer beginning = {0};
    utf8_append_printable(&beginning, utf8_cut(recording->content.text, QUOTED_SIZE));
    bool is_compressed = recording->compression != COMPRESSION_NONE;
    refuse(why, REASON_MALFORMED,
           "this is no demo: %s%s%sit begins with \"%s\". A demo is a JSON object, plain or "
           "compressed once with zstd or gzip; send its own bytes, not a form or base64",
           is_compressed ? "inside its " : "",
           is_compressed ? compression_name(recording->compression) : "", is_compressed ? " " : "",
           beginning.size > 0 ? beginning.data : "");
    buffer_free(&beginning);
    return false;
}

/* The scan has better words for text that is blank, in UTF-16 or begins with a comment. */
static bool is_plainly_no_json(bytes text)
{
    size_t at = skip_lead(text);
    return at < text.size && text.data[at] != '{' && text.data[at] != '/';
}

static bool read_document(const demo_limits *limits, demo *recording, reason *why)
{
    if (json_type_of(recording->root) != JSON_OBJECT) {
        recording->foreign = true;
        return refuse_as_no_demo(recording, why);
    }
    bytes member[KEY_COUNT];
    json_members(recording->root, keys, member, KEY_COUNT);
    if (is_flutter3d_wrapper(member)) {
        if (json_type_of(member[KEY_RUN]) != JSON_OBJECT) {
            recording->foreign = true;
            return refuse(why, REASON_MALFORMED,
                          "run: missing; this flutter3d upload or share file holds no run");
        }
        recording->root = member[KEY_RUN];
        json_members(recording->root, keys, member, KEY_COUNT);
    }
    if (!read_envelope(member, recording, why) || !read_labels(member, recording, why)) {
        return false;
    }
    json_read_bool(member[KEY_SEALED], &recording->sealed);
    bool has_start = recording->format == DEMO_FLUTTER3D
                         ? read_flutter3d(member, recording, why)
                         : read_object(member, KEY_START, &recording->start, why);
    if (!has_start || !read_object(member, KEY_CLAIM, &recording->claim, why)) {
        return false;
    }
    return read_tape(member[KEY_TAPE], limits, recording, why) &&
           demo_read_checkpoints(member[KEY_CHECKPOINTS], limits, recording, why);
}

bool demo_read(bytes upload, const demo_limits *limits, demo *out, reason *why)
{
    *out = (demo){.compression = compression_of(upload)};
    if (upload.size > limits->upload_size) {
        return refuse(why, REASON_TOO_LARGE, "the demo is over the limit of %zu bytes",
                      limits->upload_size);
    }
    if (!compression_expand(upload, limits->expanded_size, limits->memory, &out->content, why)) {
        return false;
    }
    if (!json_scan(out->content.text, limits->depth, &out->root, why)) {
        out->foreign = out->compression != COMPRESSION_NONE && !demo_could_begin(out->content.text);
        out->root = (bytes){0};
        return is_plainly_no_json(out->content.text) && refuse_as_no_demo(out, why);
    }
    return read_document(limits, out, why);
}

void demo_free(demo *recording)
{
    buffer_free(&recording->checkpoints.trail);
    expansion_free(&recording->content);
}
