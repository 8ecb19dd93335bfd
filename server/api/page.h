/* The browser page: every file embedded under a folder called "web" is served from "/". */
#ifndef SERVER_API_PAGE_H
#define SERVER_API_PAGE_H

#include "server/http/route.h"

/* The route that serves this path, or NULL if the page has no such file. */
const http_route *page_route_for(const char *path);

#endif
