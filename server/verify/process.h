/* A child process in a group of its own, with three pipes and nothing else of ours. */
#ifndef SERVER_VERIFY_PROCESS_H
#define SERVER_VERIFY_PROCESS_H

#include "server/catalog/runner_spec.h"

#include <sys/types.h>

/* Our ends of the pipes do not block. One that is closed is -1. */
typedef struct process {
    pid_t id;
    int input;
    int output;
    int errors;
    int lifeline[2];            /* a pipe whose closing kills the group, however we end */
    struct confinement *limits; /* NULL unless it is confined */
} process;

/* Returns 0, or the errno of what failed in either process. */
int process_start(const runner_spec *spec, process *child);

bool process_has_exited(const process *child);

/* For good: the child's group runs only when no other process wants the processor. */
void process_demote(const process *child);

/* How long the child has been ready to run while others had the processor. */
int64_t process_starved_ms(const process *child);

/* Kills the child's group, closes the pipes, and returns the status as waitpid gives it. */
int process_end(process *child);

void close_descriptor(int *descriptor);

#endif
