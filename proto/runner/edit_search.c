/* Finds the edits that account for a client's digests. At each step that differs, every candidate
 * is hashed; one in 65,536 passes the trail by chance, so those that pass are played forward. */
#include "proto/runner/edits.h"

#include "proto/demo/checkpoints.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "runproof/state.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BUDGET_SECONDS = 1, /* of processor time, for all of a demo's candidates */
    /* A busy machine may take longer to give that second than the verifier waits for an answer. */
    PATIENCE_SECONDS = 6,
    CANDIDATES_PER_CLOCK_READ = 1024,
    /* The 16 bits of the step itself, and 48 more. */
    CONFIRMING_BITS = 64,
    /* Later digests say nothing about an edit that the next step overwrites. Its own 16 bits are
     * then believed only among this many of the simplest candidates. */
    SIMPLE_CANDIDATES = 256,
    MOST_DRAWS_COUNTED = 1024
};

typedef struct search {
    edited_replay replay; /* between candidates, at the step that differs */
    edited_replay resume; /* after the last edit, with `resume_state` */
    void *resume_state;
    void *previous;
    void *current;
    clock_t time_left;
    clock_t deadline;
    time_t gives_up_at;
    bool is_stuck; /* the game refuses its own state, so there is no way back to it */

    /* Of the step that differs. */
    uint64_t tried;
    uint64_t most_tried;
    uint32_t found_count;
    edit found;
} search;

static void restore(search *job, const void *state)
{
    job->is_stuck |= !rp_state_restore(job->replay.world, state, NULL);
}

/* Plays on until enough of the client's digests agree, or one does not. */
static bool confirm(edited_replay *trial, uint32_t bits)
{
    trial->agreed_bits = bits;
    while (trial->agreed_bits < CONFIRMING_BITS && trial->reader.step < trial->reader.steps) {
        if (!edited_replay_follow(trial)) {
            return false;
        }
    }
    return trial->agreed_bits >= CONFIRMING_BITS;
}

/* The digest a step later with `value` in that word; 0 if the game refuses the value. */
static uint64_t next_digest(search *job, const state_word *word, uint32_t value)
{
    edited_replay trial = job->replay;
    uint64_t digest = 0;
    if (edited_replay_write(&trial, word, value)) {
        edited_replay_step(&trial);
        digest = rp_state_digest(trial.world, NULL);
    }
    restore(job, job->current);
    return digest;
}

/* Whether later digests depend on the edit's value. They do not if the next step overwrites or
 * clamps it, and then the replay's value or a neighbouring one leads to the same state. */
static bool value_lasts(search *job, const edit *made)
{
    uint64_t edited = next_digest(job, &made->word, made->client);
    if (next_digest(job, &made->word, made->replay) == edited) {
        return false;
    }
    double number = state_word_number(&made->word, made->client);
    for (int side = -1; side <= 1; side += 2) {
        uint32_t neighbour;
        if (state_word_encode(&made->word, number + side, &neighbour) &&
            neighbour != made->client && next_digest(job, &made->word, neighbour) == edited) {
            return false;
        }
    }
    return true;
}

/* For a candidate that has the right digest at its own step. */
static void play_forward(search *job, const state_word *word, uint32_t value)
{
    edit made = {*word, job->replay.reader.step, state_word_value(word, job->previous),
                 state_word_value(word, job->current), value};
    made.miscomputed = edit_is_miscomputed(&made);
    edited_replay trial = job->replay;
    uint32_t own_bits = edited_replay_known_bits(&trial);
    trial.edits[trial.edit_count++] = made;
    bool is_confirmed = edited_replay_write(&trial, word, value) && confirm(&trial, own_bits);
    restore(job, job->current);
    if (!is_confirmed) {
        return;
    }
    bool was_repeated = trial.edits[trial.edit_count - 1].repeats > 0;
    made.is_proven = own_bits >= CONFIRMING_BITS || value_lasts(job, &made);
    bool ends_search = made.is_proven || was_repeated;
    if (ends_search) {
        job->found_count = 1;
        job->found = made;
    } else if (job->tried <= SIMPLE_CANDIDATES) {
        job->found_count++;
        job->found = made;
    }
    job->most_tried = ends_search ? 0 : SIMPLE_CANDIDATES;
}

static bool try_value(void *context, const state_word *word, uint32_t value)
{
    search *job = context;
    bool reads_clock = ++job->tried % CANDIDATES_PER_CLOCK_READ == 0;
    if (edited_replay_would_agree(&job->replay, word, value)) {
        play_forward(job, word, value);
        reads_clock = true;
    }
    if (reads_clock && (clock() >= job->deadline || time(NULL) >= job->gives_up_at)) {
        return false;
    }
    return job->tried < job->most_tried && !job->is_stuck;
}

/* The sections that differ at the next checkpoint, or all if the demo does not tell. */
static uint32_t find_suspect_sections(search *job)
{
    edited_replay ahead = job->replay;
    const demo_checkpoints *checkpoints = &ahead.client->checkpoints;
    uint32_t index = (ahead.reader.step - 1) / checkpoints->every;
    while (ahead.reader.step < demo_checkpoint_step(ahead.client, index)) {
        edited_replay_step(&ahead);
    }
    uint64_t digests[RP_MAX_SECTIONS];
    rp_state_digest(ahead.world, digests);
    restore(job, job->current);

    uint32_t suspects = 0;
    buffer claimed = {0};
    size_t offset = (size_t)index * TRAIL_BYTES;
    for (uint32_t section = 0; section < rp_state_section_count(ahead.world); section++) {
        const char *name = rp_state_sections(ahead.world)[section].name;
        buffer_clear(&claimed);
        json_read_base64(json_member(checkpoints->sections, name), &claimed);
        if (offset + TRAIL_BYTES > claimed.size ||
            memcmp(claimed.data + offset, &digests[section], TRAIL_BYTES) != 0) {
            suspects |= 1u << section;
        }
    }
    buffer_free(&claimed);
    return suspects != 0 ? suspects : UINT32_MAX;
}

/* Saving the state at every step would cost more than playing to the step a second time. */
static void save_both_states(search *job)
{
    edited_replay again = job->resume;
    rp_state_save(again.world, job->current);
    restore(job, job->resume_state);
    while (again.reader.step + 1 < job->replay.reader.step) {
        edited_replay_follow(&again);
    }
    rp_state_save(again.world, job->previous);
    restore(job, job->current);
}

/* Searches the step that differs. Returns false if memory runs out. */
static bool search_step(search *job)
{
    save_both_states(job);
    edited_replay unedited = job->replay;
    uint32_t own_bits = edited_replay_known_bits(&unedited);
    bool has_vanished = own_bits < CONFIRMING_BITS && confirm(&unedited, own_bits);
    restore(job, job->current);

    job->tried = 0;
    job->found_count = 0;
    job->most_tried = has_vanished ? SIMPLE_CANDIDATES : UINT64_MAX;
    candidate_source source = {job->replay.world,          job->current, job->previous,
                               find_suspect_sections(job), try_value,    job};
    job->deadline = clock() + job->time_left;
    bool is_done = job->is_stuck || candidates_enumerate(&source);
    job->time_left = job->deadline - clock();
    return is_done;
}

/* How many draws the generator in state `to` is ahead of that in state `from`; 0 if it is not. */
static int count_draws(uint32_t from, uint32_t to)
{
    rp_random random = {from};
    for (int draws = 1; draws <= MOST_DRAWS_COUNTED; draws++) {
        if (rp_random_next(&random) == to) {
            return draws;
        }
    }
    return 0;
}

static void describe_found(const search *job, buffer *out)
{
    const rp_world *world = job->replay.world;
    const edit *made = &job->found;
    json_begin_object(out, NULL);
    json_write_integer(out, "step", made->step);
    state_word_write_path(out, world, &made->word);
    state_word_write_value(out, "replay", world, &made->word, job->current);
    state_word_write_value(out, "client", world, &made->word, rp_state_data(world));
    int draws = count_draws(made->replay, made->client) - count_draws(made->client, made->replay);
    if (made->word.is_generator && draws != 0) {
        json_write_integer(out, "draws", draws);
    }
}

/* Plays until a digest differs, and returns the last step whose digest is known to agree. */
static uint32_t play_while_agreeing(search *job)
{
    edited_replay *replay = &job->replay;
    job->resume = *replay;
    rp_state_save(replay->world, job->resume_state);
    uint32_t agreed = replay->reader.step;
    while (replay->reader.step < replay->reader.steps && edited_replay_follow(replay)) {
        agreed = edited_replay_known_bits(replay) > 0 ? replay->reader.step : agreed;
    }
    return agreed;
}

static bool follow_client(search *job, edit_findings *findings)
{
    edited_replay *replay = &job->replay;
    uint32_t agreed = play_while_agreeing(job);
    while (agreed < replay->reader.steps && replay->edit_count < MOST_EDITS && job->time_left > 0) {
        if (!search_step(job)) {
            return false;
        }
        if (job->found_count != 1 || job->is_stuck) {
            break;
        }
        uint32_t index = replay->edit_count++;
        replay->edits[index] = job->found;
        edited_replay_write(replay, &job->found.word, job->found.client);
        describe_found(job, &findings->descriptions[index]);
        agreed = play_while_agreeing(job);
        findings->holds_through[index] = agreed;
    }
    return true;
}

bool edits_search(edited_replay *replay, edit_findings *findings)
{
    size_t size = rp_state_size(replay->world);
    search job = {.replay = *replay,
                  .resume_state = malloc(size),
                  .previous = malloc(size),
                  .current = malloc(size),
                  .time_left = BUDGET_SECONDS * CLOCKS_PER_SEC,
                  .gives_up_at = time(NULL) + PATIENCE_SECONDS};
    bool has_memory = job.resume_state != NULL && job.previous != NULL && job.current != NULL;
    bool is_done = has_memory && follow_client(&job, findings);
    *replay = job.replay;
    free(job.resume_state);
    free(job.previous);
    free(job.current);
    return is_done;
}
