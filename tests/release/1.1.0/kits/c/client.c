/* The client.
 *     ./client [SEED]    records a run as run.demo.json
 *     ./client --check   replays one, as your tests should */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static bool check(const rpk_recorder *run, rpk_error *error)
{
    rpk_check found = rpk_self_check(run);
    if (found.status != RPK_CHECK_PASSED) {
        snprintf(error->message, sizeof error->message, "%s", found.message);
        return false;
    }
    puts(found.message);
    return true;
}

int main(int count, char **words)
{
    bool is_check = count == 2 && strcmp(words[1], "--check") == 0;
    char *rest = "";
    unsigned long seed = count == 2 && !is_check ? strtoul(words[1], &rest, 10) : 1;
    if (count > 2 || *rest || seed > UINT32_MAX) {
        fputs("usage: ./client [SEED | --check]\n", stderr);
        return 2;
    }
    rpk_error error;
    rpk_recorder *run = bot_play((uint32_t)seed, &error);
    bool is_done =
        run && (is_check ? check(run, &error) : rpk_recorder_save(run, "run.demo.json", &error));
    if (!is_done) {
        fprintf(stderr, "%s\n", error.message);
    }
    rpk_recorder_destroy(run);
    return is_done ? 0 : 1;
}
