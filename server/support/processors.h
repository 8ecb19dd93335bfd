/* How many replays can run at once on this machine, or in this container. */
#ifndef SERVER_SUPPORT_PROCESSORS_H
#define SERVER_SUPPORT_PROCESSORS_H

/* The processors of the affinity mask, or fewer if a cgroup's quota allows fewer. */
int available_processors(void);

/* The tightest quota of `group` and those above it, in processors and rounded up, or 0 if there is
 * none. `mount` is where cgroups are mounted. */
int cgroup_processors(const char *mount, const char *group);

#endif
