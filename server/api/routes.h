/* The route tables, and the routes that need no store. */
#ifndef SERVER_API_ROUTES_H
#define SERVER_API_ROUTES_H

#include "server/http/route.h"

/* The route for this method and the request's path, or NULL. */
const http_route *routes_find(const http_request *request, const char *method);

/* Refuses a request that has no route: 405 if its path has one for another method, else 404. */
void routes_refuse(http_request *request);

/* The route's `needs`, or more where a setting says so. */
http_role routes_role_needed(const http_request *request);

/* Whether the handler answers the same whoever calls. */
bool routes_ignores_caller(const http_route *route);

#endif
