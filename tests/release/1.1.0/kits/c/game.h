#ifndef GAME_H
#define GAME_H

#include "runproof/runproof_kit.h"

/* The places of the inputs. */
enum {
    THRUST,
    TURN
};

extern const rpk_game game;

/* Records a run of the level "first", with a bot where your player's controls would be. */
rpk_recorder *bot_play(uint32_t seed, rpk_error *error);

#endif
