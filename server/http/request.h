/* A request as the loop sees it. Handlers see it through http.h. */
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

/* What was read does not change once the user has the request, so the loop may go on reading it.
 * `state`, `job`, `response` and `notes` belong to whichever thread holds the request. */
struct http_request {
    http_server *server;
    http_connection *connection; /* NULL once the client has gone, or has had its answer */
    uint64_t started_ns;
    /* When its last byte would have arrived, had the server's user not been asked about the head.
     */
    uint64_t arrived_ns;
    uint64_t held_up_ns; /* for how long the user had the head */
    char id[REQUEST_ID_SIZE];
    client_address client;

    http_head head;
    bool has_head;
    http_target target;
    buffer body;
    bool surplus;    /* its connection is over the limit */
    bool is_decided; /* the user has seen the head, and given the request back */

    /* The user sets these when it has the head. */
    const char *pattern;   /* that the path matches */
    buffer common_headers; /* whole lines, for whichever response is sent */
    share_holding share;   /* whose memory its body and its answer count as */
    bool is_droppable;     /* its work is of no use once the client has gone; it has no fallback */

    size_t body_limit;
    bool filled_own_share; /* it was refused for what its own caller holds or has sent */
    atomic_bool abandoned; /* it is droppable, and the client has gone; for any thread */

    work_job job;
    http_response response; /* its status is 0 until there is one */
    buffer notes;           /* members for the log */

    work_job fallback_job;
    http_response fallback;
    int fallback_wait_ms;

    int sent_status; /* 0 if nothing was sent */
    size_t sent_size;
    uint64_t sent_ns;

    max_align_t state[]; /* the user's */
};

/* Returns NULL if memory ran out. */
http_request *request_create(http_server *server, http_connection *connection,
                             const client_address *peer);

/* Calls the hook `on_end`, and frees the request. On the loop only. */
void request_release(http_request *request);

/* Sets a problem as the response without giving the request away; the connection sends it. */
void request_refuse(http_request *request, reason_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* As request_refuse, where HTTP has a more exact status than the code's. */
void request_refuse_as(http_request *request, int status, reason_code code, const char *detail);

/* Reads the target of a head that is whole. Returns false once it has refused the request. */
bool request_take_head(http_request *request);

/* Whether most of the open connections are from the request's address. On the loop only. */
bool request_client_fills_connections(const http_request *request);

/* As shares_take, and sets `filled_own_share`. */
bool request_take_memory(http_request *request, share_holding *holding, size_t size);

/* Keeps a piece of the body, or refuses the request if it is too long or memory is short. */
void request_take_body(http_request *request, bytes piece);

#endif
