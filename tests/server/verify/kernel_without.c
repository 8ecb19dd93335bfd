/* kernel_without landlock|seccomp PROGRAM ARGUMENT... runs a program to which the kernel seems to
 * lack that feature, by giving the errors that such a kernel gives. */
#include <errno.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static int take_away(scmp_filter_ctx filter, const char *feature)
{
    if (strcmp(feature, "landlock") == 0) {
        return seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset),
                                0);
    }
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 1,
                            SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP));
}

int main(int count, char **words)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (count >= 3 && take_away(filter, words[1]) == 0 && seccomp_load(filter) == 0) {
        execv(words[2], words + 2);
    }
    perror("kernel_without");
    return 99;
}
