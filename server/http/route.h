/* What a route's handler sees. A route is a row; its handler gets a whole request and answers it
 * exactly once, at once or later, from any thread. One thread at a time holds a request. */
#ifndef SERVER_HTTP_ROUTE_H
#define SERVER_HTTP_ROUTE_H

#include "proto/base/bytes.h"
#include "proto/base/reason.h"

typedef struct http_request http_request;
typedef struct http_service http_service;
typedef void http_handler(http_request *request);

/* Who a bearer token shows the caller to be. Each role may do what those before it may. */
typedef enum http_role {
    ROLE_ANYONE, /* no token, or one that is not known */
    ROLE_TICKET,
    ROLE_BACKEND,
    ROLE_ADMIN
} http_role;

typedef enum http_queue {
    ON_LOOP,   /* for handlers that never wait */
    ON_REPLAY, /* for those that replay */
    ON_DECODE, /* for those that read a demo, and must wait neither for replays nor in the store */
    ON_STORE
} http_queue;

/* As a route's `body_limit`: the limit on a demo as sent. */
#define HTTP_DEMO_BODY SIZE_MAX

typedef struct http_route {
    const char *method;  /* "GET" also serves HEAD */
    const char *pattern; /* "/v1/boards/{board}/runs"; a parameter is one segment, never empty */
    http_handler *handler;
    http_queue lane;
    http_role needs;    /* anyone below gets 401 or 403, and the handler is not called */
    size_t body_limit;  /* in bytes; a longer body gets 413 */
    bool takes_tickets; /* elsewhere a ticket is no better than no token */
    bool cors;          /* open to the origins that the operator lists */
    bool unlimited;     /* outside the rate limit; for probes and the page's own files */
} http_route;

/* Reading a request. Everything returned lives until the request is answered. Text has a NUL after
 * it and none inside; parameters and query values are percent-decoded and need not be UTF-8. */

http_service *http_service_of(const http_request *request);
const char *http_path(const http_request *request); /* as sent, without the query */
const char *http_parameter(const http_request *request, const char *name);
const char *http_query(const http_request *request, const char *name);  /* NULL if absent */
const char *http_header(const http_request *request, const char *name); /* NULL if absent */
const char *http_bearer(const http_request *request);                   /* NULL if absent */
http_role http_caller(const http_request *request);
bytes http_body(const http_request *request);
int64_t http_waited_ms(const http_request *request); /* since its last byte arrived */

/* Answering. Each http_answer function gives the request away: do not touch it afterwards. */

/* Adds a header to the answer that is given next. A value with control characters is left out. */
void http_add_header(http_request *request, const char *name, const char *value);

/* Adds a member to this request's line in the log. */
void http_note(http_request *request, const char *key, const char *text);

/* Takes `body`, leaving it empty; one that has `failed` gives 503. NULL is no body. */
void http_answer(http_request *request, int status, const char *content_type, buffer *body);

/* As http_answer, with application/json, or application/problem+json from status 400 up. */
void http_answer_json(http_request *request, int status, buffer *json);

/* For content that outlives the service. Sends an ETag, and 304 to a client that has it. */
void http_answer_constant(http_request *request, const char *content_type, bytes content);

/* An RFC 9457 problem. 401 gets WWW-Authenticate; 429 and 503 get Retry-After. */
void http_answer_problem(http_request *request, int status, const char *code, const char *format,
                         ...) __attribute__((format(printf, 4, 5)));

/* Writes type, title, status, code and detail into an open object, for a problem that has more. */
void http_write_problem(buffer *json, int status, const char *code, const char *detail);

/* Answering later. A handler may keep the request, and answer it when its work is done. */

/* Hands the request to `next` on another lane (not ON_LOOP), at its caller's priority. If that
 * queue is full it is answered with 503, and this returns false. */
bool http_move(http_request *request, http_queue lane, http_handler *next);

/* Memory in which one handler leaves its work for the next: `size` zeroed bytes at the first call,
 * or NULL if there are none, and the same bytes at later ones. It is freed with the request. */
void *http_scratch(http_request *request, size_t size);

/* If the request is unanswered after `wait_ms`, the client gets this JSON, which is taken, and
 * `location` as a header. The request must still be answered, and that answer is then dropped. */
void http_set_fallback(http_request *request, int wait_ms, int status, const char *location,
                       buffer *json);

#endif
