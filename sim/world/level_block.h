/* Reading the cooked block that runproof/level_format.h describes. */
#ifndef RUNPROOF_WORLD_LEVEL_BLOCK_H
#define RUNPROOF_WORLD_LEVEL_BLOCK_H

#include "runproof/level_format.h"

/* rp_level_open without the game's rules. */
rp_level *rp__level_read(const rp_game *game, const void *block, size_t size, rp_error *error);

#endif
