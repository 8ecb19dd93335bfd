/* Opening the server, listening, and closing. */
#include "server/http/server.h"

#include "server/http/connection.h"

#include <netdb.h>
#include <sodium.h>
#include <stdlib.h>

enum {
    BACKLOG = 4096
};

http_server *http_server_open(const http_limits *limits, const http_hooks *hooks, void *user)
{
    http_server *server = calloc(1, sizeof *server);
    if (server == NULL || sodium_init() < 0 || uv_loop_init(&server->loop) != 0) {
        free(server);
        return NULL;
    }
    server->user = user;
    server->hooks = *hooks;
    server->limits = *limits;
    server->shares.memory = limits->memory;
    server->shares.total = limits->memory_size;
    TAILQ_INIT(&server->connections);
    randombytes_buf(&server->next_request_id, sizeof server->next_request_id);
    uv_tcp_init(&server->loop, &server->listener);
    server->listener.data = server;
    if (!mailbox_open(&server->mailbox, &server->loop)) {
        http_server_close(server);
        return NULL;
    }
    return server;
}

static void on_connection(uv_stream_t *listener, int status)
{
    http_server *server = listener->data;

    if (status == 0) {
        connection_accept(server);
    } else {
        server->hooks.on_accept_failed(server->user, uv_strerror(status));
    }
}

static void print_endpoint(const uv_tcp_t *listener, char endpoint[ENDPOINT_SIZE])
{
    struct sockaddr_storage address = {0};
    int size = sizeof address;
    char host[INET6_ADDRSTRLEN + UV_IF_NAMESIZE] = "";
    char port[NI_MAXSERV] = "";

    uv_tcp_getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, (socklen_t)size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    (void)snprintf(endpoint, ENDPOINT_SIZE, address.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s",
                   host, port);
}

int http_server_listen(http_server *server, const struct sockaddr_storage *address,
                       char endpoint[ENDPOINT_SIZE])
{
    /* libuv may keep an address that is in use to itself until uv_listen. */
    int status = uv_tcp_bind(&server->listener, (const struct sockaddr *)address, 0);
    if (status == 0) {
        status = uv_listen((uv_stream_t *)&server->listener, BACKLOG, on_connection);
    }
    if (status == 0) {
        print_endpoint(&server->listener, endpoint);
    }
    return status;
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

void http_server_stop(http_server *server, bool at_once)
{
    server->stopping = true;
    close_handle((uv_handle_t *)&server->listener, NULL);
    connections_stop(server, at_once);
}

void http_server_close(http_server *server)
{
    if (server == NULL) {
        return;
    }
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    mailbox_close(&server->mailbox);
    free(server);
}
