/* An HTTP/1.1 server on a libuv loop: the listener, and what its connections share. It hands each
 * request to its user through hooks. All of this runs on the loop's thread. */
#ifndef SERVER_HTTP_SERVER_H
#define SERVER_HTTP_SERVER_H

#include "server/http/http.h"
#include "server/http/mailbox.h"
#include "server/http/shares.h"

#include <sys/queue.h>

enum {
    /* Connections past the limit that are kept long enough to be told 503. */
    SURPLUS_CONNECTIONS = 256,
    READ_SIZE = 64 * 1024,
    DATE_SIZE = 32,
    ENDPOINT_SIZE = 128
};

typedef struct http_hooks {
    /* The head has been read. The request is the user's until http_read_body or an answer. */
    void (*on_head)(http_request *request);
    /* So has the body. The request is the user's until it is answered. */
    void (*on_body)(http_request *request);
    /* The request is about to be freed. One that was malformed has seen no other hook. */
    void (*on_end)(http_request *request);
    void (*on_accept_failed)(void *user, const char *cause);
    size_t state_size; /* of each request's `state`, which starts as zeros */
} http_hooks;

typedef struct http_limits {
    int64_t connections;
    int64_t read_timeout_ms;
    int64_t idle_timeout_ms;
    const char *trusted_header; /* gives the client's address; NULL to trust the socket alone */
    budget *memory;             /* for bodies while they are held, in either direction */
    size_t memory_size;
} http_limits;

typedef struct http_connection http_connection;

typedef struct http_server {
    void *user;
    http_hooks hooks;
    http_limits limits;
    loop_mailbox mailbox; /* for other threads too */

    uv_loop_t loop;
    uv_tcp_t listener;
    bool stopping;
    TAILQ_HEAD(, http_connection) connections; /* the longest silent first */
    int64_t connection_count;
    size_t request_count; /* begun and not yet released */
    memory_shares shares;
    uint64_t next_request_id;
    time_t date_second;
    char date[DATE_SIZE];
    char read_space[READ_SIZE];
} http_server;

/* Returns NULL if memory or file descriptors ran out. */
http_server *http_server_open(const http_limits *limits, const http_hooks *hooks, void *user);

/* Returns 0, with the address and port in `endpoint`, or libuv's error. */
int http_server_listen(http_server *server, const struct sockaddr_storage *address,
                       char endpoint[ENDPOINT_SIZE]);

/* Stops listening, and closes idle connections after a moment for requests that are on their way.
 * With `at_once`, closes every connection whose request is not with the user. */
void http_server_stop(http_server *server, bool at_once);

/* No request may be left. Closes every handle that is still on the loop. NULL is allowed. */
void http_server_close(http_server *server);

#endif
