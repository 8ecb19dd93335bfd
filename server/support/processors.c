/* libuv counts processors only from 1.44, which Ubuntu 22.04 lacks, and follows a cgroup's quota
 * only from 1.49, which Debian 12 lacks. */
#include "server/support/processors.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads the first line of the file that starts with `prefix`, without the prefix. */
static bool read_line(const char *folder, const char *name, const char *prefix, char *out)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file != NULL && !found && fgets(out, PATH_MAX, file) != NULL) {
        found = strncmp(out, prefix, strlen(prefix)) == 0;
    }
    if (file != NULL) {
        fclose(file);
    }
    if (found) {
        out[strcspn(out, "\n")] = '\0';
        memmove(out, out + strlen(prefix), strlen(out) - strlen(prefix) + 1);
    }
    return found;
}

static int quota_of(const char *folder)
{
    char line[PATH_MAX];
    long quota = 0;
    long period = 0;
    if (read_line(folder, "cpu.max", "", line)) {
        char *rest = NULL;
        quota = strtol(line, &rest, 10); /* "max" gives 0 */
        period = strtol(rest, NULL, 10);
    } else if (read_line(folder, "cpu/cpu.cfs_quota_us", "", line)) { /* cgroup version 1 */
        quota = strtol(line, NULL, 10);
        period = read_line(folder, "cpu/cpu.cfs_period_us", "", line) ? strtol(line, NULL, 10) : 0;
    }
    return quota > 0 && period > 0 ? (int)((quota + period - 1) / period) : 0;
}

int cgroup_processors(const char *mount, const char *group)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s/", mount, group);
    int tightest = 0;
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/')) != NULL;) {
        *slash = '\0';
        int quota = quota_of(folder);
        if (quota > 0 && (tightest == 0 || quota < tightest)) {
            tightest = quota;
        }
    }
    return tightest;
}

int available_processors(void)
{
    char group[PATH_MAX];
    bool known = read_line("/proc/self", "cgroup", "0::", group);
    int quota = cgroup_processors("/sys/fs/cgroup", known ? group : "");
    cpu_set_t mask;
    /* The call fails on a machine with more processors than the mask has bits. */
    int processors = sched_getaffinity(0, sizeof mask, &mask) == 0
                         ? CPU_COUNT(&mask)
                         : (int)sysconf(_SC_NPROCESSORS_ONLN);
    return quota > 0 && quota < processors ? quota : processors;
}
