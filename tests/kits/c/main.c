/* The probe as a program, on any platform.
 *     probe [FAULT]                                        is the runner that ../vectors.mjs
 * describes probe record LEVEL DEMO SEED [STEPS PUSH TURN BIG]...   records a demo */
#include "tests/kits/c/probe.h"

#include <stdio.h>
#include <stdlib.h>

static void *begin_noisily(const char *level, size_t size, uint32_t seed)
{
    printf("{ stray\nand no line end");
    return probe_game.begin(level, size, seed);
}

static bool record(char **words, int count, rpk_error *error)
{
    size_t size = 0;
    char *level = rpk_read_file(words[0], &size, error);
    uint32_t seed = (uint32_t)strtoll(words[2], NULL, 10);
    rpk_recorder *run =
        level ? rpk_recorder_create(&probe_game, level, size, seed, NULL, error) : NULL;
    bool is_well = run != NULL;
    for (int row = 3; is_well && row + 4 <= count; row += 4) {
        int32_t play[4];
        for (int i = 0; i < 4; i++) {
            play[i] = (int32_t)strtoll(words[row + i], NULL, 10);
        }
        for (int32_t i = 0; is_well && i < play[0]; i++) {
            is_well = rpk_recorder_step(run, play + 1, error);
        }
    }
    is_well = is_well && rpk_recorder_save(run, words[1], error);
    rpk_recorder_destroy(run);
    rpk_free(level);
    return is_well;
}

int main(int count, char **words)
{
    const char *mode = count > 1 ? words[1] : "";
    if (strcmp(mode, "record") == 0 && count >= 5) {
        rpk_error error = {""};
        bool is_recorded = record(words + 2, count - 2, &error);
        fputs(error.message, stderr);
        return !is_recorded;
    }
    rpk_game game = probe_game;
    game.begin = begin_noisily;
    if (strcmp(mode, "plain") == 0) {
        game.restores = false;
        game.import_replay = NULL;
    }
    probe_has_fault = strcmp(mode, "nan") == 0         ? PROBE_NAN
                      : strcmp(mode, "forgetful") == 0 ? PROBE_FORGETFUL
                                                       : PROBE_SOUND;
    return rpk_serve(&game);
}
