/* A replica that is merely busy must stay ready, or its load would fall on the others. So the store
 * is asked ahead of every queue; and since anyone may probe, it is asked once at a time. */
#include "server/api/probes.h"

#include "proto/json/write.h"
#include "server/http/request.h"

enum {
    READY_WAIT_MS = 2000
};

static const char no_answer[] = "the store does not answer";

void probes_get_health(http_request *request)
{
    buffer json = {0};

    buffer_append_text(&json, "{\"status\":\"ok\"}");
    http_answer_json(request, 200, &json);
}

static void answer_ready(http_request *request, bool is_ready, const char *cause)
{
    if (is_ready) {
        probes_get_health(request);
    } else {
        http_answer_problem(request, 503, "busy", "%s", cause);
    }
}

static void check_store(void *data)
{
    http_request *request = data;
    http_server *server = request->server;
    reason why = {0};
    bool is_ready = server->service.module->ready(&server->service, &why);

    server->store_was_unready = !is_ready;
    server->store_check_due_ms = 0;
    answer_ready(request, is_ready, why.message);
}

static void ask_store(http_request *request)
{
    http_server *server = request->server;
    uint64_t now_ms = uv_now(&server->loop);
    uint64_t due_ms = server->store_check_due_ms;
    buffer json = {0};

    if (due_ms != 0) {
        answer_ready(request, now_ms < due_ms && !server->store_was_unready, no_answer);
        return;
    }
    server->store_check_due_ms = now_ms + READY_WAIT_MS;
    json_begin_object(&json, NULL);
    http_write_problem(&json, 503, "busy", no_answer);
    json_end_object(&json);
    http_set_fallback(request, READY_WAIT_MS, 503, NULL, &json);
    request->job = (work_job){check_store, request};
    work_queue_submit(server->service.store_queue, &request->job, WORK_ACCEPTED);
}

void probes_get_ready(http_request *request)
{
    http_service *service = http_service_of(request);
    reason why = {.message = "the service is stopping"};
    bool is_ready = !request->server->stopping && verifier_is_ready(service->verifier, &why);

    if (is_ready && service->module != NULL) {
        ask_store(request);
    } else {
        answer_ready(request, is_ready, why.message);
    }
}
