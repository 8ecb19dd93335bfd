/* The packed tape, which docs/reference/packed-tape.md describes. */
#ifndef RUNPROOF_CORE_TAPE_FORMAT_H
#define RUNPROOF_CORE_TAPE_FORMAT_H

#include "runproof/input.h"

/* A change is a byte, with its operation above five bits of argument, and what follows it. */
enum {
    TAPE_VERSION = 1,
    TAPE_ARGUMENT_BITS = 5,
    TAPE_MAX_ARGUMENT = (1 << TAPE_ARGUMENT_BITS) - 1,
    TAPE_COMPASS_POINTS = 9, /* as the argument of a move, says that two numbers follow */
    TAPE_RAW_NUMBER = 1
};

typedef enum tape_operation {
    TAPE_WAIT,
    TAPE_PRESS,
    TAPE_RELEASE,
    TAPE_VALUE,
    TAPE_MOVE,
    TAPE_LOOK,
    TAPE_SLOT,
    TAPE_CALL
} tape_operation;

/* At rest, then the eight directions that keys give. */
extern const float rp__compass[TAPE_COMPASS_POINTS][2];

#endif
