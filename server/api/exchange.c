/* Carries a request from its handler to its answer, and reads the parts that many routes share. */
#include "server/api/exchange.h"

#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "server/api/request.h"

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
        .service = service_of(request),
        .caller = &state_of(request)->caller,
        .status = STATUS_OK,
    };
}

http_request *exchange_keep(exchange *call)
{
    http_request *request = call->request;
    call->request = NULL;
    return request;
}

void *exchange_scratch(const exchange *call, size_t size)
{
    request_state *state = state_of(call->request);
    if (!state->scratch) {
        state->scratch = calloc(1, size);
    }
    return state->scratch;
}

sql *exchange_read(exchange *call)
{
    call->db = store_read(call->service->store);
    return call->db;
}

sql *exchange_write(exchange *call, const char *scope)
{
    call->db = store_write(call->service->store, scope);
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
        exchange_refuse(call, REASON_BUSY,
                        "the store is not available; send the same request again");
    }
    return call->status < STATUS_BAD_REQUEST;
}

static void note_refusal(const exchange *call)
{
    bytes problem = call->answer.failed ? bytes_of("{}") : buffer_bytes(&call->answer);
    char text[REASON_MESSAGE_SIZE];
    if (json_read_text(json_member(problem, "code"), text, sizeof text)) {
        http_note(call->request, "code", text);
    }
    if (call->status >= STATUS_SERVER_ERROR &&
        json_read_text(json_member(problem, "detail"), text, sizeof text)) {
        http_note(call->request, "detail", text);
    }
}

void exchange_end(exchange *call)
{
    if (!exchange_commit(call) && call->request) {
        note_refusal(call);
    }
    if (!call->request) {
        buffer_free(&call->answer);
    } else if (call->status == STATUS_NO_CONTENT) {
        http_answer(call->request, call->status, NULL, NULL);
    } else if (call->content_type) {
        http_answer(call->request, call->status, call->content_type, &call->answer);
    } else {
        request_add_warnings(call->request, &call->answer);
        http_answer_json(call->request, call->status, &call->answer);
    }
}

static bool needs_store(const api_route *route)
{
    return route->queue == ON_STORE || route->takes_runs;
}

static void run_handler(void *request)
{
    const request_state *state = state_of(request);
    exchange call = exchange_begin(request);
    if (call.request->abandoned) {
        exchange_refuse(&call, REASON_BUSY, "the client has gone");
    } else if (needs_store(state->route) && !call.service->store) {
        exchange_refuse(&call, REASON_NO_STORE,
                        "this service keeps no boards: it was started with --store none");
    } else {
        state->handler(&call);
    }
    exchange_end(&call);
}

bool request_queue(http_request *request, service_queue queue, work_priority priority)
{
    work_queue *chosen = service_of(request)->queues[queue];
    if (work_queue_submit(chosen, &request->job, priority)) {
        return true;
    }
    request->filled_own_share |= work_queue_is_filled_by(chosen, request->job.caller);
    return false;
}

static service_queue queue_for(const api_caller *caller, service_queue queue)
{
    return queue == ON_REPLAY && !caller->vouched ? ON_BACKGROUND : queue;
}

static void queue_or_refuse(http_request *request, service_queue queue)
{
    const api_caller *caller = &state_of(request)->caller;
    if (!request_queue(request, queue_for(caller, queue), caller->vouched ? WORK_HIGH : WORK_LOW)) {
        http_answer_problem(request, REASON_BUSY, "the queue is full; try again shortly");
    }
}

static void hand_over(http_request *request, service_queue queue, exchange_handler *next)
{
    request_state *state = state_of(request);
    state->handler = next;
    request->job = (work_job){
        .run = run_handler,
        .data = request,
        .group = queue == ON_DECODE && state->caller.vouched,
        .caller = state->caller.share,
        .size = request->body.size,
        .abandoned = &request->abandoned,
    };
    if (queue == ON_LOOP) {
        mailbox_post(&request->server->mailbox, &request->job);
    } else {
        queue_or_refuse(request, queue);
    }
}

bool exchange_join_game(exchange *call, const char *game)
{
    call->request->job.group = work_name(game);
    return work_queue_join(call->service->queues[queue_for(call->caller, ON_REPLAY)],
                           call->request->job.group);
}

void exchange_wait_for_game(exchange *call)
{
    queue_or_refuse(exchange_keep(call), ON_REPLAY);
}

const atomic_bool *exchange_abandoned(const exchange *call)
{
    return &call->request->abandoned;
}

void request_dispatch(http_request *request)
{
    const api_route *route = state_of(request)->route;
    hand_over(request, route->queue, route->handler);
}

void exchange_move(exchange *call, service_queue queue, exchange_handler *next)
{
    hand_over(exchange_keep(call), queue, next);
}

bool exchange_refuse(exchange *call, reason_code code, const char *format, ...)
{
    buffer detail = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&detail, format, arguments);
    va_end(arguments);
    call->content_type = NULL;
    buffer_clear(&call->answer);
    json_begin_object(&call->answer, NULL);
    call->status = http_write_problem(&call->answer, code, detail.failed ? "" : detail.data);
    json_end_object(&call->answer);
    buffer_free(&detail);
    return false;
}

bool exchange_refuse_for(exchange *call, const reason *why)
{
    return exchange_refuse(call, why->code, "%s", why->message);
}

const char *exchange_declared(const exchange *call, char text[DECLARED_SIZE])
{
    const char *type = http_header(call->request, "content-type");
    const char *encoding = http_header(call->request, "content-encoding");
    if (type && encoding) {
        snprintf(text, DECLARED_SIZE, "Content-Type: %.*s and Content-Encoding: %s",
                 (int)strcspn(type, ";"), type, encoding);
    } else if (type) {
        snprintf(text, DECLARED_SIZE, "Content-Type: %.*s", (int)strcspn(type, ";"), type);
    } else if (encoding) {
        snprintf(text, DECLARED_SIZE, "Content-Encoding: %s", encoding);
    }
    return type || encoding ? text : NULL;
}

bool exchange_has_key(const exchange *call)
{
    return call->caller->role >= ROLE_BACKEND;
}

bool exchange_needs_key(exchange *call, const char *message)
{
    return exchange_has_key(call) || exchange_refuse(call, REASON_UNAUTHORIZED, "%s", message);
}

bool exchange_json(exchange *call, bytes *root)
{
    reason why;
    return json_scan(http_body(call->request), JSON_DEFAULT_DEPTH, root, &why) ||
           exchange_refuse_for(call, &why);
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
           exchange_refuse(call, REASON_MALFORMED,
                           "%s must be a whole number from %" PRId64 " to %" PRId64, name, least,
                           most);
}

bool exchange_limit(exchange *call, int64_t *limit)
{
    *limit = DEFAULT_LIMIT;
    return exchange_number(call, "limit", 1, LARGEST_LIMIT, limit);
}
