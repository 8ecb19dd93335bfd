/* The verifier in one process: failed allocations, reloads under load, the memory budget and
 * fingerprints. This program is also the runner of the built-in games that it verifies. */
#include "proto/json/read.h"
#include "runproof/runner.h"
#include "server/catalog/builtin.h"
#include "server/catalog/level_files.h"
#include "server/verify/fingerprint.h"
#include "tests/support/failing.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    THREADS = 4,
    ROUNDS = 25
};

static verifier *open_verifier(void)
{
    verifier_settings settings = verifier_default_settings();
    settings.jobs = THREADS;
    reason why;
    return verifier_open(&settings, &why);
}

/* A compressed demo of `tower` whose checkpoints are those of the tape `played`. */
static buffer make_demo(const char *played, const char *submitted, const char *claim)
{
    static const char asked[] = "{\"digestsAt\":[2,3],\"trail\":true,\"sections\":true}";
    verifier *self = open_verifier();
    char hash[DEMO_NAME_SIZE];
    buffer text = {0};
    assert_true(verifier_warm(self));
    verifier_write_games(self, &text);
    const char *tower = strstr(text.data, "{\"name\":\"tower\"");
    assert_true(json_read_text(json_member(bytes_of(tower), "levelHash"), hash, sizeof hash));

    demo recording = {.labels = {"climb", .level = "tower"}, .tape = bytes_of(played), .steps = 3};
    memcpy(recording.labels.level_hash, hash, sizeof hash);
    buffer reply = {0};
    reason why;
    assert_true(verifier_replay(self, &recording, &(replay_options){.members = bytes_of(asked)},
                                &reply, &why));
    buffer_clear(&text);
    buffer_printf(
        &text,
        "{\"format\":\"runproof.demo\",\"version\":1,\"game\":\"climb\",\"level\":\"tower\","
        "\"levelHash\":\"%s\",\"tape\":%s,\"claim\":%s,\"checkpoints\":{\"every\":2,\"steps\":[2,3]"
        ",",
        hash, submitted, claim);
    static const char *const keys[] = {"digests", "trail", "sections"};
    for (size_t index = 0; index < 3; index++) {
        bytes value = json_member(buffer_bytes(&reply), keys[index]);
        buffer_printf(&text, "\"%s\":%.*s%s", keys[index], (int)value.size, value.data,
                      index < 2 ? "," : "}}");
    }
    buffer packed = {0};
    assert_true(compression_pack(COMPRESSION_ZSTD, buffer_bytes(&text), &packed, &why));
    buffer_free(&text);
    buffer_free(&reply);
    verifier_close(self);
    return packed;
}

static const char WALK[] = "{\"seed\":1,\"frames\":[{\"sy\":1},{\"sy\":1},{}]}";
static const char TURN[] = "{\"seed\":1,\"frames\":[{\"sy\":1},{\"sx\":1},{}]}";

/* The verdict's JSON with allocation number `failing` failing; false if there were not that many.
 */
static bool verify_failing(bytes upload, const verify_options *options, long failing, buffer *json)
{
    verdict outcome = {0};
    failing_begin(failing);
    verifier *self = open_verifier();
    if (self != NULL) {
        verify_demo(self, upload, options, &outcome);
    }
    bool failed = failing_end();
    buffer_clear(json);
    if (outcome.kind != VERDICT_ERROR) {
        verdict_write(json, NULL, &outcome);
    }
    if (self != NULL) {
        assert_int_equal(budget_used(verifier_settings_of(self)->limits.memory), 0);
        assert_int_equal(verifier_runner_counts(self).busy, 0);
    }
    verdict_free(&outcome);
    verifier_close(self);
    return failed;
}

static void each_failed_allocation_gives_an_error_or_the_right_verdict(void **unused)
{
    (void)unused;
    const struct {
        buffer upload;
        verify_options options;
        const char *expected;
    } cases[] = {{make_demo(WALK, WALK, "{\"score\":0}"), {0}, "\"verified\""},
                 {make_demo(WALK, TURN, "null"), {0}, "\"step\":2,\"lastGoodStep\":1"},
                 {make_demo(WALK, WALK, "{\"score\":5}"), {.fingerprints = true}, "claim_mismatch"},
                 {make_demo(WALK, TURN, "null"), {.as_version = "1"}, "\"changed\":false"}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        buffer upload = cases[index].upload;
        buffer right = {0};
        buffer json = {0};
        verify_failing(buffer_bytes(&upload), &cases[index].options, 0, &right);
        assert_non_null(strstr(right.data, cases[index].expected));
        long errors = 0;
        for (long failing = 1;
             verify_failing(buffer_bytes(&upload), &cases[index].options, failing, &json);
             failing++) {
            errors += json.size == 0;
            assert_true(json.size == 0 || strcmp(json.data, right.data) == 0);
        }
        assert_true(errors > 20);
        buffer_free(&json);
        buffer_free(&right);
        buffer_free(&upload);
    }
}

typedef struct workload {
    verifier *self;
    bytes upload;
    atomic_int outcomes[REASON_COUNT];
} workload;

static void *verify_rounds(void *context)
{
    workload *work = context;
    for (int round = 0; round < ROUNDS; round++) {
        verdict outcome;
        verify_demo(work->self, work->upload, NULL, &outcome);
        work->outcomes[outcome.reason.code] += outcome.kind != VERDICT_DIVERGED;
        verdict_free(&outcome);
    }
    return NULL;
}

static void verify_on_threads(workload *work, int reloads)
{
    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++) {
        assert_int_equal(pthread_create(&threads[index], NULL, verify_rounds, work), 0);
    }
    reason why;
    for (int reload = 0; reload < reloads; reload++) {
        assert_true(verifier_reload(work->self, NULL, NULL, &why));
    }
    for (int index = 0; index < THREADS; index++) {
        pthread_join(threads[index], NULL);
    }
}

static void reloads_drop_no_verification_and_leave_no_runner(void **unused)
{
    (void)unused;
    buffer upload = make_demo(WALK, WALK, "null");
    workload work = {open_verifier(), buffer_bytes(&upload)};
    verify_on_threads(&work, 5);
    assert_int_equal(work.outcomes[REASON_NONE], THREADS * ROUNDS);

    reason why;
    assert_true(verifier_reload(work.self, NULL, NULL, &why));
    size_t games = 0;
    while (builtin_games[games].game != NULL) {
        games++;
    }
    runner_counts counts = verifier_runner_counts(work.self);
    assert_int_equal(counts.idle, games);
    assert_int_equal(counts.busy + counts.restarts, 0);
    verifier_close(work.self);
    buffer_free(&upload);
}

static void decoding_waits_its_turn_when_uploads_hold_all_they_may(void **unused)
{
    (void)unused;
    enum {
        SIZE = 1 << 18
    };
    verifier_settings settings = verifier_default_settings();
    settings.limits.expanded_size = SIZE;
    settings.memory_size = 3 * SIZE;
    reason why;
    static char spaces[SIZE];
    buffer upload = {0};
    memset(spaces, ' ', SIZE);
    assert_true(compression_pack(COMPRESSION_GZIP, (bytes){spaces, SIZE}, &upload, &why));

    workload work = {verifier_open(&settings, &why), buffer_bytes(&upload)};
    budget *memory = verifier_settings_of(work.self)->limits.memory;
    assert_true(budget_take(memory, 2 * SIZE));
    assert_false(budget_take(memory, 1));
    verify_on_threads(&work, 0);
    assert_int_equal(work.outcomes[REASON_MALFORMED], THREADS * ROUNDS);
    assert_int_equal(budget_used(memory), 2 * SIZE);
    verifier_close(work.self);
    buffer_free(&upload);
}

static void samples_leave_a_divergence_as_it_is(void **unused)
{
    (void)unused;
    buffer upload = make_demo(WALK, TURN, "null");
    buffer plain = {0};
    buffer sampled = {0};
    verify_failing(buffer_bytes(&upload), NULL, 0, &plain);
    verify_failing(buffer_bytes(&upload), &(verify_options){.fingerprints = true}, 0, &sampled);
    assert_non_null(strstr(plain.data, "\"sections\":[\""));
    assert_string_equal(sampled.data, plain.data);
    buffer_free(&sampled);
    buffer_free(&plain);
    buffer_free(&upload);
}

static reason_code code_of(verifier *self, const buffer *upload, verify_options options)
{
    verdict outcome;
    verify_demo(self, buffer_bytes(upload), &options, &outcome);
    verdict_free(&outcome);
    return outcome.reason.code;
}

static bool is_not_climb(void *data, const char *game)
{
    (void)data;
    return strcmp(game, "climb") != 0;
}

static bool admit_and_leave(void *has_left, const char *game)
{
    (void)game;
    atomic_store((atomic_bool *)has_left, true);
    return true;
}

static void replay_that_is_abandoned_or_not_admitted_is_busy_and_no_fault(void **unused)
{
    (void)unused;
    buffer upload = make_demo(WALK, WALK, "null");
    verifier *self = open_verifier();
    atomic_bool has_left = false;
    verify_options leaving = {
        .abandoned = &has_left, .may_replay = admit_and_leave, .data = &has_left};
    assert_true(verifier_warm(self));
    uint64_t idle = verifier_runner_counts(self).idle;
    assert_int_equal(code_of(self, &upload, leaving), REASON_BUSY);
    assert_int_equal(verifier_runner_counts(self).idle, idle - 1);
    uint64_t started = verifier_runner_counts(self).started;
    assert_int_equal(code_of(self, &upload, leaving), REASON_BUSY);
    assert_int_equal(verifier_runner_counts(self).started, started);
    assert_int_equal(code_of(self, &upload, (verify_options){.may_replay = is_not_climb}),
                     REASON_BUSY);
    assert_int_equal(code_of(self, &upload, (verify_options){0}), REASON_NONE);
    runner_counts counts = verifier_runner_counts(self);
    assert_int_equal(counts.restarts + counts.broken, 0);
    verifier_close(self);
    buffer_free(&upload);
}

static void runner_that_has_given_way_serves_only_background_work(void **unused)
{
    (void)unused;
    buffer upload = make_demo(WALK, WALK, "null");
    verifier *self = open_verifier();
    /* Background work shares the one runner until there has been foreground work. */
    const struct {
        bool background;
        uint64_t started;
    } calls[] = {{true, 1}, {true, 1}, {false, 1}, {true, 2}, {false, 2}, {true, 2}};
    for (size_t index = 0; index < sizeof calls / sizeof *calls; index++) {
        verify_options options = {.background = calls[index].background};
        assert_int_equal(code_of(self, &upload, options), REASON_NONE);
        assert_int_equal(verifier_runner_counts(self).started, calls[index].started);
    }
    verifier_close(self);
    buffer_free(&upload);
}

static bool needs_level(void *data, verifier *next, reason *why)
{
    game_facts facts;
    return verifier_find_level(next, "climb", NULL, data, &facts, why);
}

static void check_can_refuse_a_reload(void **unused)
{
    (void)unused;
    verifier *self = open_verifier();
    reason why;
    assert_true(verifier_warm(self));
    uint64_t idle = verifier_runner_counts(self).idle;
    assert_true(verifier_reload(self, needs_level, "tower", &why));
    assert_false(verifier_reload(self, needs_level, "moon", &why));
    assert_int_equal(why.code, REASON_UNKNOWN_LEVEL);
    assert_int_equal(verifier_runner_counts(self).idle, idle);
    verifier_close(self);
}

static verdict fingerprinted(const char *frames)
{
    demo recording = {.frames = bytes_of(frames), .spelling = TAPE_FRAMES, .steps = 9};
    verdict outcome = {.result.end_step = 3, .steps_per_second = 30};
    note_old_fingerprint(&recording, &(trace){0}, &outcome);
    return outcome;
}

static void old_fingerprint_follows_what_was_done_through_the_end_step(void **unused)
{
    (void)unused;
    verdict original = fingerprinted("[{\"pressed\":[\"a\"],\"sx\":0.5},{\"sx\":0.5},{}]");
    static const char *const copies[] = {
        "[ {\"sx\": 5e-1, \"pressed\": [\"\\u0061\"]}, {\"sx\": 0.50}, {} ]",
        "[{\"pressed\":[\"a\"],\"sx\":0.5},{\"sx\":0.5,\"sy\":-0.0,\"released\":[]},{\"slot\":null}"
        "]",
        "[{\"pressed\":[\"a\"],\"sx\":0.5},{\"sx\":0.5},{},{\"sy\":1}]"};
    static const char *const others[] = {
        "[{\"pressed\":[\"b\"],\"sx\":0.5},{\"sx\":0.5},{}]",
        "[{\"released\":[\"a\"],\"sx\":0.5},{\"sx\":0.5},{}]",
        "[{\"pressed\":[\"a\"],\"sx\":0.5},{},{\"sx\":0.5}]",
        "[{\"pressed\":[\"a\"],\"sx\":0.5},{\"sx\":0.5},{\"slot\":0}]"};
    for (size_t index = 0; index < sizeof copies / sizeof *copies; index++) {
        verdict copy = fingerprinted(copies[index]);
        assert_string_equal(copy.fingerprint, original.fingerprint);
    }
    for (size_t index = 0; index < sizeof others / sizeof *others; index++) {
        verdict other = fingerprinted(others[index]);
        assert_string_not_equal(other.fingerprint, original.fingerprint);
    }
}

int main(int count, char **words)
{
    if (count == 3 && strcmp(words[1], "runner") == 0) {
        rp_runner_options options = {&level_files, .unconfined = true};
        _Exit(rp_runner_run(builtin_find(words[2])->game, &options));
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_gives_an_error_or_the_right_verdict),
        cmocka_unit_test(reloads_drop_no_verification_and_leave_no_runner),
        cmocka_unit_test(decoding_waits_its_turn_when_uploads_hold_all_they_may),
        cmocka_unit_test(samples_leave_a_divergence_as_it_is),
        cmocka_unit_test(replay_that_is_abandoned_or_not_admitted_is_busy_and_no_fault),
        cmocka_unit_test(runner_that_has_given_way_serves_only_background_work),
        cmocka_unit_test(check_can_refuse_a_reload),
        cmocka_unit_test(old_fingerprint_follows_what_was_done_through_the_end_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
