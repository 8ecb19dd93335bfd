/* A replica that is merely busy must stay ready, or its load would fall on the others. So the store
 * is asked ahead of every queue; and since anyone may probe, it is asked once at a time. */
#include "server/api/request.h"

enum {
    READY_WAIT_MS = 2000
};

static const char no_answer[] = "the store does not answer";

void handle_get_health(exchange *call)
{
    buffer_append_text(&call->answer, "{\"status\":\"ok\"}");
}

static void answer_ready(exchange *call, bool is_ready, const char *cause)
{
    if (is_ready) {
        handle_get_health(call);
    } else {
        exchange_refuse(call, REASON_BUSY, "%s", cause);
    }
}

/* Anyone may be shown the answer, and the store's own message may name hosts and files. */
static void check_store(void *request)
{
    exchange call = exchange_begin(request);
    reason why;
    bool is_ready = store_is_ready(call.service->store, &why);

    call.service->store_was_unready = !is_ready;
    call.service->store_check_due_ms = 0;
    answer_ready(&call, is_ready, "the store is not available");
    exchange_end(&call);
}

static void ask_store(exchange *call)
{
    api_service *service = call->service;
    uint64_t now_ms = uv_now(&service->server->loop);
    uint64_t due_ms = service->store_check_due_ms;

    if (due_ms != 0) {
        answer_ready(call, now_ms < due_ms && !service->store_was_unready, no_answer);
        return;
    }
    service->store_check_due_ms = now_ms + READY_WAIT_MS;
    answer_ready(call, false, no_answer);

    http_request *request = exchange_keep(call);
    http_set_fallback(request, READY_WAIT_MS, call->status, NULL, &call->answer);
    request->job = (work_job){check_store, request};
    work_queue_submit(service->queues[ON_STORE], &request->job, WORK_ACCEPTED);
}

/* With ?partial, whether the replica can do any of its work: some game can be replayed. */
void handle_get_ready(exchange *call)
{
    api_service *service = call->service;
    reason why = {.message = "the service is stopping"};
    bool partial = http_query(call->request, "partial") != NULL;
    bool is_ready = false;

    if (!service->server->stopping) {
        is_ready = partial ? verifier_can_replay(service->verifier, &why)
                           : verifier_is_ready(service->verifier, &why);
    }
    if (is_ready && !partial && service->store != NULL) {
        ask_store(call);
    } else {
        answer_ready(call, is_ready, why.message);
    }
}
