/* What all handlers share, and how a group of routes with state of its own joins the service. */
#ifndef SERVER_API_SERVICE_H
#define SERVER_API_SERVICE_H

#include "server/http/route.h"
#include "server/support/command.h"
#include "server/support/work_queue.h"

typedef struct service_module service_module;
struct verdict;

struct http_service {
    struct verifier *verifier;
    work_queue *replay_queue;
    work_queue *decode_queue;
    work_queue *store_queue;
    struct metrics *metrics;
    const service_module *module;
    void *module_state; /* the module's own, set by its `open` */
};

/* The boards are such a module. */
struct service_module {
    const http_route *routes; /* ends with {0} */

    /* Before the service listens; the verifier and the lanes are there already. On failure it
     * prints a message that names the setting, as cli_fail does. */
    bool (*open)(http_service *service, const cli_arguments *arguments);

    /* After every request was answered and the lanes have run dry. */
    void (*close)(http_service *service);

    /* The rest run on the store lane. */

    /* For each request with a bearer token, before its body is read. An unknown token is
     * ROLE_ANYONE. Returns false if the store cannot tell. */
    bool (*authenticate)(http_service *service, const char *token, http_role *role, reason *why);

    /* Whether the store answers just now. */
    bool (*ready)(http_service *service, reason *why);

    /* At the start and then about once a second, never two at once and not once the service is
     * stopping: for taking over pending runs, and expiry. It may queue jobs on any lane. */
    void (*tick)(http_service *service);
};

/* Counts a final verdict in /metrics, from any thread. */
void service_count_verdict(http_service *service, const struct verdict *judged);

/* Writes the verdict's members into an open object, and a problem's if it has a reason. Returns the
 * status that goes with it: 200, or the reason's. */
int service_write_verdict(buffer *json, const struct verdict *judged);

#endif
