/* From start to stop: warm the runners, listen, reload on SIGHUP, and drain on SIGTERM. */
#include "server/api/service.h"

#include "proto/json/write.h"
#include "server/api/boards/start.h"
#include "server/api/request.h"
#include "server/support/timestamp.h"

#include <runproof/version.h>
#include <unistd.h>

enum {
    /* The port opens when the runners are warm, so that the first request finds the service ready.
     * Runners that need longer are not waited for: /healthz must answer meanwhile. */
    WARM_PATIENCE_MS = 2000,
    TICK_MS = 1000,
    DRAIN_CHECK_MS = 10
};

static const int handled_signals[] = {SIGTERM, SIGINT, SIGHUP};
enum {
    SIGNAL_COUNT = sizeof handled_signals / sizeof handled_signals[0]
};

typedef struct lifecycle {
    api_service *service;
    http_server *server;
    uv_timer_t timer; /* patience, then the tick, then the check whether all is drained */
    uv_signal_t signals[SIGNAL_COUNT];
    bool listening;
    bool failed;
    uint64_t stop_deadline_ms;
    work_job warm_job;
    work_job reload_job;
    work_job tick_job;
    atomic_bool reload_queued;
    atomic_bool ticking;
} lifecycle;

static void check_drained(uv_timer_t *timer)
{
    lifecycle *life = timer->data;
    http_server *server = life->server;
    bool overdue = uv_now(&server->loop) > life->stop_deadline_ms;

    if (server->connection_count == 0 && service_is_idle(life->service)) {
        uv_stop(&server->loop);
    } else if (overdue && uv_now(&server->loop) > life->stop_deadline_ms + MS_PER_SECOND) {
        /* What is left is stuck. Pending runs are in the store, and runners end with their input.
         */
        _exit(EXIT_TROUBLE);
    } else if (overdue) {
        verifier_interrupt(life->service->verifier);
        http_server_stop(server, true);
    }
}

static void begin_stopping(lifecycle *life)
{
    http_server *server = life->server;
    uint64_t timeout_ms = (uint64_t)life->service->settings.stop_timeout_ms;

    life->stop_deadline_ms = uv_now(&server->loop) + (life->listening ? timeout_ms : 0);
    http_server_stop(server, false);
    uv_timer_start(&life->timer, check_drained, 0, DRAIN_CHECK_MS);
}

static void tick(void *data)
{
    lifecycle *life = data;

    boards_tick(life->service);
    life->ticking = false;
}

static void queue_tick(uv_timer_t *timer)
{
    lifecycle *life = timer->data;

    if (life->service->store != NULL && !atomic_exchange(&life->ticking, true)) {
        work_queue_submit(life->service->queues[ON_STORE], &life->tick_job, WORK_ACCEPTED);
    }
}

static void announce(const api_service *service, const char *endpoint)
{
    log_level least = LOG_INFO;
    buffer line = {0};

    /* With port 0 this line is the only way to learn the port, so no log level hides it. */
    log_level_named(service->settings.log_level, &least);
    if (log_begin(&line, least > LOG_INFO ? least : LOG_INFO, "listening")) {
        json_write_text(&line, "listen", endpoint);
        json_write_text(&line, "version", RP_VERSION);
        json_write_integer(&line, "jobs", verifier_settings_of(service->verifier)->jobs);
        log_end(&line);
    }
    if (isatty(STDERR_FILENO)) {
        (void)fprintf(stderr, "\n  runproof is serving http://%s/  (Ctrl-C stops it)\n\n",
                      endpoint);
    }
}

static void start_listening(void *data)
{
    lifecycle *life = data;
    const service_settings *settings = &life->service->settings;
    struct sockaddr_storage address = {0};
    char endpoint[ENDPOINT_SIZE];

    if (life->listening || life->server->stopping) {
        return;
    }
    address_resolve(settings->listen, &address);
    int status = http_server_listen(life->server, &address, endpoint);
    if (status != 0) {
        cli_fail("cannot listen on %s: %s; set --listen or RUNPROOF_LISTEN", settings->listen,
                 uv_strerror(status));
        life->failed = true;
        begin_stopping(life);
        return;
    }
    life->listening = true;
    announce(life->service, endpoint);
    uv_timer_start(&life->timer, queue_tick, 0, TICK_MS);
}

static void lose_patience(uv_timer_t *timer)
{
    start_listening(timer->data);
}

static void warm(void *data)
{
    lifecycle *life = data;

    verifier_warm(life->service->verifier);
    life->service->warm = true;
    life->warm_job.run = start_listening;
    mailbox_post(&life->server->mailbox, &life->warm_job);
}

static void reload(void *data)
{
    lifecycle *life = data;
    buffer unread = {0}; /* the log says what happened */

    life->reload_queued = false;
    service_reload(life->service, &unread);
    buffer_free(&unread);
}

static void on_signal(uv_signal_t *handle, int number)
{
    lifecycle *life = handle->data;
    http_server *server = life->server;

    if (number == SIGHUP) {
        if (!server->stopping && !atomic_exchange(&life->reload_queued, true)) {
            work_queue_submit(life->service->queues[ON_CATALOG], &life->reload_job, WORK_ACCEPTED);
        }
    } else if (server->stopping) {
        life->stop_deadline_ms = uv_now(&server->loop); /* asked twice: wait no longer */
    } else {
        request_log_message(life->service, LOG_INFO, "stopping", "finishing accepted work");
        begin_stopping(life);
    }
}

bool service_run(api_service *service)
{
    http_server *server = service->server;
    lifecycle life = {
        .service = service,
        .server = server,
        .warm_job = {warm, &life},
        .reload_job = {reload, &life},
        .tick_job = {tick, &life},
    };

    uv_timer_init(&server->loop, &life.timer);
    life.timer.data = &life;
    for (int index = 0; index < SIGNAL_COUNT; index++) {
        uv_signal_init(&server->loop, &life.signals[index]);
        life.signals[index].data = &life;
        uv_signal_start(&life.signals[index], on_signal, handled_signals[index]);
    }
    uv_update_time(&server->loop);
    uv_timer_start(&life.timer, lose_patience, WARM_PATIENCE_MS, 0);
    work_queue_submit(service->queues[ON_CATALOG], &life.warm_job, WORK_ACCEPTED);
    uv_run(&server->loop, UV_RUN_DEFAULT);

    /* These handles live on this stack, so their closing is seen through here. */
    uv_close((uv_handle_t *)&life.timer, NULL);
    for (int index = 0; index < SIGNAL_COUNT; index++) {
        uv_close((uv_handle_t *)&life.signals[index], NULL);
    }
    uv_run(&server->loop, UV_RUN_NOWAIT);
    return !life.failed;
}
