/* The game of kits/vectors. It names its values in each of the kit's ways. */
#include "tests/kits/c/probe.h"

#include <math.h>
#include <stdlib.h>

probe_fault probe_has_fault;
static int worlds_begun;

static void *begin(const char *level, size_t size, uint32_t seed)
{
    probe_world *world = malloc(sizeof *world);
    if (world) {
        *world = (probe_world){(int32_t)size, -0.0, .random = seed, .mask = UINT64_MAX,
                               .title = "\xc3\xa9\"\xe2\x9c\x93"};
        world->head_size = size < sizeof world->head ? size : sizeof world->head;
        memcpy(world->head, level, world->head_size);
        worlds_begun++;
    }
    return world;
}

static void push(probe_world *world, int32_t turn)
{
    world->fuel--;
    world->score = (int32_t)((uint32_t)world->score + 1);
    world->x += probe_has_fault == PROBE_NAN && world->score == 3 ? NAN : turn / 3.0;
    world->last[0] = world->last[1];
    world->last[1] = turn;
    if (world->mark_count == 3) {
        memmove(world->marks, world->marks + 1, --world->mark_count * sizeof *world->marks);
    }
    world->marks[world->mark_count++] = (probe_mark){world->score, (float)turn / 4};
}

static void step(void *data, const int32_t *input)
{
    probe_world *world = data;
    world->random = world->random * 1664525 + 1013904223;
    world->lit = world->random >> 31;
    world->total = (int64_t)((uint64_t)world->total + (uint64_t)input[2]);
    if (input[0] == 1 && world->fuel > 0) {
        push(world, input[1]);
    }
    if (++world->age == 30 && probe_has_fault == PROBE_FORGETFUL) {
        world->score += 100;
    }
    if (world->age == 30 && probe_has_fault == PROBE_LEAKY) {
        world->score += worlds_begun;
    }
}

static void state(void *data, rpk_io *io)
{
    static const rpk_field mark_fields[] = {RPK_FIELD(probe_mark, id, RPK_I32),
                                            RPK_FIELD(probe_mark, at, RPK_F32), RPK_END_OF_FIELDS};
    probe_world *world = data;
    rpk_section(io, "ship");
    rpk_i32_in(io, "fuel", &world->fuel, 0, 1000);
    rpk_group(io, "body");
    rpk_f64(io, "x", &world->x);
    rpk_bool(io, "lit", &world->lit);
    rpk_end(io);
    rpk_array(io, "last");
    rpk_numbers(io, world->last, 2, RPK_I32);
    rpk_end(io);

    rpk_section(io, "world");
    rpk_u32(io, "random", &world->random);
    rpk_i64(io, "total", &world->total);
    rpk_u64(io, "mask", &world->mask);
    const void *head = rpk_blob(io, "head", world->head, &world->head_size, sizeof world->head);
    if (head) {
        memcpy(world->head, head, world->head_size);
    }
    rpk_text(io, "title", world->title, sizeof world->title);
    rpk_i32(io, "score", &world->score);

    rpk_section(io, "marks");
    world->mark_count = rpk_list(io, "all", world->mark_count, 3);
    rpk_structs(io, world->marks, world->mark_count, sizeof *world->marks, mark_fields);
    rpk_end(io);
}

static rpk_result result(void *data)
{
    const probe_world *world = data;
    return (rpk_result){world->fuel == 0 ? RPK_COMPLETE : RPK_PLAYING, {world->score}};
}

/* The file is a number of steps, of at most three digits. */
static const char *import_steps(rpk_import *into, const char *file, const void *data, size_t size)
{
    long steps = size <= 3 ? strtol(data, NULL, 10) : 0;
    if (steps <= 0) {
        return "expected a number of steps";
    }
    rpk_import_seed(into, 1);
    rpk_import_label(into, "level", file);
    for (long i = 0; i < steps; i++) {
        rpk_import_step(into, (int32_t[]){1, 0, 0});
    }
    return NULL;
}

const rpk_game probe_game = {
    .name = "probe",
    .version = "1",
    .inputs = {{"push", 0, 1}, {"turn", -127, 127}, {"big", INT32_MIN, INT32_MAX}},
    .channels = {"score"},
    .begin = begin,
    .end = free,
    .step = step,
    .state = state,
    .result = result,
    .restores = true,
    .import_replay = import_steps,
};
