/* Cooking one document: brushes, properties, prefabs, and the findings with their places. */
#include "tests/support/sampler.h"

#include "proto/base/bytes.h"

static const void *properties_of(const rp_level *level, const char *name)
{
    const rp_placement *entity = rp_scene_find(level->scenes, name);
    assert_non_null(entity);
    return entity->properties;
}

static void solid_brushes_keep_their_box_ramp_layer_and_known_surface(void **state)
{
    (void)state;
    rp_level *level = level_from_json(
        &sampler_game, "{'brushes':[{'at':[1,2,3],'size':[2,4,6],'material':'mud'},"
                       "{'at':[0,0,0],'size':[1,1,1],'solid':false},"
                       "{'at':[0,0,0],'size':[1,1,1],'ramp':'-z','layer':63.5,'surface':'felt',"
                       "'material':'ice'}],'world':{'gravity':[0,-1.5,0]}}");
    const rp_scene *scene = level->scenes;
    assert_int_equal(scene->brush_count, 2);
    assert_vector(scene->brushes[0].box.min, 0, 0, 0);
    assert_vector(scene->brushes[0].box.max, 2, 4, 6);
    assert_int_equal(scene->brushes[0].layer, 1);
    assert_int_equal(scene->brushes[0].surface, 2);
    assert_int_equal(scene->brushes[1].ramp, RP_RAMP_MINUS_Z);
    assert_int_equal(scene->brushes[1].layer, 64);
    assert_int_equal(scene->brushes[1].surface, 0);
    assert_true(scene->has_gravity && scene->gravity == 1.5f);
    rp_level_close(level);
}

static void properties_take_their_defaults_or_either_shape_of_row(void **state)
{
    (void)state;
    rp_level *level = level_from_json(
        &sampler_game,
        LEVEL("{'type':'gate','name':'plain','at':[1,2,3],'speed':null},"
              "{'type':'gate','name':'flat','size':[4,5,6,7],'speed':9,'howMany':-3,'once':false,"
              "'respawn':[7,8,9],'text':'caf\\u00e9','key':'red','target':'nested'},"
              "{'type':'gate','name':'nested','speed':1,'props':{'count':4.9,'key':'blue'}}"));
    const sample_gate *plain = properties_of(level, "plain");
    assert_vector(plain->size, 1, 2, 3);
    assert_vector(plain->respawn, 1, 2, 3);
    assert_true(plain->speed == 2.5f && plain->count == 1 && plain->once && plain->key == 0);
    assert_string_equal(plain->text, "");
    assert_int_equal(plain->target, RP_NOWHERE);

    const sample_gate *flat = properties_of(level, "flat");
    assert_vector(flat->size, 4, 5, 6);
    assert_vector(flat->respawn, 7, 8, 9);
    assert_true(flat->speed == 9 && flat->count == -3 && !flat->once && flat->target == 2);
    assert_string_equal(flat->text, "caf\xc3\xa9");

    const sample_gate *nested = properties_of(level, "nested");
    assert_true(nested->count == 4 && nested->speed == 2.5f);
    assert_true(flat->key == 1 && nested->key == 2);
    assert_string_equal(level->key_colors[1], "blue");
    rp_level_close(level);
}

static void unknown_types_and_varieties_warn_and_are_skipped(void **state)
{
    (void)state;
    rp_cooked cooked = level_cook_json(
        &sampler_game, LEVEL("{'type':'gaet'},{'type':'torch'},"
                             "{'type':'beast','name':'big','kind':'yak','flags':['graze']},"
                             "{'type':'gate','target':'big'},{'type':'beast','kind':'bat'},"
                             "{'type':'gate','name':'last'}"));
    assert_level_warning(&cooked, "no entity type \"gaet\", so the entity is skipped; did you "
                                  "mean \"gate\"?");
    assert_level_warning(&cooked, "does not know \"yak\", so the entity is skipped; it knows rat");
    assert_level_warning(&cooked, "entities[3].target (gate): has no effect");
    assert_int_equal(cooked.finding_count, 3);

    const rp_scene *scene = cooked.level->scenes;
    const rp_placement *first = rp_scene_next(scene, "gate", NULL);
    const rp_placement *second = rp_scene_next(scene, "gate", first);
    assert_int_equal(scene->entity_count, 3);
    assert_int_equal(((const sample_gate *)first->properties)->target, RP_NOWHERE);
    assert_ptr_equal(second, rp_scene_find(scene, "last"));
    assert_null(rp_scene_next(scene, "gate", second));
    assert_null(rp_scene_find(scene, ""));
    rp_cooked_free(&cooked);
}

static void all_findings_come_at_once_in_order_each_with_its_place(void **state)
{
    (void)state;
    rp_cooked cooked =
        level_cook_json(&sampler_game, "{'entities': [\n"
                                       "  {'type': 'gate', 'name': 'east gate', 'speed': 60},\n"
                                       "  {'type': 'gate', 'name': 'b', 'target': 'gate'},\n"
                                       "  {'type': 'marker', 'name': 'b'}],\n"
                                       " 'brushes': [{'at': [0, 0, 0], 'size': [1, 0, 1]}]}");
    static const char *const expected[] = {
        "level.json:1:1: warning: there is nothing to see by: the level has no lights",
        "level.json:2:50: error: entities[0].speed (gate \"east gate\"): 60 is too fast",
        ("level.json:3:43: error: entities[1].target (gate \"b\"): \"gate\" names no entity; did "
         "you mean \"east gate\"?"),
        "level.json:4:3: warning: entities[2] (marker \"b\"): it is alone",
        ("level.json:4:30: error: entities[2].name (marker \"b\"): duplicate name \"b\": the gate "
         "on line 3 has it too"),
        ("level.json:5:40: error: brushes[0].size: the brush is degenerate: it must be thicker "
         "than 0 in every direction")};
    assert_int_equal(cooked.finding_count, sizeof expected / sizeof *expected);
    for (size_t i = 0; i < cooked.finding_count; i++) {
        assert_string_equal(cooked.findings[i].text, expected[i]);
    }
    assert_int_equal(cooked.error_count, 4);
    assert_string_equal(cooked.findings[1].path, "entities[0].speed");
    rp_cooked_free(&cooked);
}

static void each_fault_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "level.json:1:1: error"},
        {"{\n'brushes':[],}", "level.json:2:"},
        {"[]", "must hold a JSON object"},
        {"{}", "nothing to stand on"},
        {"{'brushes':[{'at':[0,0,0],'size':[1,1,1],'solid':false}]}", "nothing to stand on"},
        {"{'version':6}", "version 6 is not supported"},
        {"{'format':'runproof.demo'}", "this is \"runproof.demo\""},
        {"{" GROUND ",'requires':['water']}", "requires \"water\""},
        {"{" GROUND ",'recipes':[{'kind':'corridor'}]}", "recipes are not supported"},
        {"{" GROUND ",'world':{'gravity':[1,-9,0]}}", "straight down"},
        {"{'brushes':{}}", "brushes: must be a list"},
        {"{'brushes':[7]}", "brushes[0]: a brush must be an object"},
        {"{'brushes':[{'at':[0,0],'size':[1,1,1]}]}", "brushes[0].at: must be three numbers"},
        {"{'brushes':[{'at':[0,0,0],'size':[1,-1,1]}]}", "degenerate"},
        {"{'brushes':[{'at':[0,0,0],'size':[1,1e999,1]}]}", "beyond the level's extent"},
        {"{'brushes':[{'at':[0,0,0],'size':[1,1,1],'ramp':'up'}]}", "ramp: must be the uphill"},
        {"{'brushes':[{'at':[0,0,0],'size':[1,1,1],'layer':-1}]}", "layer: must be a whole"},
        {LEVEL("{'at':[0,0,0]}"), "entities[0]: an entity must be an object with a \"type\""},
        {LEVEL("{'type':'gate','yaw':'north'}"), "yaw (gate): must be a number"},
        {LEVEL("{'type':'gate','speed':-1}"), "must be a number from 0 to 100"},
        {LEVEL("{'type':'gate','count':1e30}"), "whole number from -5 to 99"},
        {LEVEL("{'type':'gate','size':[1,0,1]}"), "size[1] (gate): must be a number from 0.001"},
        {LEVEL("{'type':'beast'}"), "needs \"kind\""},
        {LEVEL("{'type':'beast','kind':'rat','flags':['fly']}"), "there is no flag \"fly\""},
        {LEVEL("{'type':'beast','kind':'rat','route':[[1,2,3],null]}"), "route[1]"},
        {LEVEL("{'type':'portal','to':'cellar'}"), "must be {\"scene\""},
        {LEVEL("{'type':'marker'},{'type':'marker'},{'type':'marker'}"), "too many markers"},
        {LEVEL("{'type':'prefab','prefab':'hut'}"), "there is no prefab \"hut\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_level_refused(cases[i][0], cases[i][1]);
    }
}

static void a_definition_supplies_what_an_entity_leaves_out(void **state)
{
    (void)state;
    rp_level *level = level_from_json(
        &sampler_game,
        "{" GROUND ",'definitions':{'boss':{'kind':'bat','flags':['ambush','wander'],'health':90}},"
        "'entities':[{'type':'beast','name':'a','definition':'boss','health':5,"
        "'route':[[1,2,3],[4,5,6]]}]}");
    const sample_beast *beast = properties_of(level, "a");
    assert_true(beast->kind == 1 && beast->flags == 5 && beast->health == 5);
    assert_int_equal(beast->route.count, 2);
    assert_vector(beast->route.points[1], 4, 5, 6);
    rp_level_close(level);

    assert_level_refused("{" GROUND ",'definitions':{'boss':{'kind':'bat','flags':['fly']}},"
                         "'entities':[{'type':'beast','definition':'boss'}]}",
                         "definitions.boss.flags[0] (beast): there is no flag \"fly\"");
    assert_level_refused("{" GROUND ",'definitions':{'boss':{}},"
                         "'entities':[{'type':'beast','definition':'bos'}]}",
                         "there is no definition \"bos\"; did you mean \"boss\"?");
}

static void a_broken_file_of_definitions_is_the_only_error(void **state)
{
    (void)state;
    const level_file files[] = {{"level.json",
                                 "{" GROUND ",'definitions':'beasts.json',"
                                 "'entities':[{'type':'beast','definition':'boss'}]}"},
                                {"beasts.json", "{'boss':{'kind':'bat'},}"},
                                {0}};
    rp_cooked cooked = level_cook_files(&sampler_game, files);
    assert_null(cooked.level);
    assert_level_error(&cooked, "a trailing comma");
    assert_int_equal(cooked.error_count, 1);
    rp_cooked_free(&cooked);
}

#define PREFABS                                                                          \
    "'prefabs':{'lock':{'entities':[{'id':'g1','type':'gate','name':'bar','at':[1,0,0]," \
    "'speed':1,'count':7},{'id':'g2','type':'gate','target':'bar'}]},"                   \
    "'hut':{'entities':[{'id':'l1','type':'prefab','prefab':'lock','name':'door',"       \
    "'at':[0,1,2],'yaw':0.25,'overrides':{'bar':{'speed':2,'text':'inner','once':false}}}]}}"

static void a_prefab_is_turned_moved_and_named_by_its_instance(void **state)
{
    (void)state;
    rp_level *level = level_from_json(
        &sampler_game, "{" GROUND "," PREFABS ",'entities':[{'type':'prefab','prefab':'lock',"
                       "'name':'a','at':[10,0,0],'yaw':1.5707963267948966},"
                       "{'type':'prefab','prefab':'hut','name':'b','at':[0,0,5]}]}");
    const rp_scene *scene = level->scenes;
    assert_int_equal(scene->entity_count, 4);
    assert_vector(rp_scene_find(scene, "a/bar")->at, 10, 0, -1);
    assert_vector(rp_scene_find(scene, "b/door/bar")->at, 0.9689124f, 1, 7 - 0.2474040f);
    assert_true(scene->entities[2].yaw == 0.25f);
    assert_int_equal(((const sample_gate *)scene->entities[1].properties)->target, 0);
    assert_int_equal(((const sample_gate *)scene->entities[3].properties)->target, 2);
    rp_level_close(level);
}

static void the_outermost_override_wins_by_name_index_or_id(void **state)
{
    (void)state;
    static const char *const paths[][3] = {{"2", "door/bar", "door/#1"}, {"3", "l1/g1", "l1/g2"}};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        buffer json = {0};
        buffer_printf(&json,
                      "{'version':%s," GROUND "," PREFABS ",'entities':[{'type':'prefab','props':{"
                      "'prefab':'hut','overrides':{'%s':{'props.speed':3,'count':null,'at':[0,4,0],"
                      "'name':'no'},'%s':{'yaw':1},'attic':{}}}}]}",
                      paths[i][0], paths[i][1], paths[i][2]);
        rp_cooked cooked = level_cook_json(&sampler_game, json.data);
        const sample_gate *bar = properties_of(cooked.level, "door/bar");
        assert_true(bar->speed == 3 && bar->count == 1 && !bar->once);
        assert_string_equal(bar->text, "inner");
        assert_vector(cooked.level->scenes->entities[0].at, 0, 5, 2);
        assert_true(cooked.level->scenes->entities[1].yaw == 1.25f);
        assert_level_warning(&cooked, "the prefab has no entity \"attic\"");
        rp_cooked_free(&cooked);
        buffer_free(&json);
    }
}

static void prefabs_that_loop_or_multiply_without_end_are_refused(void **state)
{
    (void)state;
    assert_level_refused("{" GROUND ",'entities':[{'type':'prefab','prefab':'a'}],'prefabs':{"
                         "'a':{'entities':[{'type':'prefab','prefab':'b'}]},"
                         "'b':{'entities':[{'type':'prefab','prefab':'a'}]}}}",
                         "prefabs.b.entities[0].prefab (prefab): the prefab \"a\" contains itself");
    buffer json = {0};
    buffer_append_text(&json, "{" GROUND ",'entities':[{'type':'prefab','prefab':'30'}],"
                              "'prefabs':{'0':{}");
    for (int i = 0; i < 30; i++) {
        buffer_printf(&json,
                      ",'%d':{'entities':[{'type':'prefab','prefab':'%d'},"
                      "{'type':'prefab','prefab':'%d'}]}",
                      i + 1, i, i);
    }
    buffer_append_text(&json, "}}");
    assert_level_refused(json.data, "more than 200000 entities");
    buffer_free(&json);
}

static void a_table_that_does_not_fit_its_struct_is_refused_by_name(void **state)
{
    (void)state;
    static const rp_property wrong[] = {RP_PROPERTY_FLOAT(sample_gate, size, 1, 0, 2), {0}};
    static const rp_kind kinds[] = {RP_KIND("gate", sample_gate, wrong), {0}};
    rp_error error;
    assert_null(rp_level_load(&(rp_game){.kinds = kinds}, "any.json", NULL, &error));
    assert_string_equal(error.message, "the kind \"gate\", property \"size\": the member does not "
                                       "have the type that its macro names");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solid_brushes_keep_their_box_ramp_layer_and_known_surface),
        cmocka_unit_test(properties_take_their_defaults_or_either_shape_of_row),
        cmocka_unit_test(unknown_types_and_varieties_warn_and_are_skipped),
        cmocka_unit_test(all_findings_come_at_once_in_order_each_with_its_place),
        cmocka_unit_test(each_fault_is_refused_by_name),
        cmocka_unit_test(a_definition_supplies_what_an_entity_leaves_out),
        cmocka_unit_test(a_broken_file_of_definitions_is_the_only_error),
        cmocka_unit_test(a_prefab_is_turned_moved_and_named_by_its_instance),
        cmocka_unit_test(the_outermost_override_wins_by_name_index_or_id),
        cmocka_unit_test(prefabs_that_loop_or_multiply_without_end_are_refused),
        cmocka_unit_test(a_table_that_does_not_fit_its_struct_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
