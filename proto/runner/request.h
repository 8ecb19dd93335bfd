/* One request to the C runner, and the functions that answer it. docs/reference/runners.md is the
 * protocol.
 */
#ifndef PROTO_RUNNER_REQUEST_H
#define PROTO_RUNNER_REQUEST_H

#include "proto/runner/levels.h"
#include "runproof/tape.h"

#define REQUEST_MEMBERS(X)     \
    X(ID, "id")                \
    X(OP, "op")                \
    X(PATH, "path")            \
    X(LEVEL_HASH, "levelHash") \
    X(START, "start")          \
    X(TAPE, "tape")            \
    X(DIGESTS_AT, "digestsAt") \
    X(TRAIL, "trail")          \
    X(SECTIONS, "sections")    \
    X(STATES_AT, "statesAt")   \
    X(EVENTS, "events")        \
    X(SYNCTEST, "synctest")

/* A request is an array of its members' values. */
typedef enum request_member {
#define REQUEST_ENUM(name, key) REQUEST_##name,
    REQUEST_MEMBERS(REQUEST_ENUM)
#undef REQUEST_ENUM
    REQUEST_MEMBER_COUNT
} request_member;

/* Sets `reply` to the answer to one line, with its line end. */
void answer_line(warm_levels *levels, bytes line, buffer *reply);

/* Each adds its members to the reply's open object. */
bool answer_replay(rp_world *world, const bytes *request, buffer *reply, reason *why);
bool answer_synctest(rp_world *world, const rp_tape *tape, const void *start, buffer *reply,
                     reason *why);

#endif
