/* Decides from a request's head alone whether its body is worth reading: the route, the caller, the
 * rate limit and the length. A request that is turned away has its response set. */
#ifndef SERVER_API_ADMISSION_H
#define SERVER_API_ADMISSION_H

#include "server/http/route.h"

/* Returns true if the decision is made. Otherwise the store is being asked about a token, the
 * request is away, and connection_take_decision gets it back. */
bool admission_decide(http_request *request);

#endif
