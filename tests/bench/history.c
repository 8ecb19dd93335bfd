/* What the recorder's history costs: bot runs of the shipped levels, recorded with it and without
 * it in turn. Each time is the least of several rounds. */
#include "games/climb/climb.h"
#include "games/delve/delve.h"
#include "runproof/cook.h"
#include "runproof/recorder.h"
#include "runproof/state.h"
#include "tests/bench/work.h"

#include <stdlib.h>

enum {
    SEED = 7,
    ROUNDS = 15,
    LONGEST_RUN = 36000,
    SMALL_BUDGET_STEP = 4096
};

static const struct {
    const rp_game *game;
    const rp_bot *bot;
    const char *path;
} levels[] = {{&climb_game, &climb_bot, "games/climb/levels/tower.json"},
              {&delve_game, &delve_bot, "games/delve/levels/vault.json"},
              {&delve_game, &delve_bot, "games/delve/levels/town.json"}};

static void *needed(void *result)
{
    if (result == NULL) {
        fprintf(stderr, "a level could not be loaded, or memory ran out\n");
        exit(1);
    }
    return result;
}

static rp_tape_writer *play(rp_world *world, const rp_bot *bot)
{
    rp_world_begin(world, SEED);
    rp_tape_writer *tape = needed(rp_tape_writer_create(world->game, SEED));
    rp_controls *controls = needed(rp_controls_create(world->game));
    void *player = needed(bot->create(world, SEED));
    while (world->run->state == RP_PLAYING && world->run->step < LONGEST_RUN) {
        bot->play(player, world, controls);
        const rp_frame *frame = rp_controls_take(controls, world);
        rp_world_step(world, frame, NULL);
        rp_tape_write(tape, frame);
    }
    bot->destroy(player);
    rp_controls_destroy(controls);
    return tape;
}

typedef struct outcome {
    double seconds;
    bool has_whole_history;
} outcome;

static outcome record(rp_world *world, const rp_tape *tape, size_t budget)
{
    rp_world_begin(world, SEED);
    rp_recorder *recorder = needed(rp_recorder_create(world, 0));
    rp_recorder_set_history_budget(recorder, budget);
    rp_tape_reader reader;
    rp_tape_open(&reader, tape, world->game, NULL);
    double start = cpu_seconds();
    while (reader.step < tape->steps) {
        const rp_frame *frame = rp_tape_next(&reader, NULL);
        rp_world_step(world, frame, NULL);
        rp_recorder_step(recorder, world, frame);
    }
    double seconds = cpu_seconds() - start;

    void *snapshot = needed(malloc(rp_state_size(world)));
    bool replayed = true;
    rp_recorder_snapshot(recorder, tape->steps, snapshot, &replayed, NULL);
    free(snapshot);
    rp_recorder_destroy(recorder);
    return (outcome){seconds, !replayed};
}

/* The least budget, to within SMALL_BUDGET_STEP, that holds the whole run. */
static size_t least_budget(rp_world *world, const rp_tape *tape)
{
    size_t too_little = 0;
    size_t enough = (size_t)RP_DEFAULT_HISTORY_BUDGET * 4;
    while (enough - too_little > SMALL_BUDGET_STEP) {
        size_t middle = (too_little + enough) / 2;
        *(record(world, tape, middle).has_whole_history ? &enough : &too_little) = middle;
    }
    return enough;
}

static void measure(rp_world *world, const rp_tape *tape, const char *path)
{
    double without = INFINITY;
    double with = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        without = fmin(without, record(world, tape, 0).seconds);
        with = fmin(with, record(world, tape, RP_DEFAULT_HISTORY_BUDGET).seconds);
    }
    size_t state_size = rp_state_size(world);
    double step_size = (double)(least_budget(world, tape) - state_size) / tape->steps;
    double steps_kept = (double)(RP_DEFAULT_HISTORY_BUDGET - state_size) / step_size;
    printf("%s: a recorded step takes %.2f us, and %.2f us with history (%.2f times); "
           "%.0f bytes a step, so the default budget holds %.0f minutes\n",
           path, without * 1e6 / tape->steps, with * 1e6 / tape->steps, with / without, step_size,
           steps_kept / world->game->steps_per_second / 60);
}

int main(void)
{
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        rp_level *level = needed(rp_level_load(levels[i].game, levels[i].path, NULL, NULL));
        rp_world *world = needed(rp_world_create(levels[i].game, level, NULL));
        rp_tape_writer *writer = play(world, levels[i].bot);
        rp_tape tape = rp_tape_written(writer);
        measure(world, &tape, levels[i].path);
        rp_tape_writer_destroy(writer);
        rp_world_destroy(world);
        rp_level_close(level);
    }
    return 0;
}
