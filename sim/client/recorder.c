/* Records a run. The newest checkpoint is written again at every step until its turn is over, so a
 * recording always ends with one. */
#include "runproof/recorder.h"

#include "history.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY_STEPS = 4096
};

struct rp_recorder {
    const rp_world *world;
    uint32_t every;
    bool failed;
    void *start;
    rp_tape_writer *tape;
    rp_result result;
    uint32_t capacity_steps;
    uint16_t *trail;
    uint64_t *digests;
    uint16_t *sections;
    rp__history history;
};

static void start_here(rp_recorder *recorder, const rp_world *world)
{
    rp_state_save(world, recorder->start);
    rp__history_cut(&recorder->history, world, 0);
    recorder->result = (rp_result){0};
    rp_result_update(&recorder->result, world, 0);
}

rp_recorder *rp_recorder_create(const rp_world *world, uint32_t every)
{
    rp_recorder *recorder = malloc(sizeof *recorder);
    if (recorder == NULL) {
        return NULL;
    }
    *recorder = (rp_recorder){world, every != 0 ? every : RP_DEFAULT_CHECKPOINT_STEPS};
    recorder->start = malloc(rp_state_size(world));
    recorder->tape = rp_tape_writer_create(world->game, world->seed);
    if (recorder->start == NULL || recorder->tape == NULL) {
        rp_recorder_destroy(recorder);
        return NULL;
    }
    recorder->history = (rp__history){recorder->start, RP_DEFAULT_HISTORY_BUDGET};
    start_here(recorder, world);
    return recorder;
}

void rp_recorder_destroy(rp_recorder *recorder)
{
    if (recorder != NULL) {
        rp_tape_writer_destroy(recorder->tape);
        rp__history_free(&recorder->history);
        free(recorder->start);
        free(recorder->trail);
        free(recorder->digests);
        free(recorder->sections);
        free(recorder);
    }
}

/* On failure the old memory is kept, for rp_recorder_destroy. */
static void *resized(rp_recorder *recorder, void *memory, size_t count, size_t size)
{
    void *moved = count <= SIZE_MAX / size ? realloc(memory, count * size) : NULL;
    recorder->failed = recorder->failed || moved == NULL;
    return moved != NULL ? moved : memory;
}

static void grow(rp_recorder *recorder)
{
    uint32_t steps = recorder->capacity_steps * 2 + FIRST_CAPACITY_STEPS;
    size_t checkpoints = steps / recorder->every + 1;
    size_t row_size = rp_state_section_count(recorder->world) * sizeof(uint16_t);
    recorder->failed = recorder->failed || recorder->capacity_steps > UINT32_MAX / 4;
    recorder->trail = resized(recorder, recorder->trail, steps, sizeof(uint16_t));
    recorder->digests = resized(recorder, recorder->digests, checkpoints, sizeof(uint64_t));
    recorder->sections = resized(recorder, recorder->sections, checkpoints, row_size);
    recorder->capacity_steps = steps;
}

static void note_last_step(rp_recorder *recorder, rp_world *world)
{
    uint32_t step = rp_tape_written(recorder->tape).steps;
    if (!recorder->failed && step > recorder->capacity_steps) {
        grow(recorder);
    }
    if (recorder->failed) {
        return;
    }
    uint64_t sections[RP_MAX_SECTIONS];
    uint64_t digest = rp_state_digest(world, sections);
    size_t checkpoint = (step - 1) / recorder->every;
    uint32_t section_count = rp_state_section_count(world);
    recorder->trail[step - 1] = (uint16_t)digest;
    recorder->digests[checkpoint] = digest;
    for (uint32_t i = 0; i < section_count; i++) {
        recorder->sections[checkpoint * section_count + i] = (uint16_t)sections[i];
    }
    rp_result_update(&recorder->result, world, step);
    rp__history_add(&recorder->history, world, step);
}

void rp_recorder_step(rp_recorder *recorder, rp_world *world, const rp_frame *frame)
{
    recorder->failed = recorder->failed || !rp_tape_write(recorder->tape, frame);
    note_last_step(recorder, world);
}

static void on_stepped(void *recorder, rp_world *world, const rp_frame *frame)
{
    rp_recorder_step(recorder, world, frame);
}

static void on_rewound(void *context, rp_world *world, uint32_t steps_back)
{
    rp_recorder *recorder = context;
    uint32_t steps = rp_tape_written(recorder->tape).steps;
    uint32_t kept = steps > steps_back ? steps - steps_back : 0;
    rp_tape_cut(recorder->tape, kept);
    if (kept == 0) {
        start_here(recorder, world);
        return;
    }
    if (kept < recorder->result.step) {
        recorder->result.state = RP_PLAYING;
    }
    rp__history_cut(&recorder->history, world, kept - 1);
    note_last_step(recorder, world);
}

rp_listener rp_recorder_listener(rp_recorder *recorder)
{
    return (rp_listener){recorder, .stepped = on_stepped, .rewound = on_rewound};
}

bool rp_recorder_read(const rp_recorder *recorder, rp_recording *recording)
{
    rp_tape tape = rp_tape_written(recorder->tape);
    *recording = (rp_recording){
        .world = recorder->world,
        .start = recorder->start,
        .tape = tape,
        .result = recorder->result,
        .every = recorder->every,
        .checkpoint_count = tape.steps == 0 ? 0 : (tape.steps - 1) / recorder->every + 1,
        .digests = recorder->digests,
        .sections = recorder->sections,
        .trail = recorder->trail,
    };
    return !recorder->failed;
}

bool rp_recorder_set_history_budget(rp_recorder *recorder, size_t bytes)
{
    if (rp_tape_written(recorder->tape).steps > 0) {
        return false;
    }
    rp__history_free(&recorder->history);
    recorder->history = (rp__history){recorder->start, bytes};
    return true;
}

static bool play_again(const rp_recorder *recorder, uint32_t steps, rp_world *world,
                       rp_error *error)
{
    rp_tape tape = rp_tape_written(recorder->tape);
    rp_tape_reader reader;
    rp_world_begin(world, tape.seed);
    if (!rp_state_restore(world, recorder->start, error) ||
        !rp_tape_open(&reader, &tape, world->game, error)) {
        return false;
    }
    while (reader.step < steps) {
        const rp_frame *frame = rp_tape_next(&reader, error);
        if (frame == NULL || !rp_world_step(world, frame, error)) {
            return false;
        }
    }
    return true;
}

bool rp_recorder_snapshot(const rp_recorder *recorder, uint32_t step, void *snapshot,
                          bool *replayed, rp_error *error)
{
    uint32_t last = rp_tape_written(recorder->tape).steps;
    if (recorder->failed) {
        return rp_fail_out_of_memory(error);
    }
    if (step > last) {
        return rp_fail(error, "step %u is past the recording's last, which is %u", step, last);
    }
    bool is_kept = step <= recorder->history.steps;
    if (replayed != NULL) {
        *replayed = !is_kept;
    }
    if (is_kept) {
        rp__history_read(&recorder->history, recorder->world, step, snapshot);
        return true;
    }
    rp_world *world = rp_world_create(recorder->world->game, recorder->world->level, error);
    bool has_played = world != NULL && play_again(recorder, step, world, error);
    if (has_played) {
        rp_state_save(world, snapshot);
    }
    rp_world_destroy(world);
    return has_played;
}
