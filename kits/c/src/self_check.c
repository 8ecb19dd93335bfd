/* Replays a recording twice, and tells nondeterminism from a write outside the step. */
#include "kits/c/src/game.h"
#include "kits/c/src/recorder.h"

#include <stdio.h>

/* One replay, which stops at the first step where it differs from the live state. */
typedef struct check_replay {
    capture state;
    uint32_t step;
    uint64_t digest;
    bool differs;
    rpk_result result;
} check_replay;

/* The world is ended before the next one begins, so that a game may have only one. */
static bool replay_for_check(const rpk_recorder *recorder, uint32_t last_step, check_replay *out,
                             reason *why)
{
    world_play play = recorder_new_play(recorder);
    track_player player = {&recorder->tape};
    bool is_played = play_begin(&play, why);
    while (is_played && play.step < last_step &&
           play.digest == recorder_digest_at(recorder, play.step)) {
        is_played = play_through(&play, &player, play.step + 1, why);
    }
    is_played = is_played && play_capture_names(&play, why);
    bool differs = is_played && play.digest != recorder_digest_at(recorder, play.step);
    *out = (check_replay){play.state, play.step, play.digest, differs, play.result};
    play.state = (capture){0};
    play_free(&play);
    return is_played;
}

static void describe_difference(rpk_check *check, const capture *first, const char *first_name,
                                const capture *second, const char *second_name, const char *cause)
{
    buffer first_value = {0};
    buffer second_value = {0};
    capture_compare(first, second, check->field, &first_value, &second_value);
    snprintf(check->message, sizeof check->message,
             "after step %lu, %s was %.48s %s and %.48s %s: %s", (unsigned long)check->step,
             check->field, first_value.data ? first_value.data : "?", first_name,
             second_value.data ? second_value.data : "?", second_name, cause);
    buffer_free(&first_value);
    buffer_free(&second_value);
}

static bool describe_states(const rpk_recorder *recorder, const check_replay *first,
                            const check_replay *second, rpk_check *check, reason *why)
{
    bool is_same_step = first->step == second->step;
    bool is_repeatable = is_same_step && first->digest == second->digest;
    const char *cause = is_repeatable ? "something wrote to the state from outside the step"
                                      : "the game is not deterministic";
    check->status = is_repeatable ? RPK_CHECK_OUTSIDE_WRITE : RPK_CHECK_NONDETERMINISTIC;
    check->step = second->step;
    if (is_same_step && !is_repeatable) {
        describe_difference(check, &first->state, "in one replay", &second->state, "in another",
                            cause);
        return true;
    }
    if (check->step >= recorder->history.count) {
        snprintf(check->message, sizeof check->message,
                 "after step %lu, the live state and a replay differ: %s; a larger history_bytes "
                 "would name the field",
                 (unsigned long)check->step, cause);
        return true;
    }
    capture live = {0};
    bool is_found = history_find(&recorder->history, check->step, &live) > 0;
    if (is_found) {
        describe_difference(check, &live, "live", &second->state, "in a replay", cause);
    }
    capture_free(&live);
    return is_found || refuse_out_of_memory(why);
}

/* The name of the first member in which two results differ, or NULL. */
static const char *compare_results(const rpk_game *game, const rpk_result *a, const rpk_result *b)
{
    for (size_t i = 0, count = game_channel_count(game); i < count; i++) {
        if (a->channels[i] != b->channels[i]) {
            return game->channels[i];
        }
    }
    return a->state != b->state ? "state" : NULL;
}

static void describe_results(const rpk_recorder *recorder, const check_replay *first,
                             const check_replay *second, rpk_check *check)
{
    const world_play *live = &recorder->live;
    const char *between_replays = compare_results(live->game, &first->result, &second->result);
    const char *name = between_replays ? between_replays
                                       : compare_results(live->game, &live->result, &first->result);
    if (!name) {
        return;
    }
    check->status = between_replays ? RPK_CHECK_NONDETERMINISTIC : RPK_CHECK_OUTSIDE_WRITE;
    check->step = live->end_step > 0 ? live->end_step : recorder->tape.steps;
    snprintf(check->field, sizeof check->field, "result.%s", name);
    snprintf(check->message, sizeof check->message,
             "after step %lu, %s differs in a replay although the state does not: it comes from a "
             "value that the state does not name",
             (unsigned long)check->step, check->field);
}

rpk_check rpk_self_check(const rpk_recorder *recorder)
{
    rpk_check check = {RPK_CHECK_PASSED, .message = "the replay matches at every step"};
    check_replay first = {0};
    check_replay second = {0};
    reason why;
    bool is_checked = replay_for_check(recorder, recorder->tape.steps, &first, &why) &&
                      replay_for_check(recorder, first.step, &second, &why);
    if (is_checked && (first.differs || second.differs)) {
        is_checked = describe_states(recorder, &first, &second, &check, &why);
    } else if (is_checked) {
        describe_results(recorder, &first, &second, &check);
    }
    if (!is_checked) {
        check.status = RPK_CHECK_ERROR;
        snprintf(check.message, sizeof check.message, "%s", why.message);
    }
    capture_free(&first.state);
    capture_free(&second.state);
    return check;
}
