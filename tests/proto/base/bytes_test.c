/* Buffers, UTF-8, base64 and reasons. */
#include "proto/base/base64.h"
#include "proto/base/reason.h"
#include "proto/base/utf8.h"

#include <sodium.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void absent_bytes_differ_from_empty_ones(void **state)
{
    (void)state;
    assert_true(bytes_equal(bytes_of(""), ""));
    assert_false(bytes_equal(bytes_of(NULL), ""));
    assert_true(bytes_equal((bytes){"tower", 3}, "tow"));
    assert_false(bytes_equal((bytes){"tower", 3}, "tower"));
}

static void buffer_is_terminated_at_every_size(void **state)
{
    (void)state;
    buffer out = {0};
    buffer_append(&out, NULL, 0);
    assert_string_equal(out.data, "");
    for (int width = 1; width < 600; width++) {
        buffer_free(&out);
        buffer_append_text(&out, "=");
        buffer_printf(&out, "%*s", width, "x");
        assert_int_equal(out.size, width + 1);
        assert_int_equal(strlen(out.data), width + 1);
        assert_int_equal(out.data[width], 'x');
    }
    buffer_free(&out);
}

static void failed_buffer_keeps_its_text_and_takes_no_more(void **state)
{
    (void)state;
    buffer out = {0};
    buffer_append_text(&out, "kept");
    assert_null(buffer_reserve(&out, SIZE_MAX));
    buffer_printf(&out, "%d", 1);
    buffer_append_text(&out, "lost");
    assert_true(out.failed);
    assert_string_equal(out.data, "kept");
    buffer_clear(&out);
    buffer_append_text(&out, "new");
    assert_false(out.failed);
    assert_string_equal(out.data, "new");
    buffer_free(&out);
}

static void every_code_point_but_a_surrogate_is_a_character(void **state)
{
    (void)state;
    for (uint32_t code_point = 0; code_point <= 0x110000; code_point++) {
        char text[UTF8_LONGEST];
        size_t size = utf8_encode(code_point, text);
        bool valid = code_point < 0xd800 || (code_point > 0xdfff && code_point < 0x110000);
        assert_int_equal(utf8_character_size(text, text + size), valid ? size : 0);
        assert_true(size == 1 || utf8_character_size(text, text + size - 1) == 0);
    }
}

static void printable_text_cannot_drive_a_terminal(void **state)
{
    (void)state;
    buffer out = {0};
    utf8_append_printable(&out, bytes_of("é\x1b[2J\r\n\x7f\xc2\x9b\xff€"));
    assert_string_equal(out.data, "é\\x1b[2J\\x0d\\x0a\\x7f\\xc2\\x9b\\xff€");
    buffer_free(&out);
}

static void base64_agrees_with_libsodium_at_every_length(void **state)
{
    (void)state;
    unsigned char data[300];
    randombytes_buf_deterministic(data, sizeof data, (unsigned char[randombytes_SEEDBYTES]){1});
    for (size_t size = 0; size <= sizeof data; size++) {
        char expected[2 * sizeof data];
        sodium_bin2base64(expected, sizeof expected, data, size, sodium_base64_VARIANT_ORIGINAL);
        buffer out = {0};
        base64_encode(&out, (bytes){(const char *)data, size});
        assert_string_equal(out.data, expected);

        buffer_clear(&out);
        assert_true(base64_decode(&out, bytes_of(expected)));
        assert_true(base64_decode(&out, (bytes){expected, strcspn(expected, "=")}));
        assert_int_equal(out.size, 2 * size);
        assert_memory_equal(out.data, data, size);
        assert_memory_equal(out.data + size, data, size);
        buffer_free(&out);
    }
}

static void text_that_is_not_base64_appends_nothing(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "A",    "AAAAA",     "AA=",  "A===",       "====",  "AA==AAAA",
        "AA=A", "AAAA\nAAA", "AA-_", "AA\xc3\xa9", "AAAAA*"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        buffer out = {0};
        buffer_append_text(&out, "kept");
        assert_false(base64_decode(&out, bytes_of(texts[i])));
        assert_string_equal(out.data, "kept");
        buffer_free(&out);
    }
}

static void long_message_is_cut_between_characters(void **state)
{
    (void)state;
    reason why;
    assert_false(refuse(&why, REASON_BAD_INPUT, "%*s€", REASON_MESSAGE_SIZE - 3, ""));
    assert_int_equal(strlen(why.message), REASON_MESSAGE_SIZE - 3);
    refuse(&why, REASON_BAD_INPUT, "%*s€!", REASON_MESSAGE_SIZE - 4, "");
    assert_string_equal(why.message + REASON_MESSAGE_SIZE - 4, "€");
}

static void reason_can_be_wrapped_in_its_place(void **state)
{
    (void)state;
    reason why;
    refuse(&why, REASON_MALFORMED, "no tape");
    refuse(&why, why.code, "run.demo.json: %s", why.message);
    assert_string_equal(why.message, "run.demo.json: no tape");
}

static void codes_are_found_by_name_and_only_ours_are_errors(void **state)
{
    (void)state;
    for (reason_code code = REASON_NONE + 1; code < REASON_COUNT; code++) {
        assert_int_equal(reason_named(bytes_of(reason_name(code))), code);
    }
    assert_int_equal(reason_named(bytes_of("bad")), REASON_NONE);
    assert_int_equal(reason_http_status(REASON_TOO_LARGE), 413);
    assert_false(reason_is_error(REASON_BAD_INPUT));
    assert_true(reason_is_error(REASON_UNREADABLE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absent_bytes_differ_from_empty_ones),
        cmocka_unit_test(buffer_is_terminated_at_every_size),
        cmocka_unit_test(failed_buffer_keeps_its_text_and_takes_no_more),
        cmocka_unit_test(every_code_point_but_a_surrogate_is_a_character),
        cmocka_unit_test(printable_text_cannot_drive_a_terminal),
        cmocka_unit_test(base64_agrees_with_libsodium_at_every_length),
        cmocka_unit_test(text_that_is_not_base64_appends_nothing),
        cmocka_unit_test(long_message_is_cut_between_characters),
        cmocka_unit_test(reason_can_be_wrapped_in_its_place),
        cmocka_unit_test(codes_are_found_by_name_and_only_ours_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
