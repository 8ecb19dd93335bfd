/* The Landlock half of a runner's confinement, and its private folder. */
#include "server/verify/confine.h"

#include "server/verify/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Later versions of Landlock, which the system's headers may not know yet. */
enum {
    VERSION_WITH_REFER = 2,
    VERSION_WITH_TRUNCATE = 3,
    VERSION_WITH_SCOPES = 6,
    ACCESS_REFER = 1 << 13,
    ACCESS_TRUNCATE = 1 << 14,
    SCOPE_SOCKETS_AND_SIGNALS = 3
};

typedef struct ruleset_attributes {
    uint64_t handled_files;
    uint64_t handled_network;
    uint64_t scoped;
} ruleset_attributes;

enum {
    READING_A_FILE = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
    READING = READING_A_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    MAKING_DEVICES = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK,
    OPEN_FOLDERS_IN_REMOVAL = 16
};

static long landlock_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool confinement_is_available(reason *why)
{
    if (landlock_version() < 1) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "Landlock is not available here (%s); it needs Linux 5.13 with Landlock "
                      "enabled, and a container that allows it",
                      strerror(errno));
    }
    /* A kernel that takes filters goes on to read this one, and finds none. */
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) < 0 && errno != EFAULT) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "seccomp is not available here (%s); it needs a kernel with seccomp filters, "
                      "and a container that allows them",
                      strerror(errno));
    }
    return confinement_filter() != NULL ||
           refuse(why, REASON_UNSUPPORTED_FEATURE, "libseccomp could not make the filter");
}

/* A path that has gone since the catalog was read is passed over. */
static bool allow(int ruleset, const char *path, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) {
        return errno == ENOENT || errno == EACCES;
    }
    struct stat status;
    if (fstat(rule.parent_fd, &status) == 0 && !S_ISDIR(status.st_mode)) {
        rule.allowed_access &= ~(uint64_t)LANDLOCK_ACCESS_FS_READ_DIR;
    }
    long added = syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
    return added == 0;
}

static bool make_ruleset(confinement *limits, const path_list *readable)
{
    long version = landlock_version();
    ruleset_attributes attributes = {(LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    attributes.handled_files |= version >= VERSION_WITH_REFER ? ACCESS_REFER : 0;
    attributes.handled_files |= version >= VERSION_WITH_TRUNCATE ? ACCESS_TRUNCATE : 0;
    attributes.scoped = version >= VERSION_WITH_SCOPES ? SCOPE_SOCKETS_AND_SIGNALS : 0;
    limits->ruleset = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    if (limits->ruleset < 0) {
        return false;
    }
    for (size_t index = 0; index < path_list_count(readable); index++) {
        if (!allow(limits->ruleset, path_list_at(readable, index), READING)) {
            return false;
        }
    }
    return allow(limits->ruleset, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE) &&
           allow(limits->ruleset, limits->folder,
                 attributes.handled_files & ~(uint64_t)MAKING_DEVICES);
}

static bool make_folder(confinement *limits)
{
    const char *parent = getenv("TMPDIR");
    buffer name = {0};
    buffer_printf(&name, "%s/runproof-runner-XXXXXX",
                  parent != NULL && parent[0] == '/' ? parent : "/tmp");
    if (name.failed || mkdtemp(name.data) == NULL) {
        buffer_free(&name);
        return false;
    }
    limits->folder = name.data;
    return true;
}

/* game.json may set either variable itself. */
static bool make_environment(confinement *limits, char **given)
{
    static const char *const names[] = {"HOME=", "TMPDIR="};
    enum {
        NAME_COUNT = sizeof names / sizeof *names
    };
    bool is_given[NAME_COUNT] = {0};
    size_t offsets[NAME_COUNT];
    size_t count = 0;
    for (size_t name = 0; name < NAME_COUNT; name++) {
        for (count = 0; given[count] != NULL; count++) {
            is_given[name] |= strncmp(given[count], names[name], strlen(names[name])) == 0;
        }
        offsets[name] = limits->variables.size;
        buffer_printf(&limits->variables, "%s%s%c", names[name], limits->folder, '\0');
    }
    limits->environment = calloc(count + NAME_COUNT + 1, sizeof *limits->environment);
    if (limits->environment == NULL || limits->variables.failed) {
        return false;
    }
    memcpy(limits->environment, given, count * sizeof *given);
    for (size_t name = 0; name < NAME_COUNT; name++) {
        if (!is_given[name]) {
            limits->environment[count++] = limits->variables.data + offsets[name];
        }
    }
    return true;
}

confinement *confinement_create(const runner_spec *spec)
{
    confinement *limits = confinement_filter() != NULL ? calloc(1, sizeof *limits) : NULL;
    if (limits == NULL) {
        errno = ENOMEM;
        return NULL;
    }
    *limits = (confinement){confinement_filter(), .ruleset = -1, .own_proc_folder = -1};
    if (make_folder(limits) && make_environment(limits, spec->environment) &&
        make_ruleset(limits, &spec->readable)) {
        return limits;
    }
    int failure = errno;
    confinement_destroy(limits);
    errno = failure;
    return NULL;
}

/* Root keeps only its right to read files of other owners, which Landlock still bounds. */
static bool drop_capabilities(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, held) != 0) {
        return false;
    }
    uint32_t kept = held[0].permitted & CAP_TO_MASK(CAP_DAC_READ_SEARCH);
    struct __user_cap_data_struct wanted[_LINUX_CAPABILITY_U32S_3] = {{kept, kept}};
    return syscall(SYS_capset, &header, wanted) == 0;
}

bool confinement_enter(const confinement *limits)
{
    if (!allow(limits->ruleset, "/proc/self", READING) || !drop_capabilities()) {
        return false;
    }
    if (syscall(SYS_landlock_restrict_self, limits->ruleset, 0) != 0) {
        return false;
    }
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, limits->filter) == 0;
}

void confinement_attach(confinement *limits, int process_id)
{
    /* The rule for /proc/self holds an inode, which the kernel would replace if it were not open.
     */
    char path[sizeof "/proc/-2147483648"];
    snprintf(path, sizeof path, "/proc/%d", process_id);
    limits->own_proc_folder = open(path, O_PATH | O_CLOEXEC);
    close_descriptor(&limits->ruleset);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void confinement_destroy(confinement *limits)
{
    if (limits == NULL) {
        return;
    }
    if (limits->folder != NULL) {
        nftw(limits->folder, remove_entry, OPEN_FOLDERS_IN_REMOVAL,
             FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
    close_descriptor(&limits->ruleset);
    close_descriptor(&limits->own_proc_folder);
    free(limits->folder);
    free(limits->environment);
    buffer_free(&limits->variables);
    free(limits);
}
