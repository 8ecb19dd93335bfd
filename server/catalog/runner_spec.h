/* How to start the runner of one version of a game, and what it is allowed. */
#ifndef SERVER_CATALOG_RUNNER_SPEC_H
#define SERVER_CATALOG_RUNNER_SPEC_H

#include "server/catalog/game_file.h"

#include <stdatomic.h>

enum {
    RUNNER_LABEL_SIZE = 288
};

typedef struct runner_spec {
    char label[RUNNER_LABEL_SIZE]; /* such as "pong 2" */
    const char *program; /* looked up as a shell would, from `folder` and with `environment` */
    char **arguments;    /* each list ends with NULL */
    char **environment;
    const char *folder;
    uint64_t memory_size; /* RLIMIT_DATA, never above the inherited one; 0 leaves that */
    bool is_confined;
    path_list readable; /* if it is: the files and folders, with their links resolved */
    double startup_timeout_ms;
    double replay_timeout_ms; /* for any request, beside what its steps add */
    double step_timeout_ms;

    /* What its runners have shown. */
    atomic_bool fails_to_start;
    atomic_bool gives_fingerprints;
    _Atomic(char *) greeting; /* the first one's; NULL until then */
} runner_spec;

/* Sets the command, a JSON list of strings, the environment and the limits; the label and folder
 * are the caller's to set. Returns false if out of memory. Free the spec either way. */
bool runner_spec_fill(runner_spec *spec, bytes command, const game_file *file);
void runner_spec_free(runner_spec *spec);

#endif
