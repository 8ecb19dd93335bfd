/* The running service: the listener, the loop, the lanes, and what connections share. */
#ifndef SERVER_HTTP_SERVER_H
#define SERVER_HTTP_SERVER_H

#include "server/api/service.h"
#include "server/api/settings.h"
#include "server/http/limiter.h"
#include "server/http/mailbox.h"
#include "server/verify/verifier.h"

#include <stdatomic.h>
#include <sys/queue.h>

enum {
    MS_PER_SECOND = 1000,
    NS_PER_SECOND = 1000000000,
    READ_SIZE = 64 * 1024,
    DATE_SIZE = 32
};

typedef struct http_connection http_connection;

/* Other threads use only the first group of members. */
typedef struct http_server {
    http_service service;
    http_settings settings;
    loop_mailbox mailbox;
    work_queue *catalog_queue; /* warming and reloading, which may take seconds */
    work_queue *log_queue;     /* stderr may block */
    atomic_bool warm;
    _Atomic uint64_t store_check_due_ms; /* 0 unless a probe is asking the store */
    atomic_bool store_was_unready;

    uv_loop_t loop;
    bool stopping;
    TAILQ_HEAD(, http_connection) connections; /* the longest silent first */
    int64_t connection_count;
    size_t request_count;       /* begun and not yet released */
    size_t anonymous_body_size; /* of the bodies of callers without a key or ticket */
    uint64_t next_request_id;
    rate_limiter *address_limiter;
    rate_limiter *ticket_limiter;
    time_t date_second;
    char date[DATE_SIZE];
    char read_space[READ_SIZE];
} http_server;

/* Makes everything but the listener, and opens the module, which may be NULL. Returns NULL after
 * printing what failed. The verifier must outlive the server. */
http_server *server_open(const http_settings *settings, verifier *judge,
                         const service_module *module, const cli_arguments *arguments);

/* What bodies are taken from while they are held, in either direction. */
budget *server_memory(const http_server *server);

/* Whether no request is held and no lane has work. */
bool server_is_idle(http_server *server);

/* The server must be idle. Closes every handle that is left on the loop. */
void server_close(http_server *server);

/* Listens and serves until SIGTERM or SIGINT, and then until accepted work is done. Returns false
 * after printing why it cannot listen. Ends the process if stopping takes too long. */
bool server_run(http_server *server);

#endif
