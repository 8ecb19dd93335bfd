/* climb, the reference platformer: gather coins on the way to the exit. See docs/core/climb.md. */
#ifndef CLIMB_H
#define CLIMB_H

#include "runproof/controls.h"

extern const rp_game climb_game;

/* Follows a route up the level `tower`, and on any other level makes for keys, coins and the exit.
 */
extern const rp_bot climb_bot;

#endif
