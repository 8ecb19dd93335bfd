/* What /metrics reports, in Prometheus's text format. docs/running/operations.md lists it. */
#ifndef SERVER_API_METRICS_H
#define SERVER_API_METRICS_H

#include "server/api/routes.h"

typedef struct metrics service_metrics;

service_metrics *metrics_create(void); /* NULL if memory ran out */
void metrics_destroy(service_metrics *counts);

/* These run on the loop; service_count_verdict runs anywhere. `route` may be NULL. */
void metrics_count_request(service_metrics *counts, const api_route *route, int status,
                           uint64_t duration_ns);
void metrics_count_lost_line(service_metrics *counts);

#endif
