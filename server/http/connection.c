/* Accepting and closing connections, and their deadlines. */
#include "server/http/connection.h"

#include "server/support/command.h"

#include <stdlib.h>

enum {
    EVICTION_SILENCE_MS = 1000
};

static void on_timer_closed(uv_handle_t *timer)
{
    http_connection *connection = timer->data;

    connection_forget_response(connection);
    buffer_free(&connection->pending);
    free(connection);
}

static void on_socket_closed(uv_handle_t *socket)
{
    http_connection *connection = socket->data;

    uv_close((uv_handle_t *)&connection->timer, on_timer_closed);
}

void connection_close(http_connection *connection)
{
    if (connection->stage == STAGE_CLOSED) {
        return;
    }
    if (connection->stage == STAGE_AWAY) {
        connection->request->connection = NULL;
        connection->request->abandoned = connection->request->is_droppable;
    } else if (connection->request != NULL) {
        request_release(connection->request);
    }
    connection->request = NULL;
    connection->stage = STAGE_CLOSED;
    TAILQ_REMOVE(&connection->server->connections, connection, link);
    connection->server->connection_count--;
    uv_timer_stop(&connection->timer);
    uv_close((uv_handle_t *)&connection->socket, on_socket_closed);
}

static void on_timeout(uv_timer_t *timer)
{
    http_connection *connection = timer->data;
    size_t unsent_size = uv_stream_get_write_queue_size(connection_stream(connection));

    if (connection->stage == STAGE_AWAY && connection->request->is_droppable) {
        connection_check_presence(connection);
    } else if (connection->stage == STAGE_AWAY) {
        connection_send(connection, &connection->request->fallback);
    } else if (connection->request != NULL) {
        connection_cut_short(connection, REASON_TIMEOUT, "the request arrived too slowly");
    } else if (connection->stage == STAGE_WRITING && unsent_size < connection->unsent_size) {
        connection->unsent_size = unsent_size;
        connection_enter(connection, STAGE_WRITING, connection_read_timeout_ms(connection));
    } else {
        connection_close(connection);
    }
}

uint64_t connection_read_timeout_ms(const http_connection *connection)
{
    return (uint64_t)connection->server->limits.read_timeout_ms;
}

void connection_enter(http_connection *connection, connection_stage stage, uint64_t timeout_ms)
{
    connection->stage = stage;
    uv_timer_start(&connection->timer, on_timeout, timeout_ms, 0);
}

void connection_mark_heard(http_connection *connection)
{
    connection->heard_ms = uv_now(&connection->server->loop);
    TAILQ_REMOVE(&connection->server->connections, connection, link);
    TAILQ_INSERT_TAIL(&connection->server->connections, connection, link);
}

/* At the limit, whoever has kept the service waiting longest gives way, so that silent connections
 * cannot lock anyone out. */
static void make_room(http_server *server)
{
    bool must = server->connection_count > server->limits.connections + SURPLUS_CONNECTIONS;
    http_connection *oldest = TAILQ_FIRST(&server->connections);

    while (oldest->stage == STAGE_AWAY) {
        oldest = TAILQ_NEXT(oldest, link); /* ends at the newcomer, at the latest */
    }
    if (must || uv_now(&server->loop) - oldest->heard_ms >= EVICTION_SILENCE_MS) {
        connection_close(oldest);
    }
}

void connection_accept(http_server *server)
{
    struct sockaddr_storage peer = {0};
    int peer_size = sizeof peer;
    http_connection *connection = calloc(1, sizeof *connection);

    if (connection == NULL) {
        /* libuv stops listening until this connection is accepted, and there is nothing to accept
         * it with. A supervisor can restart a process that exits, but not one that went deaf. */
        cli_fail("out of memory while accepting a connection");
        _Exit(EXIT_TROUBLE);
    }
    connection->server = server;
    uv_tcp_init(&server->loop, &connection->socket);
    uv_timer_init(&server->loop, &connection->timer);
    connection->socket.data = connection;
    connection->timer.data = connection;
    connection->heard_ms = uv_now(&server->loop);
    TAILQ_INSERT_TAIL(&server->connections, connection, link);
    server->connection_count++;
    connection_enter(connection, STAGE_HEAD, connection_read_timeout_ms(connection));

    if (uv_accept((uv_stream_t *)&server->listener, connection_stream(connection)) != 0 ||
        uv_tcp_getpeername(&connection->socket, (struct sockaddr *)&peer, &peer_size) != 0 ||
        !connection_listen(connection)) {
        connection_close(connection);
        return;
    }
    uv_tcp_nodelay(&connection->socket, 1);
    connection->peer = address_of_socket(&peer);
    if (server->connection_count > server->limits.connections) {
        make_room(server);
    }
    connection->surplus = server->connection_count > server->limits.connections;
}

/* Behind a proxy, only a connection with a request says whose it is. */
bool request_client_fills_connections(const http_request *request)
{
    const http_server *server = request->server;
    bytes subscriber = address_subscriber(&request->client);
    const http_connection *each = NULL;
    int64_t count = 0;

    TAILQ_FOREACH(each, &server->connections, link)
    {
        const client_address *client = each->request != NULL ? &each->request->client : &each->peer;
        count += bytes_same(address_subscriber(client), subscriber);
    }
    return 2 * count > server->connection_count;
}

void connections_stop(http_server *server, bool at_once)
{
    http_connection *next = NULL;

    for (http_connection *each = TAILQ_FIRST(&server->connections); each != NULL; each = next) {
        next = TAILQ_NEXT(each, link);
        if (at_once && each->stage != STAGE_AWAY) {
            connection_close(each);
        } else if (each->request == NULL && each->stage != STAGE_WRITING) {
            connection_enter(each, each->stage, STOP_GRACE_MS);
        }
    }
}
