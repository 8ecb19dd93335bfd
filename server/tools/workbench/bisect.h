/* Finds where two versions of a game part on one demo. */
#ifndef SERVER_TOOLS_WORKBENCH_BISECT_H
#define SERVER_TOOLS_WORKBENCH_BISECT_H

#include "server/tools/workbench/workbench.h"

/* Starts as {0}; the caller frees `where`. */
typedef struct bisection {
    parting where;
    /* The versions lay out or digest their state differently, so only shared fields were compared.
     */
    bool by_shared_fields;
} bisection;

/* A version of NULL is the demo's own. */
bool bisect_versions(verifier *judge, const demo *run, const char *const versions[2],
                     bisection *result, reason *why);

#endif
