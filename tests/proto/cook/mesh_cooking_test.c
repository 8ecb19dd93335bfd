/* Triangles from heightfields and from .glb files, which these tests put together by hand. */
#include "tests/support/sampler.h"

#include "proto/base/bytes.h"

#include <string.h>

/* A square of side 2 on the ground, in each of the forms that the accessors below describe. */
static const struct {
    float corners[4][3];
    float interleaved[4][4];
    float unindexed[6][3];
    uint32_t wide[6];
    uint16_t medium[6];
    int16_t quantized[4][4];
    uint8_t narrow[8];
} binary = {{{0, 0, 0}, {0, 0, 2}, {2, 0, 0}, {2, 0, 2}},
            {{9, 0, 0, 0}, {9, 0, 0, 2}, {9, 2, 0, 0}, {9, 2, 0, 2}},
            {{2, 0, 2}, {2, 0, 0}, {0, 0, 2}, {0, 0, 0}, {0, 0, 2}, {2, 0, 0}},
            {0, 1, 2, 2, 1, 3},
            {3, 2, 1, 1, 2, 0},
            {{0, 0, 0}, {0, 0, -32768}, {-32767, 0, 0}, {-32767, 0, -32767}},
            {1, 3, 2, 0, 0, 1, 4, 0}};

#define ACCESSOR(view, offset, component, count, type)                             \
    "{'bufferView':" #view ",'byteOffset':" #offset ",'componentType':" #component \
    ",'count':" #count ",'type':'" type "','normalized':true}"

/* clang-format off */
#define DATA \
    "'buffers':[{'byteLength':260}]," \
    "'bufferViews':[{'buffer':0,'byteLength':260}," \
                   "{'buffer':0,'byteOffset':48,'byteLength':64,'byteStride':16}," \
                   "{'buffer':0,'byteOffset':220,'byteLength':32,'byteStride':8}]," \
    "'accessors':[" \
        ACCESSOR(0, 0, 5126, 4, "VEC3") ","     /* 0: corners */ \
        ACCESSOR(1, 4, 5126, 4, "VEC3") ","     /* 1: interleaved */ \
        ACCESSOR(0, 112, 5126, 6, "VEC3") ","   /* 2: unindexed */ \
        ACCESSOR(0, 184, 5125, 6, "SCALAR") "," /* 3: wide */ \
        ACCESSOR(0, 208, 5123, 6, "SCALAR") "," /* 4: medium */ \
        ACCESSOR(2, 0, 5122, 4, "VEC3") ","     /* 5: quantized */ \
        ACCESSOR(0, 252, 5121, 4, "SCALAR") "," /* 6: a fan */ \
        ACCESSOR(0, 256, 5121, 3, "SCALAR") "," /* 7: an index out of range */ \
        ACCESSOR(0, 240, 5126, 4, "VEC3") "]"   /* 8: past the end */
/* clang-format on */

#define PRIMITIVE(positions, more) "{'attributes':{'POSITION':" #positions "}" more "}"
#define GLTF(nodes, primitives)                                                          \
    "{'scenes':[{'nodes':[0]}],'nodes':[" nodes "],'meshes':[{'primitives':[" primitives \
    "]}]," DATA "}"
#define SQUARE PRIMITIVE(0, ",'indices':3")
#define PLAIN "{'mesh':0}"

static buffer make_glb(const char *json)
{
    uint32_t json_size = (uint32_t)(strlen(json) + 3) / 4 * 4;
    uint32_t header[] = {0x46546c67, 2, 28 + json_size + sizeof binary, json_size, 0x4e4f534a};
    uint32_t binary_header[] = {sizeof binary, 0x004e4942};
    buffer file = {0};
    buffer_append(&file, header, sizeof header);
    buffer_printf(&file, "%-*s", (int)json_size, json);
    for (char *quote = file.data + sizeof header; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    buffer_append(&file, binary_header, sizeof binary_header);
    buffer_append(&file, &binary, sizeof binary);
    return file;
}

static rp_cooked cook_file(bytes glb)
{
    const level_file files[] = {{"a.json", "{'lights':[{}]}"}, {"a.glb", glb.data, glb.size}, {0}};
    return level_cook_files(&sampler_game, files);
}

static rp_cooked cook_gltf(const char *json)
{
    buffer file = make_glb(json);
    rp_cooked cooked = cook_file(buffer_bytes(&file));
    buffer_free(&file);
    return cooked;
}

static void assert_all_face_up(const rp_scene *scene)
{
    for (uint32_t i = 0; i < scene->triangle_count; i++) {
        const rp_triangle *each = &scene->triangles[i];
        assert_true(rp_cross(rp_sub(each->b, each->a), rp_sub(each->c, each->a)).y > 0);
    }
}

static void index_width_stride_mode_and_node_tree_keep_the_hash(void **state)
{
    (void)state;
    static const char *const forms[] = {
        GLTF(PLAIN, PRIMITIVE(0, ",'indices':4")),
        GLTF(PLAIN, PRIMITIVE(1, ",'indices':3")),
        GLTF(PLAIN, PRIMITIVE(2, ",'material':0")),
        GLTF(PLAIN, PRIMITIVE(0, ",'mode':5")),
        GLTF(PLAIN, PRIMITIVE(0, ",'mode':6,'indices':6")),
        GLTF(PLAIN, SQUARE "," PRIMITIVE(2, "") "," PRIMITIVE(0, ",'mode':1")),
        GLTF("{'mesh':0,'scale':[-2,1,-2]}", PRIMITIVE(5, ",'indices':3")),
        GLTF("{'children':[1],'translation':[0.1,7.3,0]},{'mesh':0,'translation':[-0.1,-7.3,0]}",
             SQUARE),
        GLTF("{'children':[1],'rotation':[0,0.7071068,0,0.7071068]},"
             "{'mesh':0,'matrix':[0,0,1,0,0,1,0,0,-1,0,0,0,0,0,0,1]}",
             SQUARE)};
    rp_cooked plain = cook_gltf(GLTF(PLAIN, SQUARE));
    assert_int_equal(plain.level->scenes->triangle_count, 2);
    assert_all_face_up(plain.level->scenes);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        rp_cooked cooked = cook_gltf(forms[i]);
        if (!cooked.level || strcmp(cooked.level->hash, plain.level->hash) != 0) {
            fail_msg("form %zu differs: %s", i, cooked.level ? "" : cooked.findings->text);
        }
        rp_cooked_free(&cooked);
    }
    rp_cooked moved = cook_gltf(GLTF("{'mesh':0,'translation':[0,0.001,0]}", SQUARE));
    assert_string_not_equal(moved.level->hash, plain.level->hash);
    rp_cooked_free(&moved);
    rp_cooked_free(&plain);
}

static void a_child_is_scaled_then_turned_then_moved_and_a_mirror_keeps_it_facing_up(void **state)
{
    (void)state;
    rp_cooked cooked = cook_gltf(
        GLTF("{'children':[1],'translation':[10,1,0],'rotation':[0,0.7071068,0,0.7071068]},"
             "{'mesh':0,'scale':[-3,1,1]}",
             SQUARE));
    const rp_scene *scene = cooked.level->scenes;
    assert_vector(scene->triangles[0].a, 10, 1, 0);
    assert_vector(scene->triangles[0].b, 10, 1, 6);
    assert_vector(scene->triangles[0].c, 12, 1, 0);
    assert_all_face_up(scene);
    rp_cooked_free(&cooked);
}

static void what_is_broken_or_unsupported_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'extensionsRequired':['KHR_texture_transform','KHR_draco_mesh_compression']}",
         "KHR_draco_mesh_compression is not supported; export without Draco"},
        {"{'nodes':[],}", "its JSON, at 1:"},
        {"{}", "no scene"},
        {GLTF("{'children':[0]}", SQUARE), "nodes[0]: it has two parents, is its own ancestor"},
        {GLTF("{'mesh':1}", SQUARE), "there is no meshes[1]"},
        {GLTF("{'mesh':0,'scale':[1,1]}", SQUARE), "scale must be 3 numbers"},
        {GLTF("{'mesh':0,'scale':[1e9,1,1]}", SQUARE), "beyond the level's extent"},
        {GLTF(PLAIN, PRIMITIVE(0, "")), "4 vertices do not make whole triangles"},
        {GLTF(PLAIN, PRIMITIVE(3, "")), "positions must be VEC3"},
        {GLTF(PLAIN, PRIMITIVE(0, ",'indices':7")), "primitives[0]: the index 4 is out of range"},
        {GLTF(PLAIN, PRIMITIVE(8, "")), "accessors[8]: it is empty, or reaches past the end"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rp_cooked cooked = cook_gltf(cases[i][0]);
        assert_level_error(&cooked, cases[i][1]);
        assert_string_equal(cooked.findings->file, "a.glb");
        rp_cooked_free(&cooked);
    }
}

static void a_file_cut_anywhere_is_refused_and_a_changed_byte_does_no_harm(void **state)
{
    (void)state;
    buffer file = make_glb(GLTF("{'children':[1]},{'mesh':0,'scale':[1,2,3]}",
                                PRIMITIVE(1, ",'indices':4") "," PRIMITIVE(5, ",'mode':5")));
    for (size_t at = 1; at < file.size; at++) {
        rp_cooked cut = cook_file((bytes){file.data, at});
        assert_int_equal(cut.error_count, 1);
        rp_cooked_free(&cut);

        char original = file.data[at];
        for (const char *change = "09\x7f\xff"; *change; change++) {
            file.data[at] = *change;
            rp_cooked changed = cook_file(buffer_bytes(&file));
            assert_true(changed.level || changed.error_count > 0);
            rp_cooked_free(&changed);
        }
        file.data[at] = original;
    }
    buffer_free(&file);
}

/* The heights 1, 2, 3 in the first row and 4, 5, 6 in the second. */
#define HEIGHTS "'heights':'AACAPwAAAEAAAEBAAACAQAAAoEAAAMBA'"

static void a_heightfield_is_two_triangles_a_cell_at_the_heights_given(void **state)
{
    (void)state;
    rp_level *level = level_from_json(
        &sampler_game,
        "{'heightfield':{'columns':3,'rows':2,'cellSize':0.5,'origin':[10,99,20]," HEIGHTS "}}");
    const rp_scene *scene = level->scenes;
    assert_int_equal(scene->triangle_count, 4);
    assert_all_face_up(scene);
    assert_vector(scene->triangles[0].a, 10, 1, 20);
    assert_vector(scene->triangles[0].b, 10, 4, 20.5f);
    assert_vector(scene->triangles[0].c, 10.5f, 5, 20.5f);
    assert_vector(scene->triangles[3].c, 11, 3, 20);
    rp_level_close(level);

    assert_level_refused("{'heightfield':{'columns':3,'rows':3," HEIGHTS "}}", "holds 24 bytes");
    assert_level_refused("{'heightfield':{'columns':6,'rows':1," HEIGHTS "}}", "rows: must be");
    assert_level_refused("{'heightfield':{'columns':2,'rows':2,'heights':'?'}}", "must be base64");
    assert_level_refused(
        "{'heightfield':{'columns':2,'rows':2,'heights':'AADAfwAAAAAAAAAAAAAAAA=='}}",
        "not a finite number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(index_width_stride_mode_and_node_tree_keep_the_hash),
        cmocka_unit_test(a_child_is_scaled_then_turned_then_moved_and_a_mirror_keeps_it_facing_up),
        cmocka_unit_test(what_is_broken_or_unsupported_is_named),
        cmocka_unit_test(a_file_cut_anywhere_is_refused_and_a_changed_byte_does_no_harm),
        cmocka_unit_test(a_heightfield_is_two_triangles_a_cell_at_the_heights_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
