/* The loop's way to the log. A thread of its own does the writing, so a log that nobody reads costs
 * lines, which /metrics counts, and never stalls the service. */
#ifndef SERVER_API_REQUEST_LOG_H
#define SERVER_API_REQUEST_LOG_H

#include "server/http/server.h"

/* The request's one line. It has the path but no query, header or body, and so never a secret. */
void request_log_request(const http_request *request);

void request_log_message(http_server *server, log_level level, const char *message,
                         const char *detail);

#endif
