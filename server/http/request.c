/* A request's life: its head, its body, and what a handler may read of them. */
#include "server/http/request.h"

#include "proto/json/write.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

http_request *request_create(http_server *server, http_connection *connection,
                             const client_address *peer)
{
    http_request *request = calloc(1, sizeof *request + server->hooks.state_size);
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
    shares_give(&request->server->shares, &request->share);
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
    request->server->hooks.on_end(request);
    request->server->request_count--;
    drop_body(request);
    buffer_free(&request->head.text);
    buffer_free(&request->target.text);
    buffer_free(&request->common_headers);
    buffer_free(&request->notes);
    response_free(&request->response);
    response_free(&request->fallback);
    free(request);
}

bool request_take_memory(http_request *request, share_holding *holding, size_t size)
{
    share_outcome outcome = shares_take(&request->server->shares, holding, size);

    request->filled_own_share |= outcome == SHARE_OWN_FULL;
    return outcome == SHARE_TAKEN;
}

void request_take_body(http_request *request, bytes piece)
{
    if (request->response.status != 0) {
        return;
    }
    if (piece.size > request->body_limit - request->body.size) {
        request_refuse(request, REASON_TOO_LARGE, "the body is over the limit of %zu bytes",
                       request->body_limit);
    } else if (request_take_memory(request, &request->share, piece.size)) {
        buffer_append(&request->body, piece.data, piece.size);
        if (!request->body.failed) {
            return;
        }
        request_refuse(request, REASON_BUSY, "out of memory");
    } else {
        request_refuse(request, REASON_BUSY, "too many uploads%s are in flight; try again shortly",
                       request->filled_own_share ? " of yours" : "");
    }
    drop_body(request);
}

/* A client's own id is taken if it is fit for a log and a header. */
static void take_id(http_request *request)
{
    static const char id_characters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.:";
    const char *id = http_header(request, "x-request-id");
    size_t size = id != NULL ? strspn(id, id_characters) : 0;

    if (size > 0 && size < sizeof request->id && id[size] == '\0') {
        memcpy(request->id, id, size + 1);
    }
}

bool request_take_head(http_request *request)
{
    const char *trusted = request->server->limits.trusted_header;

    request->has_head = true;
    request->arrived_ns = uv_hrtime();
    take_id(request);
    if (trusted != NULL && http_header(request, trusted) != NULL) {
        address_read_forwarded(http_header(request, trusted), &request->client);
    }
    if (target_read(&request->target, http_head_target(&request->head))) {
        return true;
    }
    if (request->target.text.failed) {
        request_refuse(request, REASON_BUSY, "out of memory");
    } else {
        request_refuse(request, REASON_MALFORMED, "the URL has a broken %%-escape, or %%00");
    }
    return false;
}

const char *http_path(const http_request *request)
{
    return target_path(&request->target);
}

const char *http_parameter(const http_request *request, const char *name)
{
    return target_parameter(&request->target, request->pattern, name);
}

const char *http_query(const http_request *request, const char *name)
{
    return target_query(&request->target, name);
}

bool http_next_query(const http_request *request, const char **name, const char **value)
{
    return target_next_query(&request->target, name, value);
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

bytes http_body(const http_request *request)
{
    return request->body.size > 0 ? buffer_bytes(&request->body) : bytes_of("");
}

int64_t http_waited_ms(const http_request *request)
{
    return (int64_t)((uv_hrtime() - request->arrived_ns) / NS_PER_MS);
}

void http_note(http_request *request, const char *key, const char *text)
{
    json_write_text(&request->notes, key, text);
}
