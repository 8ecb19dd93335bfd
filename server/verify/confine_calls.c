/* The system calls of a confined runner. Any other fails with ENOSYS, for which C libraries and
 * language runtimes have a way around. */
#include "server/verify/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* By name, as each processor has only some of them. Landlock bounds those that take a path. */
static const char allowed_calls[] =
    /* Descriptors */
    "read write readv writev pread64 pwrite64 preadv pwritev lseek _llseek close close_range dup "
    "dup2 dup3 pipe pipe2 fcntl fcntl64 flock fsync fdatasync ftruncate ftruncate64 fallocate "
    "fadvise64 sendfile copy_file_range splice memfd_create eventfd eventfd2 "
    /* Files */
    "creat stat lstat fstat newfstatat statx stat64 lstat64 fstat64 fstatat64 statfs fstatfs "
    "access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask "
    "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat "
    "mknod mknodat "
    /* Memory */
    "brk mmap mmap2 mremap munmap mprotect madvise msync mincore mlock munlock membarrier "
    "get_mempolicy pkey_alloc pkey_free pkey_mprotect "
    /* Threads and child processes */
    "fork vfork execve execveat wait4 waitid exit exit_group futex futex_time64 set_tid_address "
    "set_robust_list rseq arch_prctl set_thread_area prctl sched_yield sched_getaffinity "
    "sched_setaffinity sched_getparam sched_getscheduler sched_get_priority_min "
    "sched_get_priority_max getpriority getcpu "
    /* Signals and waiting */
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending "
    "sigaltstack kill tkill tgkill pause restart_syscall poll ppoll select pselect6 epoll_create "
    "epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 signalfd4 "
    /* Time */
    "clock_gettime clock_gettime64 clock_getres clock_nanosleep nanosleep gettimeofday time times "
    "alarm setitimer getitimer timer_create timer_settime timer_delete timerfd_create "
    "timerfd_settime "
    /* Facts about itself */
    "getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid "
    "getresgid getgroups capget getrlimit setrlimit getrusage uname sysinfo getrandom "
    /* A connected pair of sockets, which libuv uses as a pipe */
    "sendmsg recvmsg sendto recvfrom shutdown getsockname getpeername getsockopt setsockopt "
    /* Confining itself further */
    "seccomp landlock_create_ruleset landlock_add_rule landlock_restrict_self";

/* Refused in plain words. Landlock does not cover a file's mode, owner or times. */
static const char refused_calls[] =
    "socket connect bind listen chmod fchmod fchmodat chown fchown lchown fchownat utimensat "
    "truncate setsid setpgid setpriority sched_setscheduler ptrace";

#define NEW_NAMESPACES                                                                         \
    (CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS | \
     CLONE_NEWCGROUP)

enum {
    SOCKET_TYPE_MASK = 0xf,
    NAME_SIZE = 32
};

#define ALL_BITS UINT32_MAX

/* Calls that are allowed if the masked bits of one argument have a value. */
static const struct limited_call {
    const char *name;
    unsigned argument;
    scmp_datum_t mask;
    scmp_datum_t value;
} limited_calls[] = {
    /* Before its third version, Landlock lets a file that is opened for reading be truncated. */
    {"open", 1, O_TRUNC, 0},
    {"open", 1, O_ACCMODE, O_WRONLY},
    {"open", 1, O_ACCMODE, O_RDWR},
    {"openat", 2, O_TRUNC, 0},
    {"openat", 2, O_ACCMODE, O_WRONLY},
    {"openat", 2, O_ACCMODE, O_RDWR},
    {"clone", 0, NEW_NAMESPACES, 0},
    {"prlimit64", 0, ALL_BITS, 0},
    /* One of a pair of datagram sockets could still send to any other. */
    {"socketpair", 1, SOCKET_TYPE_MASK, SOCK_STREAM},
    {"socketpair", 1, SOCKET_TYPE_MASK, SOCK_SEQPACKET},
    {"ioctl", 1, ALL_BITS, FIONREAD},
    {"ioctl", 1, ALL_BITS, FIONBIO},
    {"ioctl", 1, ALL_BITS, FIOCLEX},
    {"ioctl", 1, ALL_BITS, FIONCLEX},
    {"ioctl", 1, ALL_BITS, TCGETS},
    {"ioctl", 1, ALL_BITS, TIOCGWINSZ}};

static struct sock_filter instructions[BPF_MAXINSNS];
static struct sock_fprog program = {0, instructions};
static pthread_mutex_t program_lock = PTHREAD_MUTEX_INITIALIZER;

static bool add_rule(scmp_filter_ctx filter, uint32_t action, const char *name,
                     const struct scmp_arg_cmp *condition)
{
    int call = seccomp_syscall_resolve_name(name);
    return call < 0 ||
           seccomp_rule_add_array(filter, action, call, condition != NULL, condition) == 0;
}

static bool add_rules(scmp_filter_ctx filter, uint32_t action, const char *names)
{
    for (const char *at = names; *at != '\0'; at += *at == ' ') {
        char name[NAME_SIZE];
        size_t size = strcspn(at, " ");
        snprintf(name, sizeof name, "%.*s", (int)size, at);
        if (!add_rule(filter, action, name, NULL)) {
            return false;
        }
        at += size;
    }
    return true;
}

static bool fill_filter(scmp_filter_ctx filter)
{
    for (size_t index = 0; index < sizeof limited_calls / sizeof *limited_calls; index++) {
        const struct limited_call *call = &limited_calls[index];
        struct scmp_arg_cmp condition = {call->argument, SCMP_CMP_MASKED_EQ, call->mask,
                                         call->value};
        if (!add_rule(filter, SCMP_ACT_ALLOW, call->name, &condition)) {
            return false;
        }
    }
    return add_rules(filter, SCMP_ACT_ALLOW, allowed_calls) &&
           add_rules(filter, SCMP_ACT_ERRNO(EPERM), refused_calls);
}

/* libseccomp allocates as it loads, which a child of a threaded process may not do. */
static void make_program(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    int file = memfd_create("filter", MFD_CLOEXEC);
    if (filter != NULL && file >= 0 && fill_filter(filter) &&
        seccomp_export_bpf(filter, file) == 0) {
        ssize_t size = pread(file, instructions, sizeof instructions, 0);
        program.len = size > 0 ? (unsigned short)((size_t)size / sizeof *instructions) : 0;
    }
    if (file >= 0) {
        close(file);
    }
    seccomp_release(filter);
}

const struct sock_fprog *confinement_filter(void)
{
    pthread_mutex_lock(&program_lock);
    if (program.len == 0) {
        make_program();
    }
    bool is_made = program.len > 0;
    pthread_mutex_unlock(&program_lock);
    return is_made ? &program : NULL;
}
