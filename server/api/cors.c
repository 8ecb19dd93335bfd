/* CORS. Keys and tickets travel in a header, never in a cookie, so credentials are not allowed. */
#include "server/api/request.h"

#include <string.h>
#include <strings.h>

static bool is_open(http_request *request)
{
    return service_of(request)->settings.cors != NULL && state_of(request)->route->cors;
}

/* What Access-Control-Allow-Origin says to this request, or NULL. */
static const char *allowed_origin(http_request *request)
{
    const char *origin = is_open(request) ? http_header(request, "origin") : NULL;
    const char *listed = service_of(request)->settings.cors;

    while (origin != NULL && *listed != '\0') {
        size_t size = strcspn(listed, ", ");
        if (size == 1 && listed[0] == '*') {
            return "*";
        }
        if (size > 0 && size == strlen(origin) && strncasecmp(listed, origin, size) == 0) {
            return origin;
        }
        listed += size + strspn(listed + size, ", ");
    }
    return NULL;
}

const char *cors_preflight_method(const http_request *request)
{
    bool is_options = strcmp(request->head.method, "OPTIONS") == 0;
    return is_options ? http_header(request, "access-control-request-method") : NULL;
}

void cors_answer_preflight(http_request *request)
{
    const api_route *route = state_of(request)->route;

    if (allowed_origin(request) == NULL) {
        http_answer_problem(request, REASON_FORBIDDEN, "%s",
                            route->cors ? "this origin is not listed in the service's --cors"
                                        : "this route is not open to other origins");
        return;
    }
    http_add_header(request, "Access-Control-Allow-Methods", route->method);
    http_add_header(request, "Access-Control-Allow-Headers",
                    "Authorization, Content-Type, Content-Encoding, X-Request-Id");
    http_add_header(request, "Access-Control-Max-Age", "7200");
    http_answer(request, STATUS_NO_CONTENT, NULL, NULL);
}

void cors_add_headers(http_request *request)
{
    buffer *out = &request->common_headers;
    const char *origin = allowed_origin(request);

    if (is_open(request)) {
        buffer_append_text(out, "Vary: Origin\r\n");
    }
    if (origin != NULL) {
        buffer_printf(out,
                      "Access-Control-Allow-Origin: %s\r\n"
                      "Access-Control-Expose-Headers: Location, Retry-After, X-Request-Id\r\n",
                      origin);
    }
}
