/* A request's life: its body, what a handler may read of it, and its way between threads. */
#include "server/http/request.h"

#include "proto/json/write.h"
#include "server/api/metrics.h"
#include "server/api/request_log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

http_request *request_create(http_server *server, http_connection *connection,
                             const client_address *peer)
{
    http_request *request = calloc(1, sizeof *request);
    if (request == NULL) {
        return NULL;
    }
    request->server = server;
    request->connection = connection;
    request->client = *peer;
    request->started_ns = uv_hrtime();
    (void)snprintf(request->id, sizeof request->id, "%016" PRIx64, server->next_request_id++);
    server->request_count++;
    return request;
}

static void drop_body(http_request *request)
{
    if (request->body_held > 0) {
        budget_give(server_memory(request->server), request->body_held);
        request->server->anonymous_body_size -= request->favoured ? 0 : request->body_held;
        request->body_held = 0;
    }
    buffer_free(&request->body);
}

void request_release(http_request *request)
{
    enum {
        CLIENT_WENT_AWAY = 499 /* as nginx logs it */
    };

    if (request->sent_status == 0 && request->has_head) {
        request->sent_status = CLIENT_WENT_AWAY;
        request->sent_ns = uv_hrtime();
    }
    if (request->sent_status != 0) {
        metrics_count_request(request->server->service.metrics, request->route,
                              request->sent_status, request->sent_ns - request->started_ns);
        request_log_request(request);
    }
    request->server->request_count--;
    drop_body(request);
    buffer_free(&request->head.text);
    buffer_free(&request->target.text);
    buffer_free(&request->notes);
    response_free(&request->response);
    response_free(&request->fallback);
    free(request->scratch);
    free(request);
}

/* Callers without a key share a quarter of the budget, so that they cannot crowd out those with
 * one. A body that is alone may have more, or a small budget would never admit it. */
static bool take_memory(http_request *request, size_t size)
{
    http_server *server = request->server;
    size_t share = verifier_settings_of(server->service.verifier)->memory_size / 4;
    bool crowded = server->anonymous_body_size + size > share &&
                   server->anonymous_body_size > request->body_held;

    if ((crowded && !request->favoured) || !budget_take(server_memory(server), size)) {
        return false;
    }
    server->anonymous_body_size += request->favoured ? 0 : size;
    request->body_held += size;
    return true;
}

void request_take_body(http_request *request, bytes piece)
{
    if (request->response.status != 0) {
        return;
    }
    if (piece.size > request->body_limit - request->body.size) {
        request_refuse(request, 413, "too_large", "the body is over the limit of %zu bytes",
                       request->body_limit);
    } else if (take_memory(request, piece.size)) {
        buffer_append(&request->body, piece.data, piece.size);
        if (!request->body.failed) {
            return;
        }
        request_refuse(request, 503, "busy", "out of memory");
    } else {
        request_refuse(request, 503, "busy", "too many uploads are in flight; try again shortly");
    }
    drop_body(request);
}

static void run_handler(void *data)
{
    http_request *request = data;
    request->handler(request);
}

bool request_queue(http_request *request, work_queue *lane, http_handler *next)
{
    request->handler = next;
    request->job = (work_job){run_handler, request};
    if (work_queue_submit(lane, &request->job, request->favoured ? WORK_HIGH : WORK_LOW)) {
        return true;
    }
    http_answer_problem(request, 503, "busy", "the queue is full; try again shortly");
    return false;
}

bool http_move(http_request *request, http_queue lane, http_handler *next)
{
    http_service *service = &request->server->service;
    work_queue *const lanes[] = {
        [ON_REPLAY] = service->replay_queue,
        [ON_DECODE] = service->decode_queue,
        [ON_STORE] = service->store_queue,
    };
    return request_queue(request, lanes[lane], next);
}

void *http_scratch(http_request *request, size_t size)
{
    if (request->scratch == NULL) {
        request->scratch = calloc(1, size);
    }
    return request->scratch;
}

void request_dispatch(http_request *request)
{
    const http_route *route = request->route;

    request->whole_ns = uv_hrtime();
    if (route->lane == ON_LOOP) {
        route->handler(request);
    } else {
        http_move(request, route->lane, route->handler);
    }
}

http_service *http_service_of(const http_request *request)
{
    return &request->server->service;
}

const char *http_path(const http_request *request)
{
    return target_path(&request->target);
}

const char *http_parameter(const http_request *request, const char *name)
{
    return target_parameter(&request->target, request->route->pattern, name);
}

const char *http_query(const http_request *request, const char *name)
{
    return target_query(&request->target, name);
}

const char *http_header(const http_request *request, const char *name)
{
    return request->has_head ? http_head_find(&request->head, name) : NULL;
}

const char *http_bearer(const http_request *request)
{
    static const char scheme[] = "Bearer ";
    const char *value = http_header(request, "authorization");

    if (value == NULL || strncasecmp(value, scheme, strlen(scheme)) != 0) {
        return NULL;
    }
    value += strlen(scheme);
    return value + strspn(value, " ");
}

http_role http_caller(const http_request *request)
{
    return request->role;
}

bytes http_body(const http_request *request)
{
    return request->body.size > 0 ? buffer_bytes(&request->body) : bytes_of("");
}

int64_t http_waited_ms(const http_request *request)
{
    return (int64_t)((uv_hrtime() - request->whole_ns) / (NS_PER_SECOND / MS_PER_SECOND));
}

void http_note(http_request *request, const char *key, const char *text)
{
    json_write_text(&request->notes, key, text);
}
