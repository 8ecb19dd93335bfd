/* Which parts of two snapshots are compared with which. */
#include "server/tools/workbench/state_diff.h"

#include "proto/json/write.h"

#include <setjmp.h>

#include <cmocka.h>

static void assert_differences(const char *left, const char *right, const char *expected)
{
    static const char *const names[2] = {"a", "b"};
    state_diff diff = {0};
    buffer json = {0};
    assert_true(state_diff_compare(&diff, bytes_of(left), bytes_of(right)));
    json_begin_object(&json, NULL);
    state_diff_write(&json, &diff, names);
    json_end_object(&json);
    bytes fields = json_member(buffer_bytes(&json), "fields");
    json.data[fields.data + fields.size - json.data] = '\0';
    assert_string_equal(fields.data, expected);
    buffer_free(&json);
    state_diff_free(&diff);
}

static void write_objects(buffer *out, int missing)
{
    buffer_append_text(out, "{\"all\":[");
    for (int id = 0; id < 624; id++) {
        if (id != missing) {
            buffer_printf(out, "%s{\"id\":%d,\"x\":%d}", id > 0 ? "," : "", id, 2 * id);
        }
    }
    buffer_append_text(out, "]}");
}

static void one_object_removed_of_many_is_one_difference(void **state)
{
    (void)state;
    buffer all = {0};
    buffer fewer = {0};
    write_objects(&all, -1);
    write_objects(&fewer, 7);
    assert_differences(all.data, fewer.data, "[{\"path\":\"all[7]\",\"a\":{\"id\":7,\"x\":14}}]");
    assert_differences(fewer.data, all.data, "[{\"path\":\"all[7]\",\"b\":{\"id\":7,\"x\":14}}]");
    buffer_free(&all);
    buffer_free(&fewer);
}

static void ids_match_however_they_are_spelled(void **state)
{
    (void)state;
    assert_differences("[null,{\"id\":\"a\",\"x\":1},{\"id\":2}]",
                       "[{\"id\":\"\\u0061\",\"x\":5},{\"id\":2.0}]",
                       "[{\"path\":\"[1].x\",\"a\":1,\"b\":5}]");
}

static void another_order_is_a_difference(void **state)
{
    (void)state;
    assert_differences("[{\"id\":1},{\"id\":2},{\"id\":3}]", "[{\"id\":1},{\"id\":3},{\"id\":2}]",
                       "[{\"path\":\"[1].id\",\"a\":2,\"b\":3}]");
}

static void items_without_ids_of_their_own_are_matched_by_place(void **state)
{
    (void)state;
    assert_differences("[{\"id\":1,\"x\":1},{\"id\":1,\"x\":2}]",
                       "[{\"id\":1,\"x\":1},{\"id\":1,\"x\":3}]",
                       "[{\"path\":\"[1].x\",\"a\":2,\"b\":3}]");
    assert_differences("[{\"id\":1},7]", "[{\"id\":2},7]",
                       "[{\"path\":\"[0].id\",\"a\":1,\"b\":2}]");
}

static void a_zero_that_may_have_lost_its_sign_counts_only_alone(void **state)
{
    (void)state;
    assert_differences("[-0.0,1]", "[0,2]", "[{\"path\":\"[1]\",\"a\":1,\"b\":2}]");
    assert_differences("[-0.0,1]", "[0,1]",
                       "[{\"path\":\"[0]\",\"a\":-0.0,\"b\":0,\"ulps\":1,\"precision\":32}]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_object_removed_of_many_is_one_difference),
        cmocka_unit_test(ids_match_however_they_are_spelled),
        cmocka_unit_test(another_order_is_a_difference),
        cmocka_unit_test(items_without_ids_of_their_own_are_matched_by_place),
        cmocka_unit_test(a_zero_that_may_have_lost_its_sign_counts_only_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
