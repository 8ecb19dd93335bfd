/* Requests to other services, through libcurl, which is loaded when the first client opens. They
 * block, so they belong on a worker thread. Redirects are not followed. */
#ifndef SERVER_SUPPORT_WEB_CLIENT_H
#define SERVER_SUPPORT_WEB_CLIENT_H

#include "proto/base/reason.h"

enum {
    WEB_ANSWER_LIMIT = 64 * 1024
};

/* Keeps its connection between requests. One thread at a time may use it. */
typedef struct web_client web_client;

typedef struct web_request {
    const char *url;
    const char *const *headers; /* "Name: value" each, then NULL; may be NULL */
    bytes body;                 /* absent for none */
    long timeout_ms;
    bool (*keep_going)(void *data); /* asked at least once a second; may be NULL */
    void *data;
    const char *method;  /* NULL for GET, or for POST with a body */
    size_t answer_limit; /* 0 for WEB_ANSWER_LIMIT; the rest of a longer body is dropped */
} web_request;

/* Starts as {0}. The caller frees `body`. */
typedef struct web_answer {
    long status;
    int64_t retry_after_seconds; /* 0 if none was given */
    buffer body;
} web_answer;

/* Returns NULL if libcurl is not installed, or memory ran out. */
web_client *web_client_open(reason *why);
void web_client_close(web_client *client); /* NULL is allowed */

/* Refuses with `busy` if no answer came. The message never holds the URL, which may be a secret. */
bool web_client_send(web_client *client, const web_request *request, web_answer *answer,
                     reason *why);

/* Appends `text` as a value in a URL's query. */
void web_client_append_escaped(web_client *client, buffer *url, const char *text);

#endif
