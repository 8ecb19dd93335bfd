/* llhttp does the parsing. This adds the limits that it leaves to its user, and refuses two forms
 * that version 8 accepts and a proxy may read differently: a folded header and a bare line feed. */
#include "server/http/reader.h"

#include <string.h>
#include <strings.h>

enum {
    /* A chunk of one byte is sent as six. More framing than this carries no body. */
    WIRE_BYTES_PER_BODY_BYTE = 8
};

const char *http_head_target(const http_head *head)
{
    return head->text.data;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

const char *http_head_find(const http_head *head, const char *name)
{
    const char *end = head->text.data + head->text.size;
    const char *found = NULL;

    for (const char *at = after(head->text.data); at < end; at = after(after(at))) {
        if (strcasecmp(at, name) == 0) {
            found = after(at);
        }
    }
    return found;
}

/* Looks at the lines from `unchecked` to `end`: a head, a chunk's framing or trailers. */
static void check_lines(http_reader *reader, const char *end)
{
    for (; reader->unchecked < end; reader->unchecked++) {
        char byte = *reader->unchecked;
        bool bare = byte == '\n' && reader->previous != '\r';
        bool folded = reader->previous == '\n' && (byte == ' ' || byte == '\t');
        reader->ambiguous |= bare || folded;
        reader->previous = byte;
    }
}

static int on_text(llhttp_t *parser, const char *at, size_t size)
{
    http_reader *reader = parser->data;

    /* Trailers arrive here too, and must not pass for headers. */
    if (!reader->in_body) {
        buffer_append(&reader->head->text, at, size);
    }
    return 0;
}

static int on_target(llhttp_t *parser, const char *at, size_t size)
{
    http_reader *reader = parser->data;

    reader->target_size += size;
    return on_text(parser, at, size);
}

static int on_text_end(llhttp_t *parser)
{
    http_reader *reader = parser->data;
    buffer *text = &reader->head->text;

    if (reader->in_body) {
        return 0;
    }
    while (text->size > 0 &&
           (text->data[text->size - 1] == ' ' || text->data[text->size - 1] == '\t')) {
        text->size--;
    }
    buffer_append(text, "", 1);
    return 0;
}

static int on_head_end(llhttp_t *parser)
{
    http_reader *reader = parser->data;
    http_head *head = reader->head;

    head->method = llhttp_method_name((llhttp_method_t)parser->method);
    head->chunked = (parser->flags & F_CHUNKED) != 0;
    head->length = head->chunked ? 0 : parser->content_length;
    head->old_client = parser->http_minor == 0;
    /* An HTTP/1.0 proxy does not know chunks, and so sees the next request elsewhere (RFC
     * 9112, 6.1). */
    head->keep_alive = llhttp_should_keep_alive(parser) && !(head->old_client && head->chunked);
    reader->event = READER_HEAD;
    return HPE_PAUSED;
}

static int on_body(llhttp_t *parser, const char *at, size_t size)
{
    http_reader *reader = parser->data;

    check_lines(reader, at);
    reader->unchecked = at + size;
    reader->previous = '\0';
    reader->body_size += size;
    reader->sink(reader->sink_data, (bytes){at, size});
    return 0;
}

static int on_end(llhttp_t *parser)
{
    http_reader *reader = parser->data;

    reader->event = READER_END;
    return HPE_PAUSED;
}

static const llhttp_settings_t callbacks = {
    .on_url = on_target,
    .on_url_complete = on_text_end,
    .on_header_field = on_text,
    .on_header_field_complete = on_text_end,
    .on_header_value = on_text,
    .on_header_value_complete = on_text_end,
    .on_headers_complete = on_head_end,
    .on_body = on_body,
    .on_message_complete = on_end,
};

void reader_begin(http_reader *reader, http_head *head, reader_body_sink *sink, void *sink_data)
{
    *reader = (http_reader){.head = head, .sink = sink, .sink_data = sink_data};
    llhttp_init(&reader->parser, HTTP_REQUEST, &callbacks);
    reader->parser.data = reader;
}

static reader_event fault(http_reader *reader, int status, reason_code code, const char *message)
{
    reader->fault_status = status;
    reader->fault_code = code;
    reader->fault = message;
    return READER_FAULT;
}

/* llhttp takes "gzip, chunked" for chunked, and leaves the rest of the decoding to its user. */
static bool has_other_encoding(const http_head *head)
{
    const char *end = head->text.data + head->text.size;

    for (const char *at = after(head->text.data); at < end; at = after(after(at))) {
        if (strcasecmp(at, "transfer-encoding") == 0 &&
            (!head->chunked || strcasecmp(after(at), "chunked") != 0)) {
            return true;
        }
    }
    return false;
}

/* RFC 9112, 3.2. Returns NULL if all is well. */
static const char *host_fault(const http_head *head)
{
    const char *end = head->text.data + head->text.size;
    int count = 0;

    for (const char *at = after(head->text.data); at < end; at = after(after(at))) {
        if (strcasecmp(at, "host") != 0) {
            continue;
        }
        if (strpbrk(after(at), " \t/?#@\\") != NULL) {
            return "the Host header is not a host and port";
        }
        count++;
    }
    if (count > 1) {
        return "the request has more than one Host header";
    }
    return count == 0 && !head->old_client ? "an HTTP/1.1 request needs a Host header" : NULL;
}

static reader_event check_head(http_reader *reader, bytes read)
{
    reader->head_size += read.size;
    if (reader->head->text.failed) {
        return fault(reader, 503, REASON_BUSY, "out of memory");
    }
    if (reader->target_size > HTTP_TARGET_LIMIT) {
        return fault(reader, 431, REASON_TOO_LARGE, "the URL is over 64 KiB");
    }
    if (reader->head_size - reader->target_size > HTTP_HEAD_LIMIT) {
        return fault(reader, 431, REASON_TOO_LARGE, "the headers are over 16 KiB");
    }
    if (reader->event == READER_MORE) {
        return READER_MORE;
    }
    if (reader->parser.http_major != 1) {
        return fault(reader, 505, REASON_MALFORMED, "only HTTP/1.0 and HTTP/1.1 are served");
    }
    if (has_other_encoding(reader->head)) {
        return fault(reader, 400, REASON_MALFORMED, "the only transfer encoding served is chunked");
    }
    const char *bad_host = host_fault(reader->head);
    if (bad_host != NULL) {
        return fault(reader, 400, REASON_MALFORMED, bad_host);
    }
    reader->in_body = true;
    return READER_HEAD;
}

static reader_event check_body(http_reader *reader, bytes read)
{
    reader->wire_size += read.size;
    if (reader->wire_size > reader->body_size * WIRE_BYTES_PER_BODY_BYTE + HTTP_HEAD_LIMIT) {
        return fault(reader, 400, REASON_MALFORMED, "chunk extensions or trailers are too long");
    }
    return reader->event;
}

reader_event reader_feed(http_reader *reader, bytes *input)
{
    /* llhttp takes a null position to mean that no text is open. */
    bytes read = {input->data != NULL ? input->data : "", input->size};
    size_t head_room = HTTP_TARGET_LIMIT + HTTP_HEAD_LIMIT + 1 - reader->head_size;

    if (!reader->in_body && read.size > head_room) {
        read.size = head_room;
    }
    reader->event = READER_MORE;
    reader->unchecked = read.data;
    llhttp_errno_t status = llhttp_execute(&reader->parser, read.data, read.size);
    if (status == HPE_PAUSED) {
        read.size = (size_t)(llhttp_get_error_pos(&reader->parser) - read.data);
        llhttp_resume(&reader->parser);
    } else if (status != HPE_OK) {
        return fault(reader, 400, REASON_MALFORMED, llhttp_get_error_reason(&reader->parser));
    }
    *input = (bytes){read.data + read.size, input->size - read.size};
    check_lines(reader, input->data);
    if (reader->ambiguous) {
        return fault(reader, 400, REASON_MALFORMED,
                     "a header is folded, or a line does not end in CR LF");
    }
    return reader->in_body ? check_body(reader, read) : check_head(reader, read);
}
