/* Looks for state that `state` does not name. The tape is played once without a stop, and again
 * with a restore before every step. Only one world exists at a time. */
#include "kits/c/src/operations.h"
#include "proto/json/write.h"

/* Beginning a world can take milliseconds, so only this many restores of a pass go into new ones.
 */
enum {
    NEW_WORLDS_A_PASS = 256
};

typedef struct restore_test {
    world_play *play;
    const track_tape *tape;
    bytes start;
    buffer digests; /* uint64_t, of the play without a stop, from step 1 */
    buffer saved;   /* the words being restored */
    uint32_t restores;
    uint32_t renewed_at;
    bool has_parted;
    reason refusal; /* if the game would not take back its own state */
} restore_test;

static bool begin_pass(restore_test *test, track_player *player, reason *why)
{
    bool is_fresh;
    *player = (track_player){test->tape};
    return begin_from_start(test->play, test->start, &is_fresh, why);
}

static bool play_without_a_stop(restore_test *test, uint32_t last_step, reason *why)
{
    world_play *play = test->play;
    track_player player;
    buffer_clear(&test->digests);
    bool is_played = begin_pass(test, &player, why);
    while (is_played && play->step < last_step) {
        is_played = play_through(play, &player, play->step + 1, why);
        buffer_append(&test->digests, &play->digest, sizeof play->digest);
    }
    return is_played && (!test->digests.failed || refuse_out_of_memory(why));
}

static bool restore_world(restore_test *test, bool is_renewed, reason *why)
{
    world_play *play = test->play;
    uint32_t step = play->step;
    buffer_clear(&test->saved);
    buffer_append(&test->saved, play->state.words.data, play->state.words.size);
    if (test->saved.failed) {
        return refuse_out_of_memory(why);
    }
    if (is_renewed && !play_begin(play, why)) {
        return false;
    }
    play->step = step;
    test->renewed_at = is_renewed ? step : test->renewed_at;
    test->restores++;
    if (!play_write(play, (state_source){SOURCE_WORDS, buffer_bytes(&test->saved)}, why)) {
        test->refusal = *why;
        test->renewed_at = step;
        return why->code != REASON_BUSY;
    }
    return true;
}

/* New worlds come at step 0, and every `stride` steps from `first_renewed`. */
static bool play_with_restores(restore_test *test, uint32_t first_renewed, uint32_t stride,
                               reason *why)
{
    world_play *play = test->play;
    const uint64_t *expected = (const void *)test->digests.data;
    track_player player;
    if (!begin_pass(test, &player, why)) {
        return false;
    }
    test->has_parted = false;
    for (uint32_t step = 0; step < test->tape->steps && !test->has_parted; step++) {
        bool is_due = step >= first_renewed && (step - first_renewed) % stride == 0;
        if (!restore_world(test, step == 0 || is_due, why)) {
            return false;
        }
        if (test->refusal.code != REASON_NONE) {
            return true;
        }
        if (!play_through(play, &player, step + 1, why)) {
            return false;
        }
        test->has_parted = play->digest != expected[step];
    }
    return true;
}

static bool find_parting(restore_test *test, reason *why)
{
    uint32_t stride = test->tape->steps / NEW_WORLDS_A_PASS + 1;
    if (!play_without_a_stop(test, test->tape->steps, why) ||
        !play_with_restores(test, 0, stride, why)) {
        return false;
    }
    if (!test->has_parted || stride == 1) {
        return true;
    }
    /* What only a new world forgets may have mattered sooner, between two of them. */
    uint32_t step = test->play->step;
    return play_with_restores(test, step > NEW_WORLDS_A_PASS ? step - NEW_WORLDS_A_PASS : 0, 1,
                              why);
}

static bool write_state_now(world_play *play, buffer *out, const char *key, reason *why)
{
    if (!play_capture_names(play, why)) {
        return false;
    }
    capture_write_json(&play->state, out, key);
    return true;
}

static bool write_restore_test(restore_test *test, buffer *out, reason *why)
{
    json_write_integer(out, "restores", test->restores);
    if (!test->has_parted && test->refusal.code == REASON_NONE) {
        json_write_null(out, "step");
        return true;
    }
    json_write_integer(out, "step", test->play->step);
    json_write_integer(out, "restoredAt", test->renewed_at);
    if (!test->has_parted) {
        json_write_text(out, "refused", test->refusal.message);
        return true;
    }
    return write_state_now(test->play, out, "found", why) &&
           play_without_a_stop(test, test->play->step, why) &&
           write_state_now(test->play, out, "expected", why);
}

bool answer_kit_synctest(world_play *play, const track_tape *tape, bytes start, buffer *out,
                         reason *why)
{
    if (!play->game->restores) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "%s does not restore snapshots, so it has no synctest", play->game->name);
    }
    restore_test test = {play, tape, start};
    json_begin_object(out, "synctest");
    bool is_tested = find_parting(&test, why) && write_restore_test(&test, out, why);
    json_end_object(out);
    buffer_free(&test.digests);
    buffer_free(&test.saved);
    return is_tested;
}
