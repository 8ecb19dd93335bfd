/* JSON values in and out: exact numbers in any locale, escapes, commas and layout. */
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <runproof/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void assert_written(buffer *out, const char *expected)
{
    assert_string_equal(out->data, expected);
    buffer_free(out);
}

static void assert_double_reads(const char *text, double expected)
{
    double found = NAN;
    assert_true(json_read_double(bytes_of(text), &found));
    assert_memory_equal(&found, &expected, sizeof found);
}

static void integers_are_exact_in_any_spelling(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t value;
    } whole[] = {{"2.0", 2},
                 {"2e3", 2000},
                 {"1200E-2", 12},
                 {"0.05e+2", 5},
                 {"-0.0", 0},
                 {"0e99999999999999999999", 0},
                 {"9007199254740993", 9007199254740993},
                 {"9223372036854775807", INT64_MAX},
                 {"-9223372036854775808", INT64_MIN}};
    static const char *const refused[] = {"2.5",
                                          "1.00000000000000000001",
                                          "9223372036854775808",
                                          "-9223372036854775809",
                                          "18446744073709551617",
                                          "1e19",
                                          "1e-400",
                                          "1e99999999999999999999",
                                          "\"1\"",
                                          "null",
                                          NULL};
    int64_t found = 0;
    for (size_t i = 0; i < sizeof whole / sizeof *whole; i++) {
        assert_true(json_read_integer(bytes_of(whole[i].text), INT64_MIN, INT64_MAX, &found));
        assert_true(found == whole[i].value);
    }
    found = 7;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_false(json_read_integer(bytes_of(refused[i]), INT64_MIN, INT64_MAX, &found));
    }
    assert_false(json_read_integer(bytes_of("11"), 0, 10, &found));
    assert_false(json_read_integer(bytes_of("-1"), 0, 10, &found));
    assert_int_equal(found, 7);
}

static void doubles_round_to_the_nearest_however_long_the_text(void **state)
{
    (void)state;
    assert_double_reads("-0.0", -0.0);
    assert_double_reads("5e-324", DBL_TRUE_MIN);
    assert_double_reads("1e-400", 0);
    assert_double_reads("1.7976931348623157e308", DBL_MAX);
    double found = 0;
    assert_false(json_read_double(bytes_of("1e999"), &found));

    /* 2^53 + 1 is halfway between two doubles, so the very last digit decides. */
    char text[2100];
    snprintf(text, sizeof text, "9007199254740993.%02000d", 0);
    assert_double_reads(text, 9007199254740992.0);
    snprintf(text, sizeof text, "9007199254740993.%02000d", 1);
    assert_double_reads(text, 9007199254740994.0);
    snprintf(text, sizeof text, "0.%02000de2000", 3);
    assert_double_reads(text, 3);
}

static void short_decimals_read_as_strtod_reads_them(void **state)
{
    (void)state;
    rp_random random = rp_random_seeded(1);
    for (int round = 0; round < 20000; round++) {
        char text[64];
        uint32_t whole = rp_random_next(&random) >> round % 32;
        uint32_t fraction = rp_random_next(&random) >> round % 31;
        snprintf(text, sizeof text, "%u.%ue%d", whole, fraction, round % 67 - 33);
        assert_double_reads(text, strtod(text, NULL));
    }
}

static void every_bit_of_a_number_survives_writing(void **state)
{
    (void)state;
    rp_random random = rp_random_seeded(2);
    buffer out = {0};
    for (int round = 0; round < 10000; round++) {
        union {
            uint32_t words[2];
            double wide;
            float narrow;
        } number;
        number.words[0] = rp_random_next(&random);
        number.words[1] = rp_random_next(&random);
        buffer_clear(&out);
        json_write_double(&out, NULL, number.wide);
        assert_true(!isfinite(number.wide) || strtod(out.data, NULL) == number.wide);
        buffer_clear(&out);
        json_write_float(&out, NULL, number.narrow);
        assert_true(!isfinite(number.narrow) || (float)strtod(out.data, NULL) == number.narrow);
        bytes root;
        reason why;
        assert_true(json_scan(buffer_bytes(&out), 1, &root, &why));
    }
    buffer_free(&out);
}

static void numbers_are_written_short(void **state)
{
    (void)state;
    static const double doubles[] = {0, -0.0, 100, -1.5, 0.1 + 0.2, 1e-6, 1.5e-7, 1e21, NAN};
    buffer out = {0};
    for (size_t i = 0; i < sizeof doubles / sizeof *doubles; i++) {
        json_write_double(&out, NULL, doubles[i]);
    }
    assert_written(&out, "0,-0.0,100,-1.5,0.30000000000000004,0.000001,1.5e-7,1e21,null");
    json_write_float(&out, NULL, 0.1f);
    json_write_float(&out, NULL, FLT_MAX);
    json_write_integer(&out, NULL, INT64_MIN);
    json_write_hex64(&out, NULL, 0x12ab);
    assert_written(&out, "0.1,3.4028235e38,-9223372036854775808,\"00000000000012ab\"");
}

/* Pashto's decimal point is two bytes long. mk/json.mk compiles the locale. */
static void host_programs_locale_changes_no_number(void **state)
{
    (void)state;
    setenv("LOCPATH", "build/locales", 1);
    if (!setlocale(LC_NUMERIC, "ps_AF.UTF-8")) {
        skip();
    }
    assert_string_not_equal(localeconv()->decimal_point, ".");
    buffer out = {0};
    json_write_double(&out, NULL, 0.1 + 0.2);
    json_write_float(&out, NULL, -1234.5f);
    assert_written(&out, "0.30000000000000004,-1234.5");
    assert_double_reads("0.30000000000000004", 0.1 + 0.2);
    setlocale(LC_NUMERIC, "C");
}

static void text_is_read_only_if_it_fits_unescaped(void **state)
{
    (void)state;
    char text[5] = "old";
    assert_false(json_read_text(bytes_of("\"abcde\""), text, sizeof text));
    assert_false(json_read_text(bytes_of("12"), text, sizeof text));
    assert_string_equal(text, "old");
    assert_true(json_read_text(bytes_of("\"\\ud83d\\ude00\""), text, sizeof text));
    assert_string_equal(text, "😀");
    assert_false(json_string_is(bytes_of("\"ab\""), "a"));
    assert_false(json_string_is(bytes_of("\"a\""), "a\""));
}

static void base64_may_come_with_json_escapes(void **state)
{
    (void)state;
    buffer out = {0};
    assert_true(json_read_base64(bytes_of("\"Pz8\\/Pj4\\u002B\""), &out));
    assert_written(&out, "???"
                         ">>>"); /* apart, or it holds a trigraph */
}

static void value_of_another_type_has_no_members_or_items(void **state)
{
    (void)state;
    bytes item;
    json_cursor cursor = json_enter(bytes_of("{\"a\":1}"));
    assert_false(json_next_item(&cursor, &item));
    assert_null(json_member(bytes_of("[\"a\",1]"), "a").data);
    assert_null(json_member((bytes){0}, "a").data);
    assert_false(json_is_set(json_member(bytes_of("{\"a\":null}"), "a")));
}

static void write_random_value(buffer *out, const char *key, rp_random *random, int depth)
{
    static const char letters[] = "[]{}a ,\"\\";
    uint32_t kind = depth > 0 ? rp_random_below(random, 4) : 0;
    if (kind == 0) {
        char text[100] = "";
        /* Most strings have no escape, as those take another path. */
        uint32_t choices = (uint32_t)strlen(letters) - (rp_random_below(random, 8) > 0 ? 2 : 0);
        for (uint32_t i = rp_random_below(random, 1 + rp_random_below(random, sizeof text));
             i-- > 0;) {
            text[i] = letters[rp_random_below(random, choices)];
        }
        json_write_text(out, key, text);
    } else if (kind == 1) {
        json_begin_object(out, key);
        write_random_value(out, "}", random, depth - 1);
        json_end_object(out);
    } else {
        json_begin_array(out, key);
        for (uint32_t count = rp_random_below(random, 5); count > 0; count--) {
            write_random_value(out, NULL, random, depth - 1);
        }
        json_end_array(out);
    }
}

static void item_ends_where_it_was_written_to_whatever_its_strings_hold(void **state)
{
    (void)state;
    rp_random random = rp_random_seeded(5);
    for (int round = 0; round < 5000; round++) {
        buffer out = {0};
        json_begin_array(&out, NULL);
        write_random_value(&out, NULL, &random, 5);
        size_t size = out.size - 1;
        write_random_value(&out, NULL, &random, 3);
        json_end_array(&out);

        json_cursor cursor = json_enter(buffer_bytes(&out));
        bytes item;
        assert_true(json_next_item(&cursor, &item));
        assert_int_equal(item.size, size);
        assert_true(json_next_item(&cursor, &item));
        assert_ptr_equal(item.data + item.size, out.data + out.size - 1);
        buffer_free(&out);
    }
}

static void string_is_only_the_whole_of_its_unescaped_text(void **state)
{
    (void)state;
    assert_true(json_string_is(bytes_of("\"\""), ""));
    assert_true(json_string_is(bytes_of("\"a\\u0062\\\"\""), "ab\""));
    assert_false(json_string_is(bytes_of("\"ab\""), "ab\""));
    assert_false(json_string_is(bytes_of("\"ab\""), "a"));
    assert_false(json_string_is(bytes_of("\"a\\n\""), "a\\n"));
    assert_false(json_string_is(bytes_of("\"a\\n\""), "a"));
}

static void any_bytes_are_written_as_a_string_that_scans(void **state)
{
    (void)state;
    static const char text[] = "\"\\\n\x01\0é\xff\xe2\x82";
    buffer out = {0};
    json_write_string(&out, "k\"", (bytes){text, sizeof text - 1});
    assert_written(&out, "\"k\\\"\":\"\\\"\\\\\\n\\u0001\ufffdé\ufffd\ufffd\ufffd\"");
}

static void commas_fall_between_values_and_never_after_a_line(void **state)
{
    (void)state;
    buffer out = {0};
    json_begin_object(&out, NULL);
    json_write_raw(&out, "raw", bytes_of("[1,\r\n2]\n"));
    json_begin_array(&out, "list");
    json_write_text(&out, NULL, "[");
    json_write_text(&out, NULL, NULL);
    json_write_base64(&out, NULL, bytes_of("f"));
    json_end_array(&out);
    json_write_bool(&out, "yes", true);
    json_end_object(&out);
    buffer_append_text(&out, "\n");
    json_write_integer(&out, NULL, 2);
    assert_written(&out, "{\"raw\":[1,  2],\"list\":[\"[\",null,\"Zg==\"],\"yes\":true}\n2");
}

static void indenting_keeps_a_vector_on_one_line(void **state)
{
    (void)state;
    buffer out = {0};
    json_indent(&out, bytes_of("{\"at\":[1,-0.0],\"none\":{},\"rats\":[{\"id\":[]}]}"));
    assert_written(&out, "{\n"
                         "  \"at\": [1, -0.0],\n"
                         "  \"none\": {},\n"
                         "  \"rats\": [\n"
                         "    {\n"
                         "      \"id\": []\n"
                         "    }\n"
                         "  ]\n"
                         "}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_exact_in_any_spelling),
        cmocka_unit_test(doubles_round_to_the_nearest_however_long_the_text),
        cmocka_unit_test(short_decimals_read_as_strtod_reads_them),
        cmocka_unit_test(every_bit_of_a_number_survives_writing),
        cmocka_unit_test(numbers_are_written_short),
        cmocka_unit_test(host_programs_locale_changes_no_number),
        cmocka_unit_test(text_is_read_only_if_it_fits_unescaped),
        cmocka_unit_test(base64_may_come_with_json_escapes),
        cmocka_unit_test(value_of_another_type_has_no_members_or_items),
        cmocka_unit_test(item_ends_where_it_was_written_to_whatever_its_strings_hold),
        cmocka_unit_test(string_is_only_the_whole_of_its_unescaped_text),
        cmocka_unit_test(any_bytes_are_written_as_a_string_that_scans),
        cmocka_unit_test(commas_fall_between_values_and_never_after_a_line),
        cmocka_unit_test(indenting_keeps_a_vector_on_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
