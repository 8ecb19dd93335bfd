/* Making and unmaking the service's parts. lifecycle.c runs it. */
#include "server/api/service.h"

#include "server/api/boards/start.h"
#include "server/api/metrics.h"
#include "server/api/request.h"
#include "server/api/webhook.h"
#include "server/boards/accounts.h"
#include "server/support/timestamp.h"
#include "server/support/web_client.h"

#include <stdlib.h>

enum {
    LOG_QUEUE = 8192,
    STEAM_THREADS = 32,
    DEFAULT_ACCOUNT_LIMIT = 30,
    SECONDS_PER_HOUR = 3600,
    /* Threads for the replays of other games, while those of some are slow. */
    SPARE_REPLAYS_PER_JOB = 3,
    SPARE_REPLAYS = 4,
    /* The part of the memory that the waiting uploads of one game may hold. */
    GAME_MEMORY_DIVISOR = 4,
    /* Enough to submit a run, retry, and ask how it went. A ticket that is used more than this is
     * treated as no ticket by the rate limit and the queues, since guests get tickets for nothing.
     */
    TICKET_BURST = 20,
    TICKET_INTERVAL_SECONDS = 60
};

static void log_failed_accept(void *service, const char *cause)
{
    request_log_message(service, LOG_WARNING, "cannot accept a connection", cause);
}

static bool open_server(api_service *service)
{
    static const http_hooks hooks = {
        .on_head = request_admit,
        .on_body = request_dispatch,
        .on_end = request_end,
        .on_accept_failed = log_failed_accept,
        .state_size = sizeof(request_state),
    };
    const service_settings *settings = &service->settings;
    const http_limits limits = {
        .connections = settings->max_connections,
        .read_timeout_ms = settings->read_timeout_ms,
        .idle_timeout_ms = settings->idle_timeout_ms,
        .trusted_header = settings->trust_header,
        .memory = verifier_settings_of(service->verifier)->limits.memory,
        .memory_size = verifier_settings_of(service->verifier)->memory_size,
    };

    service->server = http_server_open(&limits, &hooks, service);
    return service->server != NULL;
}

static work_limits limits_of(const api_service *service, service_queue queue)
{
    const verifier_settings *replays = verifier_settings_of(service->verifier);
    work_limits limits = {.threads = replays->jobs, .capacity = (size_t)service->settings.queue};

    switch (queue) {
    case ON_REPLAY:
    case ON_BACKGROUND:
        limits.spare_threads = SPARE_REPLAYS_PER_JOB * replays->jobs + SPARE_REPLAYS;
        limits.group_size =
            replays->memory_size / GAME_MEMORY_DIVISOR / (queue == ON_REPLAY ? 1 : 2);
        limits.callers_overtake = queue == ON_BACKGROUND;
        return limits;
    case ON_DECODE:
        limits.spare_threads = replays->jobs; /* callers with and without a key are two groups */
        return limits;
    case ON_STORE:
        limits.threads = (int)service->settings.store_threads;
        return limits;
    case ON_STEAM:
        limits.threads = STEAM_THREADS;
        return limits;
    case ON_LOG:
        return (work_limits){.threads = 1, .capacity = LOG_QUEUE};
    default:
        limits.threads = 1;
        return limits;
    }
}

static bool open_queues(api_service *service)
{
    for (service_queue each = ON_LOOP + 1; each < QUEUE_COUNT; each++) {
        work_limits limits = limits_of(service, each);
        service->queues[each] = work_queue_open(&limits);
        if (service->queues[each] == NULL) {
            return false;
        }
    }
    return true;
}

static rate_limiter *create_account_limiter(const service_settings *settings)
{
    int64_t limit = settings->account_limit;

    if (limit < 0) {
        limit = settings->rate_limit > 0 ? DEFAULT_ACCOUNT_LIMIT : 0;
    }
    if (limit == 0) {
        return limiter_create(0, 1);
    }
    return limiter_create((uint64_t)SECONDS_PER_HOUR * NS_PER_SECOND / (uint64_t)limit,
                          (uint32_t)limit);
}

static bool open_counters(api_service *service)
{
    const service_settings *settings = &service->settings;
    uint64_t interval_ns = settings->rate_limit > 0 ? NS_PER_SECOND / settings->rate_limit : 0;

    service->metrics = metrics_create();
    service->address_limiter = limiter_create(interval_ns, (uint32_t)settings->rate_burst);
    service->ticket_limiter =
        limiter_create((uint64_t)TICKET_INTERVAL_SECONDS * NS_PER_SECOND, TICKET_BURST);
    service->account_limiter = create_account_limiter(settings);
    return service->metrics != NULL && service->account_limiter != NULL &&
           service->address_limiter != NULL && service->ticket_limiter != NULL;
}

/* A missing libcurl stops the start, rather than the first player's sign-in. */
static bool start_clients(api_service *service)
{
    const service_settings *settings = &service->settings;
    reason why;

    if (settings_have_accounts(settings, STEAM_KIND)) {
        web_client *trial = web_client_open(&why);
        if (trial == NULL) {
            cli_fail("--accounts steam: %s", why.message);
            return false;
        }
        web_client_close(trial);
    }
    if (settings->webhook == NULL) {
        return true;
    }
    service->webhook = webhook_open(settings, service->store, &why);
    if (service->webhook == NULL) {
        cli_fail("--webhook: %s", why.message);
    }
    return service->webhook != NULL;
}

api_service *service_open(const service_settings *settings, verifier *replays,
                          const cli_arguments *arguments)
{
    api_service *service = calloc(1, sizeof *service);
    if (service == NULL) {
        cli_fail("cannot start the service: out of memory");
        return NULL;
    }
    service->settings = *settings;
    service->verifier = replays;
    if (!open_server(service) || !open_queues(service) || !open_counters(service)) {
        cli_fail("cannot start the service: out of memory, threads or file descriptors");
    } else if (boards_start(service, arguments) && start_clients(service)) {
        return service;
    }
    service_close(service);
    return NULL;
}

static size_t sum_over_queues(api_service *service, size_t (*count)(work_queue *))
{
    size_t sum = 0;

    for (service_queue each = ON_LOOP + 1; each < QUEUE_COUNT; each++) {
        sum += count(service->queues[each]);
    }
    return sum;
}

bool service_is_idle(api_service *service)
{
    /* A job that moves to a queue that was counted already would be missed, but for `taken`. */
    size_t taken = sum_over_queues(service, work_queue_taken);
    return service->server->request_count == 0 &&
           sum_over_queues(service, work_queue_unfinished) == 0 &&
           sum_over_queues(service, work_queue_taken) == taken;
}

void service_close(api_service *service)
{
    if (service == NULL) {
        return;
    }
    webhook_close(service->webhook);
    boards_stop(service);
    for (service_queue each = ON_LOOP + 1; each < QUEUE_COUNT; each++) {
        work_queue_close(service->queues[each]);
    }
    http_server_close(service->server);
    metrics_destroy(service->metrics);
    free(service->address_limiter);
    free(service->ticket_limiter);
    free(service->account_limiter);
    free(service);
}
