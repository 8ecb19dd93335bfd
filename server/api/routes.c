/* To add a route, add a row and its handler, and describe it in proto/openapi.yaml. */
#include "server/api/routes.h"

#include "proto/json/write.h"
#include "server/api/level_route.h"
#include "server/api/metrics.h"
#include "server/api/page.h"
#include "server/api/probes.h"
#include "server/http/request.h"
#include "server/support/embedded.h"

#include <string.h>

int service_write_verdict(buffer *json, const verdict *judged)
{
    int status = 200;

    if (judged->kind == VERDICT_REJECTED || judged->kind == VERDICT_ERROR) {
        status = reason_http_status(judged->reason.code);
        http_write_problem(json, status, reason_name(judged->reason.code), judged->reason.message);
    }
    verdict_write_members(json, judged);
    return status;
}

static void note_verdict(http_request *request, const verdict *judged)
{
    http_note(request, "verdict", verdict_kind_name(judged->kind));
    if (judged->reason.code != REASON_NONE) {
        http_note(request, "code", reason_name(judged->reason.code));
    }
    if (judged->kind == VERDICT_ERROR) {
        http_note(request, "detail", judged->reason.message);
    }
    if (judged->demo_hash[0] != '\0') {
        http_note(request, "game", judged->labels.game);
        http_note(request, "demoHash", judged->demo_hash);
    }
}

static void post_verify(http_request *request)
{
    http_service *service = http_service_of(request);
    verify_options options = {.game = http_query(request, "game")};
    verdict judged = {0};
    buffer json = {0};

    verify_demo(service->verifier, http_body(request), &options, &judged);
    service_count_verdict(service, &judged);
    note_verdict(request, &judged);
    json_begin_object(&json, NULL);
    int status = service_write_verdict(&json, &judged);
    json_end_object(&json);
    verdict_free(&judged);
    http_answer_json(request, status, &json);
}

static void get_games(http_request *request)
{
    buffer json = {0};

    if (!request->server->warm) {
        /* Behind the warming, since until then some levels have no hash. */
        request_queue(request, request->server->catalog_queue, get_games);
        return;
    }
    verifier_write_games(http_service_of(request)->verifier, &json);
    http_answer_json(request, 200, &json);
}

static void get_metrics(http_request *request)
{
    buffer text = {0};

    metrics_write(&text, request->server);
    http_answer(request, 200, "text/plain; version=0.0.4; charset=utf-8", &text);
}

static void get_openapi(http_request *request)
{
    bytes description = {0};

    embedded_find("proto/openapi.yaml", &description);
    http_answer_constant(request, "application/yaml", description);
}

static const http_route core_routes[] = {
    {"POST", "/v1/verify", post_verify, ON_REPLAY, .body_limit = HTTP_DEMO_BODY, .cors = true},
    {"GET", "/v1/games", get_games, .cors = true},
    {"GET", "/v1/games/{game}/levels/{level}", level_route_get, ON_REPLAY, .cors = true},
    {"GET", "/healthz", probes_get_health, .unlimited = true},
    {"GET", "/readyz", probes_get_ready, .unlimited = true},
    {"GET", "/metrics", get_metrics, .unlimited = true},
    {"GET", "/openapi.yaml", get_openapi, .cors = true, .unlimited = true},
    {0},
};

static const http_route *find_in(const http_route *table, const http_request *request,
                                 const char *method)
{
    for (const http_route *route = table; route != NULL && route->method != NULL; route++) {
        if (strcmp(route->method, method) == 0 &&
            target_matches(&request->target, route->pattern)) {
            return route;
        }
    }
    return NULL;
}

const http_route *routes_find(const http_request *request, const char *method)
{
    const service_module *module = http_service_of(request)->module;
    const http_route *tables[] = {core_routes, module != NULL ? module->routes : NULL};

    method = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (size_t index = 0; index < sizeof tables / sizeof tables[0]; index++) {
        const http_route *route = find_in(tables[index], request, method);
        if (route != NULL) {
            return route;
        }
    }
    return strcmp(method, "GET") == 0 ? page_route_for(http_path(request)) : NULL;
}

void routes_refuse(http_request *request)
{
    static const char *const methods[] = {"GET", "HEAD", "POST", "PUT", "DELETE"};
    buffer allowed = {0};

    for (size_t index = 0; index < sizeof methods / sizeof methods[0]; index++) {
        if (routes_find(request, methods[index]) != NULL) {
            buffer_printf(&allowed, "%s%s", allowed.size > 0 ? ", " : "", methods[index]);
        }
    }
    if (allowed.size > 0) {
        http_add_header(request, "Allow", allowed.data);
        request_refuse(request, 405, "method_not_allowed", "this path takes %s", allowed.data);
    } else {
        request_refuse(request, 404, "not_found", "no such route; /openapi.yaml lists them");
    }
    buffer_free(&allowed);
}

http_role routes_role_needed(const http_request *request)
{
    bool closed = request->server->settings.require_key && request->route->handler == post_verify;
    return closed ? ROLE_BACKEND : request->route->needs;
}

bool routes_ignores_caller(const http_route *route)
{
    return route->handler == post_verify || route->handler == get_games;
}
