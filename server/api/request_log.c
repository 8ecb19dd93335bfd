/* Lines are made on the loop and written on the log's queue. */
#include "server/api/request.h"

#include "proto/json/write.h"
#include "server/api/boards/start.h"
#include "server/api/metrics.h"
#include "server/boards/tickets.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOGGED_PATH_LIMIT = 256,
    NS_PER_US = 1000
};

typedef struct queued_line {
    work_job job;
    buffer text;
} queued_line;

static void write_line(void *data)
{
    queued_line *line = data;

    log_end(&line->text);
    free(line);
}

static void queue_line(api_service *service, buffer *text)
{
    queued_line *line = malloc(sizeof *line);

    if (line != NULL) {
        *line = (queued_line){{write_line, line}, *text};
        if (work_queue_submit(service->queues[ON_LOG], &line->job, WORK_LOW)) {
            return;
        }
    }
    metrics_count_lost_line(service->metrics);
    buffer_free(text);
    free(line);
}

static void log_request(const http_request *request)
{
    uint64_t duration_us = (request->sent_ns - request->started_ns) / NS_PER_US;
    char client[INET6_ADDRSTRLEN];
    buffer line = {0};

    if (!log_begin(&line, request->sent_status >= STATUS_SERVER_ERROR ? LOG_WARNING : LOG_INFO,
                   "request")) {
        return;
    }
    json_write_text(&line, "requestId", request->id);
    if (request->has_head && !request->target.text.failed) {
        bytes path = bytes_of(http_path(request));
        path.size = path.size < LOGGED_PATH_LIMIT ? path.size : LOGGED_PATH_LIMIT;
        json_write_text(&line, "method", request->head.method);
        json_write_string(&line, "path", path);
    }
    json_write_integer(&line, "status", request->sent_status);
    json_write_integer(&line, "durationUs", (int64_t)duration_us);
    json_write_integer(&line, "bytesIn", (int64_t)request->body.size);
    json_write_integer(&line, "bytesOut", (int64_t)request->sent_size);
    address_print(&request->client, client);
    json_write_text(&line, "client", client);
    if (request->notes.size > 0 && !request->notes.failed) {
        buffer_append_text(&line, ",");
        buffer_append(&line, request->notes.data, request->notes.size);
    }
    queue_line(service_of(request), &line);
}

/* An honest player sends such an upload again, and the boards decide whether the delay is excused.
 */
static void report_if_turned_away(http_request *request)
{
    const api_route *route = state_of(request)->route;
    const char *bearer = http_bearer(request);
    int status = request->sent_status;

    if (status != STATUS_TOO_MANY_REQUESTS && status < STATUS_SERVER_ERROR) {
        return;
    }
    if (route == NULL || !route->takes_runs || service_of(request)->store == NULL) {
        return;
    }
    if (bearer != NULL && strncmp(bearer, TICKET_PREFIX, strlen(TICKET_PREFIX)) == 0) {
        boards_upload_turned_away(service_of(request), bearer, http_waited_ms(request),
                                  request->filled_own_share);
    }
}

void request_end(http_request *request)
{
    if (request->sent_status != 0) {
        metrics_count_request(service_of(request)->metrics, state_of(request)->route,
                              request->sent_status, request->sent_ns - request->started_ns);
        log_request(request);
    }
    report_if_turned_away(request);
    free(state_of(request)->scratch);
}

void request_log_message(api_service *service, log_level level, const char *message,
                         const char *detail)
{
    buffer line = {0};

    if (log_begin(&line, level, message)) {
        json_write_text(&line, "detail", detail);
        queue_line(service, &line);
    }
}
