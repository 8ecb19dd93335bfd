/* Level patterns and names. */
#include "server/catalog/catalog.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_stars_stand_for_any_folders_and_one_for_none),
        cmocka_unit_test(level_is_named_after_its_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
