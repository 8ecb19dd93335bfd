/* Turns a client's bytes into requests. It knows no socket, so tests and fuzzers feed it directly.
 */
#ifndef SERVER_HTTP_READER_H
#define SERVER_HTTP_READER_H

#include "proto/base/reason.h"

#include <llhttp.h>

enum {
    HTTP_TARGET_LIMIT = 64 * 1024, /* the path and query */
    HTTP_HEAD_LIMIT = 16 * 1024    /* the rest of the request line, and all headers */
};

/* What comes before a request's body. */
typedef struct http_head {
    buffer text; /* the target, then each header's name and value, each ending in a NUL */
    const char *method;
    uint64_t length; /* of the body, unless it is chunked */
    bool chunked;
    bool keep_alive;
    bool old_client; /* HTTP/1.0 */
} http_head;

const char *http_head_target(const http_head *head);

/* The value of the last header of that name, in any case, or NULL. */
const char *http_head_find(const http_head *head, const char *name);

typedef enum reader_event {
    READER_MORE, /* the input is used up */
    READER_HEAD, /* the head is whole, and the reader will not touch it again */
    READER_END,  /* so is the body; the rest of the input belongs to the next request */
    READER_FAULT /* nothing more can be read; see the reader's first three members */
} reader_event;

/* Gets each piece of a body, without the chunks' framing. */
typedef void reader_body_sink(void *data, bytes piece);

typedef struct http_reader {
    int fault_status;
    reason_code fault_code;
    const char *fault;

    llhttp_t parser;
    http_head *head;
    reader_body_sink *sink;
    void *sink_data;
    reader_event event;
    bool in_body;
    bool ambiguous;
    char previous;         /* the byte before `unchecked`, unless it is the body's */
    const char *unchecked; /* in the input of this call */
    size_t head_size;      /* with the target */
    size_t target_size;
    uint64_t wire_size; /* of the body as sent */
    uint64_t body_size;
} http_reader;

/* Starts on one request, whose head goes into `head`. The caller frees `head->text`. */
void reader_begin(http_reader *reader, http_head *head, reader_body_sink *sink, void *sink_data);

/* Reads up to the next event, and moves `input` past what it read. After READER_HEAD call it again
 * even if no input is left, since the request may end there. */
reader_event reader_feed(http_reader *reader, bytes *input);

#endif
