/* Reads a request and hands it to its operation. */
#include "proto/runner/request.h"

#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "proto/runner/edits.h"
#include "proto/state/state.h"
#include "runproof/state.h"

#include <stdlib.h>

enum {
    /* The verifier has applied its own limit; this one only guards the stack. */
    DEEPEST_REQUEST = 1000,
    PATH_SIZE = 4096,
    HASH_SIZE = 129
};

#define REQUEST_KEY(name, key) key,
static const char *const request_keys[] = {REQUEST_MEMBERS(REQUEST_KEY)};

/* The operations that play on a level. */
static const struct operation {
    const char *name;
    bool (*answer)(rp_world *world, const bytes *request, buffer *reply, reason *why);
    bool is_optional;
} operations[] = {{"replay", answer_replay}, {"edits", answer_edits, true}, {0}};

static void write_channels(buffer *out, const rp_field *table)
{
    for (const rp_field *field = table; field != NULL && field->name != NULL; field++) {
        write_channels(out, field->fields);
        if (field->channel != NULL) {
            json_write_text(out, NULL, field->channel);
        }
    }
}

void write_greeting(const rp_game *game, buffer *reply)
{
    json_begin_object(reply, NULL);
    json_write_integer(reply, "protocol", 1);
    tape_write_inputs(reply, "inputs", game);
    json_begin_array(reply, "channels");
    for (const rp_use *use = game->modules; use != NULL && use->module != NULL; use++) {
        write_channels(reply, use->module->fields);
    }
    write_channels(reply, game->sections);
    json_end_array(reply);
    json_begin_array(reply, "states");
    for (rp_outcome state = RP_PLAYING; state <= RP_COMPLETE; state++) {
        json_write_text(reply, NULL, rp_outcome_name(state));
    }
    json_end_array(reply);
    write_columns(reply, game);
    json_begin_array(reply, "ops");
    json_write_text(reply, NULL, "pokes");
    json_write_text(reply, NULL, "synctest");
    for (const struct operation *each = operations; each->name != NULL; each++) {
        if (each->is_optional) {
            json_write_text(reply, NULL, each->name);
        }
    }
    json_end_array(reply);
    json_end_object(reply);
    buffer_append_text(reply, "\n");
}

bool request_read_start(const rp_world *world, bytes start, void **snapshot, reason *why)
{
    *snapshot = NULL;
    if (!json_is_set(start)) {
        return true;
    }
    if (json_type_of(start) != JSON_OBJECT) {
        return refuse(why, REASON_BAD_START, "start: expected an object");
    }
    *snapshot = calloc(1, rp_state_size(world));
    if (*snapshot == NULL) {
        return refuse_out_of_memory(why);
    }
    rp_error error;
    return state_read(start, rp_state_sections(world), *snapshot, &error) ||
           refuse(why, REASON_BAD_START, "start.%s", error.message);
}

static bool answer(warm_levels *levels, const bytes *request, buffer *reply, reason *why)
{
    bool is_level = json_string_is(request[REQUEST_OP], "level");
    const struct operation *operation = operations;
    while (operation->name != NULL && !json_string_is(request[REQUEST_OP], operation->name)) {
        operation++;
    }
    if (!is_level && operation->name == NULL) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "op: expected \"level\", \"replay\" or one that the greeting lists");
    }
    char path[PATH_SIZE];
    if (!json_read_text(request[REQUEST_PATH], path, sizeof path)) {
        return refuse(why, REASON_MALFORMED, "path: expected the path of a level");
    }
    if (is_level) {
        const rp_level *level = warm_levels_load(levels, path, why);
        if (level != NULL) {
            json_write_text(reply, "levelHash", level->hash);
        }
        return level != NULL;
    }
    char hash[HASH_SIZE];
    bool has_hash = json_read_text(request[REQUEST_LEVEL_HASH], hash, sizeof hash);
    rp_world *world = warm_levels_world(levels, path, has_hash ? hash : NULL, why);
    return world != NULL && operation->answer(world, request, reply, why);
}

static void begin_reply(buffer *reply, bytes id)
{
    buffer_clear(reply);
    json_begin_object(reply, NULL);
    json_write_raw(reply, "id", json_is_set(id) ? id : bytes_of("null"));
}

void answer_line(warm_levels *levels, bytes line, buffer *reply)
{
    bytes request[REQUEST_MEMBER_COUNT] = {0};
    bytes root;
    reason why;
    bool scanned = json_scan(line, DEEPEST_REQUEST, &root, &why);
    if (scanned) {
        json_members(root, request_keys, request, REQUEST_MEMBER_COUNT);
    }
    begin_reply(reply, request[REQUEST_ID]);
    if (!(scanned && answer(levels, request, reply, &why) &&
          (!reply->failed || refuse_out_of_memory(&why)))) {
        begin_reply(reply, request[REQUEST_ID]);
        json_begin_object(reply, "error");
        json_write_text(reply, "code", reason_name(why.code));
        json_write_text(reply, "message", why.message);
        json_end_object(reply);
    }
    json_end_object(reply);
    buffer_append_text(reply, "\n");
}
