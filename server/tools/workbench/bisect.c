/* Every step is compared, as two versions can differ and then agree again, which halving would
 * miss. */
#include "server/tools/workbench/workbench.h"

#include "proto/demo/checkpoints.h"

static bool name_version(const playback *play, reason *why)
{
    return play->version &&
           refuse(why, why->code, "under version %s: %s", play->version, why->message);
}

/* One version may refuse another's snapshot, so a run from a new game is played as such. */
static bool is_fresh(const playback *play)
{
    buffer reply = {0};
    reason ignored;
    bool fresh = false;
    if (play->demo->start.data && playback_ask(play, (playback_request){0}, &reply, &ignored)) {
        json_read_bool(json_member(buffer_bytes(&reply), "fresh"), &fresh);
    }
    buffer_free(&reply);
    return fresh;
}

/* Sets `step` to 0 if they agree throughout. */
static bool find_first_other_digest(const playback plays[2], uint32_t *step, reason *why)
{
    buffer replies[2] = {0};
    json_cursor digests[2] = {0};
    bool is_done = true;
    for (int side = 0; side < 2 && is_done; side++) {
        playback_request request = {.digests = {1, plays[side].demo->steps}};
        is_done = playback_ask(&plays[side], request, &replies[side], why) ||
                  name_version(&plays[side], why);
        digests[side] = json_enter(json_member(buffer_bytes(&replies[side]), "digests"));
    }
    *step = 0;
    bytes left, right;
    for (uint32_t at = 1;
         *step == 0 && json_next_item(&digests[0], &left) && json_next_item(&digests[1], &right);
         at++) {
        *step = digests_match(left, right, false) ? 0 : at;
    }
    buffer_free(&replies[0]);
    buffer_free(&replies[1]);
    return is_done;
}

/* A version that differs from itself would give another step at each try. It is held to a second
 * replay in the same process, and to one in a new process, which `restarted` provides. */
static bool repeats_itself(const playback *play, verifier *restarted, reason *why)
{
    playback plays[2] = {*play, *play};
    uint32_t step = 0;
    for (int round = 0; round < 2 && step == 0; round++) {
        plays[1].verifier = round == 0 ? play->verifier : restarted;
        if (!find_first_other_digest(plays, &step, why)) {
            return false;
        }
    }
    return step == 0 ||
           refuse(
               why, REASON_RUNNER_PROTOCOL,
               "the runner of version %s does not repeat itself: it is not deterministic, as two "
               "of its replays of this demo differ at step %u. Mend that first; runner-check helps",
               play->version, step);
}

static bool both_repeat_themselves(const playback plays[2], reason *why)
{
    verifier *restarted = verifier_open(verifier_settings_of(plays->verifier), why);
    if (restarted == NULL) {
        return false;
    }
    bool repeat =
        repeats_itself(&plays[0], restarted, why) && repeats_itself(&plays[1], restarted, why);
    verifier_close(restarted);
    return repeat;
}

static bool next_states(state_stream streams[2], bytes states[2], reason *why)
{
    for (int side = 0; side < 2; side++) {
        if (!state_stream_next(&streams[side], &states[side], why)) {
            return name_version(streams[side].play, why);
        }
    }
    return true;
}

/* Digests that differ from the very first may only be laid out differently. */
static bool compare_from_start(state_stream streams[2], bisection *result, reason *why)
{
    state_diff *diff = &result->where.diff;
    diff->shared_only = true;
    for (uint32_t step = 0; step <= streams->play->demo->steps; step++) {
        bytes states[2] = {0};
        if (!next_states(streams, states, why)) {
            return false;
        }
        bool has_states = states[0].data && states[1].data;
        if (has_states && !state_diff_compare(diff, states[0], states[1])) {
            return refuse_out_of_memory(why);
        }
        if (has_states ? state_diff_count(diff) > 0 : step > 0) {
            return first_difference_set(&result->where, streams->play, step, states[0], states[1],
                                        why);
        }
        result->by_shared_fields = step > 0;
    }
    return true;
}

bool bisect_versions(const playback *play, const char *const versions[2], bisection *result,
                     reason *why)
{
    bool fresh = is_fresh(play);
    playback plays[2] = {{play->verifier, play->demo, versions[0], fresh},
                         {play->verifier, play->demo, versions[1], fresh}};
    uint32_t step = 0;
    if (!find_first_other_digest(plays, &step, why)) {
        return false;
    }
    if (step > 0 && !both_repeat_themselves(plays, why)) {
        return false;
    }
    uint32_t first = step == 1 ? 0 : step;
    state_stream streams[2] = {{&plays[0], first}, {&plays[1], first}};
    bytes states[2] = {0};
    bool is_done = true;
    if (step == 1) {
        is_done = compare_from_start(streams, result, why);
    } else if (step > 1) {
        is_done = next_states(streams, states, why) &&
                  first_difference_set(&result->where, plays, step, states[0], states[1], why);
    }
    state_stream_free(&streams[0]);
    state_stream_free(&streams[1]);
    return is_done;
}
