/* A game's loop: read the controls, and step the world through the recorder. */
#include "game.h"
#include "world.h"

#include <stdio.h>

enum {
    LONGEST_RUN = 3600
};

static void read_controls(const world *w, int32_t *input)
{
    double turn = 40 * (w->pad - w->x) - 60 * w->vx;
    input[THRUST] = w->vy < -1.5 - w->y;
    input[TURN] = (int32_t)(turn < -127 ? -127 : turn > 127 ? 127 : turn);
}

rpk_recorder *bot_play(uint32_t seed, rpk_error *error)
{
    size_t size = 0;
    char *level = rpk_read_file("levels/first.json", &size, error);
    rpk_recorder_options options = {.level = "first"};
    rpk_recorder *run =
        level ? rpk_recorder_create(&game, level, size, seed, &options, error) : NULL;
    rpk_free(level);
    if (!run) {
        return NULL;
    }
    while (rpk_recorder_result(run).state == RPK_PLAYING && rpk_recorder_steps(run) < LONGEST_RUN) {
        int32_t input[RPK_MAX_INPUTS] = {0};
        read_controls(rpk_recorder_world(run), input);
        if (!rpk_recorder_step(run, input, error)) {
            rpk_recorder_destroy(run);
            return NULL;
        }
    }
    static const char *const outcomes[] = {"playing", "dead", "complete"};
    rpk_result result = rpk_recorder_result(run);
    printf("%s after %u steps, score %g\n", outcomes[result.state],
           (unsigned)rpk_recorder_steps(run), result.channels[0]);
    return run;
}
