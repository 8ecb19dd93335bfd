/* A token earns nothing until the store has confirmed it, so a made-up one is rate limited and
 * queued exactly as none would be. */
#include "server/api/request.h"

#include "server/api/recent_callers.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <string.h>

static const api_route *find_route(const http_request *request, const char *method)
{
    method = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (const api_route *route = api_routes; route->method != NULL; route++) {
        if (strcmp(route->method, method) != 0) {
            continue;
        }
        if (route->serves != NULL ? route->serves(http_path(request))
                                  : target_matches(&request->target, route->pattern)) {
            return route;
        }
    }
    return NULL;
}

/* With 405 if the path has a route for another method, else with 404. */
static void refuse_without_route(http_request *request)
{
    static const char *const methods[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"};
    buffer allowed = {0};

    for (size_t index = 0; index < sizeof methods / sizeof methods[0]; index++) {
        if (find_route(request, methods[index]) != NULL) {
            buffer_printf(&allowed, "%s%s", allowed.size > 0 ? ", " : "", methods[index]);
        }
    }
    if (allowed.size > 0) {
        http_add_header(request, "Allow", allowed.data);
        http_answer_problem(request, REASON_METHOD_NOT_ALLOWED, "this path takes %s", allowed.data);
    } else {
        http_answer_problem(request, REASON_NOT_FOUND, "no such route; /openapi.yaml lists them");
    }
    buffer_free(&allowed);
}

static caller_role role_needed(http_request *request)
{
    const api_route *route = state_of(request)->route;
    bool is_closed = route->may_need_key && service_of(request)->settings.require_key;

    return is_closed ? ROLE_BACKEND : route->needs;
}

/* Whether the caller is outside the limit on its address. Players may share an address, so a ticket
 * has an allowance of its own; past that it counts as no ticket. */
static bool has_own_allowance(http_request *request)
{
    caller_role role = state_of(request)->caller.role;

    if (role != ROLE_TICKET) {
        return role > ROLE_ACCOUNT;
    }
    bytes bearer = bytes_of(http_bearer(request));
    return limiter_take(service_of(request)->ticket_limiter, bearer, request->started_ns) == 0;
}

static uint64_t share_of_address(const http_request *request)
{
    return work_name_of_bytes(address_subscriber(&request->client));
}

static void assign_share(http_request *request)
{
    api_caller *caller = &state_of(request)->caller;

    if (!caller->vouched) {
        request->share = (share_holding){SHARE_UNVOUCHED, share_of_address(request)};
    } else if (caller->role == ROLE_TICKET) {
        request->share = (share_holding){SHARE_VOUCHED, work_name(caller->player)};
    } else {
        request->share = (share_holding){SHARE_KEY, work_name(caller->key)};
    }
    caller->share = request->share.caller;
}

bool request_take_turn(http_request *request, rate_limiter *limiter)
{
    char seconds[sizeof "18446744073709551615"];
    uint64_t wait_ns = limiter_take(limiter, address_subscriber(&request->client), uv_hrtime());

    if (wait_ns == 0) {
        return true;
    }
    (void)snprintf(seconds, sizeof seconds, "%" PRIu64, (wait_ns - 1) / NS_PER_SECOND + 1);
    request->filled_own_share = true;
    http_add_header(request, "Retry-After", seconds);
    return false;
}

/* Each check returns false once it has answered the request. */

/* While the store is down, some routes can still be served to anyone. A ticket or key that cannot
 * be checked must not be called wrong, though. */
static bool check_token(http_request *request)
{
    const request_state *state = state_of(request);

    if (!state->is_unchecked ||
        (state->route->same_for_all && role_needed(request) == ROLE_ANYONE)) {
        return true;
    }
    http_answer_problem(request, REASON_BUSY, "the store is not available; try again shortly");
    return false;
}

static bool check_rate(http_request *request)
{
    if (state_of(request)->route->unlimited ||
        request_take_turn(request, service_of(request)->address_limiter)) {
        return true;
    }
    http_answer_problem(request, REASON_RATE_LIMITED,
                        "too many requests from this address without a key");
    return false;
}

static bool check_role(http_request *request)
{
    caller_role role = state_of(request)->caller.role;
    const char *credential = caller_credential(role_needed(request));

    if (role == ROLE_BACKEND && state_of(request)->route->moderates) {
        http_answer_problem(request, REASON_FORBIDDEN,
                            "this needs a moderator key or an admin key");
        return false;
    }
    if (role >= role_needed(request)) {
        return true;
    }
    if (role != ROLE_ANYONE) {
        http_answer_problem(request, REASON_FORBIDDEN, "this needs %s", credential);
    } else {
        http_answer_problem(request, REASON_UNAUTHORIZED, "this needs %s%s", credential,
                            http_bearer(request) != NULL ? ", and the token sent is not one"
                                                         : ", sent as Authorization: Bearer");
    }
    return false;
}

static bool check_connections(http_request *request)
{
    if (!request->surplus || state_of(request)->route->unlimited) {
        return true;
    }
    if (state_of(request)->route->takes_runs) {
        request->filled_own_share = request_client_fills_connections(request);
    }
    http_answer_problem(request, REASON_BUSY, "too many connections; try again shortly");
    return false;
}

static void decide(void *data)
{
    http_request *request = data;
    request_state *state = state_of(request);
    size_t limit = state->route->body_limit;
    bool is_rate_limited = !has_own_allowance(request);

    if (limit == DEMO_BODY) {
        limit = verifier_settings_of(service_of(request)->verifier)->limits.upload_size;
    }
    state->caller.vouched &= !is_rate_limited;
    assign_share(request);
    if (!check_token(request) || (is_rate_limited && !check_rate(request))) {
        return;
    }
    if (check_role(request) && check_connections(request)) {
        request->is_droppable = state->route->queue == ON_REPLAY;
        http_read_body(request, limit);
    }
}

static void authenticate(void *data)
{
    http_request *request = data;
    request_state *state = state_of(request);
    api_caller caller = {0};

    state->is_unchecked = !caller_authenticate(service_of(request), http_bearer(request), &caller);
    if (!state->is_unchecked && (caller.role != ROLE_TICKET || state->route->takes_tickets)) {
        state->caller = caller;
    }
    request->job.run = decide;
    mailbox_post(&request->server->mailbox, &request->job);
}

/* An address that is over its limit may still hold a real key, so its tokens are looked up too, but
 * behind everything else. */
static void ask_store(http_request *request)
{
    api_service *service = service_of(request);
    bytes subscriber = address_subscriber(&request->client);
    bool over_limit = limiter_wait_ns(service->address_limiter, subscriber, uv_hrtime()) > 0;

    request->job = (work_job){authenticate, request, .caller = share_of_address(request)};
    if (!request_queue(request, ON_STORE, over_limit ? WORK_LOW : WORK_HIGH)) {
        state_of(request)->is_unchecked = true;
        decide(request);
    }
}

static bool is_recent_caller(http_request *request)
{
    request_state *state = state_of(request);
    recent_callers *recent = service_of(request)->recent_callers;

    return state->route->takes_runs && recent != NULL &&
           recent_callers_find(recent, http_bearer(request), &state->caller);
}

void request_admit(http_request *request)
{
    const char *asked_about = cors_preflight_method(request);
    const api_route *route =
        find_route(request, asked_about != NULL ? asked_about : request->head.method);

    if (route == NULL) {
        refuse_without_route(request);
        return;
    }
    state_of(request)->route = route;
    request->pattern = route->pattern;
    cors_add_headers(request);
    if (asked_about != NULL) {
        cors_answer_preflight(request);
    } else if (http_bearer(request) != NULL && !route->unlimited && !is_recent_caller(request)) {
        ask_store(request);
    } else {
        decide(request);
    }
}
