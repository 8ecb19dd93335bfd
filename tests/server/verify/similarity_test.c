/* Sketches and full comparisons of tapes, on seeded tracks. */
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/verify/similarity.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    STEPS = 1000000,
    SEEDS = 40
};

/* A player who changes one input `changes` times, among `values` values and `waits` waits. From
 * change `own_from` on, `own_seed` decides in place of `seed`. */
typedef struct player {
    uint32_t seed;
    int changes;
    uint32_t values;
    uint32_t waits;
    int own_from;
    uint32_t own_seed;
    int delay_steps;
} player;

static uint32_t draw(uint32_t *state, uint32_t range)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % range;
}

static buffer tape_of(player who)
{
    buffer tape = {0};
    uint32_t state = who.seed;
    uint32_t value = 0;
    buffer_printf(&tape, "{\"seed\":1,\"steps\":%d,\"tracks\":{\"move\":[", STEPS);
    for (int change = 0; change < who.changes; change++) {
        state = who.own_seed != 0 && change == who.own_from ? who.own_seed : state;
        value = (value + 1 + draw(&state, who.values - 1)) % who.values;
        uint32_t wait = 10 + draw(&state, who.waits) + (change == 0 ? who.delay_steps : 0);
        buffer_printf(&tape, "%s%u,%u", change > 0 ? "," : "", wait, value);
    }
    buffer_append_text(&tape, "]}}");
    return tape;
}

static input_sketch sketch_of(player who)
{
    buffer tape = tape_of(who);
    buffer stored = {0};
    input_sketch sketch;
    sketch_tape(buffer_bytes(&tape), STEPS, &stored);
    sketch_read(buffer_bytes(&stored), &sketch);
    buffer_free(&stored);
    buffer_free(&tape);
    return sketch;
}

static double estimated_share(player run, player other)
{
    input_sketch sketches[] = {sketch_of(run), sketch_of(other)};
    return sketch_share(&sketches[0], &sketches[1], NULL, 0);
}

static double exact_share(player run, player other)
{
    buffer tapes[] = {tape_of(run), tape_of(other)};
    buffer json = {0};
    reason why;
    double share = -1;
    json_begin_object(&json, NULL);
    assert_true(similarity_write_comparison(&json, (played_tape){buffer_bytes(&tapes[0]), STEPS},
                                            (played_tape){buffer_bytes(&tapes[1]), STEPS}, &why));
    json_end_object(&json);
    assert_true(json_read_double(json_member(buffer_bytes(&json), "share"), &share));
    buffer_free(&json);
    buffer_free(&tapes[0]);
    buffer_free(&tapes[1]);
    return share;
}

static void a_sketch_estimates_the_share_of_a_partial_copy(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        player original = {seed, 2000, 8, 30};
        player copy = {seed, 2000, 8, 30, .own_from = 50 * (int)seed, .own_seed = ~seed};
        assert_float_equal(exact_share(copy, original), seed / 40.0, 0.01);
        assert_float_equal(estimated_share(copy, original), seed / 40.0, 0.15);
    }
}

static void a_copy_that_starts_later_is_still_a_copy(void **state)
{
    (void)state;
    player late = {7, 100, 8, 30, .delay_steps = 500};
    assert_true(estimated_share(late, (player){7, 100, 8, 30}) > 0.98);
}

static void players_on_a_steady_beat_with_four_moves_are_not_alike(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        assert_true(exact_share((player){seed, 3000, 4, 1}, (player){~seed, 3000, 4, 1}) < 0.1);
    }
}

static void little_or_repetitive_input_has_no_sketch(void **state)
{
    (void)state;
    assert_int_equal(sketch_of((player){1, 30, 8, 30}).count, 0);
    assert_int_equal(sketch_of((player){1, 5000, 2, 1}).count, 0);
    assert_int_equal(sketch_of((player){1, 5000, 8, 30}).count, SKETCH_HASHES);
}

static void what_a_player_played_first_is_not_shared(void **state)
{
    (void)state;
    input_sketch run = sketch_of((player){7, 100, 8, 30});
    input_sketch first_half = sketch_of((player){7, 52, 8, 30});
    assert_float_equal(sketch_share(&run, &run, NULL, 0), 1, 0);
    assert_float_equal(sketch_share(&run, &run, &first_half, 1), 0.5, 0.01);
    assert_float_equal(sketch_share(&run, &run, &run, 1), 0, 0);
}

/* Boards store sketches. If this moves, no new run matches a stored one. */
static void the_hashes_never_change(void **state)
{
    (void)state;
    input_sketch sketch = sketch_of((player){7, 100, 8, 30});
    assert_int_equal(sketch.count, 97);
    assert_int_equal(sketch.hashes[0], 0x46ccb1d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sketch_estimates_the_share_of_a_partial_copy),
        cmocka_unit_test(a_copy_that_starts_later_is_still_a_copy),
        cmocka_unit_test(players_on_a_steady_beat_with_four_moves_are_not_alike),
        cmocka_unit_test(little_or_repetitive_input_has_no_sketch),
        cmocka_unit_test(what_a_player_played_first_is_not_shared),
        cmocka_unit_test(the_hashes_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
