/* The warnings for what a level holds and the cooker leaves out. */
#include "tests/support/sampler.h"

#include "proto/base/bytes.h"

#include <stdio.h>
#include <unistd.h>

static void what_would_be_silently_ignored_is_a_warning(void **state)
{
    (void)state;
    rp_cooked cooked = level_cook_json(
        &sampler_game, "{" GROUND ",'version':4,'gravity':3,'prefab':{'a':{}},'entities':["
                       "{'type':'gate','sped':3,'next':'x','once':'yes','count':2,'howMany':3},"
                       "{'type':'gate','speed':3,'props':{}},{'type':'gate','at':[0,0,5,1]}]}");
    assert_level_warning(&cooked, "gravity: is ignored in this version");
    assert_level_warning(&cooked, "prefab: is ignored; did you mean \"prefabs\"?");
    assert_level_warning(&cooked, "sped (gate): is no property of this type; did you mean");
    assert_level_warning(&cooked, "once (gate): is ignored, as it is not true or false");
    assert_level_warning(&cooked, "howMany (gate): is ignored, as \"count\" is given too");
    assert_level_warning(&cooked, "move it into \"props\"");
    assert_level_warning(&cooked, "at (gate): only its first three numbers count");
    assert_int_equal(cooked.finding_count, 7);
    assert_false(cooked.level->scenes->has_gravity);
    rp_cooked_free(&cooked);
}

static void whatever_is_not_read_is_a_warning_and_keeps_the_hash(void **state)
{
    (void)state;
#define BRUSH(more) "{'lights':[{}],'brushes':[{'at':[0,0,0],'size':[1,1,1]" more "}]}"
#define TOP(more) "{" GROUND more "}"
#define BEAST(more)                              \
    TOP(",'definitions':{'b':{'kind':'bat'" more \
        "}},'entities':[{'type':'beast','definition':'b'}]")
#define HUT(prefab, instance)                                               \
    TOP(",'prefabs':{'hut':{'entities':[{'type':'gate','name':'g'}]" prefab \
        "}},'entities':[{'type':'prefab','prefab':'hut'" instance "}]")
    /* With it, without it, and the warning. */
    static const char *const cases[][3] = {
        {TOP(",'tiles':[1]"), TOP(""), "tiles: is ignored"},
        {TOP(",'world':{'wind':[1,0,0]}"), TOP(""), "world.wind: is ignored"},
        {TOP(",'gravity':1,'world':{'gravity':2}"), TOP(",'gravity':2"), "has a gravity too"},
        {BRUSH(",'Solid':false"), BRUSH(""), "Solid: is ignored; did you mean \"solid\"?"},
        {BRUSH(",'surface':'icee'"), BRUSH(""), "ordinary one; did you mean \"ice\"?"},
        {BRUSH(",'material':'Ice'"), BRUSH(""), "has no surface \"Ice\""},
        {LEVEL("{'type':'gate','swing':2}"), LEVEL("{'type':'gate'}"),
         "swing (gate): is no property"},
        {LEVEL("{'type':'gate','Yaw':2}"), LEVEL("{'type':'gate'}"), "did you mean \"yaw\"?"},
        {LEVEL("{'type':'gate','key':['red']}"), LEVEL("{'type':'gate'}"),
         "key (gate): is ignored"},
        {LEVEL("{'type':'gate','props':{'behavior':'x'}}"), LEVEL("{'type':'gate'}"),
         "props.behavior"},
        {LEVEL("{'type':'gate','props':{},'scale':2}"), LEVEL("{'type':'gate'}"), "scale (gate)"},
        {BEAST(",'armour':3"), BEAST(""), "definitions.b.armour (beast)"},
        {HUT(",'brushes':[{}]", ""), HUT("", ""), "prefabs.hut.brushes (prefab): is ignored"},
        {HUT("", ",'scale':2"), HUT("", ""), "scale (prefab): is no property"},
        {HUT("", ",'overrides':{'g':{'props.sped':2}}"), HUT("", ""), "did you mean \"speed\"?"},
        {HUT("", ",'overrides':{'g':{'type':'beast'}}"), HUT("", ""), "cannot change it"},
        {HUT("", ",'overrides':{'g/h':{'speed':2}}"), HUT("", ""), "that is no prefab"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rp_cooked with = level_cook_json(&sampler_game, cases[i][0]);
        rp_cooked without = level_cook_json(&sampler_game, cases[i][1]);
        assert_level_warning(&with, cases[i][2]);
        assert_int_equal(with.finding_count, 1);
        assert_int_equal(without.finding_count, 0);
        assert_string_equal(with.level->hash, without.level->hash);
        rp_cooked_free(&with);
        rp_cooked_free(&without);
    }
}

static void what_is_empty_drawn_or_a_note_is_no_finding(void **state)
{
    (void)state;
    rp_cooked cooked = level_cook_json(
        &sampler_game, "{" GROUND ",'requires':[],'tiles':[],'$schema':'a','music':'b','entities':["
                       "{'type':'gate','model':'m','_sound':'creak','comment':'c','swing':null}]}");
    assert_int_equal(cooked.finding_count, 0);
    rp_cooked_free(&cooked);
}

static void a_mesh_under_another_ending_is_a_warning(void **state)
{
    (void)state;
    static const char *const names[] = {"yard.GLB", "yard.gltf"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const level_file files[] = {{"yard.json", "{" GROUND "}"}, {names[i], "{}"}, {0}};
        rp_cooked cooked = level_cook_files(&sampler_game, files);
        assert_level_warning(&cooked, "must be binary glTF and named yard.glb");
        assert_string_equal(cooked.findings[0].file, names[i]);
        rp_cooked_free(&cooked);
    }
}

static void loading_a_level_prints_what_it_leaves_out_as_plain_text(void **state)
{
    (void)state;
    FILE *printed = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(printed), STDERR_FILENO);
    rp_level *level = level_from_json(
        &sampler_game, "{'\\u001b':1,'brushes':[{'at':[0,0,0],'size':[1,1,1]}],'entities':[\n"
                       "{'type':'gate','key':['red']},{'type':'marker'}]}");
    dup2(saved, STDERR_FILENO);
    close(saved);

    char text[512] = "";
    assert_true(pread(fileno(printed), text, sizeof text - 1, 0) > 0);
    assert_string_equal(text, "level.json:1:2: warning: \\x1b: is ignored\n"
                              "level.json:2:22: warning: entities[0].key (gate): is ignored, as it "
                              "is not the name of a colour\n");
    fclose(printed);
    rp_level_close(level);
}

static void findings_deep_in_a_large_file_have_their_line_column_and_path(void **state)
{
    (void)state;
    enum {
        LINES = 300,
        ROW_COLUMNS = 35,
        KEY_COLUMN = 29
    };
    buffer json = {0};
    buffer_append_text(&json, "\xef\xbb\xbf{" GROUND ",'entities':[");
    for (int i = 0; i < 3 * LINES; i++) {
        buffer_printf(&json, "%s{'type':'gate','text':'\xef\xbb\xbf\xc3\xa9z','q':1},",
                      i % 3 == 0 ? "\r\n" : "");
    }
    buffer_append_text(&json, "{'type':'torch'}]}");
    rp_cooked cooked = level_cook_json(&sampler_game, json.data);
    assert_int_equal(cooked.finding_count, 3 * LINES);
    for (int i = 0; i < 3 * LINES; i++) {
        char path[32];
        snprintf(path, sizeof path, "entities[%d].q", i);
        assert_string_equal(cooked.findings[i].path, path);
        assert_int_equal(cooked.findings[i].line, 2 + i / 3);
        assert_int_equal(cooked.findings[i].column, i % 3 * ROW_COLUMNS + KEY_COLUMN);
    }
    rp_cooked_free(&cooked);
    buffer_free(&json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_would_be_silently_ignored_is_a_warning),
        cmocka_unit_test(whatever_is_not_read_is_a_warning_and_keeps_the_hash),
        cmocka_unit_test(what_is_empty_drawn_or_a_note_is_no_finding),
        cmocka_unit_test(a_mesh_under_another_ending_is_a_warning),
        cmocka_unit_test(loading_a_level_prints_what_it_leaves_out_as_plain_text),
        cmocka_unit_test(findings_deep_in_a_large_file_have_their_line_column_and_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
