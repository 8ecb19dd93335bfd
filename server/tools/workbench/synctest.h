/* Finds state that a game keeps outside its snapshot, by restoring before every step. */
#ifndef SERVER_TOOLS_WORKBENCH_SYNCTEST_H
#define SERVER_TOOLS_WORKBENCH_SYNCTEST_H

#include "server/tools/workbench/workbench.h"

/* Starts as {0}; the caller frees `where`. */
typedef struct synctest_result {
    uint32_t restores;
    parting where; /* between the run without a stop and the restored one */
    uint32_t restored_at;
    char refusal[REASON_MESSAGE_SIZE]; /* if the game would not take back its own snapshot */
} synctest_result;

bool synctest_demo(verifier *judge, const demo *run, synctest_result *result, reason *why);

#endif
