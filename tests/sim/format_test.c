/* rp_fail's formats, held to the C library's own. */
#include "runproof/error.h"
#include "runproof/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define ASSERT_AS_PRINTF(...)                             \
    do {                                                  \
        rp_error error;                                   \
        char expected[2048];                              \
        snprintf(expected, sizeof expected, __VA_ARGS__); \
        expected[sizeof error.message - 1] = '\0';        \
        rp_fail(&error, __VA_ARGS__);                     \
        assert_string_equal(error.message, expected);     \
    } while (0)

static void each_length_of_integer_takes_its_own_argument(void **unused)
{
    (void)unused;
    ASSERT_AS_PRINTF("size %zu, then %d", (size_t)5, 7);
    ASSERT_AS_PRINTF("%lld %llu %ld %lu %jd %td %s", (long long)INT64_MIN, ~0ULL, -5L, ~0UL,
                     INTMAX_MAX, (ptrdiff_t)-9, "end");
    ASSERT_AS_PRINTF("%hhd %hhu %hd %hu %i", (signed char)-3, (unsigned char)200, (short)-300,
                     (unsigned short)65535, INT32_MIN);
    ASSERT_AS_PRINTF("%Lf %c %p %d%%", 1.5L, 'x', (void *)&unused, 3);
}

static void text_is_cut_and_padded(void **unused)
{
    (void)unused;
    const char unended[3] = {'a', 'b', 'c'};
    ASSERT_AS_PRINTF("[%.*s] [%5s] [%-5s] [%*s] [%.*s]", 3, unended, "a", "b", -4, "c", -1, "de");
}

static void numbers_match_printf_under_any_flags(void **unused)
{
    (void)unused;
    static const char *const flags[] = {"", "-", "0", "+", " ", "#", "#0", "-+", "+0"};
    static const double round_values[] = {0,   -0.0,  0.5,  1.5,  2.5, 0.125,
                                          9.5, 99.96, 1e-5, 0.05, 1e21};
    rp_random random = rp_random_seeded(1);
    for (int i = 0; i < 3000; i++) {
        const char *flag = flags[rp_random_below(&random, sizeof flags / sizeof *flags)];
        int width = (int)rp_random_below(&random, 14);
        int precision = (int)rp_random_below(&random, 20);
        uint32_t whole = rp_random_next(&random);
        whole >>= rp_random_below(&random, 32);
        int exponent = i % 10 == 0 ? i % 2070 - 1100 : i % 70 - 50;
        double real = i % 3 == 0 ? round_values[i / 3 % 11] : ldexp((int32_t)whole, exponent);

        char format[32];
        snprintf(format, sizeof format, "%%%s*.*%c", flag, "duoxX"[i % 5]);
        ASSERT_AS_PRINTF(format, width, precision % 5 - 1, whole);
        /* glibc drops zeros that %#g should keep when rounding adds a digit. */
        snprintf(format, sizeof format, "%%%s*.*%c", flag, "feEgG"[i % (*flag == '#' ? 3 : 5)]);
        ASSERT_AS_PRINTF(format, width, precision, real);
    }
}

static void bare_g_keeps_whole_numbers_whole(void **unused)
{
    (void)unused;
    rp_error error;
    rp_fail(&error, "%g %g %g %g %g %g", 4294967295.0, (double)0.1f, 9999999.6, 1e12, -INFINITY,
            NAN);
    assert_string_equal(error.message, "4294967295 0.1 10000000 1e12 -infinity NaN");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_length_of_integer_takes_its_own_argument),
        cmocka_unit_test(text_is_cut_and_padded),
        cmocka_unit_test(numbers_match_printf_under_any_flags),
        cmocka_unit_test(bare_g_keeps_whole_numbers_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
