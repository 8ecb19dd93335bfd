/* The ways in which a handler answers. Each fills the response and sends the request home. */
#include "server/http/connection.h"
#include "server/http/request.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void send_home(http_request *request)
{
    request->job = (work_job){connection_take_answer, request};
    mailbox_post(&request->server->mailbox, &request->job);
}

void http_add_header(http_request *request, const char *name, const char *value)
{
    response_add_header(&request->response, name, value);
}

void http_answer(http_request *request, int status, const char *content_type, buffer *body)
{
    response_set(&request->response, status, content_type, body);
    send_home(request);
}

static void set_json(http_response *response, int status, buffer *json)
{
    buffer_append_text(json, "\n");
    response_set(response, status, status >= 400 ? "application/problem+json" : "application/json",
                 json);
}

void http_answer_json(http_request *request, int status, buffer *json)
{
    set_json(&request->response, status, json);
    send_home(request);
}

void http_answer_constant(http_request *request, const char *content_type, bytes content)
{
    const char *known = http_header(request, "if-none-match");
    char tag[sizeof "\"0123456789abcdef\""];

    (void)snprintf(tag, sizeof tag, "\"%016" PRIx64 "\"", XXH3_64bits(content.data, content.size));
    http_add_header(request, "ETag", tag);
    http_add_header(request, "Cache-Control", "no-cache");
    if (known != NULL && strstr(known, tag) != NULL) {
        http_answer(request, 304, NULL, NULL);
        return;
    }
    http_add_header(request, "Content-Type", content_type);
    request->response.body = content;
    http_answer(request, 200, NULL, NULL);
}

__attribute__((format(printf, 4, 0))) static void
set_problem(http_request *request, int status, const char *code, const char *format, va_list values)
{
    char detail[REASON_MESSAGE_SIZE];

    (void)vsnprintf(detail, sizeof detail, format, values);
    http_note(request, "code", code);
    if (status >= 500) {
        http_note(request, "detail", detail);
    }
    response_set_problem(&request->response, status, code, detail);
}

void request_refuse(http_request *request, int status, const char *code, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    set_problem(request, status, code, format, values);
    va_end(values);
}

void http_answer_problem(http_request *request, int status, const char *code, const char *format,
                         ...)
{
    va_list values;

    va_start(values, format);
    set_problem(request, status, code, format, values);
    va_end(values);
    send_home(request);
}

void http_set_fallback(http_request *request, int wait_ms, int status, const char *location,
                       buffer *json)
{
    if (location != NULL) {
        response_add_header(&request->fallback, "Location", location);
    }
    set_json(&request->fallback, status, json);
    request->fallback_wait_ms = wait_ms;
    request->fallback_job = (work_job){connection_arm_fallback, request};
    mailbox_post(&request->server->mailbox, &request->fallback_job);
}
