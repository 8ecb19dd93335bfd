/* What a game declares about itself: its inputs, its channels and its result. */
#ifndef KITS_C_GAME_H
#define KITS_C_GAME_H

#include "kits/c/runproof_kit.h"
#include "proto/base/reason.h"

/* Refuses a game whose table is incomplete or contradicts itself. */
bool game_check(const rpk_game *game, reason *why);

size_t game_input_count(const rpk_game *game);
size_t game_channel_count(const rpk_game *game);

bool game_check_input(const rpk_input *input, int64_t value, uint32_t step, reason *why);
bool game_check_result(const rpk_game *game, const rpk_result *result, reason *why);

/* NULL if there is no such outcome. */
const char *outcome_name(rpk_outcome state);

/* Writes the members of a result. `end_step` is left out while it is 0. */
void game_write_result(const rpk_game *game, const rpk_result *result, uint32_t end_step,
                       buffer *out);

#endif
