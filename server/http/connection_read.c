/* Reading requests. Bytes that arrive while one is being answered wait in `pending`, and nothing
 * more is read until they are used. */
#include "server/http/connection.h"

enum {
    /* Each byte of a body buys a millisecond, up to the read timeout: a floor of 1 kB a second. */
    MS_PER_BODY_BYTE = 1,
    /* A refused body up to this size is read and dropped, which keeps the connection usable. */
    DRAINED_BODY_LIMIT = 256 * 1024
};

static bool is_reading(const http_connection *connection)
{
    return connection->stage == STAGE_HEAD || connection->stage == STAGE_BODY;
}

static void go_away(http_connection *connection)
{
    connection->stage = STAGE_AWAY;
    uv_timer_stop(&connection->timer);
}

static void take_body(void *data, bytes piece)
{
    http_connection *connection = data;
    uint64_t left_ms = uv_timer_get_due_in(&connection->timer) + piece.size * MS_PER_BODY_BYTE;
    uint64_t most_ms = connection_read_timeout_ms(connection);

    connection_enter(connection, STAGE_BODY, left_ms < most_ms ? left_ms : most_ms);
    request_take_body(connection->request, piece);
}

static void begin_request(http_connection *connection)
{
    connection->request = request_create(connection->server, connection, &connection->peer);
    if (connection->request == NULL) {
        connection_close(connection);
        return;
    }
    connection->request->surplus = connection->surplus;
    reader_begin(&connection->reader, &connection->request->head, take_body, connection);
    connection_enter(connection, STAGE_HEAD, connection_read_timeout_ms(connection));
}

static void begin_body(http_connection *connection)
{
    static char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    http_request *request = connection->request;
    const http_head *head = &request->head;
    bool client_waits = (head->chunked || head->length > 0) && !head->old_client &&
                        http_header(request, "expect") != NULL;

    request->is_decided = true;
    request->held_up_ns = uv_hrtime() - request->arrived_ns;
    connection_enter(connection, STAGE_BODY, connection_read_timeout_ms(connection));
    connection->last = connection->surplus;
    connection->draining = request->response.status != 0;
    if (connection->draining) {
        if (client_waits || head->chunked || head->length > DRAINED_BODY_LIMIT) {
            connection->last = true;
            connection_answer(connection);
        }
    } else if (client_waits) {
        uv_buf_t text = uv_buf_init(go_on, sizeof go_on - 1);
        uv_write(&connection->continue_write, connection_stream(connection), &text, 1, NULL);
    }
}

/* Acts on the next event in the input. Returns false if there is none. */
static bool read_event(http_connection *connection, bytes *input)
{
    http_request *request = connection->request;
    const http_reader *reader = &connection->reader;

    switch (reader_feed(&connection->reader, input)) {
    case READER_MORE:
        if (request->response.status == 0 || connection->draining) {
            return false;
        }
        connection->last = true;
        connection_answer(connection);
        break;
    case READER_HEAD:
        if (request_take_head(request)) {
            go_away(connection);
            connection->server->hooks.on_head(request);
        } else {
            begin_body(connection);
        }
        break;
    case READER_END:
        if (request->response.status != 0) {
            connection_answer(connection);
        } else {
            go_away(connection);
            request->arrived_ns = uv_hrtime() - request->held_up_ns;
            connection->server->hooks.on_body(request);
        }
        break;
    case READER_FAULT:
        if (request->response.status == 0) {
            request_refuse_as(request, reader->fault_status, reader->fault_code, reader->fault);
        }
        connection->last = true;
        connection_answer(connection);
        break;
    }
    return true;
}

/* Reads until the input is used up or a request has to be waited for. Returns what is left. */
static bytes consume(http_connection *connection, bytes input)
{
    if (connection->stage == STAGE_HEAD && connection->request == NULL) {
        /* Some clients send a blank line after a body. llhttp begins no message for that. */
        while (input.size > 0 && (input.data[0] == '\r' || input.data[0] == '\n')) {
            input = (bytes){input.data + 1, input.size - 1};
        }
        if (input.size > 0) {
            begin_request(connection);
        }
    }
    connection->parsing = true;
    while (is_reading(connection) && connection->request != NULL &&
           read_event(connection, &input)) {
    }
    connection->parsing = false;
    return connection->stage == STAGE_LINGERING ? (bytes){0} : input;
}

static void end_input(http_connection *connection)
{
    if (is_reading(connection) && connection->request != NULL) {
        connection_cut_short(connection, REASON_MALFORMED, "the connection ended inside a request");
    } else if (is_reading(connection) || connection->stage == STAGE_LINGERING) {
        connection_close(connection);
    } else if (connection->stage == STAGE_AWAY && connection->request->is_droppable) {
        connection_enter(connection, STAGE_AWAY, PRESENCE_CHECK_MS);
    }
}

/* Each read is used or copied before the next, so all connections share one buffer. */
static void lend_space(uv_handle_t *socket, size_t suggested, uv_buf_t *space)
{
    const http_connection *connection = socket->data;

    (void)suggested;
    *space = uv_buf_init(connection->server->read_space, READ_SIZE);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space)
{
    http_connection *connection = stream->data;

    if (size == UV_EOF) {
        uv_read_stop(stream);
        connection->ended = true;
        end_input(connection);
    } else if (size < 0) {
        connection_close(connection);
    } else if (connection->stage == STAGE_LINGERING) {
        if (uv_now(stream->loop) < connection->linger_limit_ms && !connection->server->stopping) {
            connection_enter(connection, STAGE_LINGERING, LINGER_SILENCE_MS);
        }
    } else if (size > 0) {
        connection_mark_heard(connection);
        bytes early = consume(connection, (bytes){space->base, (size_t)size});
        if (early.size > 0 && connection->stage != STAGE_CLOSED) {
            buffer_append(&connection->pending, early.data, early.size);
            uv_read_stop(stream);
        }
        if (connection->pending.failed) {
            connection_close(connection);
        }
    }
}

bool connection_listen(http_connection *connection)
{
    return uv_read_start(connection_stream(connection), lend_space, on_read) == 0;
}

void connection_resume(http_connection *connection)
{
    buffer *pending = &connection->pending;
    bool paused = pending->size > 0;
    size_t used = connection->pending_used;
    bytes input = paused ? (bytes){pending->data + used, pending->size - used} : (bytes){0};
    bytes early = consume(connection, input);

    connection->pending_used = pending->size - early.size;
    if (early.size > 0 || connection->stage == STAGE_CLOSED) {
        return;
    }
    buffer_free(pending);
    connection->pending_used = 0;
    if (connection->ended) {
        end_input(connection);
    } else if (paused && !connection_listen(connection)) {
        connection_close(connection);
    }
}

void connection_take_decision(void *data)
{
    http_request *request = data;
    http_connection *connection = request->connection;

    if (connection == NULL) {
        request_release(request);
        return;
    }
    begin_body(connection);
    if (!connection->parsing) {
        connection_resume(connection);
    }
}
