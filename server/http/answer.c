/* The ways of giving a request back. Each fills the response and posts the request to the loop. */
#include "server/http/connection.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void give_back(http_request *request)
{
    request->job = (work_job){
        request->is_decided ? connection_take_answer : connection_take_decision, request};
    mailbox_post(&request->server->mailbox, &request->job);
}

void http_read_body(http_request *request, size_t limit)
{
    enum {
        EXPECTATION_FAILED = 417
    };
    const char *expect = http_header(request, "expect");

    request->body_limit = limit;
    if (request->head.length > limit) {
        request_refuse(request, REASON_TOO_LARGE,
                       "the body is %" PRIu64 " bytes, over the limit of %zu", request->head.length,
                       limit);
    } else if (expect != NULL && strcasecmp(expect, "100-continue") != 0) {
        request_refuse_as(request, EXPECTATION_FAILED, REASON_MALFORMED,
                          "the only expectation served is 100-continue");
    }
    give_back(request);
}

void http_add_header(http_request *request, const char *name, const char *value)
{
    response_add_header(&request->response, name, value);
}

void http_answer(http_request *request, int status, const char *content_type, buffer *body)
{
    response_set(&request->response, status, content_type, body);
    give_back(request);
}

static void set_json(http_response *response, int status, buffer *json)
{
    buffer_append_text(json, "\n");
    response_set(response, status,
                 status >= STATUS_BAD_REQUEST ? "application/problem+json" : "application/json",
                 json);
}

void http_answer_json(http_request *request, int status, buffer *json)
{
    set_json(&request->response, status, json);
    give_back(request);
}

void http_answer_constant(http_request *request, const char *content_type, bytes content)
{
    const char *known = http_header(request, "if-none-match");
    char tag[sizeof "\"0123456789abcdef\""];

    (void)snprintf(tag, sizeof tag, "\"%016" PRIx64 "\"", XXH3_64bits(content.data, content.size));
    http_add_header(request, "ETag", tag);
    http_add_header(request, "Cache-Control", "no-cache");
    if (known != NULL && strstr(known, tag) != NULL) {
        http_answer(request, STATUS_NOT_MODIFIED, NULL, NULL);
        return;
    }
    http_add_header(request, "Content-Type", content_type);
    request->response.body = content;
    http_answer(request, STATUS_OK, NULL, NULL);
}

void request_refuse_as(http_request *request, int status, reason_code code, const char *detail)
{
    http_note(request, "code", reason_name(code));
    if (status >= STATUS_SERVER_ERROR) {
        http_note(request, "detail", detail);
    }
    response_set_problem(&request->response, status, code, detail);
}

__attribute__((format(printf, 3, 0))) static void
set_problem(http_request *request, reason_code code, const char *format, va_list values)
{
    char detail[REASON_MESSAGE_SIZE];

    (void)vsnprintf(detail, sizeof detail, format, values);
    request_refuse_as(request, reason_http_status(code), code, detail);
}

void request_refuse(http_request *request, reason_code code, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    set_problem(request, code, format, values);
    va_end(values);
}

void http_answer_problem(http_request *request, reason_code code, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    set_problem(request, code, format, values);
    va_end(values);
    give_back(request);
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
