/* The one function that verifies a demo: read it, place it, replay it, compare. */
#include "server/verify/verifier_internal.h"

#include "proto/json/write.h"
#include "server/verify/compare.h"
#include "server/verify/fingerprint.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum {
    DEMO_HASH_BYTES = 32,
    LONGEST_QUOTE = 100,
    STATES_SIZE = 1 << 30 /* what a workbench command may get back */
};

/* One demo on its way to a verdict. */
typedef struct verification {
    verifier *self;
    catalog *games;
    const demo *recording;
    placement_query query;
    placement place;
    trace computed;
    reason *why;
} verification;

placement_query verifier_query(const verifier *self, const demo *recording, const char *game)
{
    const demo_labels *labels = &recording->labels;
    const char *fallback = game != NULL ? game : verifier_settings_of(self)->game;
    return (placement_query){labels->game[0] == '\0' && fallback != NULL ? fallback : labels->game,
                             labels->game_version, labels->level, labels->level_hash};
}

static verification verification_begin(verifier *self, const demo *recording, const char *game,
                                       reason *why)
{
    return (verification){self, verifier_hold_catalog(self), recording,
                          verifier_query(self, recording, game), .why = why};
}

static void verification_end(verification *job)
{
    trace_free(&job->computed);
    verifier_release_catalog(job->self, job->games);
}

/* Places the demo under `version`, or under its own if that is NULL. */
static bool place(verification *job, const char *version)
{
    runner_pool *pool = verifier_pool(job->self);
    placement_query query = job->query;
    if (version == NULL) {
        return placement_find(job->games, pool, &query, &job->place, job->why);
    }
    return placement_find_under(job->games, pool, &query, version, &job->place, job->why);
}

/* Adds the level and the tape to `request`, and has a runner play it. */
static bool replay(verification *job, trace_request request)
{
    request.path = path_list_at(&job->place.game->levels, job->place.level);
    request.level_hash = job->place.level_hash;
    request.tape = job->recording->tape;
    request.steps = job->recording->steps;
    runner_pool *pool = verifier_pool(job->self);
    runner *child = pool_borrow(pool, &job->place.version->runner, job->why);
    if (child == NULL) {
        return false;
    }
    bool replayed = trace_replay(child, &request, &job->computed, job->why);
    pool_return(pool, &job->place.version->runner, child);
    return replayed;
}

/* Asks for a digest wherever the demo has one, and shows the runner none of them. */
static bool replay_with_digests(verification *job)
{
    const demo *recording = job->recording;
    buffer members = {0};
    json_begin_object(&members, NULL);
    json_begin_array(&members, "digestsAt");
    for (uint32_t index = 0; index < recording->checkpoints.count; index++) {
        json_write_integer(&members, NULL, demo_checkpoint_step(recording, index));
    }
    json_end_array(&members);
    json_write_bool(&members, "trail", recording->checkpoints.trail.size > 0);
    json_write_bool(&members, "sections", recording->checkpoints.sections.data != NULL);
    json_end_object(&members);
    trace_request request = {.start = recording->start,
                             .members = buffer_bytes(&members),
                             .answer_size = verifier_settings_of(job->self)->limits.expanded_size,
                             .expected = &recording->checkpoints};
    bool replayed = members.failed ? refuse_out_of_memory(job->why) : replay(job, request);
    buffer_free(&members);
    return replayed;
}

void demo_hash(const demo *recording, char hex[VERDICT_HASH_SIZE])
{
    bytes text = recording->content.text;
    unsigned char hash[DEMO_HASH_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text.data, text.size, NULL, 0);
    sodium_bin2hex(hex, VERDICT_HASH_SIZE, hash, sizeof hash);
}

static void note_demo(const demo *recording, verdict *outcome)
{
    outcome->labels = recording->labels;
    outcome->foreign = recording->foreign;
    outcome->seed = recording->seed;
    outcome->steps = recording->steps;
    if (recording->content.text.data != NULL) {
        demo_hash(recording, outcome->demo_hash);
    }
}

static void note_place(const placement *found, verdict *outcome)
{
    demo_labels *labels = &outcome->labels;
    snprintf(labels->game, sizeof labels->game, "%s", found->game->name);
    snprintf(labels->level_hash, sizeof labels->level_hash, "%s", found->level_hash);
    if (labels->game_version[0] == '\0') {
        memcpy(labels->game_version, found->game->latest, sizeof labels->game_version);
    }
    if (labels->level[0] == '\0') {
        bytes name = level_name(path_list_at(&found->game->levels, found->level));
        snprintf(labels->level, sizeof labels->level, "%.*s", (int)name.size, name.data);
    }
    outcome->steps_per_second = found->game->steps_per_second;
}

static bool note_replay(const verification *job, verdict *outcome)
{
    if (!trace_read_result(&job->computed, &outcome->result)) {
        return refuse_out_of_memory(job->why);
    }
    outcome->fresh = job->computed.fresh;
    fingerprint_run(job->recording, &job->computed, outcome);
    return true;
}

static int quoted_size(bytes text)
{
    return (int)(text.size < LONGEST_QUOTE ? text.size : LONGEST_QUOTE);
}

static bool check_claim(bytes claim, bytes result, reason *why)
{
    bytes key;
    bytes wanted;
    bytes found;
    if (!find_unmet_member(claim, result, &key, &wanted, &found)) {
        return true;
    }
    bytes name = {key.data + 1, key.size - 2};
    found = found.data != NULL ? found : bytes_of("no such value");
    return refuse(why, REASON_CLAIM_MISMATCH, "claim.%.*s is %.*s, but the replay gives %.*s",
                  quoted_size(name), name.data, quoted_size(wanted), wanted.data,
                  quoted_size(found), found.data);
}

static bool verify_as_recorded(verification *job, verdict *outcome)
{
    if (!demo_check(job->recording, job->why) || !place(job, NULL)) {
        return false;
    }
    note_place(&job->place, outcome);
    return replay_with_digests(job) && note_replay(job, outcome) &&
           (compare_digests(job->recording, &job->computed, outcome) ||
            refuse_out_of_memory(job->why)) &&
           (outcome->kind == VERDICT_DIVERGED ||
            check_claim(job->recording->claim, buffer_bytes(&outcome->result.json), job->why));
}

/* What the tape gave before: under the recorded version if that plays it, or else by the claim. */
static bool find_previous_result(verification *job, verdict *outcome)
{
    verdict_result before = {0};
    bool replayed = place(job, NULL) && replay(job, (trace_request){0});
    if (replayed && !trace_read_result(&job->computed, &before)) {
        return refuse_out_of_memory(job->why);
    }
    if (!replayed && reason_is_error(job->why->code)) {
        return false;
    }
    if (!replayed && job->recording->claim.data != NULL) {
        json_write_raw(&before.json, NULL, job->recording->claim);
    }
    outcome->previous_result = before.json;
    trace_free(&job->computed);
    job->computed = (trace){0};
    *job->why = (reason){0};
    return !before.json.failed || refuse_out_of_memory(job->why);
}

static bool verify_as_version(verification *job, const char *version, verdict *outcome)
{
    snprintf(outcome->as_version, sizeof outcome->as_version, "%s", version);
    if (job->recording->unsupported != NULL) {
        return demo_check(job->recording, job->why);
    }
    if (!find_previous_result(job, outcome) || !place(job, version)) {
        return false;
    }
    note_place(&job->place, outcome);
    if (!replay(job, (trace_request){0}) || !note_replay(job, outcome)) {
        return false;
    }
    /* A channel that only the new version has is no change to what was achieved. */
    bytes unused[3];
    outcome->changed =
        find_unmet_member(buffer_bytes(&outcome->previous_result),
                          buffer_bytes(&outcome->result.json), &unused[0], &unused[1], &unused[2]);
    outcome->kind = VERDICT_VERIFIED;
    return true;
}

void verify_demo(verifier *self, bytes upload, const verify_options *options, verdict *outcome)
{
    verify_options chosen = options != NULL ? *options : (verify_options){0};
    *outcome = (verdict){.result.end_step = VERDICT_NO_END};
    demo recording;
    bool replayed =
        demo_read(upload, &verifier_settings_of(self)->limits, &recording, &outcome->reason);
    note_demo(&recording, outcome);
    if (replayed) {
        verification job = verification_begin(self, &recording, chosen.game, &outcome->reason);
        replayed = chosen.as_version != NULL ? verify_as_version(&job, chosen.as_version, outcome)
                                             : verify_as_recorded(&job, outcome);
        verification_end(&job);
    }
    if (!replayed) {
        verdict_refuse(outcome, &outcome->reason);
    }
    demo_free(&recording);
}

bool verifier_replay(verifier *self, const demo *recording, const replay_options *options,
                     buffer *reply, reason *why)
{
    if (recording->unsupported != NULL) {
        return demo_check(recording, why);
    }
    verification job = verification_begin(self, recording, options->game, why);
    trace_request request = {.start = options->from_new_game ? (bytes){0} : recording->start,
                             .members = options->members,
                             .answer_size = STATES_SIZE};
    bool replayed = place(&job, options->version) && replay(&job, request);
    if (replayed) {
        buffer_append(reply, job.computed.answer.root.data, job.computed.answer.root.size);
    }
    verification_end(&job);
    return replayed && (!reply->failed || refuse_out_of_memory(why));
}
