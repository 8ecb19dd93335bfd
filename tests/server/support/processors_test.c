/* The number of processors that a cgroup allows. */
#include "proto/base/file.h"
#include "server/support/processors.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void tightest_quota_on_the_way_up_counts_rounded_up(void **unused)
{
    (void)unused;
    static const char *const files[][2] = {{"cpu.max", "max 100000\n"},
                                           {"pod/cpu.max", "250000 100000\n"},
                                           {"pod/app/cpu.max", "800000 100000\n"}};
    char mount[] = "/tmp/runproof-cgroup-XXXXXX";
    assert_non_null(mkdtemp(mount));
    assert_int_equal(chdir(mount) | mkdir("pod", S_IRWXU) | mkdir("pod/app", S_IRWXU), 0);
    reason why;
    for (size_t index = 0; index < 3; index++) {
        assert_true(file_write(files[index][0], bytes_of(files[index][1]), &why));
    }
    assert_int_equal(cgroup_processors(mount, "/pod/app"), 3);
    assert_int_equal(cgroup_processors(mount, "/"), 0);
    for (size_t index = 0; index < 3; index++) {
        unlink(files[index][0]);
    }
    assert_int_equal(rmdir("pod/app") | rmdir("pod") | rmdir(mount), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tightest_quota_on_the_way_up_counts_rounded_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
