/* Opening a block that may be anything, and cooking when memory runs out. */
#include "tests/support/failing.h"
#include "tests/support/sampler.h"

#include <stdlib.h>
#include <string.h>

static const level_file files[] = {
    {"a.json", "{" GROUND ",'gravity':5,'heightfield':{'columns':2,'rows':2,"
               "'heights':'AAAAAAAAAAAAAAAAAAAAAA=='},'prefabs':{'p':{'entities':["
               "{'type':'gate','name':'g','size':[3,3,3],'speed':1,'count':4,'once':false,"
               "'respawn':[1,1,1],'text':'hello','key':'red','target':'in'}]}},'entities':["
               "{'type':'prefab','prefab':'p','name':'n','overrides':{'g':{'speed':2}}},"
               "{'type':'ufo'},{'type':'portal','name':'in','to':{'scene':'b.json','door':'b'}}]}"},
    {"b.json", "{'brushes':[{'at':[0,0,0],'size':[1,1,1],'surface':'mud','ramp':'+x'}],'entities':["
               "{'type':'beast','name':'b','kind':'bat','flags':['chase'],'route':[[1,2,3]]}]}"},
    {0}};

static void assert_entity_is_sound(const rp_level *level, const rp_scene *scene,
                                   const rp_placement *entity)
{
    const sample_gate *gate = entity->properties;
    const sample_beast *beast = entity->properties;
    const sample_portal *portal = entity->properties;
    assert_true(rp_length(entity->at) < 2 * RP_LEVEL_EXTENT && strlen(entity->name) < 100);
    if (strcmp(entity->type, "gate") == 0) {
        assert_true(gate->speed >= 0 && gate->speed <= 50 && gate->once <= 1 && gate->size.x > 0);
        assert_true(gate->count >= -5 && gate->count <= 99 && strlen(gate->text) < 100);
        assert_true(gate->target == RP_NOWHERE || gate->target < scene->entity_count);
    } else if (strcmp(entity->type, "beast") == 0) {
        assert_true(beast->kind < 2 && beast->flags < 8);
        assert_true(beast->route.count == 0 ||
                    isfinite(beast->route.points[beast->route.count - 1].z));
    } else {
        assert_true(portal->to.scene < level->scene_count);
        assert_true(portal->to.entity < level->scenes[portal->to.scene].entity_count);
    }
}

static void assert_level_is_sound(const rp_level *level)
{
    for (const rp_scene *scene = level->scenes; scene < level->scenes + level->scene_count;
         scene++) {
        for (uint32_t i = 0; i < scene->brush_count; i++) {
            const rp_brush *brush = &scene->brushes[i];
            assert_true(rp_box_overlaps(brush->box, brush->box) && isfinite(brush->box.max.y));
            assert_true(brush->ramp <= RP_RAMP_MINUS_Z && brush->surface <= 2);
        }
        for (uint32_t i = 0; i < scene->triangle_count; i++) {
            assert_true(isfinite(rp_dot(scene->triangles[i].a, scene->triangles[i].c)));
        }
        for (uint32_t i = 0; i < scene->entity_count; i++) {
            assert_entity_is_sound(level, scene, &scene->entities[i]);
        }
    }
}

static void a_shipped_block_opens_from_any_address_with_the_same_hash(void **state)
{
    (void)state;
    rp_cooked cooked = level_cook_files(&sampler_game, files);
    char *memory = malloc(cooked.block_size + 1);
    memcpy(memory + 1, cooked.block, cooked.block_size);
    rp_level *level = rp_level_open(&sampler_game, memory + 1, cooked.block_size, NULL);
    free(memory);
    assert_string_equal(level->hash, cooked.level->hash);
    assert_level_is_sound(level);
    rp_level_close(level);

    rp_error error;
    assert_null(rp_level_open(&(rp_game){0}, cooked.block, cooked.block_size, &error));
    assert_non_null(strstr(error.message, "cooked for another game; this one has no kind gate"));
    assert_null(rp_level_open(&sampler_game, "{\"brushes\": []}", 15, &error));
    assert_non_null(strstr(error.message, "not a cooked level"));
    rp_cooked_free(&cooked);
}

static void a_block_cut_at_any_byte_is_refused(void **state)
{
    (void)state;
    rp_cooked cooked = level_cook_files(&sampler_game, files);
    for (size_t size = 0; size < cooked.block_size; size++) {
        assert_null(rp_level_open(&sampler_game, cooked.block, size, NULL));
    }
    rp_cooked_free(&cooked);
}

static void a_block_with_any_word_changed_is_refused_or_sound(void **state)
{
    (void)state;
    /* Small counts, a float of 60 that only the game's rule refuses, infinity, NaN, extremes. */
    static const uint32_t changes[] = {0,          1,          2,          3,          7,
                                       100,        0x42700000, 0x7f800000, 0x7fc00000, 0x40000000,
                                       0x80000000, 0xbf800000, UINT32_MAX};
    rp_cooked cooked = level_cook_files(&sampler_game, files);
    uint32_t *words = cooked.block;
    for (size_t at = 0; at < cooked.block_size / sizeof *words; at++) {
        uint32_t original = words[at];
        for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
            words[at] = changes[i];
            rp_level *level = rp_level_open(&sampler_game, words, cooked.block_size, NULL);
            if (level) {
                assert_level_is_sound(level);
                assert_true(changes[i] == original || strcmp(level->hash, cooked.level->hash) != 0);
            }
            rp_level_close(level);
        }
        words[at] = original;
    }
    rp_cooked_free(&cooked);
}

static void a_failed_allocation_is_reported_and_never_changes_the_level(void **state)
{
    (void)state;
    rp_level *expected = level_from_files(&sampler_game, files);
    rp_files reader = level_reader(files);
    for (long survivors = 0;; survivors++) {
        rp_cooked cooked;
        rp_error error;
        failing_begin(survivors + 1);
        bool is_cooked = rp_cook(&sampler_game, "a.json", &reader, &cooked, &error);
        bool has_failed_one = failing_end();
        if (is_cooked) {
            assert_non_null(cooked.level);
            assert_string_equal(cooked.level->hash, expected->hash);
        } else {
            assert_true(error.out_of_memory);
        }
        rp_cooked_free(&cooked);
        if (!has_failed_one) {
            assert_true(is_cooked && survivors > 0);
            break;
        }
    }
    rp_level_close(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shipped_block_opens_from_any_address_with_the_same_hash),
        cmocka_unit_test(a_block_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_block_with_any_word_changed_is_refused_or_sound),
        cmocka_unit_test(a_failed_allocation_is_reported_and_never_changes_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
