/* The levels that a runner keeps warm, each with a world. The least recently used makes way, so a
 * runner's memory does not grow with the catalog. */
#include "proto/runner/request.h"

#include "proto/base/public_error.h"

#include <string.h>
#include <strings.h>

static void drop(warm_level *entry)
{
    rp_world_destroy(entry->world);
    if (entry->level != NULL) {
        rp_level_close(entry->level);
    }
    *entry = (warm_level){0};
}

static void move_to_front(warm_levels *levels, size_t index)
{
    warm_level entry = levels->recent[index];
    memmove(&levels->recent[1], &levels->recent[0], index * sizeof entry);
    levels->recent[0] = entry;
}

static bool bring_to_front(warm_levels *levels, const char *hash)
{
    for (size_t i = 0; i < WARM_LEVELS && levels->recent[i].level != NULL; i++) {
        if (strcasecmp(levels->recent[i].level->hash, hash) == 0) {
            move_to_front(levels, i);
            return true;
        }
    }
    return false;
}

const rp_level *warm_levels_load(warm_levels *levels, const char *path, reason *why)
{
    rp_error error;
    rp_level *level = rp_level_load(levels->game, path, levels->files, &error);
    if (level == NULL) {
        reason_from_error(why, REASON_UNKNOWN_LEVEL, &error);
        return NULL;
    }
    if (bring_to_front(levels, level->hash)) {
        rp_level_close(level);
    } else {
        drop(&levels->recent[WARM_LEVELS - 1]);
        move_to_front(levels, WARM_LEVELS - 1);
        levels->recent[0].level = level;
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
    for (size_t i = 0; i < WARM_LEVELS; i++) {
        drop(&levels->recent[i]);
    }
}
