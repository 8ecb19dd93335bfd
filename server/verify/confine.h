/* Confines a runner in any language. Landlock limits the files that it can reach, and seccomp takes
 * away the network and whatever else Landlock does not cover. */
#ifndef SERVER_VERIFY_CONFINE_H
#define SERVER_VERIFY_CONFINE_H

#include "server/catalog/runner_spec.h"

#include <linux/filter.h>

/* What one process is confined by. It is made before the fork, and kept until the process ends. */
typedef struct confinement {
    const struct sock_fprog *filter;
    int ruleset;
    int own_proc_folder;
    char *folder;       /* its private one, which is its HOME and TMPDIR */
    char **environment; /* the spec's, and those two */
    buffer variables;
} confinement;

/* Refuses, naming what the kernel lacks, unless runners can be confined here. */
bool confinement_is_available(reason *why);

/* Returns NULL with errno set. */
confinement *confinement_create(const runner_spec *spec);

/* In the child, between fork and exec. Returns false with errno set. */
bool confinement_enter(const confinement *limits);

/* In the parent, after the fork. */
void confinement_attach(confinement *limits, int process_id);

/* Removes the private folder. `limits` may be NULL. */
void confinement_destroy(confinement *limits);

/* The seccomp program, made once; NULL if that failed. */
const struct sock_fprog *confinement_filter(void);

#endif
