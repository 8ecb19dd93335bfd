/* A clock turns the real time between frames into a whole number of fixed steps. It is told the
 * time and never reads it. */
#ifndef RUNPROOF_CLOCK_H
#define RUNPROOF_CLOCK_H

#include "runproof/base.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A longer frame, as after a breakpoint, counts as this many seconds. */
#define RP_LONGEST_FRAME 0.25

enum {
    RP_MAX_CATCH_UP = 5
};

/* Starts as {.steps_per_second = 60, .scale = 1}. */
typedef struct rp_clock {
    uint32_t steps_per_second;
    double scale; /* game seconds in a real one */
    double owed;  /* the part of a step not yet taken */
} rp_clock;

typedef struct rp_tick {
    uint32_t steps;
    double dropped_seconds; /* game time given up to the two caps */
    float alpha;            /* from 0 to 1: where to draw between the last two states */
} rp_tick;

RP_API rp_tick rp_clock_advance(rp_clock *clock, double seconds);

#ifdef __cplusplus
}
#endif

#endif
