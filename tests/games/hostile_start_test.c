/* No snapshot that passes the checks can upset a reference game: it plays on within every range,
 * and the same whether or not it is restored again on the way. */
#include "games/climb/climb.h"
#include "games/delve/delve.h"
#include "runproof/cook.h"
#include "runproof/state.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    STARTS = 300,
    STEPS_BETWEEN_STARTS = 4,
    MOST_EDITS = 12,
    STEPS_AHEAD = 30
};

/* Sets one number of the state, chosen at random, to an end of its range or somewhere between. */
static void scramble(const rp_field *table, uint8_t *base, rp_random *random)
{
    uint32_t fields = 1;
    while (table[fields].name != NULL) {
        fields++;
    }
    const rp_field *field = &table[rp_random_below(random, fields)];
    uint32_t count = rp_field_count(field, base + field->offset);
    if (count == 0) {
        return;
    }
    uint8_t *item = base + field->offset + rp_field_items_offset(field) +
                    rp_random_below(random, count) * field->item_size;
    double shares[] = {0, 1, 0.5, rp_random_float(random), 0.5 + rp_random_float(random) / 1000};
    double value = field->min + (field->max - field->min) * shares[rp_random_below(random, 5)];
    if (field->fields != NULL) {
        scramble(field->fields, item, random);
    } else if (field->type == RP_FIELD_F32) {
        *(float *)item = (float)value;
    } else if (field->type == RP_FIELD_I32 || field->type == RP_FIELD_U32) {
        /* Small numbers are the ones that name an entity or a slot. */
        bool is_small = field->max > INT32_MAX && rp_random_bool(random);
        *(uint32_t *)item = is_small ? rp_random_below(random, 80) : (uint32_t)(int64_t)value;
    } else {
        *(uint32_t *)item = rp_random_below(random, field->type == RP_FIELD_BOOL ? 2 : 11);
    }
}

static void assert_plays_on(rp_world *victim, rp_world *twin, rp_random *random)
{
    rp_error error;
    for (uint32_t step = 0; step <= STEPS_AHEAD; step++) {
        if (step % (STEPS_AHEAD / 2) == 0 &&
            !rp_state_restore(twin, rp_state_data(victim), &error)) {
            fail_msg("%s", error.message);
        }
        rp_frame frame = {.move_y = 1, .pressed = rp_random_below(random, 8)};
        frame.released = rp_random_below(random, 8);
        assert_true(rp_world_step(victim, &frame, NULL) && rp_world_step(twin, &frame, NULL));
    }
    assert_int_equal(rp_state_digest(victim, NULL), rp_state_digest(twin, NULL));
}

static void assert_withstands(const rp_game *game, const rp_bot *bot, const char *path)
{
    rp_level *level = rp_level_load(game, path, NULL, NULL);
    assert_non_null(level);
    rp_world *world = rp_world_create(game, level, NULL);
    rp_world *victim = rp_world_create(game, level, NULL);
    rp_world *twin = rp_world_create(game, level, NULL);
    rp_controls *controls = rp_controls_create(game);
    void *player = bot->create(world, 1);
    uint8_t *snapshot = malloc(rp_state_size(world));
    rp_random random = rp_random_seeded(8);
    uint32_t accepted = 0;

    for (uint32_t start = 0; start < STARTS; start++) {
        for (uint32_t step = 0; step < STEPS_BETWEEN_STARTS; step++) {
            bot->play(player, world, controls);
            assert_true(rp_world_step(world, rp_controls_take(controls, world), NULL));
        }
        rp_state_save(world, snapshot);
        for (uint32_t edit = 0; edit <= start % MOST_EDITS; edit++) {
            scramble(rp_state_sections(world), snapshot, &random);
        }
        if (rp_state_restore(victim, snapshot, NULL)) {
            accepted++;
            assert_plays_on(victim, twin, &random);
        }
    }
    assert_in_range(accepted, STARTS / 5, STARTS - 1);

    free(snapshot);
    bot->destroy(player);
    rp_controls_destroy(controls);
    rp_world_destroy(twin);
    rp_world_destroy(victim);
    rp_world_destroy(world);
    rp_level_close(level);
}

static void climb_plays_on_from_any_start_that_it_accepts(void **unused)
{
    (void)unused;
    assert_withstands(&climb_game, &climb_bot, "games/climb/levels/tower.json");
}

static void delve_plays_on_from_any_start_that_it_accepts(void **unused)
{
    (void)unused;
    assert_withstands(&delve_game, &delve_bot, "games/delve/levels/vault.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(climb_plays_on_from_any_start_that_it_accepts),
        cmocka_unit_test(delve_plays_on_from_any_start_that_it_accepts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
