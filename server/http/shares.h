/* Who may hold how much of the memory for bodies, in either direction. On the loop only.
 *
 * A key may use all of it. Any other caller may hold a sixteenth, and the callers whom no key
 * vouches for a quarter between them. The last eighth of that quarter is for those who hold little.
 * A body that is alone within a limit may exceed it, or a small budget would never admit it. */
#ifndef SERVER_HTTP_SHARES_H
#define SERVER_HTTP_SHARES_H

#include "proto/base/budget.h"

#include <stdint.h>

enum {
    SHARE_SLOTS = 8192 /* callers whose numbers collide have one share */
};

typedef enum share_kind {
    SHARE_UNVOUCHED,
    SHARE_VOUCHED,
    SHARE_KEY
} share_kind;

/* The memory of one body. Starts with `size` 0. */
typedef struct share_holding {
    share_kind kind;
    uint64_t caller; /* a hash */
    size_t size;
} share_holding;

/* Starts as {memory, total}. */
typedef struct memory_shares {
    budget *memory;
    size_t total;
    size_t unvouched_size;
    size_t caller_sizes[SHARE_SLOTS];
} memory_shares;

typedef enum share_outcome {
    SHARE_TAKEN,
    SHARE_FULL,    /* others hold the memory */
    SHARE_OWN_FULL /* this caller does */
} share_outcome;

/* Adds `size` bytes to the holding if they can be had. */
share_outcome shares_take(memory_shares *shares, share_holding *holding, size_t size);

/* Gives all of the holding back. */
void shares_give(memory_shares *shares, share_holding *holding);

#endif
