/* Making and unmaking the server's parts. lifecycle.c runs it. */
#include "server/http/server.h"

#include "server/api/metrics.h"

#include <sodium.h>
#include <stdlib.h>

enum {
    LOG_QUEUE = 8192,
    /* Enough to submit a run, retry, and ask how it went. A ticket that is used more than this is
     * treated as no ticket by the rate limit and the queues, since guests get tickets for nothing.
     */
    TICKET_BURST = 20,
    TICKET_INTERVAL_SECONDS = 60
};

static bool open_parts(http_server *server)
{
    const http_settings *settings = &server->settings;
    http_service *service = &server->service;
    size_t queue = (size_t)settings->queue;
    uint64_t interval_ns = settings->rate_limit > 0 ? NS_PER_SECOND / settings->rate_limit : 0;
    int jobs = verifier_settings_of(service->verifier)->jobs;

    service->replay_queue = work_queue_open(jobs, queue);
    service->decode_queue = work_queue_open(jobs, queue);
    service->store_queue = work_queue_open((int)settings->store_threads, queue);
    service->metrics = metrics_create();
    server->catalog_queue = work_queue_open(1, queue);
    server->log_queue = work_queue_open(1, LOG_QUEUE);
    server->address_limiter = limiter_create(interval_ns, (uint32_t)settings->rate_burst);
    server->ticket_limiter =
        limiter_create((uint64_t)TICKET_INTERVAL_SECONDS * NS_PER_SECOND, TICKET_BURST);
    return service->replay_queue != NULL && service->decode_queue != NULL &&
           service->store_queue != NULL && service->metrics != NULL &&
           server->catalog_queue != NULL && server->log_queue != NULL &&
           server->address_limiter != NULL && server->ticket_limiter != NULL;
}

http_server *server_open(const http_settings *settings, verifier *judge,
                         const service_module *module, const cli_arguments *arguments)
{
    http_server *server = calloc(1, sizeof *server);
    if (server == NULL || sodium_init() < 0 || uv_loop_init(&server->loop) != 0) {
        cli_fail("cannot start the service: out of memory or file descriptors");
        free(server);
        return NULL;
    }
    server->settings = *settings;
    server->service.verifier = judge;
    TAILQ_INIT(&server->connections);
    randombytes_buf(&server->next_request_id, sizeof server->next_request_id);

    if (!mailbox_open(&server->mailbox, &server->loop) || !open_parts(server)) {
        cli_fail("cannot start the service: out of memory or threads");
    } else if (module == NULL || module->open(&server->service, arguments)) {
        server->service.module = module;
        return server;
    }
    server_close(server);
    return NULL;
}

budget *server_memory(const http_server *server)
{
    return verifier_settings_of(server->service.verifier)->limits.memory;
}

static size_t sum_over_lanes(http_server *server, size_t (*count)(work_queue *))
{
    return count(server->service.replay_queue) + count(server->service.decode_queue) +
           count(server->service.store_queue) + count(server->catalog_queue) +
           count(server->log_queue);
}

bool server_is_idle(http_server *server)
{
    /* A job that hops to a lane that was counted already would be missed, but for `taken`. */
    size_t taken = sum_over_lanes(server, work_queue_taken);
    return server->request_count == 0 && sum_over_lanes(server, work_queue_unfinished) == 0 &&
           sum_over_lanes(server, work_queue_taken) == taken;
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

void server_close(http_server *server)
{
    http_service *service = &server->service;

    if (service->module != NULL) {
        service->module->close(service);
    }
    work_queue_close(service->replay_queue);
    work_queue_close(service->decode_queue);
    work_queue_close(service->store_queue);
    work_queue_close(server->catalog_queue);
    work_queue_close(server->log_queue);
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    mailbox_close(&server->mailbox);
    metrics_destroy(service->metrics);
    free(server->address_limiter);
    free(server->ticket_limiter);
    free(server);
}
