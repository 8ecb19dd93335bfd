/* Trigonometry against libm in double precision, conversions, the random generator and messages. */
#include "runproof/error.h"
#include "runproof/math.h"
#include "runproof/random.h"
#include "runproof/self_test.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void sine_and_cosine_are_as_close_as_promised(void **unused)
{
    (void)unused;
    rp_random random = rp_random_seeded(1);
    for (int i = 0; i < 200000; i++) {
        float angle = rp_random_between(&random, -1, 1) * (i % 2 == 0 ? 7.0f : 1000.0f);
        assert_true(fabs(rp_sin(angle) - sin((double)angle)) <= 2e-7);
        assert_true(fabs(rp_cos(angle) - cos((double)angle)) <= 2e-7);
        float wrapped = rp_wrap_angle(angle);
        assert_true(rp_abs(wrapped) <= RP_PI);
        assert_true(fabs(remainder((double)angle - wrapped, 2 * M_PI)) < 1e-4);
    }
    assert_true(rp_sin(0) == 0 && rp_cos(0) == 1);
}

static void arctangent_is_as_close_as_promised(void **unused)
{
    (void)unused;
    rp_random random = rp_random_seeded(2);
    for (int i = 0; i < 200000; i++) {
        float x = rp_random_between(&random, -9, 9);
        float y = rp_random_between(&random, -9, 9);
        assert_true(fabs(rp_atan2(y, x) - atan2((double)y, (double)x)) <= 4e-7);
    }
    assert_true(rp_atan2(0, 0) == 0 && rp_atan2(0, -1) == RP_PI);
}

static void no_argument_gives_nan_or_an_overflow(void **unused)
{
    (void)unused;
    const float hostile[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -3e9f};
    for (size_t i = 0; i < sizeof hostile / sizeof *hostile; i++) {
        assert_true(rp_sin(hostile[i]) == 0 && rp_cos(hostile[i]) == 1);
        assert_true(rp_wrap_angle(hostile[i]) == 0);
        assert_true(rp_abs(rp_atan2(hostile[i], INFINITY)) <= RP_PI);
    }
    assert_int_equal(rp_truncate(3e9f), 2147483520);
    assert_true(rp_floor(-3e9f) <= -2147483520);
    assert_int_equal(rp_floor(-0.5f), -1);
}

static void random_gives_the_known_answers_of_flutter3d(void **unused)
{
    (void)unused;
    const uint32_t known[][4] = {{1, 270369, 67634689, 2647435461},
                                 {0, 1359758873, 3761132862, 2075758394},
                                 {UINT32_MAX, 253983, 4228382207, 1958451267}};
    for (size_t i = 0; i < 3; i++) {
        rp_random random = rp_random_seeded(known[i][0]);
        for (size_t draw = 1; draw < 4; draw++) {
            assert_int_equal(rp_random_next(&random), known[i][draw]);
        }
    }
    rp_random random = rp_random_seeded(1);
    assert_int_equal(rp_random_below(&random, 1000), 369);
    assert_true(rp_random_bool(&random));
    assert_true(fabs(rp_random_float(&random) - 2647435461 / 4294967296.0) < 1e-7);
}

static void messages_spell_numbers_and_grow_outwards(void **unused)
{
    (void)unused;
    rp_error error;
    rp_fail(&error, "%d %u %g %g %g %g %g 100%%", -7, UINT32_MAX, 0.25, -1234.5, 3e20, 2e-7, 0.0);
    rp_fail_within(&error, "%s: ", "place");
    assert_string_equal(error.message, "place: -7 4294967295 0.25 -1234.5 3e20 2e-7 0 100%");

    char long_text[2000] = {0};
    memset(long_text, 'x', sizeof long_text - 1);
    rp_fail(&error, "%s", long_text);
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
}

static void self_test_passes_here_and_notices_another_rounding(void **unused)
{
    (void)unused;
    rp_error error;
    assert_true(rp_self_test(&error));
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < 3; i++) {
        fesetround(modes[i]);
        bool passed = rp_self_test(&error);
        fesetround(FE_TONEAREST);
        assert_false(passed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_are_as_close_as_promised),
        cmocka_unit_test(arctangent_is_as_close_as_promised),
        cmocka_unit_test(no_argument_gives_nan_or_an_overflow),
        cmocka_unit_test(random_gives_the_known_answers_of_flutter3d),
        cmocka_unit_test(messages_spell_numbers_and_grow_outwards),
        cmocka_unit_test(self_test_passes_here_and_notices_another_rounding),
    };
    return cmocka_run_group_tests_name("math", tests, NULL, NULL);
}
