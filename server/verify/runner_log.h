/* What runners write beside their answers goes to the log, at a bounded rate. */
#ifndef SERVER_VERIFY_RUNNER_LOG_H
#define SERVER_VERIFY_RUNNER_LOG_H

#include "server/support/log.h"

/* Logs each line of `text` under the runner's label. All runners share one allowance. */
void runner_log(log_level level, const char *label, bytes text);

#endif
