/* Reads a request and hands it to its operation. */
#include "proto/runner/request.h"

#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"

enum {
    /* The verifier has applied its own limit; this one only guards the stack. */
    DEEPEST_REQUEST = 1000,
    PATH_SIZE = 4096,
    HASH_SIZE = 129
};

#define REQUEST_KEY(name, key) key,
static const char *const request_keys[] = {REQUEST_MEMBERS(REQUEST_KEY)};

static bool answer(warm_levels *levels, const bytes *request, buffer *reply, reason *why)
{
    bool is_level = json_string_is(request[REQUEST_OP], "level");
    if (!is_level && !json_string_is(request[REQUEST_OP], "replay")) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE, "op: expected \"level\" or \"replay\"");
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
    return world != NULL && answer_replay(world, request, reply, why);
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
