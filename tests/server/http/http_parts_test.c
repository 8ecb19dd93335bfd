/* The service's parts that need no socket: targets, addresses, rate limits and bounded labels. */
#include "server/api/tally.h"
#include "server/http/address.h"
#include "server/http/limiter.h"
#include "server/http/target.h"

#include <setjmp.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void escapes_stay_inside_their_segment_or_value(void **state)
{
    (void)state;
    static const char pattern[] = "/v1/players/{player}/ban";
    http_target target = {0};

    assert_true(target_read(&target, "http://host/v1/players/a%2Fb+%C3%a9/ban?x&p=a%26b+c&p=2#f"));
    assert_true(target_matches(&target, pattern));
    assert_false(target_matches(&target, "/v1/players/{player}"));
    assert_false(target_matches(&target, "/v1/players/{player}/ban/more"));
    assert_string_equal(target_parameter(&target, pattern, "player"), "a/b+\xc3\xa9");
    assert_string_equal(target_query(&target, "p"), "a&b c");
    assert_string_equal(target_query(&target, "x"), "");
    assert_null(target_query(&target, "f"));
    buffer_free(&target.text);
}

static void a_parameter_is_never_empty(void **state)
{
    (void)state;
    http_target target = {0};

    assert_true(target_read(&target, "/v1/runs/"));
    assert_false(target_matches(&target, "/v1/runs/{id}"));
    buffer_free(&target.text);
}

static void broken_escapes_and_nul_are_refused(void **state)
{
    (void)state;
    static const char *const targets[] = {"/%", "/%4", "/%4/1", "/%4g", "/%00", "/?a=%0", "/?%00"};

    for (size_t index = 0; index < sizeof targets / sizeof targets[0]; index++) {
        http_target target = {0};
        assert_false(target_read(&target, targets[index]));
        buffer_free(&target.text);
    }
}

static void only_the_proxys_own_entry_is_believed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"192.0.2.1", "192.0.2.1"},
        {"198.51.100.9, 192.0.2.1:4711", "192.0.2.1"},
        {"198.51.100.9,2001:db8::1", "2001:db8::1"},
        {"for=198.51.100.9, proto=https;For=\"[2001:db8::2]:443\";by=x", "2001:db8::2"},
        {"192.0.2.1, unknown", "::"},
        {"", "::"},
    };

    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        client_address address = {0};
        char text[INET6_ADDRSTRLEN];
        address_read_forwarded(cases[index][0], &address);
        address_print(&address, text);
        assert_string_equal(text, cases[index][1]);
    }
}

static void a_burst_is_allowed_and_then_the_steady_rate(void **state)
{
    (void)state;
    rate_limiter *limiter = limiter_create(10, 3);
    bytes caller = bytes_of("a");

    for (uint64_t now = 1000; now <= 2000; now += 1000) {
        for (int count = 0; count < 3; count++) {
            assert_int_equal(limiter_take(limiter, caller, now), 0);
        }
        assert_int_equal(limiter_take(limiter, caller, now), 10);
        assert_int_equal(limiter_take(limiter, bytes_of("b"), now), 0);
        assert_int_equal(limiter_take(limiter, caller, now + 9), 1);
        assert_int_equal(limiter_take(limiter, caller, now + 10), 0);
        assert_int_equal(limiter_wait_ns(limiter, caller, now + 10), 10);
    }
    free(limiter);
}

static void a_crowd_of_new_callers_does_not_free_a_heavy_one(void **state)
{
    (void)state;
    rate_limiter *limiter = limiter_create(10, 2);

    limiter_take(limiter, bytes_of("heavy"), 1);
    limiter_take(limiter, bytes_of("heavy"), 1);
    for (uint32_t caller = 0; caller < 300000; caller++) {
        assert_int_equal(limiter_take(limiter, (bytes){(char *)&caller, sizeof caller}, 1), 0);
    }
    assert_int_equal(limiter_take(limiter, bytes_of("heavy"), 1), 10);
    free(limiter);
}

static void labels_are_bounded_and_stale_ones_give_way(void **state)
{
    (void)state;
    tally counter = {.name = "n", .label = "build"};
    buffer text = {0};

    for (int index = 0; index < TALLY_VALUES + 5; index++) {
        char build[32];
        (void)snprintf(build, sizeof build, "b\"\n%d", index);
        tally_add(&counter, bytes_of(""), build, true, 1, (uint64_t)index);
    }
    tally_add(&counter, bytes_of(""), "new", true, 7, TALLY_FORGET_SECONDS);
    tally_write(&text, &counter);
    assert_non_null(strstr(text.data, "n{build=\"other\"} 5\n"));
    assert_non_null(strstr(text.data, "n{build=\"new\"} 7\n"));
    assert_non_null(strstr(text.data, "n{build=\"b__1\"} 1\n"));
    assert_null(strstr(text.data, "b__0"));
    buffer_free(&text);
    tally_free(&counter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_stay_inside_their_segment_or_value),
        cmocka_unit_test(a_parameter_is_never_empty),
        cmocka_unit_test(broken_escapes_and_nul_are_refused),
        cmocka_unit_test(only_the_proxys_own_entry_is_believed),
        cmocka_unit_test(a_burst_is_allowed_and_then_the_steady_rate),
        cmocka_unit_test(a_crowd_of_new_callers_does_not_free_a_heavy_one),
        cmocka_unit_test(labels_are_bounded_and_stale_ones_give_way),
    };
    return sodium_init() < 0 ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
}
