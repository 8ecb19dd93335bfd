/* The level hash covers what the simulation reads, in every scene, and nothing else. */
#include "tests/support/sampler.h"

#define GATE(members) LEVEL("{'type':'gate','name':'g'" members "}")
#define BRUSH(members) "{'brushes':[{" members "}]}"
#define CUBE "'at':[0,0,0],'size':[1,1,1]"

static void spelling_and_what_is_only_drawn_keep_the_hash(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {BRUSH(CUBE),
         "\xef\xbb\xbf{\r\n\t'brushes' : [ {'size':[1.0,1e0,10e-1],'at':[-0.0,0,-0]}]}"},
        {BRUSH("'at':[0.1,0,0],'size':[1,1,1]"),
         BRUSH("'at':[0.10000000149011612,0,0],'size':[1,1,1]")},
        {BRUSH(CUBE),
         BRUSH(CUBE ",'id':'x','solid':true,'layer':1,'ramp':null,'castsShadow':false")},
        {BRUSH(CUBE ",'material':'stone'"), BRUSH(CUBE ",'material':'rock'")},
        {BRUSH(CUBE ",'material':'ice'"), BRUSH(CUBE ",'material':'glass','surface':'ice'")},
        {BRUSH(CUBE), BRUSH(CUBE "},{" CUBE ",'solid':false")},
        {BRUSH(CUBE), "{'format':'f3d.level','version':5,'name':'Other','next':'b.json',"
                      "'fogDensity':1,'lights':[{}],'materials':{'a':{}},'recipes':[],"
                      "'entities':[],'brushes':[{" CUBE "}]}"},
        {"{" GROUND ",'gravity':3}", "{" GROUND ",'version':4,'world':{'gravity':[0,-3,0]}}"},
        {GATE(""), GATE(",'at':[0,-0.0,0],'yaw':-0.0,'id':'z','model':'a.glb','size':[1,2,3],"
                        "'speed':2.5,'count':1,'once':true,'text':'','respawn':[0,0,0],'key':''")},
        {GATE(",'speed':0,'count':3"), GATE(",'props':{'howMany':3.0,'speed':-0.0}")},
        {GATE(",'target':'g'"), LEVEL("{'type':'ufo','name':'u'},{'type':'torch'},"
                                      "{'type':'beast','kind':'yak'},"
                                      "{'type':'g\\u0061te','name':'g','target':'g'}")},
        {LEVEL("{'type':'beast','kind':'rat','flags':['chase','wander']}"),
         "{" GROUND ",'definitions':{'d':{'flags':['wander','chase','wander'],'kind':'rat'}},"
         "'entities':[{'type':'beast','definition':'d','route':[]}]}"},
        {GATE(",'at':[3,1,0]"),
         "{" GROUND ",'entities':[{'type':'prefab','prefab':'p','at':[1,1,0]}],"
         "'prefabs':{'p':{'entities':[{'type':'gate','name':'g','at':[2,0,0]}]}}}"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        if (!have_one_hash(pairs[i][0], pairs[i][1])) {
            fail_msg("the hash moved: %s", pairs[i][1]);
        }
    }
}

static void whatever_the_simulation_reads_moves_the_hash(void **state)
{
    (void)state;
    static const char *const levels[] = {BRUSH(CUBE),
                                         BRUSH("'at':[0.001,0,0],'size':[1,1,1]"),
                                         BRUSH(CUBE ",'ramp':'+x'"),
                                         BRUSH(CUBE ",'layer':2"),
                                         BRUSH(CUBE ",'material':'ice'"),
                                         BRUSH(CUBE ",'surface':'mud'"),
                                         "{" GROUND "}",
                                         "{" GROUND ",'gravity':0}",
                                         "{" GROUND ",'gravity':1}",
                                         LEVEL("{'type':'gate'}"),
                                         GATE(""),
                                         GATE(",'yaw':1"),
                                         GATE(",'at':[0,1,0]"),
                                         GATE(",'speed':3"),
                                         GATE(",'count':3"),
                                         GATE(",'once':false"),
                                         GATE(",'key':'red'"),
                                         GATE(",'text':'red'"),
                                         GATE(",'target':'g'"),
                                         GATE(",'respawn':[1,1,1]"),
                                         GATE(",'size':[1,1,1]"),
                                         LEVEL("{'type':'beast','kind':'rat'}"),
                                         LEVEL("{'type':'beast','kind':'bat'}"),
                                         LEVEL("{'type':'beast','kind':'bat','flags':['chase']}"),
                                         LEVEL("{'type':'beast','kind':'bat','route':[[0,0,0]]}")};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        for (size_t j = 0; j < i; j++) {
            if (have_one_hash(levels[i], levels[j])) {
                fail_msg("one hash for %s and %s", levels[i], levels[j]);
            }
        }
    }
}

static void a_later_release_with_more_vocabulary_keeps_the_hash(void **state)
{
    (void)state;
    typedef struct new_beast {
        int32_t armour;
        uint32_t flags;
        uint32_t kind;
    } new_beast;
    static const char *const kind_names[] = {"yak", "bat", "rat", NULL};
    static const char *const flag_names[] = {"fly", "chase", "wander", NULL};
    static const rp_property properties[] = {
        RP_PROPERTY_INT(new_beast, armour, 3, 0, 9),
        RP_PROPERTY_FLAGS(new_beast, flags, flag_names),
        RP_PROPERTY_VARIETY(new_beast, kind, kind_names, .required = true),
        {0}};
    static const rp_kind kinds[] = {
        {.type = "ladder"}, {.type = "sign"}, RP_KIND("beast", new_beast, properties), {0}};
    const rp_game later = {.name = "sampler",
                           .kinds = kinds,
                           .surfaces = (const char *const[]){"tar", "mud", "ice", NULL}};

    const char *json = "{'brushes':[{" CUBE ",'surface':'ice'}],'entities':["
                       "{'type':'beast','kind':'rat','flags':['wander','chase']}]}";
    rp_level *before = level_from_json(&sampler_game, json);
    rp_level *after = level_from_json(&later, json);
    assert_string_equal(before->hash, after->hash);
    assert_int_equal(((const new_beast *)after->scenes->entities->properties)->kind, 2);
    assert_int_equal(after->scenes->brushes->surface, 3);
    rp_level_close(before);
    rp_level_close(after);
}

/* Boards are keyed by the hash, so the layout of the block can never change. */
static void the_block_is_laid_out_as_documented(void **state)
{
    (void)state;
    static const uint32_t expected[] = {
        0x564c5052, 1,          1,          1, /* RPLV, version, one entity */
        0,          0,                         /* no gravity */
        1,          0,          0,          0,    0x40000000,
        0x40000000, 0x40000000, 0,          1,    0,
        0, /* a brush */
        0, /* no triangles */
        4,          0x65746167, 0,          1,    0x67,
        0,          0,          0,          0, /* gate "g" */
        1,          5,          0x6e756f63, 0x74, RP_PROPERTY_TYPE_INT,
        7}; /* count */
    rp_cooked cooked =
        level_cook_json(&sampler_game, "{'brushes':[{'at':[1,1,1],'size':[2,2,2]}],"
                                       "'entities':[{'type':'gate','name':'g','count':7}]}");
    assert_int_equal(cooked.block_size, sizeof expected);
    assert_memory_equal(cooked.block, expected, sizeof expected);
    assert_string_equal(cooked.level->hash, "9a50d07c62267617e493507b54f04cfa");
    rp_cooked_free(&cooked);
}

#define PORTAL(name, scene, door) \
    "{'type':'portal','name':'" name "','to':{'scene':'" scene "','door':'" door "'}}"

static rp_level *town_with(const char *cellar)
{
    const level_file files[] = {
        {"game/levels/town.json",
         LEVEL("{'type':'gate','key':'red'}," PORTAL("down", "../scenes/./cellar.json", "up"))},
        {"game/scenes/cellar.json", cellar},
        {"game/beasts.json", "{'pest':{'kind':'bat'}}"},
        {0}};
    return level_from_files(&sampler_game, files);
}

#define CELLAR(more)                                                     \
    "{" GROUND ",'definitions':'../beasts.json','entities':["            \
    "{'type':'beast','definition':'pest'},{'type':'gate','key':'blue'}," \
    "{'type':'gate','key':'red'" more "}," PORTAL("up", "../levels/town.json", "down") "]}"

static void doors_join_scenes_that_share_their_key_colours(void **state)
{
    (void)state;
    rp_level *level = town_with(CELLAR(""));
    assert_int_equal(level->scene_count, 2);
    const rp_placement *town = level->scenes[0].entities;
    const rp_placement *cellar = level->scenes[1].entities;
    rp_destination down = ((const sample_portal *)town[1].properties)->to;
    rp_destination up = ((const sample_portal *)cellar[3].properties)->to;
    assert_true(down.scene == 1 && down.entity == 3 && up.scene == 0 && up.entity == 1);
    assert_int_equal(((const sample_beast *)cellar[0].properties)->kind, 1);
    assert_int_equal(((const sample_gate *)town[0].properties)->key, 1);
    assert_int_equal(((const sample_gate *)cellar[1].properties)->key, 2);
    assert_int_equal(((const sample_gate *)cellar[2].properties)->key, 1);

    rp_level *edited = town_with(CELLAR(",'speed':4"));
    assert_string_not_equal(level->hash, edited->hash);
    rp_level_close(edited);
    rp_level_close(level);
}

static void renaming_the_files_keeps_the_hash(void **state)
{
    (void)state;
    const level_file before[] = {{"a.json", LEVEL(PORTAL("x", "b.json", "y"))},
                                 {"b.json", LEVEL(PORTAL("y", "a.json", "x"))},
                                 {0}};
    const level_file after[] = {{"./one/c.json", LEVEL(PORTAL("x", "../d.json", "y"))},
                                {"d.json", LEVEL(PORTAL("y", "one/c.json", "x"))},
                                {0}};
    rp_level *first = level_from_files(&sampler_game, before);
    rp_level *second = level_from_files(&sampler_game, after);
    assert_string_equal(first->hash, second->hash);
    rp_level_close(first);
    rp_level_close(second);
}

static void a_broken_link_and_a_fault_behind_a_door_are_found_together(void **state)
{
    (void)state;
    const level_file files[] = {
        {"a.json",
         LEVEL(PORTAL("1", "lost.json", "y") "," PORTAL("2", "b.json", "stair") "," PORTAL(
             "3", "/b.json", "y") "," PORTAL("4", "c.json", "y") "," PORTAL("5", "b.json",
                                                                            "lamp"))},
        {"b.json",
         LEVEL("{'type':'gate','name':'stairs','speed':70},{'type':'torch','name':'lamp'}")},
        {"c.json", "{'version':9}"},
        {0}};
    rp_cooked cooked = level_cook_files(&sampler_game, files);
    assert_level_error(&cooked, "entities[0].to.scene (portal \"1\"): there is no file lost.json");
    assert_level_error(&cooked, "\"stair\" names no entity in b.json; did you mean \"stairs\"?");
    assert_level_error(&cooked, "must be a path from this file's folder");
    assert_level_error(&cooked, "leads nowhere, as the torch \"lamp\" in b.json is skipped");
    assert_level_error(&cooked, "70 is too fast");
    assert_level_error(&cooked, "c.json:1:12: error: version: version 9");
    assert_string_equal(cooked.findings[4].file, "b.json");
    rp_cooked_free(&cooked);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spelling_and_what_is_only_drawn_keep_the_hash),
        cmocka_unit_test(whatever_the_simulation_reads_moves_the_hash),
        cmocka_unit_test(a_later_release_with_more_vocabulary_keeps_the_hash),
        cmocka_unit_test(the_block_is_laid_out_as_documented),
        cmocka_unit_test(doors_join_scenes_that_share_their_key_colours),
        cmocka_unit_test(renaming_the_files_keeps_the_hash),
        cmocka_unit_test(a_broken_link_and_a_fault_behind_a_door_are_found_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
