/* Turns a command and its game.json into what a runner is started with. */
#ifndef SERVER_CATALOG_RUNNER_SPEC_H
#define SERVER_CATALOG_RUNNER_SPEC_H

#include "server/catalog/game_file.h"
#include "server/verify/runner.h"

/* Sets the command, a JSON list of strings, the environment and the limits; the label and folder
 * are the caller's to set. Returns false if out of memory. Free the spec either way. */
bool runner_spec_fill(runner_spec *spec, bytes command, const game_file *file);
void runner_spec_free(runner_spec *spec);

#endif
