/* The way of a request through the service: admission, its handler's queues, and the log. */
#ifndef SERVER_API_REQUEST_H
#define SERVER_API_REQUEST_H

#include "server/api/routes.h"
#include "server/http/request.h"
#include "server/support/log.h"

/* What the service keeps of each request. It belongs to whichever thread holds the request. */
typedef struct request_state {
    const api_route *route; /* NULL if none matches */
    api_caller caller;
    bool is_unchecked;         /* the store could not say whose token it bears */
    exchange_handler *handler; /* the next to run */
    void *scratch;
} request_state;

static inline request_state *state_of(http_request *request)
{
    return (request_state *)request->state;
}

static inline api_service *service_of(const http_request *request)
{
    return request->server->user;
}

/* admission.c: decides from the head alone whether the body is worth reading, by the route, the
 * caller, the rate limit and the length. */
void request_admit(http_request *request);

/* Counts the request against a limit on its address, on the loop. If it is over that, adds
 * Retry-After and returns false. */
bool request_take_turn(http_request *request, rate_limiter *limiter);

/* exchange.c: runs the route's handler on the route's queue. */
void request_dispatch(http_request *request);

/* Queues the request's `job`. If there is no room it returns false, and notes whose doing that is.
 */
bool request_queue(http_request *request, service_queue queue, work_priority priority);

/* warnings.c: adds to a JSON answer a warning for each query parameter that was ignored. */
void request_add_warnings(http_request *request, buffer *json);

/* cors.c: cross-origin requests are closed unless the operator lists origins, and even then open
 * only on the routes that say so. */

/* The method that a browser asks leave to use, or NULL if the request is no preflight. */
const char *cors_preflight_method(const http_request *request);

/* Adds the headers that let a listed origin read the response. The request has its route. */
void cors_add_headers(http_request *request);
void cors_answer_preflight(http_request *request);

/* request_log.c: a thread of its own writes what the loop logs. A log that nobody reads therefore
 * never stalls the service; it costs lines, which /metrics counts. */

/* Counts the request and logs its one line. That has the path but no query, header or body, and so
 * never a secret. */
void request_end(http_request *request);

void request_log_message(api_service *service, log_level level, const char *message,
                         const char *detail);

#endif
