/* What the files behind verifier.h, and runner-check, share. */
#ifndef SERVER_VERIFY_VERIFIER_INTERNAL_H
#define SERVER_VERIFY_VERIFIER_INTERNAL_H

#include "server/verify/placement.h"

enum {
    LARGEST_TOOL_ANSWER = 1 << 30 /* what a workbench command may get back, such as many states */
};

/* The current catalog, which stays valid until it is released, whatever is reloaded meanwhile. */
catalog *verifier_hold_catalog(verifier *self);
void verifier_release_catalog(verifier *self, catalog *games);

runner_pool *verifier_pool(verifier *self);

/* What to look for to place a demo; `game`, or else the settings', stands in if it names none. */
placement_query verifier_query(const verifier *self, const demo *recording, const char *game);

#endif
