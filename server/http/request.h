/* A request as the loop sees it. Handlers see it through route.h. */
#ifndef SERVER_HTTP_REQUEST_H
#define SERVER_HTTP_REQUEST_H

#include "server/http/address.h"
#include "server/http/reader.h"
#include "server/http/response.h"
#include "server/http/server.h"
#include "server/http/target.h"

enum {
    REQUEST_ID_SIZE = 65
};

/* What was read does not change once a handler has the request, so the loop may go on reading it.
 * `scratch`, `job`, `response` and `notes` belong to whichever thread holds the request. */
struct http_request {
    http_server *server;
    http_connection *connection; /* NULL once the client has gone, or has had its answer */
    uint64_t started_ns;
    uint64_t whole_ns; /* when its body ended */
    char id[REQUEST_ID_SIZE];
    client_address client;

    http_head head;
    bool has_head;
    http_target target;
    buffer body;
    const http_route *route; /* NULL if none matches */
    http_role role;
    bool favoured; /* goes first, and is not rate limited */
    size_t body_limit;
    size_t body_held; /* taken from the memory budget */

    http_handler *handler;
    void *scratch;
    work_job job;
    http_response response; /* its status is 0 until there is one */
    buffer notes;           /* members for the log */

    work_job fallback_job;
    http_response fallback;
    int fallback_wait_ms;

    int sent_status; /* 0 if nothing was sent */
    size_t sent_size;
    uint64_t sent_ns;
};

/* Returns NULL if memory ran out. */
http_request *request_create(http_server *server, http_connection *connection,
                             const client_address *peer);

/* Logs and counts the request, and frees it. On the loop only. */
void request_release(http_request *request);

/* Sets a problem as the response without giving the request away; the connection sends it. */
void request_refuse(http_request *request, int status, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Keeps a piece of the body, or refuses the request if it is too long or memory is short. */
void request_take_body(http_request *request, bytes piece);

/* Runs the route's handler where the route says. */
void request_dispatch(http_request *request);

/* As http_move, to any lane. */
bool request_queue(http_request *request, work_queue *lane, http_handler *next);

#endif
