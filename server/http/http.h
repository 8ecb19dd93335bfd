/* A request, as the server's user sees it. It is answered exactly once, at once or later, from any
 * thread. One thread at a time holds a request. */
#ifndef SERVER_HTTP_HTTP_H
#define SERVER_HTTP_HTTP_H

#include "proto/base/bytes.h"
#include "proto/base/reason.h"

typedef struct http_request http_request;

enum {
    STATUS_OK = 200,
    STATUS_CREATED = 201,
    STATUS_ACCEPTED = 202,
    STATUS_NO_CONTENT = 204,
    STATUS_NOT_MODIFIED = 304,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_TOO_MANY_REQUESTS = 429,
    STATUS_SERVER_ERROR = 500,
    STATUS_UNAVAILABLE = 503
};

/* Reading a request. Everything returned lives until the request is answered. Text has a NUL after
 * it and none inside; parameters and query values are percent-decoded and need not be UTF-8. */

const char *http_path(const http_request *request); /* as sent, without the query */
const char *http_parameter(const http_request *request, const char *name); /* of its pattern */
const char *http_query(const http_request *request, const char *name);     /* NULL if absent */
const char *http_header(const http_request *request, const char *name);    /* NULL if absent */
const char *http_bearer(const http_request *request);                      /* NULL if absent */
bytes http_body(const http_request *request);

/* The time since the request arrived. No wait of the server's counts as part of its arriving. */
int64_t http_waited_ms(const http_request *request);

/* Moves on to the query's next name and value, in the order sent. `*name` starts as NULL. */
bool http_next_query(const http_request *request, const char **name, const char **value);

/* Gives back a request of which only the head was read, to have its body read too. A body of more
 * than `limit` bytes is refused with 413. */
void http_read_body(http_request *request, size_t limit);

/* Answering. Each http_answer function gives the request away: do not touch it afterwards. */

/* Adds a header to the answer that is given next. A value with control characters is left out. */
void http_add_header(http_request *request, const char *name, const char *value);

/* Adds a member to this request's line in the log. */
void http_note(http_request *request, const char *key, const char *text);

/* Takes `body`, leaving it empty; one that has `failed` gives 503. NULL is no body. */
void http_answer(http_request *request, int status, const char *content_type, buffer *body);

/* As http_answer, with application/json, or application/problem+json from status 400 up. */
void http_answer_json(http_request *request, int status, buffer *json);

/* For content that outlives the server. Sends an ETag, and 304 to a client that has it. */
void http_answer_constant(http_request *request, const char *content_type, bytes content);

/* An RFC 9457 problem, with the status of its code. 401 gets WWW-Authenticate; 429 and 503 get
 * Retry-After. */
void http_answer_problem(http_request *request, reason_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Writes type, title, status, code and detail into an open object, for a problem that has more.
 * Returns the status. */
int http_write_problem(buffer *json, reason_code code, const char *detail);

/* If the request is unanswered after `wait_ms`, the client gets this JSON, which is taken, and
 * `location` as a header. The request must still be answered, and that answer is then dropped. */
void http_set_fallback(http_request *request, int wait_ms, int status, const char *location,
                       buffer *json);

#endif
