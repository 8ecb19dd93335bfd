/* GET /healthz and GET /readyz. */
#ifndef SERVER_API_PROBES_H
#define SERVER_API_PROBES_H

#include "server/http/route.h"

void probes_get_health(http_request *request);
void probes_get_ready(http_request *request);

#endif
