/* The strict scan: what it accepts, what it says of the rest, and what that costs. */
#include "proto/json/read.h"
#include "proto/json/scan.h"

#include <cJSON.h>
#include <runproof/random.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* The linker sends the scan's allocations here (mk/json.mk). */
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
void *watched_realloc(void *old, size_t size) __asm__("__wrap_realloc");

static size_t largest_allocation = SIZE_MAX;

void *watched_realloc(void *old, size_t size)
{
    return size <= largest_allocation ? real_realloc(old, size) : NULL;
}

/* Scans a copy with nothing after it, so that ASan sees any read past the end. */
static reason scan(bytes text)
{
    char *copy = malloc(text.size + !text.size);
    assert_non_null(copy);
    memcpy(copy, text.data, text.size);
    reason why = {0};
    bytes root;
    bool accepted = json_scan((bytes){copy, text.size}, JSON_DEFAULT_DEPTH, &root, &why);
    assert_int_equal(accepted, why.code == REASON_NONE);
    free(copy);
    return why;
}

static void assert_refused(bytes text, reason_code code, const char *part)
{
    reason why = scan(text);
    if (why.code != code || !strstr(why.message, part)) {
        fail_msg("%.60s: expected \"%s\" in \"%s\"", text.data, part, why.message);
    }
}

static const char sample[] =
    "{\"a\": [1, -2.5e+3, 0, true, false, null, {}, []], \"b\\n\": {\"a\": "
    "\"é\\u00e9\\ud83d\\ude00\"},"
    "\r\n\t\"long\": \"0123456789abcdef0123456789abcdef\\\\\", \"q\": \"]}\\\"[{,\", \"\": -0.0}";

static void root_leaves_out_the_byte_order_mark_and_space(void **state)
{
    (void)state;
    bytes root;
    reason why;
    assert_true(json_scan(bytes_of("\xef\xbb\xbf \r\n[1, 2]\n"), 1, &root, &why));
    assert_true(bytes_equal(root, "[1, 2]"));
    assert_int_equal(scan(bytes_of(sample)).code, REASON_NONE);
}

static void refusal_names_line_column_cause_path_and_offset(void **state)
{
    (void)state;
    reason why = scan(bytes_of("{\"tape\": {\"frames\": [{},\r\n {\"é\": 01}]}}"));
    assert_string_equal(why.message,
                        "2:8: a number has a leading zero (at tape.frames[1].é, offset 34)");
}

static void each_slip_is_named(void **state)
{
    (void)state;
    static const char *const slips[][2] = {
        {"", "empty"},
        {" \n", "empty"},
        {"[1,]", "1:3: a trailing comma"},
        {"{\"a\":1,\n}", "1:7: a trailing comma"},
        {"[1] // note", "no comments"},
        {"{/* note */}", "no comments"},
        {"{'a':1}", "double quotes"},
        {"{a:1}", "key in double quotes"},
        {"{\"a\" 1}", "expected ':'"},
        {"[1 2]", "expected ',' or ']'"},
        {"[1}", "expected ',' or ']'"},
        {"[,1]", "expected a JSON value"},
        {"{} {}", "trailing text"},
        {"[NaN]", "NaN"},
        {"[-Infinity]", "Infinity"},
        {"[1.]", "digit"},
        {"[-.5]", "digit"},
        {"[1e+]", "digit"},
        {"[+1]", "value"},
        {"[True]", "value"},
        {"\"a\tb\"", "control character"},
        {"\"C:\\Users\"", "bad escape"},
        {"\"\\uZZZZ\"", "bad escape"},
        {"\"\\ud83d\"", "surrogate"},
        {"\"\\ude00\\ud83d\"", "surrogate"},
        {"{\"k\\u0000x\":1}", "NUL"},
        {"\"caf\xe9\"", "UTF-8"},
        {"\"\xc0\x80\"", "UTF-8"},
        {"\"\xed\xa0\x80\"", "UTF-8"},
        {"\xff\xfe{", "UTF-16"},
        {"{\"a\":[1,", "cut short"},
        {"{\"a\":1,\"b\":{\"a\":2},\"a\":3}", "1:20: duplicate key (at a,"},
        {"{\"é\":1,\"\\u00e9\":2}", "duplicate key"},
    };
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) {
        assert_refused(bytes_of(slips[i][0]), REASON_MALFORMED, slips[i][1]);
    }
    assert_refused((bytes){"{\0}\0", 4}, REASON_MALFORMED, "UTF-16");
    assert_refused((bytes){"[12]\0", 5}, REASON_MALFORMED, "NUL");
}

static void text_cut_anywhere_is_refused(void **state)
{
    (void)state;
    for (size_t size = 0; size < strlen(sample); size++) {
        assert_int_equal(scan((bytes){sample, size}).code, REASON_MALFORMED);
    }
}

static void every_byte_is_judged_at_every_place_in_a_long_string(void **state)
{
    (void)state;
    for (int place = 1; place < 40; place++) {
        for (int byte = 0; byte < 256; byte++) {
            char text[] = "\"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\"";
            text[place] = (char)byte;
            bool plain = byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
            assert_int_equal(scan((bytes){text, sizeof text - 1}).code == REASON_NONE, plain);
        }
    }
}

static void nesting_stops_at_the_limit_however_deep_the_text(void **state)
{
    (void)state;
    static char text[1 << 20];
    memset(text, '[', sizeof text);
    assert_refused((bytes){text, sizeof text}, REASON_TOO_LARGE, "limit of 64");
    bytes root;
    reason why;
    assert_false(json_scan((bytes){text, sizeof text}, INT32_MAX, &root, &why));
    assert_int_equal(why.code, REASON_TOO_LARGE);
    memset(text + JSON_DEFAULT_DEPTH, ']', JSON_DEFAULT_DEPTH);
    assert_int_equal(scan((bytes){text, 2 * JSON_DEFAULT_DEPTH}).code, REASON_NONE);
}

static buffer object_of(int count, const char *last_key)
{
    buffer text = {0};
    buffer_append_text(&text, "{");
    for (int i = 0; i < count; i++) {
        buffer_printf(&text, "\"k%d\":{\"k0\":0},", i);
    }
    buffer_printf(&text, "\"%s\":0}", last_key);
    return text;
}

static void duplicate_is_found_in_an_object_of_any_size(void **state)
{
    (void)state;
    for (int count = 1; count < 100000; count += 1 + count / 2) {
        buffer distinct = object_of(count, "k");
        buffer repeating = object_of(count, "\\u006b0");
        assert_int_equal(scan(buffer_bytes(&distinct)).code, REASON_NONE);
        assert_refused(buffer_bytes(&repeating), REASON_MALFORMED, "duplicate key");
        buffer_free(&distinct);
        buffer_free(&repeating);
    }
}

static void lists_need_no_memory_and_its_lack_is_not_the_senders_fault(void **state)
{
    (void)state;
    buffer object = object_of(1000, "k");
    largest_allocation = 0;
    reason list = scan(bytes_of("[0,0,[\"a\",{}],0]"));
    reason no_offsets = scan(buffer_bytes(&object));
    largest_allocation = 5000;
    reason no_table = scan(buffer_bytes(&object));
    largest_allocation = SIZE_MAX;
    assert_int_equal(list.code, REASON_NONE);
    assert_int_equal(no_offsets.code, REASON_BUSY);
    assert_int_equal(no_table.code, REASON_BUSY);
    buffer_free(&object);
}

static void assert_reads_as(bytes value, const cJSON *expected)
{
    char text[sizeof sample];
    double number = 0;
    bool truth = false;
    assert_int_equal(json_read_text(value, text, sizeof text), cJSON_IsString(expected));
    assert_true(!cJSON_IsString(expected) || strcmp(text, expected->valuestring) == 0);
    assert_true(!json_read_double(value, &number) || number == expected->valuedouble);
    assert_int_equal(json_read_bool(value, &truth), cJSON_IsBool(expected));
    assert_int_equal(truth, cJSON_IsTrue(expected));
    json_cursor cursor = json_enter(value);
    bytes item = {0};
    bytes key = {0};
    for (const cJSON *child = expected->child; child; child = child->next) {
        assert_true(json_next_item(&cursor, &item) || json_next_member(&cursor, &key, &item));
        assert_true(!child->string || json_string_is(key, child->string));
        assert_true(!child->string || json_member(value, child->string).data == item.data);
        assert_reads_as(item, child);
    }
    assert_false(json_next_item(&cursor, &item) || json_next_member(&cursor, &key, &item));
}

static void whatever_is_accepted_reads_as_cjson_reads_it(void **state)
{
    (void)state;
    static const char symbols[] = "{}[]\",:\\ 019-.eau";
    rp_random random = rp_random_seeded(1);
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof text);
        for (int edits = round % 3; edits >= 0; edits--) {
            uint32_t place = rp_random_below(&random, sizeof text - 1);
            text[place] = symbols[rp_random_below(&random, sizeof symbols - 1)];
        }
        bytes root;
        reason why;
        if (json_scan(bytes_of(text), JSON_DEFAULT_DEPTH, &root, &why)) {
            cJSON *expected = cJSON_ParseWithOpts(text, NULL, true);
            assert_non_null(expected);
            assert_reads_as(root, expected);
            cJSON_Delete(expected);
            accepted++;
        }
    }
    assert_true(accepted > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(root_leaves_out_the_byte_order_mark_and_space),
        cmocka_unit_test(refusal_names_line_column_cause_path_and_offset),
        cmocka_unit_test(each_slip_is_named),
        cmocka_unit_test(text_cut_anywhere_is_refused),
        cmocka_unit_test(every_byte_is_judged_at_every_place_in_a_long_string),
        cmocka_unit_test(nesting_stops_at_the_limit_however_deep_the_text),
        cmocka_unit_test(duplicate_is_found_in_an_object_of_any_size),
        cmocka_unit_test(lists_need_no_memory_and_its_lack_is_not_the_senders_fault),
        cmocka_unit_test(whatever_is_accepted_reads_as_cjson_reads_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
