/* What led up to a step: the inputs and events just before it, and the replay's state after it. */
#ifndef SERVER_TOOLS_WORKBENCH_HISTORY_H
#define SERVER_TOOLS_WORKBENCH_HISTORY_H

#include "server/tools/workbench/workbench.h"

/* Starts as {0}. */
typedef struct history {
    step_range steps;
    /* JSON lists of objects with a "step"; absent if neither the runner nor the tape gives them. */
    bytes inputs;
    bytes events;
    bytes state; /* absent if the runner gives none */

    buffer reply;
    buffer frames;
} history;

/* Tells the steps from `first` to `last`, where 0 is the start and has no input. */
bool history_gather(const playback *play, uint32_t first, uint32_t last, history *told,
                    reason *why);
void history_free(history *told);

#endif
