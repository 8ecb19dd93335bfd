/* The runner's operations. Each adds its members to an answer, or refuses the request. */
#ifndef KITS_C_OPERATIONS_H
#define KITS_C_OPERATIONS_H

#include "kits/c/src/play.h"

bool answer_kit_replay(const rpk_game *game, bytes level, bytes request, buffer *out, reason *why);
bool answer_kit_import(const rpk_game *game, bytes request, buffer *out, reason *why);
bool answer_kit_synctest(world_play *play, const track_tape *tape, bytes start, buffer *out,
                         reason *why);

/* Begins a new game and writes a request's `start` over it, if that is set. */
bool begin_from_start(world_play *play, bytes start, bool *is_fresh, reason *why);

#endif
