/* No demo is read: the index gives a few candidates, and their sketches say what each shares. */
#include "server/boards/resemblance.h"

#include "server/store/players.h"
#include "server/store/sketches.h"
#include "server/verify/similarity.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t scope_of(const char *game, const char *level_hash)
{
    return XXH32(level_hash, strlen(level_hash), XXH32(game, strlen(game), 0));
}

static bool is_hidden(sql *db, const stored_sketch *match)
{
    return match->is_hidden || (!match->is_listed && bans_include(db, match->player));
}

static resemblance find_nearest(sql *db, const stored_sketch *sought, sketch_list earlier)
{
    resemblance nearest = {0};
    input_sketch *own = earlier.count > 0 ? sql_allocate(db, earlier.count * sizeof *own) : NULL;
    size_t own_count = 0;
    input_sketch played;
    sketch_read(sought->hashes, &played);
    for (size_t index = 0; own && index < earlier.count; index++) {
        const stored_sketch *candidate = &earlier.sketches[index];
        input_sketch other;
        sketch_read(candidate->hashes, &other);
        if (strcmp(candidate->player, sought->player) == 0) {
            own[own_count++] = other;
            nearest.matches_own_hidden |=
                candidate->is_hidden && sketch_share(&played, &other, NULL, 0) >= SIMILAR_SHARE;
            continue;
        }
        double share = sketch_share(&played, &other, own, own_count);
        if (share < SIMILAR_SHARE) {
            continue;
        }
        nearest.matches_hidden = nearest.matches_hidden || is_hidden(db, candidate);
        if (share > nearest.share) {
            nearest.run = candidate->run;
            nearest.share = share;
        }
    }
    return nearest;
}

resemblance resemblance_note(sql *db, const stored_run *run, const char *game,
                             const char *level_hash, bytes sketch)
{
    if (sketch.size == 0) {
        return (resemblance){0};
    }
    uint32_t scope = scope_of(game, level_hash);
    stored_sketch noted = {run->id, run->player, sketch};
    resemblance nearest = find_nearest(db, &noted, sketches_near(db, scope, &noted));
    sketches_add(db, scope, &noted);
    return nearest;
}
