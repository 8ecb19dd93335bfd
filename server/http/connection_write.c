/* Sending responses. */
#include "server/http/connection.h"

#include <string.h>

enum {
    /* Smaller responses fit the socket's buffer, and are not counted against the memory budget. */
    UNCOUNTED_RESPONSE_LIMIT = 64 * 1024,
    LINGER_LIMIT_MS = 30000
};

void connection_forget_response(http_connection *connection)
{
    shares_give(&connection->server->shares, &connection->response_share);
    response_free(&connection->response);
    buffer_free(&connection->head);
}

static void on_written(uv_write_t *write, int status)
{
    http_connection *connection = write->handle->data;
    const http_server *server = connection->server;
    uint64_t idle_ms = (uint64_t)server->limits.idle_timeout_ms;

    connection_forget_response(connection);
    if (status != 0 || connection->stage == STAGE_CLOSED) {
        connection_close(connection);
        return;
    }
    connection_mark_heard(connection);
    if (connection->last) {
        connection->linger_limit_ms = connection->heard_ms + LINGER_LIMIT_MS;
        connection_enter(connection, STAGE_LINGERING,
                         server->stopping ? STOP_GRACE_MS : LINGER_SILENCE_MS);
        uv_shutdown(&connection->shutdown, connection_stream(connection), NULL);
    } else {
        connection_enter(connection, STAGE_HEAD, server->stopping ? STOP_GRACE_MS : idle_ms);
    }
    connection_resume(connection);
}

/* A client that reads slowly keeps a large response in memory, so those count as uploads do. */
static void hold_response(http_connection *connection, http_request *request)
{
    http_response *response = &connection->response;
    size_t size = response->owned.size;

    if (size <= UNCOUNTED_RESPONSE_LIMIT || strcmp(request->head.method, "GET") != 0) {
        return;
    }
    connection->response_share = (share_holding){request->share.kind, request->share.caller};
    if (!request_take_memory(request, &connection->response_share, size)) {
        response_free(response);
        response_set_problem(response, STATUS_UNAVAILABLE, REASON_BUSY,
                             "too many downloads are in flight");
    }
}

void connection_send(http_connection *connection, http_response *response)
{
    http_request *request = connection->request;
    bool head_only = request->has_head && strcmp(request->head.method, "HEAD") == 0;

    connection->response = *response;
    *response = (http_response){0};
    connection->request = NULL;
    request->connection = NULL;
    connection->last |= !request->head.keep_alive || connection->server->stopping;
    hold_response(connection, request);
    response_write_head(&connection->head, request, &connection->response, connection->last);

    bytes body = head_only ? (bytes){0} : connection->response.body;
    size_t early_size = connection->head.failed ? 0 : connection->early_size;
    uv_buf_t parts[] = {
        {.base = connection->head.data + early_size, .len = connection->head.size - early_size},
        {.base = (char *)body.data, .len = body.size}};
    connection->early_size = 0;
    request->sent_status = connection->response.status;
    request->sent_size = body.size;
    request->sent_ns = uv_hrtime();
    connection_enter(connection, STAGE_WRITING, connection_read_timeout_ms(connection));
    if (connection->head.failed || uv_write(&connection->write, connection_stream(connection),
                                            parts, body.size > 0 ? 2 : 1, on_written) != 0) {
        connection_close(connection);
    }
    connection->unsent_size = uv_stream_get_write_queue_size(connection_stream(connection));
}

void connection_answer(http_connection *connection)
{
    http_request *request = connection->request;

    connection_send(connection, &request->response);
    request_release(request);
}

void connection_cut_short(http_connection *connection, reason_code code, const char *detail)
{
    if (connection->request->response.status == 0) {
        request_refuse(connection->request, code, "%s", detail);
    }
    connection->last = true;
    connection_answer(connection);
}

/* A client that has closed only its sending side still wants its answer, and looks the same as one
 * that has gone until something is written to it. So the answer's first byte, which is always the
 * same, is sent ahead; a client that has gone replies with a reset. */
void connection_check_presence(http_connection *connection)
{
    static char first_byte[] = "H";
    uv_buf_t text = uv_buf_init(first_byte, 1);
    uv_os_fd_t descriptor = -1;
    int error = 0;
    socklen_t size = sizeof error;

    if (connection->early_size == 0 && uv_try_write(connection_stream(connection), &text, 1) == 1) {
        connection->early_size = 1;
    }
    uv_fileno((uv_handle_t *)&connection->socket, &descriptor);
    getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size);
    if (error != 0) {
        connection_close(connection);
    } else {
        connection_enter(connection, STAGE_AWAY, PRESENCE_CHECK_MS);
    }
}

void connection_arm_fallback(void *data)
{
    const http_request *request = data;

    if (request->connection != NULL) {
        connection_enter(request->connection, STAGE_AWAY, (uint64_t)request->fallback_wait_ms);
    }
}

void connection_take_answer(void *data)
{
    http_request *request = data;

    if (request->connection != NULL) {
        connection_answer(request->connection);
    } else {
        request_release(request);
    }
}
