/* Looks for state that a game keeps outside its snapshot. The tape is played once without a stop,
 * and again with a restore before every step; the first digest that differs is where it matters. */
#include "proto/base/public_error.h"
#include "proto/json/write.h"
#include "proto/runner/request.h"
#include "proto/state/state.h"
#include "runproof/replay.h"
#include "runproof/state.h"

#include <stdlib.h>

/* Making a world can take milliseconds, so only this many of the restores are into a new one. The
 * rest are in place, which rebuilds the caches all the same. */
enum {
    NEW_WORLDS = 256
};

typedef struct synctest {
    const rp_tape *tape;
    const void *start;
    uint64_t *digests; /* of the run without a stop, from step 0 */
    rp_world *world;   /* the one that keeps being restored */
    uint32_t restores;
    uint32_t renewed_at;
    uint32_t diverged_at; /* 0 while the runs agree */
    bool refused;         /* the game would not take back its own state */
    rp_error error;
} synctest;

static uint32_t note_digest(void *context, rp_world *world, uint32_t step, const rp_frame *frame)
{
    (void)frame;
    ((synctest *)context)->digests[step] = rp_state_digest(world, NULL);
    return step + 1;
}

/* Puts the world at the tape's start, and the reader with it. The replay has accepted both. */
static void rewind_to_start(const synctest *test, rp_world *world, rp_tape_reader *reader)
{
    rp_world_begin(world, test->tape->seed);
    if (test->start != NULL) {
        rp_state_restore(world, test->start, NULL);
    }
    rp_tape_open(reader, test->tape, world->game, NULL);
}

/* Returns false only if a world could not be made. */
static bool restore(synctest *test, const rp_world *like, const void *snapshot, bool renew)
{
    rp_world *into = renew ? rp_world_create(like->game, like->level, &test->error) : test->world;
    if (into == NULL) {
        return false;
    }
    test->refused = !rp_state_restore(into, snapshot, &test->error);
    test->restores++;
    if (renew) {
        rp_world_destroy(test->world);
        test->world = into;
    }
    return true;
}

/* New worlds come every `stride` steps from `renew_from`. */
static bool play_restoring(synctest *test, rp_world *first, uint32_t renew_from, uint32_t stride)
{
    rp_tape_reader reader;
    rewind_to_start(test, first, &reader);
    test->diverged_at = 0;
    for (uint32_t step = 0; step < test->tape->steps && test->diverged_at == 0; step++) {
        bool renew = step == 0 || (step >= renew_from && (step - renew_from) % stride == 0);
        if (!restore(test, first, rp_state_data(step == 0 ? first : test->world), renew)) {
            return false;
        }
        test->renewed_at = renew ? step : test->renewed_at;
        if (test->refused) {
            test->renewed_at = step;
            return true;
        }
        rp_world_step(test->world, rp_tape_next(&reader, NULL), NULL);
        if (rp_state_digest(test->world, NULL) != test->digests[step + 1]) {
            test->diverged_at = step + 1;
        }
    }
    return true;
}

static bool search(synctest *test, rp_world *world)
{
    rp_replay_options options = {test->start, .observe = note_digest, .context = test};
    rp_replay_report report;
    rp_replay(world, test->tape, &options, &report, NULL);

    uint32_t stride = test->tape->steps / NEW_WORLDS + 1;
    if (!play_restoring(test, world, 0, stride)) {
        return false;
    }
    uint32_t diverged_at = test->diverged_at;
    if (diverged_at == 0 || stride == 1) {
        return true;
    }
    /* What only a new world forgets may have mattered sooner, between two of them. */
    return play_restoring(test, world, diverged_at > NEW_WORLDS ? diverged_at - NEW_WORLDS : 0, 1);
}

static void write_divergence(const synctest *test, rp_world *world, buffer *reply)
{
    rp_tape_reader reader;
    rewind_to_start(test, world, &reader);
    while (reader.step < test->diverged_at) {
        rp_world_step(world, rp_tape_next(&reader, NULL), NULL);
    }
    json_write_integer(reply, "step", test->diverged_at);
    json_write_integer(reply, "restoredAt", test->renewed_at);
    state_write(reply, "expected", rp_state_sections(world), rp_state_data(world));
    state_write(reply, "found", rp_state_sections(world), rp_state_data(test->world));
}

static void write_findings(const synctest *test, rp_world *world, buffer *reply)
{
    json_begin_object(reply, "synctest");
    json_write_integer(reply, "restores", test->restores);
    if (test->refused) {
        json_write_integer(reply, "step", test->renewed_at);
        json_write_integer(reply, "restoredAt", test->renewed_at);
        json_write_text(reply, "refused", test->error.message);
    } else if (test->diverged_at != 0) {
        write_divergence(test, world, reply);
    } else {
        json_write_null(reply, "step");
    }
    json_end_object(reply);
}

bool answer_synctest(rp_world *world, const rp_tape *tape, const void *start, buffer *reply,
                     reason *why)
{
    synctest test = {tape, start, calloc((size_t)tape->steps + 1, sizeof(uint64_t))};
    if (test.digests == NULL) {
        return refuse_out_of_memory(why);
    }
    /* What is kept outside the snapshot may outlive a replay too, so each run without a stop gets a
     * world that has played nothing, as the client's had. */
    rp_world *first = rp_world_create(world->game, world->level, &test.error);
    rp_world *second = rp_world_create(world->game, world->level, &test.error);
    bool searched = first != NULL && second != NULL && search(&test, first);
    if (searched) {
        write_findings(&test, second, reply);
    }
    rp_world_destroy(first);
    rp_world_destroy(second);
    rp_world_destroy(test.world);
    free(test.digests);
    return searched || reason_from_error(why, REASON_UNREADABLE, &test.error);
}
