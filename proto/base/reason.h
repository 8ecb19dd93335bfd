/* Why a demo or a request was refused: the one table of problem codes and their statuses. */
#ifndef PROTO_BASE_REASON_H
#define PROTO_BASE_REASON_H

#include "proto/base/bytes.h"

/* name, code, HTTP status. A status from 500 up is our failure, and the player is not blamed. */
#define REASONS(X)                                                             \
    X(MALFORMED, "malformed", 400)                                             \
    X(TOO_LARGE, "too_large", 413)                                             \
    X(UNSUPPORTED_VERSION, "unsupported_version", 422)                         \
    X(UNSUPPORTED_FEATURE, "unsupported_feature", 422)                         \
    X(UNKNOWN_GAME, "unknown_game", 422)                                       \
    X(UNKNOWN_GAME_VERSION, "unknown_game_version", 422)                       \
    X(UNKNOWN_LEVEL, "unknown_level", 422)                                     \
    X(BAD_START, "bad_start", 422)                                             \
    X(BAD_INPUT, "bad_input", 422)                                             \
    X(INCOMPLETE_CHECKPOINTS, "incomplete_checkpoints", 422)                   \
    X(CLAIM_MISMATCH, "claim_mismatch", 422)                                   \
    X(WRONG_BOARD, "wrong_board", 422)                                         \
    X(BOARD_CLOSED, "board_closed", 403)                                       \
    X(NOT_FRESH, "not_fresh", 422)                                             \
    X(NOT_FINISHED, "not_finished", 422)                                       \
    X(UNRANKED, "unranked", 422)                                               \
    X(BAD_TICKET, "bad_ticket", 403)                                           \
    X(BAD_TIMING, "bad_timing", 422)                                           \
    X(DUPLICATE, "duplicate", 409)                                             \
    X(BANNED, "banned", 403)                                                   \
    X(RUNNER_CRASHED, "runner_crashed", 503)                                   \
    X(RUNNER_TIMEOUT, "runner_timeout", 503)                                   \
    X(RUNNER_PROTOCOL, "runner_protocol", 502)                                 \
    X(UNREADABLE, "unreadable", 500)                                           \
    X(BUSY, "busy", 503)                                                       \
    /* The rest refuse a request to the service, and are never a verdict's. */ \
    X(UNAUTHORIZED, "unauthorized", 401)                                       \
    X(FORBIDDEN, "forbidden", 403)                                             \
    X(NOT_FOUND, "not_found", 404)                                             \
    X(NO_STORE, "no_store", 404)                                               \
    X(METHOD_NOT_ALLOWED, "method_not_allowed", 405)                           \
    X(TIMEOUT, "timeout", 408)                                                 \
    X(CONFLICT, "conflict", 409)                                               \
    X(GONE, "gone", 410)                                                       \
    X(RATE_LIMITED, "rate_limited", 429)

typedef enum reason_code {
    REASON_NONE,
#define REASON_ENUM(name, code, status) REASON_##name,
    REASONS(REASON_ENUM)
#undef REASON_ENUM
    REASON_COUNT
} reason_code;

enum {
    REASON_MESSAGE_SIZE = 512
};

typedef struct reason {
    reason_code code;
    char message[REASON_MESSAGE_SIZE]; /* UTF-8, cut at a character if too long */
} reason;

/* Fills `why` and returns false, so that a failing function can end with `return refuse(...)`. */
bool refuse(reason *why, reason_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* As refuse, with `busy`: running out of memory is never the demo's fault. */
bool refuse_out_of_memory(reason *why);

const char *reason_name(reason_code code);
reason_code reason_named(bytes name); /* REASON_NONE if there is none */
int reason_http_status(reason_code code);
bool reason_is_error(reason_code code);

#endif
