/* How the live state changed from step 0 on, as far as a budget lasts. */
#ifndef KITS_C_HISTORY_H
#define KITS_C_HISTORY_H

#include "kits/c/src/capture.h"

typedef struct state_history {
    uint32_t *words; /* the whole budget, taken at the start */
    size_t capacity;
    size_t used;
    uint32_t count; /* it holds the steps below this */
} state_history;

bool history_begin(state_history *history, size_t budget_bytes);
void history_free(state_history *history);

/* Adds the next step's capture, whose shape is empty if it has not changed. Returns false if the
 * budget has no room for it. */
bool history_add(state_history *history, const capture *before, const capture *after);

/* Rebuilds the words and shape of a step that is held, in an empty capture. Returns how much of the
 * history that took, which is what a cut after that step keeps, or 0 if memory ran out. */
size_t history_find(const state_history *history, uint32_t step, capture *state);

#endif
