/* fork rather than posix_spawn, which cannot set a limit before the program runs. */
#include "server/verify/process.h"

#include "server/verify/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The child's descriptors. It writes an errno to the last if it cannot become the program. */
enum {
    FAILURE_FILENO = STDERR_FILENO + 1,
    PIPE_COUNT
};

enum {
    PIPE_SIZE = 256 * 1024, /* holds the answer to a ten-minute run, so that is read in one go */
    LAST_LIKELY_DESCRIPTOR = 65535,
    LOWEST_PRIORITY = 19,
    EXEC_FAILED = 127
};

void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0) {
        close(*descriptor);
        *descriptor = -1;
    }
}

static void close_from(int first)
{
    if (syscall(SYS_close_range, first, ~0U, 0) != 0) { /* Linux before 5.9 */
        for (int descriptor = first; descriptor <= LAST_LIKELY_DESCRIPTOR; descriptor++) {
            close(descriptor);
        }
    }
}

static void lower_limit(int resource, rlim_t ceiling)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_cur = ceiling < limit.rlim_cur ? ceiling : limit.rlim_cur;
        limit.rlim_max = limit.rlim_cur;
        setrlimit(resource, &limit);
    }
}

/* Runs between fork and exec, where only async-signal-safe calls are allowed. */
static _Noreturn void exec_child(const runner_spec *spec, const confinement *limits, int *ends)
{
    setpgid(0, 0);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    bool may_run = chdir(spec->folder) == 0 && (limits == NULL || confinement_enter(limits));
    int failure = errno;
    /* Out of the way first, as a pipe may have been given one of the numbers that we want. */
    for (int index = 0; index < PIPE_COUNT; index++) {
        if (ends[index] < PIPE_COUNT) {
            ends[index] = fcntl(ends[index], F_DUPFD, PIPE_COUNT);
        }
    }
    for (int index = 0; index < PIPE_COUNT; index++) {
        dup3(ends[index], index, index == FAILURE_FILENO ? O_CLOEXEC : 0);
    }
    close_from(PIPE_COUNT);
    lower_limit(RLIMIT_CORE, 0);
    if (spec->memory_size > 0) {
        lower_limit(RLIMIT_DATA, spec->memory_size);
    }
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    environ = limits != NULL ? limits->environment : spec->environment;
    if (may_run) {
        execvp(spec->program, spec->arguments);
        failure = errno;
    }
    _exit(write(FAILURE_FILENO, &failure, sizeof failure) > 0 ? EXEC_FAILED : EXIT_FAILURE);
}

static int open_pipes(int *ours, int *theirs)
{
    for (int index = 0; index < PIPE_COUNT; index++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) {
            return errno;
        }
        ours[index] = ends[index == STDIN_FILENO];
        theirs[index] = ends[index != STDIN_FILENO];
        if (index != FAILURE_FILENO) {
            fcntl(ours[index], F_SETFL, O_NONBLOCK);
        }
    }
    fcntl(ours[STDOUT_FILENO], F_SETPIPE_SZ, PIPE_SIZE);
    return 0;
}

/* Signals wait meanwhile, or one of our handlers could run in the child. */
static int fork_child(const runner_spec *spec, const confinement *limits, int *theirs, pid_t *id)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    *id = fork();
    int failure = *id < 0 ? errno : 0;
    if (*id == 0) {
        exec_child(spec, limits, theirs);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

/* We hold both ends. When either closes, the kernel sends the other's owner its signal. Unlike
 * PR_SET_PDEATHSIG this reaches the whole group, and does not fire when one of our threads ends. */
static int tie_lifeline(process *child)
{
    if (pipe2(child->lifeline, O_CLOEXEC) != 0) {
        return errno;
    }
    for (int end = 0; end < 2; end++) {
        fcntl(child->lifeline[end], F_SETOWN, -child->id);
        fcntl(child->lifeline[end], F_SETSIG, SIGKILL);
        fcntl(child->lifeline[end], F_SETFL, O_ASYNC);
    }
    return 0;
}

int process_start(const runner_spec *spec, process *child)
{
    int ours[PIPE_COUNT] = {-1, -1, -1, -1};
    int theirs[PIPE_COUNT] = {-1, -1, -1, -1};
    pid_t id = -1;
    confinement *limits = spec->is_confined ? confinement_create(spec) : NULL;
    int failure = spec->is_confined && limits == NULL ? errno : open_pipes(ours, theirs);
    if (failure == 0) {
        failure = fork_child(spec, limits, theirs, &id);
    }
    if (failure == 0 && limits != NULL) {
        confinement_attach(limits, id);
    }
    for (int index = 0; index < PIPE_COUNT; index++) {
        close_descriptor(&theirs[index]);
    }
    while (failure == 0 && read(ours[FAILURE_FILENO], &failure, sizeof failure) < 0 &&
           errno == EINTR) {
    }
    close_descriptor(&ours[FAILURE_FILENO]);
    *child = (process){
        id, ours[STDIN_FILENO], ours[STDOUT_FILENO], ours[STDERR_FILENO], {-1, -1}, limits};
    if (failure == 0) {
        failure = tie_lifeline(child);
    }
    if (failure != 0) {
        process_end(child);
    }
    return failure;
}

bool process_has_exited(const process *child)
{
    /* It stays unreaped, so that its id cannot pass to another process before process_end. */
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

void process_demote(const process *child)
{
    /* The first reaches every thread of the group, and the second gives way sooner. */
    setpriority(PRIO_PGRP, (id_t)child->id, LOWEST_PRIORITY);
    sched_setscheduler(child->id, SCHED_IDLE, &(struct sched_param){0});
}

int64_t process_starved_ms(const process *child)
{
    char text[sizeof "18446744073709551615 18446744073709551615 "];
    snprintf(text, sizeof text, "/proc/%d/schedstat", (int)child->id);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t size = read(file, text, sizeof text - 1);
    close_descriptor(&file);
    text[size > 0 ? size : 0] = '\0';
    const char *second = strchr(text, ' ');
    return second != NULL ? strtoll(second, NULL, 10) / 1000000 : 0;
}

int process_end(process *child)
{
    int status = 0;
    if (child->id > 0) {
        kill(-child->id, SIGKILL);
        kill(child->id, SIGKILL); /* in case it left its group */
        while (waitpid(child->id, &status, 0) < 0 && errno == EINTR) {
        }
        child->id = -1;
    }
    close_descriptor(&child->input);
    close_descriptor(&child->output);
    close_descriptor(&child->errors);
    close_descriptor(&child->lifeline[0]);
    close_descriptor(&child->lifeline[1]);
    confinement_destroy(child->limits);
    child->limits = NULL;
    return status;
}
