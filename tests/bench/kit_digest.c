/* The C kit's cost for a step of 1,000 values, beside hashing their bytes bare.
 * kit_digest bare|replay|record|resize table|calls STEPS prints {"cpu", "allocations"}.
 * The game's step changes one struct. `replay` is a whole replay by the runner. `resize` is a
 * recording in which every step also changes the length of the list. */
#include "kits/c/runproof_kit.h"
#include "kits/c/src/digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROCKS = 200
};

typedef struct rock {
    int32_t hits;
    float x, y, vx, vy;
} rock;

static const rpk_field rock_fields[] = {
    RPK_FIELD(rock, hits, RPK_I32), RPK_FIELD(rock, x, RPK_F32),  RPK_FIELD(rock, y, RPK_F32),
    RPK_FIELD(rock, vx, RPK_F32),   RPK_FIELD(rock, vy, RPK_F32), RPK_END_OF_FIELDS};

static union {
    rock rocks[ROCKS];
    uint32_t words[ROCKS * sizeof(rock) / sizeof(uint32_t)];
} world;
static size_t rock_count = ROCKS;
static bool resizes;
static unsigned steps_played;
static size_t allocations;

static void *begin(const char *level, size_t size, uint32_t seed)
{
    (void)level, (void)size, (void)seed;
    for (int i = 0; i < ROCKS; i++) {
        world.rocks[i] = (rock){-i, (float)i, 1.5f, 0.25f, -2};
    }
    return world.rocks;
}

static void step(void *rocks, const int32_t *input)
{
    (void)input;
    ((rock *)rocks)[steps_played++ % ROCKS].x += 0.25f;
    rock_count = ROCKS - (resizes && steps_played % 2);
}

static void describe_by_table(void *rocks, rpk_io *io)
{
    size_t count = rpk_list(io, "rocks", rock_count, ROCKS);
    rpk_structs(io, rocks, count, sizeof(rock), rock_fields);
    rpk_end(io);
}

static void describe_by_calls(void *rocks, rpk_io *io)
{
    size_t count = rpk_list(io, "rocks", rock_count, ROCKS);
    for (rock *each = rocks; each < (rock *)rocks + count; each++) {
        rpk_group(io, NULL);
        rpk_i32(io, "hits", &each->hits);
        rpk_f32(io, "x", &each->x);
        rpk_f32(io, "y", &each->y);
        rpk_f32(io, "vx", &each->vx);
        rpk_f32(io, "vy", &each->vy);
        rpk_end(io);
    }
    rpk_end(io);
}

static rpk_result result(void *rocks)
{
    (void)rocks;
    return (rpk_result){RPK_PLAYING};
}

static void *reallocate(void *context, void *block, size_t size)
{
    (void)context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    allocations++;
    return realloc(block, size);
}

static bool hash_bare(long steps)
{
    uint64_t all = 0;
    begin("", 0, 0);
    for (long i = 0; i < steps; i++) {
        step(world.rocks, NULL);
        all |= digest_words(world.words, sizeof world.words / sizeof *world.words);
    }
    return all != 0;
}

static bool replay(const rpk_game *game, long steps)
{
    char request[256];
    snprintf(request, sizeof request,
             "{\"op\":\"replay\",\"path\":\"/dev/"
             "null\",\"tape\":{\"seed\":1,\"steps\":%ld,\"tracks\":{}}}",
             steps);
    char *answer = rpk_runner_answer(game, request, strlen(request), NULL);
    bool is_replayed = answer && strstr(answer, "fingerprint");
    rpk_free(answer);
    return is_replayed;
}

/* Fails if the history ran out, since the rest would then be cheaper. */
static bool record(const rpk_game *game, long steps)
{
    rpk_recorder *run = rpk_recorder_create(game, "", 0, 1, NULL, NULL);
    for (long i = 0; run && i < steps; i++) {
        rpk_recorder_step(run, NULL, NULL);
    }
    bool is_live = false;
    rpk_free(run ? rpk_recorder_snapshot(run, (uint32_t)steps, &is_live, NULL) : NULL);
    rpk_recorder_destroy(run);
    return is_live;
}

int main(int count, char **words)
{
    if (count != 4) {
        return 2;
    }
    const char *way = words[1];
    long steps = strtol(words[3], NULL, 10);
    rpk_game game = {"rocks", "1", .begin = begin, .step = step, .result = result};
    game.state = strcmp(words[2], "calls") == 0 ? describe_by_calls : describe_by_table;
    resizes = strcmp(way, "resize") == 0;
    rpk_set_allocator(reallocate, NULL);
    clock_t start = clock();
    bool is_done = strcmp(way, "bare") == 0     ? hash_bare(steps)
                   : strcmp(way, "replay") == 0 ? replay(&game, steps)
                                                : record(&game, steps);
    printf("{\"cpu\": %g, \"allocations\": %zu}\n", (double)(clock() - start) / CLOCKS_PER_SEC,
           allocations);
    return !is_done;
}
