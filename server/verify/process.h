/* A child process in a group of its own, with three pipes and nothing else of ours. */
#ifndef SERVER_VERIFY_PROCESS_H
#define SERVER_VERIFY_PROCESS_H

#include "proto/base/reason.h"

#include <sys/types.h>

typedef struct process_options {
    const char *program; /* looked up as a shell would, from `folder` and with `environment` */
    char **arguments;    /* each list ends with NULL */
    char **environment;
    const char *folder;
    uint64_t memory_size; /* RLIMIT_DATA, never above the inherited one; 0 leaves that */
} process_options;

/* Our ends of the pipes do not block. One that is closed is -1. */
typedef struct process {
    pid_t id;
    int input;
    int output;
    int errors;
} process;

/* Returns 0, or the errno of what failed in either process. */
int process_start(const process_options *options, process *child);

bool process_has_exited(const process *child);

/* Kills the child's group, closes the pipes, and returns the status as waitpid gives it. */
int process_end(process *child);

void close_descriptor(int *descriptor);

int64_t monotonic_ms(void);

#endif
