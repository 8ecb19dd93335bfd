/* The game of kits/vectors on the C kit, with faults that a test can turn on. */
#ifndef TESTS_KITS_C_PROBE_H
#define TESTS_KITS_C_PROBE_H

#include "kits/c/runproof_kit.h"

typedef struct probe_mark {
    int32_t id;
    float at;
} probe_mark;

typedef struct probe_world {
    int32_t fuel;
    double x;
    bool lit;
    int32_t last[2];
    uint32_t random;
    int64_t total;
    uint64_t mask;
    char head[5];
    size_t head_size;
    char title[16];
    int32_t score;
    probe_mark marks[3];
    size_t mark_count;
    int age; /* outside the state */
} probe_world;

typedef enum probe_fault {
    PROBE_SOUND,
    PROBE_FORGETFUL, /* `age` first matters at step 30 */
    PROBE_NAN,       /* in x, at the third push */
    PROBE_LEAKY      /* the score at step 30 depends on how many worlds there have been */
} probe_fault;

extern probe_fault probe_has_fault;
extern const rpk_game probe_game;

#endif
