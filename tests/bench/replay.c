/* Bare rp_replay of a climb tape, with a digest at every step and nothing around it.
 *
 *     replay LEVEL PACKED_TAPE SEED STEPS TIMES
 *
 * Prints the CPU time of one replay, and evidence from another that is not timed. */
#include "runproof/replay.h"
#include "games/climb/climb.h"
#include "games/climb/rules.h"
#include "proto/base/file.h"
#include "runproof/cook.h"
#include "tests/bench/work.h"

#include <stdlib.h>

typedef struct watcher {
    work total;
    rp_vec3 at;
} watcher;

static uint32_t watch(void *context, rp_world *world, uint32_t step, const rp_frame *frame)
{
    watcher *seen = context;
    const rp_body *body = &climb_player_of(world)->body;
    if (frame != NULL) {
        work_add(&seen->total, seen->at, body->at, body->grounded);
    }
    seen->at = body->at;
    return step + 1;
}

static bool time_replays(rp_world *world, const rp_tape *tape, uint32_t times, rp_error *error)
{
    watcher seen = {0};
    rp_replay_options watched = {.observe = watch, .context = &seen};
    rp_replay_options timed = {.trail = calloc(tape->steps, sizeof(uint16_t))};
    rp_replay_report report;
    bool ok = (timed.trail != NULL || rp_fail_out_of_memory(error)) &&
              rp_replay(world, tape, &watched, &report, error) == RP_REPLAY_DONE;
    double start = cpu_seconds();
    for (uint32_t i = 0; ok && i < times; i++) {
        ok = rp_replay(world, tape, &timed, &report, error) == RP_REPLAY_DONE;
    }
    if (ok) {
        work_print(&seen.total, seen.at, (cpu_seconds() - start) / times);
    }
    free(timed.trail);
    return ok;
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    buffer packed = {0};
    reason why;
    if (argc != 6 || !file_read(argv[2], SIZE_MAX, &packed, &why)) {
        fprintf(stderr, "usage: replay LEVEL PACKED_TAPE SEED STEPS TIMES\n");
        return 2;
    }
    rp_tape tape = {number(argv[3]), number(argv[4]), (const uint8_t *)packed.data, packed.size};
    rp_error error;
    rp_level *level = rp_level_load(&climb_game, argv[1], NULL, &error);
    rp_world *world = level != NULL ? rp_world_create(&climb_game, level, &error) : NULL;
    bool ok = world != NULL && time_replays(world, &tape, number(argv[5]), &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    rp_world_destroy(world);
    rp_level_close(level);
    buffer_free(&packed);
    return ok ? 0 : 1;
}
