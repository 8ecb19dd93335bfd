/* What a confined runner can and cannot do. The child only makes system calls and exits, since the
 * sanitizers' own runtime does not survive confinement. */
#include "proto/runner/request.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static int first_fault(void)
{
    if (!confine_process()) {
        return 1;
    }
    char *const arguments[] = {"false", NULL};
    char entries[BUFSIZ];
    const bool holds[] = {
        open("Makefile", O_RDONLY) >= 0,
        faccessat(AT_FDCWD, "Makefile", R_OK, AT_EACCESS) == 0,
        syscall(SYS_getdents64, open("mk", O_RDONLY), entries, sizeof entries) > 0,
        fcntl(STDIN_FILENO, F_GETFL) >= 0,
        fcntl(STDIN_FILENO, F_SETOWN, getpid()) < 0 && errno == EPERM,
        open("build/confine-test", O_WRONLY | O_CREAT, 0600) < 0 && errno == EPERM,
        mkdir("build/confine-test", 0700) < 0 && errno == EPERM,
        socket(AF_INET, SOCK_STREAM, 0) < 0 && errno == EPERM,
        execv("/bin/false", arguments) < 0 && errno == EPERM,
    };
    for (int i = 0; i < (int)sizeof holds; i++) {
        if (!holds[i]) {
            return 2 + i;
        }
    }
    return 0;
}

static void confined_process_reads_but_cannot_write_connect_or_start_programs(void **unused)
{
    (void)unused;
    pid_t child = fork();
    if (child == 0) {
        syscall(SYS_exit_group, first_fault());
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(confined_process_reads_but_cannot_write_connect_or_start_programs),
    };
    return cmocka_run_group_tests_name("confine", tests, NULL, NULL);
}
