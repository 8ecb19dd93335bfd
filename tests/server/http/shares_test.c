/* Who may hold how much memory. Sizes are worked out by hand for a budget of 64 MiB. */
#include "server/http/shares.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define MIB ((size_t)1024 * 1024)

static int set_up(void **state)
{
    static memory_shares shares;
    shares = (memory_shares){budget_create(64 * MIB, 0), 64 * MIB};
    *state = &shares;
    return shares.memory == NULL;
}

static int tear_down(void **state)
{
    budget_destroy(((memory_shares *)*state)->memory);
    return 0;
}

static void a_caller_has_a_sixteenth_or_one_body(void **state)
{
    memory_shares *shares = *state;
    share_holding first = {SHARE_VOUCHED, 1};
    share_holding second = {SHARE_VOUCHED, 1};

    assert_int_equal(shares_take(shares, &first, 3 * MIB), SHARE_TAKEN);
    assert_int_equal(shares_take(shares, &second, MIB), SHARE_TAKEN);
    assert_int_equal(shares_take(shares, &second, 1), SHARE_OWN_FULL);
    shares_give(shares, &second);
    assert_int_equal(shares_take(shares, &first, 20 * MIB), SHARE_TAKEN);
    shares_give(shares, &first);
    assert_int_equal(budget_used(shares->memory), 0);
}

static void guests_have_a_quarter_and_its_end_is_for_small_bodies(void **state)
{
    memory_shares *shares = *state;
    share_holding guests[30];
    share_holding key = {SHARE_KEY, 1};
    share_holding player = {SHARE_VOUCHED, 99};

    for (size_t index = 0; index < 30; index++) {
        guests[index] = (share_holding){SHARE_UNVOUCHED, index};
        bool is_large = index < 16;
        bool fits = is_large ? index < 14 : index < 24;
        assert_int_equal(shares_take(shares, &guests[index], is_large ? MIB : MIB / 4),
                         fits ? SHARE_TAKEN : SHARE_FULL);
    }
    assert_int_equal(budget_used(shares->memory), 16 * MIB);
    assert_int_equal(shares_take(shares, &player, 4 * MIB), SHARE_TAKEN);
    assert_int_equal(shares_take(shares, &key, 44 * MIB), SHARE_TAKEN);
    assert_int_equal(shares_take(shares, &key, 1), SHARE_FULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_caller_has_a_sixteenth_or_one_body, set_up, tear_down),
        cmocka_unit_test_setup_teardown(guests_have_a_quarter_and_its_end_is_for_small_bodies,
                                        set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
