/* A C game's runner: the process that replays its demos for the verifier.
 *
 *     int main(void) { return rp_runner_main(&my_game); }
 */
#ifndef RUNPROOF_RUNNER_H
#define RUNPROOF_RUNNER_H

#include "runproof/cook.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Confines the process, then answers requests on standard input until it ends. From then on the
 * process can read files and allocate, but not write, connect or start anything. Returns the exit
 * code: 0, or 2 if the game's tables or the build are wrong, with the cause on stderr. */
RP_API int rp_runner_main(const rp_game *game);

/* Every member is optional. */
typedef struct rp_runner_options {
    const rp_files *files; /* where levels come from, if not the disk */
    bool unconfined;       /* for a game that needs more of the system, and for profilers */
} rp_runner_options;

RP_API int rp_runner_run(const rp_game *game, const rp_runner_options *options);

#ifdef __cplusplus
}
#endif

#endif
