/* GET /v1/games/{game}/levels/{level}: a built-in level as the page needs it. */
#ifndef SERVER_API_LEVEL_ROUTE_H
#define SERVER_API_LEVEL_ROUTE_H

#include "server/http/route.h"

/* Answers with the cooked block, and each scene's files for drawing it. It reads only what the
 * binary carries: the levels of an operator's catalog are never sent. */
void level_route_get(http_request *request);

#endif
