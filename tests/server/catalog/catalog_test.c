/* Level patterns and names, and the number of processors that a cgroup allows. */
#include "proto/base/file.h"
#include "server/catalog/catalog.h"
#include "server/support/processors.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void two_stars_stand_for_any_folders_and_one_for_none(void **unused)
{
    (void)unused;
    assert_true(pattern_matches("levels/**/*.json", "levels/a.json"));
    assert_true(pattern_matches("levels/**/*.json", "levels/old/2/a.json"));
    assert_true(pattern_matches("levels/**", "levels/old/a.map"));
    assert_true(pattern_matches("w*/**/m?/*.map", "w1/x/m1/m2/a.map"));
    assert_false(pattern_matches("levels/**/*.json", "levels/a.glb"));
    assert_false(pattern_matches("levels/**/*.json", "other/levels/a.json"));
    assert_false(pattern_matches("levels/*.json", "levels/old/a.json"));
}

static void level_is_named_after_its_file(void **unused)
{
    (void)unused;
    assert_true(bytes_equal(level_name("levels/old/court.json"), "court"));
    assert_true(bytes_equal(level_name("first.level.json"), "first"));
    assert_true(bytes_equal(level_name("maps/e1.m1"), "e1.m1"));
}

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
        cmocka_unit_test(two_stars_stand_for_any_folders_and_one_for_none),
        cmocka_unit_test(level_is_named_after_its_file),
        cmocka_unit_test(tightest_quota_on_the_way_up_counts_rounded_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
