/* The simulation, to replace with yours: land a ship gently on a pad, in gusts of wind. */
#ifndef WORLD_H
#define WORLD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct world {
    double pad; /* these two come from the level, and never change */
    double pad_width;

    double x;
    double y;
    double vx;
    double vy;
    int32_t fuel;
    uint32_t random;
} world;

/* Returns NULL if the level lacks one of its numbers. Free the world with free(). */
world *world_create(const char *level, uint32_t seed);
void world_step(world *w, int thrust, int turn);
bool world_has_landed(const world *w);

#endif
