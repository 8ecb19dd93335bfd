/* The running service: what all handlers share, and its life from start to stop. */
#ifndef SERVER_API_SERVICE_H
#define SERVER_API_SERVICE_H

#include "server/api/settings.h"
#include "server/http/limiter.h"
#include "server/http/server.h"
#include "server/store/store.h"
#include "server/verify/verifier.h"

#include <stdatomic.h>

/* Each queue has threads of its own, so that none waits for another and the loop for nothing. */
typedef enum service_queue {
    ON_LOOP,       /* no queue: for handlers that never wait */
    ON_REPLAY,     /* for those that replay */
    ON_BACKGROUND, /* takes ON_REPLAY's place for callers whom no key vouches for */
    ON_DECODE,  /* for those that read a demo, and must wait neither for replays nor in the store */
    ON_STORE,   /* for those that need the store; without one, their routes answer `no_store` */
    ON_STEAM,   /* for those that wait for Steam */
    ON_CATALOG, /* warming and reloading, which may take seconds */
    ON_LOG,     /* stderr may block */
    QUEUE_COUNT
} service_queue;

typedef struct api_service {
    service_settings settings;
    verifier *verifier;
    store *store; /* NULL with --store none */
    struct pending_runs *pending;
    struct waiting_room *waiting;
    struct uptime *uptime;
    struct recent_callers *recent_callers;
    struct backfill *backfill;
    bool has_checked_boards; /* against the catalog, after the start */
    struct webhook *webhook; /* NULL without --webhook */
    struct metrics *metrics;
    work_queue *queues[QUEUE_COUNT];
    atomic_bool warm;
    _Atomic uint64_t store_check_due_ms; /* 0 unless a probe is asking the store */
    atomic_bool store_was_unready;

    /* These are for the loop alone. */
    http_server *server;
    rate_limiter *address_limiter;
    rate_limiter *ticket_limiter;
    rate_limiter *account_limiter;
} api_service;

/* Makes everything but the listener. Returns NULL after printing what failed. The verifier must
 * outlive the service. */
api_service *service_open(const service_settings *settings, verifier *replays,
                          const cli_arguments *arguments);

/* Listens and serves until SIGTERM or SIGINT, and then until accepted work is done. Returns false
 * after printing why it cannot listen. Ends the process if stopping takes too long. */
bool service_run(api_service *service);

/* Reads the games again, unless that would strand an open board. Writes what it did, or a problem,
 * and returns the status that goes with that. Runs ON_CATALOG. */
int service_reload(api_service *service, buffer *json);

/* Whether no request is held and no queue has work. */
bool service_is_idle(api_service *service);

/* The service must be idle. NULL is allowed. */
void service_close(api_service *service);

/* Counts a final verdict in /metrics, from any thread. */
void service_count_verdict(api_service *service, const verdict *outcome);

/* Writes the verdict's members into an open object, and a problem's if it has a reason. Returns the
 * status that goes with it: 200, or the reason's. */
int service_write_verdict(buffer *json, const verdict *result);

#endif
