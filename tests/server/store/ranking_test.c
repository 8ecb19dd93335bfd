/* The counted tree against its obvious twin, a sorted array. The tree is built here with tiny
 * spans, so that a few hundred entries cut and merge every tier many times. */
#define RANKING_CAPACITIES \
    {                      \
        8, 32, 128         \
    }
#include "server/store/ranking.c" /* NOLINT(bugprone-suspicious-include) */

#include "server/store/store.h"
#include "tests/support/test_store.h"

#include <float.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    PLAYERS = 400,
    PAGE = 7
};

typedef struct twin_entry {
    char player[16];
    int value;
    int64_t run; /* 0 if the player has no entry */
} twin_entry;

static uint32_t next_random(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

static int highest_then_earliest(const void *left, const void *right)
{
    const twin_entry *first = left;
    const twin_entry *second = right;
    return first->value != second->value ? second->value - first->value
                                         : (int)(first->run - second->run);
}

static void check_board(sql *db, const twin_entry *players)
{
    twin_entry sorted[PLAYERS];
    int count = 0;
    for (int i = 0; i < PLAYERS; i++) {
        if (players[i].run > 0) {
            sorted[count++] = players[i];
        }
    }
    qsort(sorted, (size_t)count, sizeof *sorted, highest_then_earliest);
    assert_int_equal(ranking_size(db, "b"), count);
    for (int i = 0; i < count; i++) {
        place at;
        assert_true(ranking_find(db, "b", sorted[i].player, &at));
        assert_int_equal(ranking_rank(db, "b", &at), i + 1);
        if (i < PAGE || i > count - PAGE || i == count / 2) {
            int first = i - PAGE / 2 > count - PAGE ? count - PAGE : i - PAGE / 2;
            first = first < 0 ? 0 : first;
            ranking_page page = ranking_around(db, "b", &at, PAGE);
            assert_int_equal(page.entries[0].rank, first + 1);
            assert_int_equal(page.has_more, first + PAGE < count);
            assert_string_equal(page.entries[i - first].player, sorted[i].player);
        }
    }
    buffer names = {0};
    for (int i = 0; i < PLAYERS; i++) {
        buffer_printf(&names, "%s\"%d\"", i == 0 ? "[" : ",", i);
    }
    buffer_append_text(&names, "]");
    ranking_page everyone = ranking_among(db, "b", names.data);
    buffer_free(&names);
    assert_int_equal(everyone.count, count);
    for (int i = 0; i < count; i++) {
        assert_string_equal(everyone.entries[i].player, sorted[i].player);
        assert_int_equal(everyone.entries[i].rank, i + 1);
    }
    int64_t fullest =
        sql_number(sql_query(db, "SELECT max(entries) FROM spans WHERE tier = 0", NULL, 0));
    assert_in_range(fullest, 0, capacities[0]);
}

/* The quick way, wherever that applies. */
static void change_entry(sql *db, const char *player, const place *at)
{
    ranking_offer offer = at ? ranking_consider(db, "b", player, at) : (ranking_offer){0};
    if (at) {
        const char *text = "SELECT " OFFER_RANK("$1", "$2", "$3", "$4", "$5", "$6");
        assert_int_equal(SQL_NUMBER(db, text, OFFER_VALUES(&offer)),
                         ranking_rank(db, "b", offer.is_better ? at : &offer.old));
    }
    if (offer.is_better) {
        ranking_accept(db, &offer);
        return;
    }
    ranking_set(db, "b", player, at);
}

static void ranks_equal_a_sorted_array_as_a_board_grows_churns_and_empties(void **state)
{
    /* Ties only; many values; each better than all before; thinning out; emptying; again. */
    static const struct {
        uint32_t spread;
        uint32_t percent_removed;
        int drift;
    } phases[] = {{1, 0}, {50, 10}, {1, 0, 1}, {50, 80}, {1, 100}, {3, 30, -1}};
    static twin_entry players[PLAYERS];
    uint32_t random = 2463534242U;
    int64_t run = 0;
    reason why;
    store *boards = store_open(*state, true, &why);
    sql *db = store_write(boards, "b");
    ranking_create(db, "b");
    for (size_t phase = 0; phase < sizeof phases / sizeof *phases; phase++) {
        for (int change = 0; change < PLAYERS; change++) {
            int index = phase % 2 ? (int)(next_random(&random) % PLAYERS) : change;
            twin_entry *entry = &players[index];
            snprintf(entry->player, sizeof entry->player, "%d", index);
            entry->value = (int)(next_random(&random) % phases[phase].spread) - 9 +
                           phases[phase].drift * change;
            entry->run = next_random(&random) % 100 < phases[phase].percent_removed ? 0 : ++run;
            place at = place_of(entry->value, true, entry->run);
            change_entry(db, entry->player, entry->run > 0 ? &at : NULL);
        }
        assert_true(store_end(db, &why));
        db = store_write(boards, "b");
        check_board(db, players);
        if (phase == 0) {
            assert_true(
                SQL_NUMBER(db, "SELECT count(*) FROM spans WHERE tier = $1", sql_integer(2)) > 2);
        }
    }
    assert_true(store_end(db, &why));
    store_close(boards);
}

static void places_sort_as_their_values_do_and_give_them_back(void **state)
{
    (void)state;
    const double rising[] = {-DBL_MAX, -2, -1.5, -DBL_TRUE_MIN, 0, DBL_TRUE_MIN, 0.1, 256, DBL_MAX};
    for (int descending = 0; descending < 2; descending++) {
        for (size_t i = 1; i < sizeof rising / sizeof *rising; i++) {
            place lower = place_of(rising[i - 1], descending, INT64_MAX);
            place higher = place_of(rising[i], descending, 1);
            assert_int_equal(place_compare(&lower, &higher) > 0, descending);
            assert_true(place_value(&higher) == rising[i]);
            assert_int_equal(place_run(&lower), INT64_MAX);
        }
        place zero = place_of(0.0, descending, 5);
        place negative_zero = place_of(-0.0, descending, 5);
        assert_int_equal(place_compare(&zero, &negative_zero), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(ranks_equal_a_sorted_array_as_a_board_grows_churns_and_empties),
        cmocka_unit_test(places_sort_as_their_values_do_and_give_them_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
