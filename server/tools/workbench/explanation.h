/* Why a demo diverged, as `explain`, `verify --explain` and the service tell it. */
#ifndef SERVER_TOOLS_WORKBENCH_EXPLANATION_H
#define SERVER_TOOLS_WORKBENCH_EXPLANATION_H

#include "server/tools/workbench/workbench.h"

/* Starts as {.verdict = ...}, with the demo's verdict. */
typedef struct explanation {
    const verdict *verdict;
    bool has_step;
    uint32_t step;
    recent_steps recent;
    buffer search;         /* the runner's answer to the search for edits; empty if it made none */
    reason search_failure; /* which leaves the rest of the explanation standing */
} explanation;

/* Fetches what led up to `step`. If the demo diverged there, it also has the runner search for
 * edits, which takes up to a second. Blocks. */
bool explanation_fetch(explanation *found, const playback *play, uint32_t step, reason *why);
void explanation_free(explanation *found);

/* Adds "step", "seconds", "inputs", "events" and the edits to an open object. */
void explanation_write_members(buffer *json, const explanation *found);

/* For a demo that diverged: adds "edit", which may be null, and "laterEdits" to an open object. It
 * adds nothing if it fails. Blocks for up to a second of search. */
bool explain_edits(verifier *replays, bytes upload, const verdict *outcome, buffer *json,
                   reason *why);

/* Appends an edit for a person: "player.coins was 9000 on the client and 3 in the replay, after
 * step 237". */
void edit_describe(buffer *out, bytes found_edit);

/* Prints what the search found, for a person. Returns whether that is an edit. */
bool explanation_print_edits(const explanation *found);

#endif
