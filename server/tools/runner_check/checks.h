/* What `runproof runner-check` asks of a runner. */
#ifndef SERVER_TOOLS_RUNNER_CHECK_CHECKS_H
#define SERVER_TOOLS_RUNNER_CHECK_CHECKS_H

#include "server/tools/runner_check/runner_check.h"

typedef enum check_weight {
    CHECK_ADVICE,   /* verdicts are right without it */
    CHECK_REQUIRED, /* they may be wrong without it */
    CHECK_BASIC     /* as that, and later checks make no sense without it */
} check_weight;

typedef struct runner_check {
    const char *name;
    const char *claim; /* what passing shows */
    check_weight weight;
    bool (*passes)(examination *exam, reason *why);
} runner_check;

/* In the order to run them; ends with {0}. */
extern const runner_check runner_checks[];

#endif
