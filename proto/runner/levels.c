/* The levels that a runner keeps warm, each with a world. The least recently used makes way, so a
 * runner's memory does not grow with the catalog. */
#include "proto/runner/request.h"

#include "proto/base/public_error.h"

#include <malloc.h>
#include <string.h>
#include <strings.h>

enum {
    /* A service has every level hashed as it starts, and most may never be played. */
    MOST_UNPLAYED = 16
};

static void drop(warm_levels *levels, size_t index)
{
    warm_level *entry = &levels->recent[index];
    rp_world_destroy(entry->world);
    rp_level_close(entry->level);
    levels->count--;
    memmove(entry, entry + 1, (levels->count - index) * sizeof *entry);
}

static void move_to_front(warm_levels *levels, size_t index)
{
    warm_level entry = levels->recent[index];
    memmove(&levels->recent[1], &levels->recent[0], index * sizeof entry);
    levels->recent[0] = entry;
}

static bool bring_to_front(warm_levels *levels, const char *hash)
{
    for (size_t i = 0; i < levels->count; i++) {
        if (strcasecmp(levels->recent[i].hash, hash) == 0) {
            move_to_front(levels, i);
            return true;
        }
    }
    return false;
}

/* A game's modules allocate what they like, so the heap is what knows a world's size. */
static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Leaves room for one more level. */
static void make_room(warm_levels *levels)
{
    size_t unplayed = 0;
    for (size_t i = 0; i < levels->count; i++) {
        if (levels->recent[i].world == NULL && ++unplayed == MOST_UNPLAYED) {
            drop(levels, i);
            break;
        }
    }
    while (levels->count == MOST_WARM_LEVELS ||
           (levels->count > 0 && heap_in_use() > levels->memory_size)) {
        drop(levels, levels->count - 1);
    }
}

const rp_level *warm_levels_load(warm_levels *levels, const char *path, reason *why)
{
    make_room(levels);
    rp_error error;
    rp_level *level = rp_level_load(levels->game, path, levels->files, &error);
    if (level == NULL) {
        reason_from_error(why, REASON_UNKNOWN_LEVEL, &error);
        return NULL;
    }
    if (bring_to_front(levels, level->hash)) {
        rp_level_close(level);
    } else {
        warm_level *added = &levels->recent[levels->count];
        *added = (warm_level){level};
        memcpy(added->hash, level->hash, sizeof added->hash);
        move_to_front(levels, levels->count++);
    }
    return levels->recent[0].level;
}

rp_world *warm_levels_world(warm_levels *levels, const char *path, const char *hash, reason *why)
{
    if ((hash == NULL || !bring_to_front(levels, hash)) &&
        warm_levels_load(levels, path, why) == NULL) {
        /* The catalog had it, so this is not the demo's fault. */
        why->code = why->code == REASON_BUSY ? REASON_BUSY : REASON_UNREADABLE;
        return NULL;
    }
    warm_level *entry = &levels->recent[0];
    if (hash != NULL && strcasecmp(entry->level->hash, hash) != 0) {
        refuse(why, REASON_UNREADABLE, "%s has changed: its hash is now %s, not %s", path,
               entry->level->hash, hash);
        return NULL;
    }
    rp_error error;
    if (entry->world == NULL) {
        entry->world = rp_world_create(levels->game, entry->level, &error);
        if (entry->world == NULL) {
            reason_from_error(why, REASON_UNREADABLE, &error);
        }
    }
    return entry->world;
}

void warm_levels_free(warm_levels *levels)
{
    while (levels->count > 0) {
        drop(levels, levels->count - 1);
    }
}
