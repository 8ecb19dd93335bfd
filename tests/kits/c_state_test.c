/* How a game describes its state to the C kit: structs, lists, narrow numbers, and mistakes. */
#include "tests/kits/c/support.h"

#include <math.h>

enum {
    MOST_BODIES = 40,
    FIELD_WORDS = 70000 /* more than one run of the history can hold */
};

typedef struct vector {
    float x;
    float y;
} vector;

typedef struct body {
    double mass;
    vector at;
    int32_t id;
    float spin;
} body;

typedef struct narrow {
    int8_t a;
    uint8_t b;
    int16_t c;
    uint16_t d;
    bool e;
    int64_t f;
} narrow;

static const rpk_field vector_fields[] = {RPK_FIELD(vector, x, RPK_F32),
                                          RPK_FIELD(vector, y, RPK_F32), RPK_END_OF_FIELDS};
static const rpk_field body_fields[] = {
    RPK_FIELD(body, mass, RPK_F64), RPK_STRUCT(body, at, vector_fields),
    RPK_FIELD(body, id, RPK_I32), RPK_FIELD_IN(body, spin, RPK_F32, -0.1, 0.1), RPK_END_OF_FIELDS};
static const rpk_field narrow_fields[] = {RPK_FIELD(narrow, a, RPK_I8),
                                          RPK_FIELD(narrow, b, RPK_U8),
                                          RPK_FIELD(narrow, c, RPK_I16),
                                          RPK_FIELD(narrow, d, RPK_U16),
                                          RPK_FIELD(narrow, e, RPK_BOOL),
                                          RPK_FIELD(narrow, f, RPK_I64),
                                          RPK_END_OF_FIELDS};

/* The tests change this world themselves, between steps that do nothing. */
static struct {
    body bodies[MOST_BODIES];
    size_t count;
    narrow small;
    char raw[3];
    uint32_t field[FIELD_WORDS];
    int mistake;
} world;

static rpk_error error;

static void *begin(const char *level, size_t size, uint32_t seed)
{
    (void)level, (void)size, (void)seed;
    return &world;
}

static void step(void *data, const int32_t *input)
{
    (void)data, (void)input;
}

static rpk_result result(void *data)
{
    (void)data;
    return (rpk_result){RPK_PLAYING};
}

static rpk_game game_with(void (*state)(void *, rpk_io *))
{
    return (rpk_game){
        "state",         "1", .begin = begin, .step = step, .state = state, .result = result,
        .restores = true};
}

static void describe_rest(rpk_io *io)
{
    rpk_section(io, "rest");
    rpk_array(io, "small");
    rpk_structs(io, &world.small, 1, sizeof(narrow), narrow_fields);
    rpk_end(io);
    rpk_bytes(io, "raw", world.raw, sizeof world.raw);
}

static void describe(void *data, rpk_io *io)
{
    (void)data;
    world.count = rpk_list(io, "bodies", world.count, MOST_BODIES);
    rpk_structs(io, world.bodies, world.count, sizeof(body), body_fields);
    rpk_end(io);
    describe_rest(io);
}

static void describe_with_a_call_for_each(void *data, rpk_io *io)
{
    (void)data;
    world.count = rpk_list(io, "bodies", world.count, MOST_BODIES);
    for (body *each = world.bodies; each < world.bodies + world.count; each++) {
        rpk_group(io, NULL);
        rpk_f64(io, "mass", &each->mass);
        rpk_struct(io, "at", &each->at, vector_fields);
        rpk_i32(io, "id", &each->id);
        rpk_f32(io, "spin", &each->spin);
        rpk_end(io);
    }
    rpk_end(io);
    describe_rest(io);
}

static int clear_world(void **state)
{
    (void)state;
    memset(&world, 0, sizeof world);
    return 0;
}

static void assert_answer(const char *more, const char *expected)
{
    rpk_game game = game_with(describe);
    char request[1024];
    snprintf(request, sizeof request,
             "{\"id\":1,\"op\":\"replay\",\"path\":\"/dev/null\",\"statesAt\":[1],"
             "\"tape\":{\"seed\":1,\"steps\":1,\"tracks\":{}}%s}",
             more);
    char *answer = rpk_runner_answer(&game, request, strlen(request), NULL);
    assert_contains(answer, expected);
    rpk_free(answer);
}

static void assert_poke(const char *path, const char *value, const char *expected)
{
    char pokes[256];
    snprintf(pokes, sizeof pokes, ",\"pokes\":[{\"step\":1,\"path\":\"%s\",\"value\":%s}]", path,
             value);
    assert_answer(pokes, expected);
}

static void structs_and_narrow_numbers_show_in_the_snapshot(void **state)
{
    (void)state;
    world.count = 1;
    world.bodies[0] = (body){INFINITY, {0.1f, -2}, -1, 0};
    world.small = (narrow){-128, 255, -32768, 65535, true, INT64_MIN};
    memcpy(world.raw, "abc", 3);
    assert_answer(
        "", "{\"state\":{\"bodies\":[{\"mass\":\"Infinity\",\"at\":{\"x\":0.1,\"y\":-2},\"id\":-1,"
            "\"spin\":0}]},\"rest\":{\"small\":[{\"a\":-128,\"b\":255,\"c\":-32768,\"d\":65535,"
            "\"e\":true,\"f\":\"-9223372036854775808\"}],\"raw\":\"YWJj\"}}");
}

static void poke_writes_one_member_if_it_fits(void **state)
{
    (void)state;
    world.count = 2;
    assert_poke("state.bodies[1].at.y", "2.5", "\"y\":2.5");
    assert_poke("state.bodies[1].spin", "0.1", "\"spin\":0.1");
    assert_poke("rest.small[0].a", "-3", "{\"a\":-3,\"b\":0,");
    assert_poke("rest.small[0].f", "-5", "\"f\":\"-5\"");
    assert_poke("rest.raw", "\"eHl6\"", "eHl6");
    assert_memory_equal(world.raw, "xyz", 3);
    assert_poke("state.bodies[1].spin", "0.11", "spin: it is outside its range of -0.1 to 0.1");
    assert_poke("state.bodies[0].at.x", "1e39", "x: it must be a number that a 32-bit float");
    assert_poke("rest.small[0].b", "256", "b: it must be a whole number from 0 to 255");
    assert_poke("rest.small[0].f", "\"9223372036854775808\"", "f: it must be a whole number of 64");
    assert_poke("rest.raw", "\"eHk=\"", "raw: it has 2 bytes, but must have 3");
}

static uint32_t draw(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

/* Negative ids and the low words of doubles have the bits of NaN floats, and must not be taken for
 * them. */
static void change_at_random(uint32_t *seed)
{
    world.count = draw(seed) % 3 == 0 ? draw(seed) % (MOST_BODIES + 1) : world.count;
    double mass = draw(seed) % 50 == 0 ? 1e308 : 1.0 / (1 + draw(seed));
    world.bodies[draw(seed) % MOST_BODIES] =
        (body){mass, {(float)draw(seed), -INFINITY}, -(int32_t)(draw(seed) % 9), 0};
    world.small.c = (int16_t)(draw(seed) % 3 - 1);
}

/* The snapshot of step 0 always comes from a pass that takes the names. */
static void tables_and_history_agree_with_a_call_for_each_value(void **state)
{
    (void)state;
    rpk_game game = game_with(describe);
    rpk_game plain = game_with(describe_with_a_call_for_each);
    rpk_recorder *named = begin_run(&game, 0);
    rpk_recorder *fast = begin_run(&game, RPK_NO_HISTORY);
    rpk_recorder *fast_calls = begin_run(&plain, RPK_NO_HISTORY);
    char *snapshots[200];
    uint32_t seed = 1;
    for (size_t i = 0; i < 200; i++) {
        change_at_random(&seed);
        assert_true(rpk_recorder_step(named, NULL, NULL) && rpk_recorder_step(fast, NULL, NULL));
        assert_true(rpk_recorder_step(fast_calls, NULL, NULL));
        rpk_recorder *now = begin_run(&plain, 100000);
        snapshots[i] = rpk_recorder_snapshot(now, 0, NULL, NULL);
        rpk_recorder_destroy(now);
    }
    assert_same_text(rpk_recorder_demo(named, NULL, NULL), rpk_recorder_demo(fast, NULL, NULL));
    assert_same_text(rpk_recorder_demo(named, NULL, NULL),
                     rpk_recorder_demo(fast_calls, NULL, NULL));
    for (uint32_t i = 0; i < 200; i++) {
        assert_same_text(snapshots[i], rpk_recorder_snapshot(named, i + 1, NULL, NULL));
    }
    assert_true(rpk_recorder_rewind(named, 77, NULL));
    rpk_recorder_destroy(named);
    rpk_recorder_destroy(fast);
    rpk_recorder_destroy(fast_calls);
}

static void describe_field(void *data, rpk_io *io)
{
    (void)data;
    rpk_bytes(io, "field", world.field, sizeof world.field);
}

static void history_holds_changes_that_are_far_apart(void **state)
{
    (void)state;
    rpk_game game = game_with(describe_field);
    rpk_recorder *run = begin_run(&game, 0);
    world.field[FIELD_WORDS - 2] = 5;
    assert_true(rpk_recorder_step(run, NULL, NULL));
    memset(world.field, 1, sizeof world.field);
    assert_true(rpk_recorder_step(run, NULL, NULL));
    assert_true(rpk_recorder_rewind(run, 1, NULL));
    assert_int_equal(world.field[FIELD_WORDS - 2], 5);
    assert_int_equal(world.field[FIELD_WORDS - 1], 0);
    rpk_recorder_destroy(run);
}

static void describe_variant(void *data, rpk_io *io)
{
    (void)data;
    char name[] = {(char)('a' + world.count % 2), '\0'};
    rpk_value(io, name, world.count < 2 ? RPK_U32 : RPK_I32, world.field, 0, 0);
}

static void history_follows_a_name_or_a_type_that_changes(void **state)
{
    (void)state;
    static const size_t variants[] = {0, 0, 1, 1, 3, 0};
    static const char *const expected[] = {"a\":4294967295", "b\":4294967295", "", "b\":-1"};
    rpk_game game = game_with(describe_variant);
    world.field[0] = UINT32_MAX;
    rpk_recorder *run = begin_run(&game, 0);
    for (uint32_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        world.count = variants[i];
        assert_true(rpk_recorder_step(run, NULL, NULL));
        char *snapshot = rpk_recorder_snapshot(run, i + 1, NULL, NULL);
        assert_contains(snapshot, expected[world.count]);
        rpk_free(snapshot);
    }
    rpk_recorder_destroy(run);
}

static void nan_is_found_in_every_float_of_copied_structs(void **state)
{
    (void)state;
    static const char *const names[] = {"mass", "at.x", "at.y", "spin"};
    rpk_game game = game_with(describe);
    world.count = 7;
    for (size_t i = 0; i < 7 * 4; i++) {
        rpk_recorder *run = begin_run(&game, RPK_NO_HISTORY);
        float values[4] = {0};
        values[i % 4] = i % 3 ? NAN : -NAN;
        world.bodies[i / 4] = (body){values[0], {values[1], values[2]}, 0, values[3]};
        assert_false(rpk_recorder_step(run, NULL, &error));
        char expected[64];
        snprintf(expected, sizeof expected, "step 1: state.bodies[%zu].%s is NaN", i / 4,
                 names[i % 4]);
        assert_string_equal(error.message, expected);
        world.bodies[i / 4] = (body){0};
        rpk_recorder_destroy(run);
    }
}

static const char *const mistakes[] = {
    "duplicate key (at a.n",
    "a: it has \"x.y\" for a name",
    "a.open: it lacks its rpk_end",
    "a.n: it is followed by an rpk_end that ends nothing",
    "a.all: it is a list of 2, but 0 items were named",
    "is nested more than 32 deep",
    "the state has more than 32 sections",
    "\"a\", whose 1 bytes do not fit",
    "step 1: the state must have the same sections at every step, but \"b\" is new",
};

static void describe_wrongly(void *data, rpk_io *io)
{
    (void)data;
    static const rpk_field too_wide[] = {RPK_FIELD(narrow, a, RPK_I32), RPK_END_OF_FIELDS};
    rpk_section(io, "a");
    rpk_u32(io, "n", world.field);
    switch (world.mistake) {
    case 0:
    case 1:
        rpk_u32(io, world.mistake == 0 ? "n" : "x.y", world.field);
        break;
    case 2:
        rpk_group(io, "open");
        break;
    case 3:
        rpk_end(io);
        break;
    case 4:
        rpk_list(io, "all", 2, 2);
        rpk_end(io);
        break;
    case 5:
    case 6:
        for (int i = 0; i < 40; i++) {
            (world.mistake == 5 ? rpk_group : rpk_section)(io, "more");
        }
        break;
    case 7:
        rpk_struct(io, "small", &world.small, too_wide);
        break;
    default:
        if (world.count > 0) {
            rpk_section(io, "b");
        }
    }
}

static void mistake_in_a_description_is_named(void **state)
{
    (void)state;
    rpk_game game = game_with(describe_wrongly);
    for (world.mistake = 0; world.mistake < (int)(sizeof mistakes / sizeof *mistakes);
         world.mistake++) {
        world.count = 0;
        rpk_recorder *run = rpk_recorder_create(&game, NULL, 0, 0, NULL, &error);
        world.count = 1;
        assert_false(run && rpk_recorder_step(run, NULL, &error));
        assert_contains(error.message, mistakes[world.mistake]);
        rpk_recorder_destroy(run);
    }
}

static char *replay_probe(unsigned steps, const char *more)
{
    char request[512];
    snprintf(request, sizeof request,
             "{\"id\":1,\"op\":\"replay\",\"path\":\"LICENSE\",\"digestsAt\":[3],"
             "\"tape\":{\"seed\":1,\"steps\":%u,\"tracks\":{\"push\":[1,1]}}%s}",
             steps, more);
    return rpk_runner_answer(&probe_game, request, strlen(request), NULL);
}

static void digest_of_a_step_allocates_nothing(void **state)
{
    (void)state;
    counted_memory few = {0};
    counted_memory many = {0};
    rpk_set_allocator(reallocate_counting, &few);
    rpk_free(replay_probe(10, ""));
    rpk_set_allocator(reallocate_counting, &many);
    rpk_free(replay_probe(10000, ""));
    rpk_set_allocator(NULL, NULL);
    assert_true(few.allocations > 0);
    assert_int_equal(many.allocations, few.allocations);
}

static const char everything[] =
    ",\"trail\":true,\"sections\":true,\"synctest\":true,\"statesAt\":[0,4],"
    "\"pokes\":[{\"step\":2,\"path\":\"world.title\",\"value\":\"x\"}]";
static char *expected_answer;

static void answer_despite_failure(void)
{
    char *answer = replay_probe(5, everything);
    if (answer && !strstr(answer, "\"code\":\"busy\"")) {
        assert_string_equal(answer, expected_answer);
    }
    rpk_free(answer);
}

static void runner_without_memory_is_busy_and_blames_no_demo(void **state)
{
    (void)state;
    expected_answer = replay_probe(5, everything);
    assert_contains(expected_answer, "\"title\":\"x\"");
    fail_each_allocation(answer_despite_failure);
    rpk_free(expected_answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(structs_and_narrow_numbers_show_in_the_snapshot, clear_world),
        cmocka_unit_test_setup(poke_writes_one_member_if_it_fits, clear_world),
        cmocka_unit_test_setup(tables_and_history_agree_with_a_call_for_each_value, clear_world),
        cmocka_unit_test_setup(history_holds_changes_that_are_far_apart, clear_world),
        cmocka_unit_test_setup(history_follows_a_name_or_a_type_that_changes, clear_world),
        cmocka_unit_test_setup(nan_is_found_in_every_float_of_copied_structs, clear_world),
        cmocka_unit_test_setup(mistake_in_a_description_is_named, clear_world),
        cmocka_unit_test(digest_of_a_step_allocates_nothing),
        cmocka_unit_test(runner_without_memory_is_busy_and_blames_no_demo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
