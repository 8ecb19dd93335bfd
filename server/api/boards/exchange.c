/* Carries a request to the boards from its handler to its answer. */
#include "server/api/boards/exchange.h"

#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "server/boards/players.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_LIMIT = 100,
    LARGEST_LIMIT = 1000,
    MOST_DIGITS = 18 /* as many as always fit */
};

exchange exchange_begin(http_request *request)
{
    return (exchange){
        .request = request,
        .boards = http_service_of(request)->module_state,
        .status = STATUS_OK,
    };
}

sql *exchange_read(exchange *call)
{
    call->db = store_read(call->boards->store);
    return call->db;
}

sql *exchange_write(exchange *call, const char *scope)
{
    call->db = store_write(call->boards->store, scope);
    return call->db;
}

bool exchange_commit(exchange *call)
{
    sql *db = call->db;
    call->db = NULL;
    reason why;
    if (db && !store_end(db, &why)) {
        /* The cause may name hosts and files, so it goes only to the log. */
        http_note(call->request, "store", why.message);
        exchange_refuse(call, STATUS_UNAVAILABLE, reason_name(REASON_BUSY),
                        "the store is not available; send the same request again");
    }
    return call->status < STATUS_BAD_REQUEST;
}

static void note_refusal(const exchange *call)
{
    char code[DEMO_NAME_SIZE];
    if (!call->answer.failed &&
        json_read_text(json_member(buffer_bytes(&call->answer), "code"), code, sizeof code)) {
        http_note(call->request, "code", code);
    }
}

void exchange_end(exchange *call)
{
    if (!exchange_commit(call)) {
        note_refusal(call);
    }
    if (!call->request) {
        buffer_free(&call->answer);
    } else if (call->status == STATUS_NO_CONTENT) {
        http_answer(call->request, call->status, NULL, NULL);
    } else if (call->content_type) {
        http_answer(call->request, call->status, call->content_type, &call->answer);
    } else {
        http_answer_json(call->request, call->status, &call->answer);
    }
}

void exchange_run(http_request *request, exchange_handler *handler)
{
    exchange call = exchange_begin(request);
    if (call.boards->store) {
        handler(&call);
    } else {
        exchange_refuse(&call, STATUS_NOT_FOUND, "no_store",
                        "this service keeps no boards: it was started with --store none");
    }
    exchange_end(&call);
}

void exchange_move(exchange *call, http_queue lane, http_handler *next)
{
    http_move(call->request, lane, next);
    call->request = NULL;
}

bool exchange_refuse(exchange *call, int status, const char *code, const char *format, ...)
{
    buffer detail = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&detail, format, arguments);
    va_end(arguments);
    call->status = status;
    call->content_type = NULL;
    buffer_clear(&call->answer);
    json_begin_object(&call->answer, NULL);
    http_write_problem(&call->answer, status, code, detail.failed ? code : detail.data);
    json_end_object(&call->answer);
    buffer_free(&detail);
    return false;
}

bool exchange_refuse_for(exchange *call, const reason *why)
{
    return exchange_refuse(call, reason_http_status(why->code), reason_name(why->code), "%s",
                           why->message);
}

bool exchange_has_key(const exchange *call)
{
    return http_caller(call->request) >= ROLE_BACKEND;
}

bool exchange_needs_key(exchange *call, const char *message)
{
    return exchange_has_key(call) ||
           exchange_refuse(call, STATUS_UNAUTHORIZED, "unauthorized", "%s", message);
}

bool exchange_json(exchange *call, bytes *root)
{
    reason why;
    return json_scan(http_body(call->request), JSON_DEFAULT_DEPTH, root, &why) ||
           exchange_refuse_for(call, &why);
}

bool exchange_board(exchange *call, board *settings)
{
    const char *name = http_parameter(call->request, "board");
    return board_load(call->db, name, settings) ||
           exchange_refuse(call, STATUS_NOT_FOUND, "not_found", "there is no board %s", name);
}

bool exchange_player(exchange *call, const char *name)
{
    reason why;
    return player_check_name(name, &why) || exchange_refuse_for(call, &why);
}

const char *exchange_query(const exchange *call, const char *name)
{
    const char *value = http_query(call->request, name);
    return value && value[0] != '\0' ? value : NULL;
}

bool read_whole_number(const char *text, int64_t *out)
{
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > MOST_DIGITS || text[digits] != '\0') {
        return false;
    }
    *out = strtoll(text, NULL, 10);
    return true;
}

bool exchange_number(exchange *call, const char *name, int64_t least, int64_t most, int64_t *out)
{
    const char *text = exchange_query(call, name);
    return !text || (read_whole_number(text, out) && *out >= least && *out <= most) ||
           exchange_refuse(call, STATUS_BAD_REQUEST, reason_name(REASON_MALFORMED),
                           "%s must be a whole number from %" PRId64 " to %" PRId64, name, least,
                           most);
}

bool exchange_limit(exchange *call, int64_t *limit)
{
    *limit = DEFAULT_LIMIT;
    return exchange_number(call, "limit", 1, LARGEST_LIMIT, limit);
}
