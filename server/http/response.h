/* An answer, and its status line and headers on the wire. */
#ifndef SERVER_HTTP_RESPONSE_H
#define SERVER_HTTP_RESPONSE_H

#include "server/http/http.h"

/* Starts as {0}. */
typedef struct http_response {
    int status;
    buffer headers; /* whole lines */
    buffer owned;   /* holds `body`, unless that is constant */
    bytes body;
} http_response;

/* Leaves out a value that has control characters, which could start a header of its own. */
void response_add_header(http_response *response, const char *name, const char *value);

/* Takes `body`, which may be NULL. If memory has run out, the response becomes a 503. */
void response_set(http_response *response, int status, const char *content_type, buffer *body);
void response_set_problem(http_response *response, int status, reason_code code,
                          const char *detail);

/* Appends everything that goes before the body. On the loop only. */
void response_write_head(buffer *out, const http_request *request, const http_response *response,
                         bool last);

void response_free(http_response *response);

#endif
