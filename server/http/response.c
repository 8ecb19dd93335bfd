/* Responses, and the headers that every one of them carries. */
#include "server/http/response.h"

#include "proto/json/write.h"
#include "server/http/request.h"

#include <string.h>

static const char problem_type[] = "application/problem+json";

/* Written out, since nothing can be allocated when it is needed. */
static const char out_of_memory[] =
    "{\"type\":\"about:blank\",\"title\":\"Service Unavailable\","
    "\"status\":503,\"code\":\"busy\",\"detail\":\"out of memory\"}";

static const struct {
    int status;
    const char *phrase;
} phrases[] = {
    {200, "OK"},
    {201, "Created"},
    {202, "Accepted"},
    {204, "No Content"},
    {304, "Not Modified"},
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {408, "Request Timeout"},
    {409, "Conflict"},
    {410, "Gone"},
    {413, "Content Too Large"},
    {417, "Expectation Failed"},
    {422, "Unprocessable Content"},
    {429, "Too Many Requests"},
    {431, "Request Header Fields Too Large"},
    {500, "Internal Server Error"},
    {501, "Not Implemented"},
    {502, "Bad Gateway"},
    {503, "Service Unavailable"},
    {505, "HTTP Version Not Supported"},
};

static const char *response_phrase(int status)
{
    for (size_t index = 0; index < sizeof phrases / sizeof phrases[0]; index++) {
        if (phrases[index].status == status) {
            return phrases[index].phrase;
        }
    }
    return "Unknown";
}

static void write_header(buffer *out, const char *name, const char *value)
{
    buffer_append_text(out, name);
    buffer_append_text(out, ": ");
    buffer_append_text(out, value);
    buffer_append_text(out, "\r\n");
}

void response_add_header(http_response *response, const char *name, const char *value)
{
    for (const char *at = value; *at != '\0'; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f') {
            return;
        }
    }
    write_header(&response->headers, name, value);
}

void response_set(http_response *response, int status, const char *content_type, buffer *body)
{
    response->status = status;
    if (body != NULL) {
        buffer_free(&response->owned);
        response->owned = *body;
        response->body = buffer_bytes(body);
        *body = (buffer){0};
        response_add_header(response, "Content-Type", content_type);
    }
    if (response->owned.failed || response->headers.failed) {
        response_free(response);
        response->status = STATUS_UNAVAILABLE;
        response->body = bytes_of(out_of_memory);
        response_add_header(response, "Content-Type", problem_type);
    }
}

static void write_problem(buffer *json, int status, reason_code code, const char *detail)
{
    json_write_text(json, "type", "about:blank");
    json_write_text(json, "title", response_phrase(status));
    json_write_integer(json, "status", status);
    json_write_text(json, "code", reason_name(code));
    json_write_text(json, "detail", detail);
}

int http_write_problem(buffer *json, reason_code code, const char *detail)
{
    write_problem(json, reason_http_status(code), code, detail);
    return reason_http_status(code);
}

void response_set_problem(http_response *response, int status, reason_code code, const char *detail)
{
    buffer json = {0};

    json_begin_object(&json, NULL);
    write_problem(&json, status, code, detail);
    json_end_object(&json);
    buffer_append_text(&json, "\n");
    response_set(response, status, problem_type, &json);
}

static const char *date_now(http_server *server)
{
    time_t now = time(NULL);
    struct tm parts;

    if (now != server->date_second && gmtime_r(&now, &parts) != NULL) {
        server->date_second = now;
        (void)strftime(server->date, sizeof server->date, "%a, %d %b %Y %H:%M:%S GMT", &parts);
    }
    return server->date;
}

static void write_unless_set(buffer *out, const http_response *response, const char *name,
                             const char *value)
{
    if (response->headers.size == 0 || strstr(response->headers.data, name) == NULL) {
        write_header(out, name, value);
    }
}

void response_write_head(buffer *out, const http_request *request, const http_response *response,
                         bool last)
{
    int status = response->status;

    buffer_printf(out, "HTTP/1.1 %d %s\r\n", status, response_phrase(status));
    write_header(out, "Date", date_now(request->server));
    write_header(out, "X-Request-Id", request->id);
    write_header(out, "X-Content-Type-Options", "nosniff");
    write_unless_set(out, response, "Cache-Control", "no-store");
    if (status == STATUS_UNAUTHORIZED) {
        /* RFC 6750, 3.1: only a request that had a token is told what was wrong with it. */
        write_header(out, "WWW-Authenticate",
                     http_bearer(request) != NULL ? "Bearer error=\"invalid_token\"" : "Bearer");
    }
    if (status == STATUS_TOO_MANY_REQUESTS || status == STATUS_UNAVAILABLE) {
        write_unless_set(out, response, "Retry-After", "1");
    }
    if (status != STATUS_NO_CONTENT && status != STATUS_NOT_MODIFIED) {
        buffer_printf(out, "Content-Length: %zu\r\n", response->body.size);
    }
    if (last || request->head.old_client) {
        write_header(out, "Connection", last ? "close" : "keep-alive");
    }
    buffer_append(out, request->common_headers.data, request->common_headers.size);
    buffer_append(out, response->headers.data, response->headers.size);
    buffer_append_text(out, "\r\n");
}

void response_free(http_response *response)
{
    buffer_free(&response->headers);
    buffer_free(&response->owned);
    *response = (http_response){0};
}
