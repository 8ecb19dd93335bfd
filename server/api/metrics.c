/* Every label is bounded: routes and games come from tables, and the rest goes through a tally. */
#include "server/api/metrics.h"

#include "server/api/tally.h"
#include "server/api/webhook.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <runproof/version.h>
#include <stdlib.h>

enum {
    MAX_ROUTES = 64,
    MAX_STATUSES = 24
};

static const double bucket_seconds[] = {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                        0.1,    0.25,  0.5,    1,     2.5,  5,     10};
enum {
    BUCKET_COUNT = sizeof bucket_seconds / sizeof bucket_seconds[0]
};

typedef struct route_counts {
    const api_route *route;
    int statuses[MAX_STATUSES]; /* 0 where unused */
    uint64_t by_status[MAX_STATUSES];
    uint64_t by_bucket[BUCKET_COUNT]; /* at most that long, as Prometheus counts */
    uint64_t total;
    double seconds;
} route_counts;

struct metrics {
    route_counts routes[MAX_ROUTES]; /* the first is for requests without a route */
    uint64_t lost_lines;

    pthread_mutex_t lock; /* for the rest */
    tally by_platform;
    tally by_build;
    buffer labels;
    uint64_t steps;
};

service_metrics *metrics_create(void)
{
    service_metrics *counts = calloc(1, sizeof *counts);
    if (counts != NULL) {
        pthread_mutex_init(&counts->lock, NULL);
        counts->by_platform = (tally){.name = "runproof_verdicts_total", .label = "platform"};
        counts->by_build = (tally){.name = "runproof_build_verdicts_total", .label = "build"};
    }
    return counts;
}

void metrics_destroy(service_metrics *counts)
{
    if (counts != NULL) {
        pthread_mutex_destroy(&counts->lock);
        tally_free(&counts->by_platform);
        tally_free(&counts->by_build);
        buffer_free(&counts->labels);
        free(counts);
    }
}

static route_counts *counts_of(service_metrics *counts, const api_route *route)
{
    for (size_t index = 1; route != NULL && index < MAX_ROUTES; index++) {
        route_counts *each = &counts->routes[index];
        if (each->route == route || each->route == NULL) {
            each->route = route;
            return each;
        }
    }
    return &counts->routes[0];
}

void metrics_count_request(service_metrics *counts, const api_route *route, int status,
                           uint64_t duration_ns)
{
    route_counts *of_route = counts_of(counts, route);
    double seconds = (double)duration_ns / NS_PER_SECOND;

    for (size_t index = 0; index < MAX_STATUSES; index++) {
        if (of_route->statuses[index] == status || of_route->statuses[index] == 0) {
            of_route->statuses[index] = status;
            of_route->by_status[index]++;
            break;
        }
    }
    for (size_t index = 0; index < BUCKET_COUNT; index++) {
        of_route->by_bucket[index] += seconds <= bucket_seconds[index];
    }
    of_route->total++;
    of_route->seconds += seconds;
}

void metrics_count_lost_line(service_metrics *counts)
{
    counts->lost_lines++;
}

/* Until the catalog has found them, a demo's game and version are whatever the client wrote. */
static bool is_placed(const verdict *outcome)
{
    return outcome->steps_per_second > 0 ||
           (outcome->reason.code == REASON_UNKNOWN_LEVEL && outcome->labels.game[0] != '\0');
}

static void add_verdict(service_metrics *counts, const verdict *outcome, verdict_kind kind,
                        uint64_t amount)
{
    const demo_labels *demo_says = &outcome->labels;
    bool replayed = outcome->result.json.size > 0;
    bool has_reason = kind == VERDICT_REJECTED || kind == VERDICT_ERROR;
    uint64_t now_second = uv_hrtime() / NS_PER_SECOND;
    buffer *labels = &counts->labels;

    buffer_clear(labels);
    tally_append_label(labels, "game", is_placed(outcome) ? demo_says->game : "unknown");
    tally_append_label(labels, "version", is_placed(outcome) ? demo_says->game_version : "unknown");
    tally_append_label(labels, "verdict", verdict_kind_name(kind));
    if (!labels->failed && !has_reason) {
        tally_add(&counts->by_build, buffer_bytes(labels), demo_says->build_stamp, replayed, amount,
                  now_second);
    }
    tally_append_label(labels, "reason", has_reason ? reason_name(outcome->reason.code) : "none");
    if (!labels->failed) {
        tally_add(&counts->by_platform, buffer_bytes(labels), demo_says->platform, replayed, amount,
                  now_second);
    }
}

void service_count_verdict(api_service *service, const verdict *outcome)
{
    service_metrics *counts = service->metrics;

    pthread_mutex_lock(&counts->lock);
    add_verdict(counts, outcome, outcome->kind, 1);
    if (outcome->kind == VERDICT_VERIFIED) {
        /* rate() misses the first rise of a series that does not start from zero. */
        add_verdict(counts, outcome, VERDICT_DIVERGED, 0);
    }
    counts->steps += outcome->result.json.size > 0 ? outcome->steps : 0;
    pthread_mutex_unlock(&counts->lock);
}

static void describe(buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_single(buffer *out, const char *name, const char *type, const char *help,
                         uint64_t value)
{
    describe(out, name, type, help);
    buffer_printf(out, "%s %" PRIu64 "\n", name, value);
}

static void write_verdicts(buffer *out, service_metrics *counts)
{
    pthread_mutex_lock(&counts->lock);
    describe(out, counts->by_platform.name, "counter", "Verdicts, by the client's platform.");
    tally_write(out, &counts->by_platform);
    describe(out, counts->by_build.name, "counter", "Verified and diverged runs, by build stamp.");
    tally_write(out, &counts->by_build);
    write_single(out, "runproof_replayed_steps_total", "counter", "Steps replayed.", counts->steps);
    pthread_mutex_unlock(&counts->lock);
}

/* Appends the name and the route's labels, and leaves the braces open. */
static void begin_route(buffer *out, const char *name, const char *suffix, const api_route *route)
{
    buffer_printf(out, "%s%s{method=\"%s\",route=\"%s\"", name, suffix,
                  route != NULL ? route->method : "other",
                  route != NULL ? route->pattern : "other");
}

static void write_requests(buffer *out, const service_metrics *counts)
{
    static const char name[] = "runproof_http_requests_total";

    describe(out, name, "counter", "Requests answered.");
    for (const route_counts *each = counts->routes; each < counts->routes + MAX_ROUTES; each++) {
        for (size_t index = 0; index < MAX_STATUSES && each->statuses[index] != 0; index++) {
            begin_route(out, name, "", each->route);
            buffer_printf(out, ",status=\"%d\"} %" PRIu64 "\n", each->statuses[index],
                          each->by_status[index]);
        }
    }
}

static void write_durations(buffer *out, const service_metrics *counts)
{
    static const char name[] = "runproof_http_request_duration_seconds";

    describe(out, name, "histogram", "From a request's first byte to its answer.");
    for (const route_counts *each = counts->routes; each < counts->routes + MAX_ROUTES; each++) {
        if (each->total == 0) {
            continue;
        }
        for (size_t index = 0; index < BUCKET_COUNT; index++) {
            begin_route(out, name, "_bucket", each->route);
            buffer_printf(out, ",le=\"%g\"} %" PRIu64 "\n", bucket_seconds[index],
                          each->by_bucket[index]);
        }
        begin_route(out, name, "_bucket", each->route);
        buffer_printf(out, ",le=\"+Inf\"} %" PRIu64 "\n", each->total);
        begin_route(out, name, "_sum", each->route);
        buffer_printf(out, "} %.6f\n", each->seconds);
        begin_route(out, name, "_count", each->route);
        buffer_printf(out, "} %" PRIu64 "\n", each->total);
    }
}

static void write_load(buffer *out, const api_service *service)
{
    const http_server *server = service->server;
    runner_counts runners = verifier_runner_counts(service->verifier);

    describe(out, "runproof_queue_depth", "gauge", "Jobs that wait for a thread.");
    buffer_printf(out, "runproof_queue_depth{lane=\"replay\"} %zu\n",
                  work_queue_waiting(service->queues[ON_REPLAY]) +
                      work_queue_waiting(service->queues[ON_BACKGROUND]));
    buffer_printf(out, "runproof_queue_depth{lane=\"decode\"} %zu\n",
                  work_queue_waiting(service->queues[ON_DECODE]));
    buffer_printf(out, "runproof_queue_depth{lane=\"store\"} %zu\n",
                  work_queue_waiting(service->queues[ON_STORE]));
    write_single(out, "runproof_queue_capacity", "gauge",
                 "Jobs of one game that may wait with a key, and as many without.",
                 (uint64_t)service->settings.queue);
    describe(out, "runproof_runners", "gauge", "Runner processes.");
    buffer_printf(out, "runproof_runners{state=\"busy\"} %" PRIu64 "\n", runners.busy);
    buffer_printf(out, "runproof_runners{state=\"idle\"} %" PRIu64 "\n", runners.idle);
    write_single(out, "runproof_runner_restarts_total", "counter",
                 "Runners that died, or were ended for a fault.", runners.restarts);
    write_single(out, "runproof_broken_versions", "gauge",
                 "Game versions whose runner does not start.", runners.broken);
    write_single(out, "runproof_connections", "gauge", "Open connections.",
                 (uint64_t)server->connection_count);
    write_single(out, "runproof_in_flight_bytes", "gauge", "Memory held by bodies and decoding.",
                 budget_used(server->limits.memory) +
                     budget_used(verifier_limits(service->verifier, true)->memory));
}

static void write_webhook(buffer *out, const webhook *sender)
{
    static const char name[] = "runproof_webhook_deliveries_total";
    webhook_counts counts = webhook_count(sender);

    describe(out, name, "counter", "Attempts to deliver an event to the webhook.");
    buffer_printf(out, "%s{outcome=\"delivered\"} %" PRIu64 "\n", name, counts.delivered);
    buffer_printf(out, "%s{outcome=\"failed\"} %" PRIu64 "\n", name, counts.failed);
    write_single(out, "runproof_webhook_backlog", "gauge", "Events that wait for the webhook.",
                 counts.backlog);
}

void handle_get_metrics(exchange *call)
{
    service_metrics *counts = call->service->metrics;
    buffer *out = &call->answer;

    call->content_type = "text/plain; version=0.0.4; charset=utf-8";
    describe(out, "runproof_build_info", "gauge", "The version of runproof.");
    buffer_append_text(out, "runproof_build_info{version=\"" RP_VERSION "\"} 1\n");
    write_verdicts(out, counts);
    write_requests(out, counts);
    write_durations(out, counts);
    write_load(out, call->service);
    write_webhook(out, call->service->webhook);
    write_single(out, "runproof_log_lines_lost_total", "counter",
                 "Lines dropped because stderr was not read.", counts->lost_lines);
}
