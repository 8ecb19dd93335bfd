/* Lists and pools: collections of fixed capacity that live inside the state. */
#ifndef RUNPROOF_POOL_H
#define RUNPROOF_POOL_H

#include "runproof/base.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A handle to an item of a pool: its generation above its slot. 0 is nothing. Once the item is
 * removed its handle finds nothing, even when the slot is taken again. */
typedef uint32_t rp_entity;

enum {
    RP_SLOT_BITS = 12,
    RP_POOL_MAX = 1 << RP_SLOT_BITS,
    RP_GENERATION_MAX = (1 << (32 - RP_SLOT_BITS)) - 1
};

static inline uint32_t rp_entity_slot(rp_entity entity)
{
    return entity & (RP_POOL_MAX - 1);
}

/* A list's first `count` items are live. RP_LIST_ADD gives a zeroed item, or NULL if it is full. */
#define RP_LIST(type, capacity) \
    struct {                    \
        uint32_t count;         \
        type items[capacity];   \
    }

#define RP_CAPACITY(collection) ((uint32_t)(sizeof(collection).items / sizeof(collection).items[0]))
#define RP_LIST_ADD(list) \
    rp_list_add(&(list).count, (list).items, sizeof(list).items[0], RP_CAPACITY(list))

typedef struct rp_pool {
    uint32_t count;      /* slots through the last live one */
    uint32_t live;       /* items */
    uint32_t generation; /* of the newest item */
} rp_pool;

/* An item begins with `rp_entity id` and never moves. A free slot is all zeros. */
#define RP_POOL(type, capacity) \
    struct {                    \
        rp_pool header;         \
        type items[capacity];   \
    }

/* A zeroed item with its id set, in the lowest free slot; NULL if the pool is full. */
#define RP_POOL_ADD(pool) rp_pool_add(&(pool).header, sizeof(pool).items[0], RP_CAPACITY(pool))

/* The item, or NULL if it is gone. */
#define RP_POOL_FIND(pool, entity) rp_pool_find(&(pool).header, sizeof(pool).items[0], entity)

/* Does nothing if the item is gone. */
#define RP_POOL_REMOVE(pool, entity) rp_pool_remove(&(pool).header, sizeof(pool).items[0], entity)

/* Visits the live items in slot order. Items may be added and removed on the way. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name to declare. */
#define RP_POOL_EACH(type, item, pool)                                                 \
    for (type *item = (pool).items; item < (pool).items + (pool).header.count; item++) \
        if (*(const rp_entity *)item != 0)
/* NOLINTEND(bugprone-macro-parentheses) */

RP_API void *rp_list_add(uint32_t *count, void *items, size_t item_size, uint32_t capacity);
RP_API void *rp_pool_add(rp_pool *pool, size_t item_size, uint32_t capacity);
RP_API void *rp_pool_find(const rp_pool *pool, size_t item_size, rp_entity entity);
RP_API void rp_pool_remove(rp_pool *pool, size_t item_size, rp_entity entity);

#ifdef __cplusplus
}
#endif

#endif
