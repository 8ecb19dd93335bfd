/* The gate. A token earns nothing until the store has confirmed it, so a made-up one is rate
 * limited and queued exactly as none would be. */
#include "server/api/admission.h"

#include "server/api/routes.h"
#include "server/http/connection.h"
#include "server/http/cors.h"
#include "server/http/request.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const char *const role_needs[] = {
    [ROLE_TICKET] = "a ticket or a key",
    [ROLE_BACKEND] = "a backend key",
    [ROLE_ADMIN] = "an admin key",
};

static void identify(http_request *request)
{
    static const char id_characters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.:";
    const char *trusted = request->server->settings.trust_header;
    const char *forwarded = trusted != NULL ? http_header(request, trusted) : NULL;
    const char *id = http_header(request, "x-request-id");
    size_t id_size = id != NULL ? strspn(id, id_characters) : 0;

    if (forwarded != NULL) {
        address_read_forwarded(forwarded, &request->client);
    }
    if (id_size > 0 && id_size < sizeof request->id && id[id_size] == '\0') {
        memcpy(request->id, id, id_size + 1);
    }
}

static bool find_route(http_request *request)
{
    const char *asked_about = cors_preflight_method(request);

    if (!target_read(&request->target, http_head_target(&request->head))) {
        if (request->target.text.failed) {
            request_refuse(request, 503, "busy", "out of memory");
        } else {
            request_refuse(request, 400, "malformed", "the URL has a broken %%-escape, or %%00");
        }
        return false;
    }
    request->route = routes_find(request, asked_about != NULL ? asked_about : request->head.method);
    if (request->route == NULL) {
        routes_refuse(request);
    } else if (asked_about != NULL) {
        cors_set_preflight(request);
    }
    return request->response.status == 0;
}

static bool is_favoured(const http_request *request)
{
    if (request->role != ROLE_TICKET) {
        return request->role > ROLE_TICKET;
    }
    bytes ticket = bytes_of(http_bearer(request));
    return limiter_take(request->server->ticket_limiter, ticket, request->started_ns) == 0;
}

static bool check_rate(http_request *request)
{
    char seconds[sizeof "18446744073709551615"];

    if (request->favoured || request->route->unlimited) {
        return true;
    }
    uint64_t wait_ns = limiter_take(request->server->address_limiter,
                                    address_subscriber(&request->client), uv_hrtime());
    if (wait_ns == 0) {
        return true;
    }
    (void)snprintf(seconds, sizeof seconds, "%" PRIu64, (wait_ns - 1) / NS_PER_SECOND + 1);
    http_add_header(request, "Retry-After", seconds);
    request_refuse(request, 429, "rate_limited",
                   "too many requests from this address without a key");
    return false;
}

static bool check_role(http_request *request)
{
    http_role needs = routes_role_needed(request);

    if (request->role >= needs) {
        return true;
    }
    if (request->role != ROLE_ANYONE) {
        request_refuse(request, 403, "forbidden", "this needs %s", role_needs[needs]);
    } else {
        request_refuse(request, 401, "unauthorized", "this needs %s%s", role_needs[needs],
                       http_bearer(request) != NULL ? ", and the token sent is not one"
                                                    : ", sent as Authorization: Bearer");
    }
    return false;
}

static void check_body(http_request *request)
{
    const char *expect = http_header(request, "expect");

    request->body_limit = request->route->body_limit;
    if (request->body_limit == HTTP_DEMO_BODY) {
        request->body_limit =
            verifier_settings_of(request->server->service.verifier)->limits.upload_size;
    }
    if (request->head.length > request->body_limit) {
        request_refuse(request, 413, "too_large",
                       "the body is %" PRIu64 " bytes, over the limit of %zu", request->head.length,
                       request->body_limit);
    } else if (expect != NULL && strcasecmp(expect, "100-continue") != 0) {
        request_refuse(request, 417, "malformed", "the only expectation served is 100-continue");
    }
}

static void decide(http_request *request)
{
    request->favoured = is_favoured(request);
    if (request->response.status == 0 && check_rate(request) && check_role(request)) {
        check_body(request);
    }
}

static void decide_late(void *data)
{
    decide(data);
    connection_take_decision(data);
}

/* While the store is down, /v1/verify can still be served to anyone. A ticket or key that cannot be
 * checked must not be called wrong, though. */
static void refuse_if_token_matters(http_request *request, const char *cause)
{
    if (routes_role_needed(request) > ROLE_ANYONE || !routes_ignores_caller(request->route)) {
        request_refuse(request, 503, "busy", "%s", cause);
    }
}

static void authenticate(void *data)
{
    http_request *request = data;
    http_service *service = &request->server->service;
    http_role role = ROLE_ANYONE;
    reason why = {0};

    if (!service->module->authenticate(service, http_bearer(request), &role, &why)) {
        refuse_if_token_matters(request, why.message);
    } else if (role != ROLE_TICKET || request->route->takes_tickets) {
        request->role = role;
    }
    request->job.run = decide_late;
    mailbox_post(&request->server->mailbox, &request->job);
}

/* An address that is over its limit may still hold a real key, so its tokens are looked up too, but
 * behind everything else. */
static bool ask_store(http_request *request)
{
    http_server *server = request->server;
    bytes subscriber = address_subscriber(&request->client);
    bool over_limit = limiter_wait_ns(server->address_limiter, subscriber, uv_hrtime()) > 0;

    request->job = (work_job){authenticate, request};
    if (work_queue_submit(server->service.store_queue, &request->job,
                          over_limit ? WORK_LOW : WORK_HIGH)) {
        return true;
    }
    refuse_if_token_matters(request, "the store's queue is full; try again shortly");
    return false;
}

bool admission_decide(http_request *request)
{
    identify(request);
    if (!find_route(request)) {
        return true;
    }
    bool has_token = http_bearer(request) != NULL && !request->route->unlimited;
    if (has_token && request->server->service.module != NULL && ask_store(request)) {
        return false;
    }
    decide(request);
    return true;
}
