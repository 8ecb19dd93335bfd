/* What the C kit's unit tests share. */
#ifndef TESTS_KITS_C_SUPPORT_H
#define TESTS_KITS_C_SUPPORT_H

#include "tests/kits/c/probe.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define assert_contains(text, part)                                    \
    do {                                                               \
        const char *whole = (text);                                    \
        if (!whole || !strstr(whole, part)) {                          \
            fail_msg("\"%s\" lacks \"%s\"", whole ? whole : "", part); \
        }                                                              \
    } while (0)

static const char probe_level[] =
    "a level that is long enough to give the probe a good deal of fuel";

static inline rpk_recorder *begin_run(const rpk_game *game, size_t history_bytes)
{
    rpk_recorder_options options = {.every = 7, .history_bytes = history_bytes};
    rpk_error error = {""};
    rpk_recorder *run =
        rpk_recorder_create(game, probe_level, strlen(probe_level), 7, &options, &error);
    assert_string_equal(error.message, "");
    return run;
}

/* Plays inputs that follow from `salt` and the step alone, through `last_step`. */
static inline void play_until(rpk_recorder *run, uint32_t last_step, uint32_t salt)
{
    for (uint32_t step = rpk_recorder_steps(run); step < last_step; step++) {
        uint32_t chance = (step / 3 + salt) * 2654435761u;
        int32_t input[] = {(int32_t)(chance >> 31), (int32_t)(chance >> 8 & 127) - 64,
                           (int32_t)chance};
        assert_true(rpk_recorder_step(run, input, NULL));
    }
}

/* Frees both. */
static inline void assert_same_text(char *first, char *second)
{
    assert_non_null(first);
    assert_non_null(second);
    assert_string_equal(first, second);
    rpk_free(first);
    rpk_free(second);
}

/* An allocator that fails at one allocation, counted from 1, and counts what is not freed. */
typedef struct counted_memory {
    size_t failing;
    size_t allocations;
    size_t live_blocks;
} counted_memory;

static inline void *reallocate_counting(void *context, void *block, size_t size)
{
    counted_memory *memory = context;
    if (size == 0) {
        memory->live_blocks--;
        free(block);
        return NULL;
    }
    if (++memory->allocations == memory->failing) {
        return NULL;
    }
    memory->live_blocks += block == NULL;
    return realloc(block, size);
}

/* Runs `work` once for each of its allocations, with that one failing. */
static inline void fail_each_allocation(void (*work)(void))
{
    counted_memory memory = {0};
    rpk_set_allocator(reallocate_counting, &memory);
    do {
        memory = (counted_memory){memory.failing + 1};
        work();
        assert_int_equal(memory.live_blocks, 0);
    } while (memory.allocations >= memory.failing);
    rpk_set_allocator(NULL, NULL);
    assert_true(memory.failing > 10);
}

#endif
