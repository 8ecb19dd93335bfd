/* Each check is a function and a row. A failure says what was seen and what usually causes it. */
#include "server/tools/runner_check/runner_check.h"

#include "proto/demo/checkpoints.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/verify/compare.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    LEVELS_TRIED = 16,
    GENERATED_SAMPLES = 2,
    EXIT_PATIENCE_MS = 3000,
    LOW_DIGITS = 2 * TRAIL_BYTES
};

static bool greets(runner_check *check, reason *why)
{
    runner *child = runner_check_process(check, true, why);
    if (child != NULL) {
        bytes greeting = runner_greeting(child);
        buffer_append(&check->greeting, greeting.data, greeting.size);
        return !check->greeting.failed || refuse_out_of_memory(why);
    }
    return why->code == REASON_RUNNER_TIMEOUT &&
           refuse(why, why->code,
                  "%s; it must flush stdout after each line, and write nothing before the {, not "
                  "even a byte-order mark",
                  why->message);
}

static bool hash_level(runner_check *check, const char *path, char *hash, reason *why)
{
    runner *child = runner_check_process(check, false, why);
    return child != NULL && ask_level_hash(child, path, hash, why);
}

static bool hashes_levels(runner_check *check, reason *why)
{
    const path_list *levels = &check->game->levels;
    size_t first = check->version->first_level;
    size_t count = path_list_count(levels) - first;
    count = count < LEVELS_TRIED ? count : LEVELS_TRIED;
    char hashes[LEVELS_TRIED][DEMO_NAME_SIZE];
    size_t usable[LEVELS_TRIED] = {0};
    size_t usable_count = 0;
    wrong(why, "no file fits the game's level pattern");
    for (size_t level = 0; level < count; level++) {
        if (!hash_level(check, path_list_at(levels, first + level), hashes[usable_count], why)) {
            return false;
        }
        usable[usable_count] = first + level;
        usable_count += hashes[usable_count][0] != '\0';
    }
    if (usable_count == 0 || runner_check_process(check, true, why) == NULL) {
        return false;
    }
    for (size_t index = usable_count; index-- > 0;) {
        const char *path = path_list_at(levels, usable[index]);
        char again[DEMO_NAME_SIZE];
        if (!hash_level(check, path, again, why)) {
            return false;
        }
        if (strcmp(again, hashes[index]) != 0) {
            return wrong(why, "%s has the hash %s in one process and %s in the next", path,
                         hashes[index], again);
        }
    }
    bool has_demos = check->sample_count > 0;
    for (size_t made = 0; !has_demos && made < GENERATED_SAMPLES; made++) {
        size_t index = made % usable_count;
        runner_check_add_generated(check, path_list_at(levels, usable[index]), hashes[index]);
    }
    return true;
}

static bool replays(runner_check *check, reason *why)
{
    for (sample *tried = check->samples; tried < check->samples + check->sample_count; tried++) {
        if (tried->members.failed || tried->tape.failed) {
            return refuse_out_of_memory(why);
        }
        if (runner_check_process(check, true, why) == NULL ||
            !runner_check_replay(check, &tried->request, &tried->first, why)) {
            bool may_be_the_tape = tried->generated && why->code != REASON_RUNNER_PROTOCOL;
            return refuse(why, why->code, "%s: %s: %s%s", tried->name, reason_name(why->code),
                          why->message,
                          may_be_the_tape ? "; if the game has tapes of its own, give a demo" : "");
        }
    }
    return true;
}

static bool results_are_whole(runner_check *check, reason *why)
{
    for (sample *tried = check->samples; tried < check->samples + check->sample_count; tried++) {
        bytes state = json_member(tried->first.result, "state");
        bool playing = json_string_is(state, "playing");
        if (!playing && !json_string_is(state, "dead") && !json_string_is(state, "complete")) {
            return wrong(why, "result.state is %.*s, not playing, dead or complete",
                         (int)state.size, state.data);
        }
        if (playing == json_is_set(json_member(tried->first.result, "endStep"))) {
            return wrong(why, "result.endStep must be null while playing, and a step otherwise");
        }
    }
    return true;
}

/* `difference` says what is not as in the first replay, and has no code if nothing is. */
static bool replay_again(runner_check *check, const sample *tried, const trace_request *request,
                         reason *difference, reason *why)
{
    trace again = {0};
    *difference = (reason){0};
    bool replayed = runner_check_replay(check, request, &again, why);
    json_cursor firsts = json_enter(tried->first.digests);
    json_cursor agains = json_enter(again.digests);
    bytes first;
    bytes second;
    for (uint32_t index = 0; replayed && difference->code == REASON_NONE &&
                             json_next_item(&firsts, &first) && json_next_item(&agains, &second);
         index++) {
        if (!digests_match(first, second, false)) {
            wrong(difference, "another digest at step %" PRIu32, sample_step(tried, index));
        }
    }
    if (replayed && difference->code == REASON_NONE &&
        !same_value(tried->first.result, again.result)) {
        wrong(difference, "another result");
    }
    trace_free(&again);
    return replayed;
}

static bool replays_alike(runner_check *check, const sample *tried, const char *cause, reason *why)
{
    reason difference;
    return replay_again(check, tried, &tried->request, &difference, why) &&
           (difference.code == REASON_NONE ||
            wrong(why, "%s gives %s %s", tried->name, difference.message, cause));
}

static bool is_deterministic(runner_check *check, reason *why)
{
    return runner_check_process(check, true, why) != NULL &&
           replays_alike(
               check, check->samples,
               "in a second process: the replay is not deterministic; look for a clock, an "
               "unseeded generator, threads or addresses",
               why);
}

static bool leaks_nothing(runner_check *check, reason *why)
{
    for (size_t turn = 0; turn < 2 * check->sample_count + 1; turn++) {
        if (!replays_alike(
                check, &check->samples[turn % check->sample_count],
                "after other replays than in a new process: state leaks from one replay "
                "to the next; look for globals, statics, or a cached level that is changed",
                why)) {
            return false;
        }
    }
    return true;
}

/* Replays the first sample in a new process with `list` holding only `step`. */
static bool replay_at(runner_check *check, const char *list, uint32_t step, trace *out, reason *why)
{
    char members[DEMO_NAME_SIZE];
    snprintf(members, sizeof members, "{\"%s\":[%" PRIu32 "]}", list, step);
    trace_request request = check->samples->request;
    request.members = bytes_of(members);
    return runner_check_process(check, true, why) != NULL &&
           runner_check_replay(check, &request, out, why);
}

static bool digests_stand_alone(runner_check *check, reason *why)
{
    const sample *tried = check->samples;
    trace alone = {0};
    bool passes =
        replay_at(check, "digestsAt", tried->request.steps, &alone, why) &&
        (digests_match(last_digest(&alone), last_digest(&tried->first), false) ||
         wrong(why, "the digest of step %" PRIu32 " depends on which others are asked for",
               tried->request.steps));
    trace_free(&alone);
    return passes;
}

static bool digests_vary(runner_check *check, reason *why)
{
    bytes last = last_digest(&check->samples->first);
    for (sample *tried = check->samples; tried < check->samples + check->sample_count; tried++) {
        json_cursor cursor = json_enter(tried->first.digests);
        for (bytes digest; json_next_item(&cursor, &digest);) {
            if (!digests_match(digest, last, false)) {
                return true;
            }
        }
    }
    return check->samples->request.steps == 1 ||
           wrong(why, "every step has the same digest, so no divergence could be found");
}

static bool trail_agrees(runner_check *check, reason *why)
{
    const sample *tried = check->samples;
    const unsigned char *trail = (const unsigned char *)tried->first.trail.data;
    json_cursor cursor = json_enter(tried->first.digests);
    bytes digest;
    for (uint32_t index = 0; tried->first.trail.size > 0 && json_next_item(&cursor, &digest);
         index++) {
        size_t at = (size_t)(sample_step(tried, index) - 1) * TRAIL_BYTES;
        char low[LOW_DIGITS + 1];
        snprintf(low, sizeof low, "%02x%02x", trail[at + 1], trail[at]);
        size_t shown = digest.size - 2 < LOW_DIGITS ? digest.size - 2 : LOW_DIGITS;
        if (strncasecmp(low + LOW_DIGITS - shown, digest.data + digest.size - 1 - shown, shown) !=
            0) {
            return wrong(why,
                         "at step %" PRIu32
                         " the trail holds %s, but the digest is %.*s; the trail "
                         "is each digest's low 16 bits, little-endian, from step 1",
                         sample_step(tried, index), low, (int)digest.size, digest.data);
        }
    }
    return true;
}

static bool sections_are_whole(runner_check *check, reason *why)
{
    const sample *tried = check->samples;
    size_t count = (tried->request.steps + tried->stride - 1) / tried->stride;
    buffer bits = {0};
    bool passes = true;
    json_cursor cursor = json_enter(tried->first.sections);
    for (bytes key, value; passes && json_next_member(&cursor, &key, &value);) {
        buffer_clear(&bits);
        passes = (json_read_base64(value, &bits) && bits.size == count * TRAIL_BYTES) ||
                 wrong(why, "the section %.*s is not base64 of two bytes for each of digestsAt",
                       (int)key.size, key.data);
    }
    buffer_free(&bits);
    return passes;
}

static bool knows_a_new_game(runner_check *check, reason *why)
{
    const sample *tried = check->samples;
    return tried->first.fresh || tried->request.start.data != NULL ||
           wrong(why,
                 "a replay with no start is not answered with \"fresh\": true, so no run can rank");
}

/* A start from within a run must not pass for a new game, or anyone could begin beside the exit. */
static bool knows_a_later_start(runner_check *check, reason *why)
{
    trace_request request = check->samples->request;
    trace states = {0};
    trace resumed = {0};
    char step[DEMO_NAME_SIZE];
    snprintf(step, sizeof step, "%" PRIu32, request.steps);
    bool passes = replay_at(check, "statesAt", request.steps, &states, why);
    request.start = json_member(json_member(states.answer.root, "states"), step);
    if (passes && !json_is_set(request.start)) {
        passes =
            runner_check_skip(check, why, "it gives no states, so there is no later start to try");
    } else if (passes && !digests_vary(check, why)) {
        passes =
            runner_check_skip(check, why, "its state never changes, so every start is the first");
    } else if (passes) {
        passes =
            runner_check_replay(check, &request, &resumed, why)
                ? !resumed.fresh ||
                      wrong(why, "a replay that starts from the state of step %s is called fresh",
                            step)
                : !reason_is_error(why->code);
    }
    trace_free(&resumed);
    trace_free(&states);
    return passes;
}

static bool survives_bad_input(runner_check *check, reason *why)
{
    static const struct {
        const char *start;
        const char *tape;
    } cases[] = {{NULL, "{\"seed\":1,\"frames\":[null]}"},
                 {NULL, "{\"seed\":1,\"frames\":[{\"pressed\":7,\"sx\":\"far\"}]}"},
                 {NULL, "{\"seed\":1,\"steps\":1}"},
                 {"{}", "{\"seed\":1,\"frames\":[{}]}"}};
    trace_request request = {check->samples->request.path, check->samples->request.level_hash,
                             .steps = 1};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const char *start = cases[index].start;
        request.start = start != NULL ? bytes_of(start) : (bytes){0};
        request.tape = bytes_of(cases[index].tape);
        trace computed = {0};
        bool survived =
            runner_check_replay(check, &request, &computed, why) || !reason_is_error(why->code);
        trace_free(&computed);
        if (!survived) {
            return wrong(why, "given the %s %s, %s; answer with the error %s",
                         start != NULL ? "start" : "tape",
                         start != NULL ? start : cases[index].tape, why->message,
                         reason_name(start != NULL ? REASON_BAD_START : REASON_BAD_INPUT));
        }
    }
    return true;
}

static bool exits(runner_check *check, reason *why)
{
    runner *child = runner_check_process(check, false, why);
    check->child = NULL;
    return child != NULL &&
           (runner_stop(child, EXIT_PATIENCE_MS) ||
            wrong(why, "it was still running %d ms after the end of its input, and did not exit",
                  EXIT_PATIENCE_MS));
}

const check_row runner_checks[] = {
    {"greeting", "starts and greets", CHECK_BASIC, greets},
    {"levels", "hashes levels, alike in each process", CHECK_BASIC, hashes_levels},
    {"replay", "answers a replay in the right shape", CHECK_BASIC, replays},
    {"determinism", "replays alike in each process", CHECK_BASIC, is_deterministic},
    {"isolation", "carries nothing from one replay to the next", CHECK_REQUIRED, leaks_nothing},
    {"result", "gives a state and its end step", CHECK_REQUIRED, results_are_whole},
    {"digests", "gives the same digest whichever others are asked for", CHECK_REQUIRED,
     digests_stand_alone},
    {"coverage", "has digests that follow the state", CHECK_REQUIRED, digests_vary},
    {"trail", "has a trail, if any, that agrees with its digests", CHECK_REQUIRED, trail_agrees},
    {"sections", "has sections, if any, of the right length", CHECK_REQUIRED, sections_are_whole},
    {"start", "calls no later snapshot fresh", CHECK_REQUIRED, knows_a_later_start},
    {"fresh", "calls a new game fresh", CHECK_ADVICE, knows_a_new_game},
    {"bad-input", "outlives a bad tape or start", CHECK_ADVICE, survives_bad_input},
    {"ranges", "refuses or bounds an input that is out of range", CHECK_REQUIRED,
     check_input_ranges},
    {"declared", "declares its inputs, channels and operations rightly", CHECK_REQUIRED,
     check_declarations},
    {"pokes", "edits a field before the step's digest", CHECK_REQUIRED, check_pokes},
    {"synctest", "plays on alike from its own snapshots", CHECK_REQUIRED, check_synctest},
    {"import", "refuses a file that is no replay", CHECK_ADVICE, check_import},
    {"exit", "exits at the end of its input", CHECK_REQUIRED, exits},
    {0}};
