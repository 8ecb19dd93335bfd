/* The one function that verifies a demo: read it, place it, replay it, compare. */
#include "server/verify/verifier_internal.h"

#include "proto/json/write.h"
#include "server/verify/compare.h"
#include "server/verify/fingerprint.h"
#include "server/verify/similarity.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum {
    DEMO_HASH_BYTES = 32,
    LONGEST_QUOTE = 100
};

/* One demo on its way to a verdict. */
typedef struct verification {
    verifier *owner;
    catalog *games;
    const demo *recording;
    placement_query query;
    placement place;
    trace computed;
    reason *why;
    verify_options options;
    bool is_imported;
    bool is_under_other_version;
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
    verifier_release_catalog(job->owner, job->games);
}

/* Places the demo under `version`, or under its own if that is NULL. */
static bool place(verification *job, const char *version)
{
    runner_pool *pool = verifier_pool(job->owner);
    placement_query query = job->query;
    job->is_under_other_version = version != NULL;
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
    if (job->recording->format == DEMO_FLUTTER3D && !job->is_under_other_version) {
        request.recorded_on = job->recording;
    }
    runner_pool *pool = verifier_pool(job->owner);
    request.caller.abandoned = job->options.abandoned;
    if (job->options.background) {
        request.caller.yield_until_ms = pool_yield_time(pool);
    } else {
        pool_note_foreground(pool);
    }
    runner *child =
        pool_borrow(pool, &job->place.version->runner, job->options.background, job->why);
    if (child == NULL) {
        return false;
    }
    bool replayed = trace_replay(child, &request, &job->computed, job->why);
    pool_return(pool, &job->place.version->runner, child);
    return replayed;
}

/* Asks for a digest wherever the demo has one, if `compares`, and shows the runner none of them. */
static bool ask_for_digests(verification *job, bool compares, bool with_samples)
{
    const demo *recording = job->recording;
    buffer members = {0};
    json_begin_object(&members, NULL);
    write_digest_steps(&members, recording, compares, with_samples);
    json_write_bool(&members, "trail", compares && recording->checkpoints.trail.size > 0);
    json_write_bool(&members, "sections", compares && recording->checkpoints.sections.data != NULL);
    json_end_object(&members);
    trace_request request = {.start = compares ? recording->start : (bytes){0},
                             .members = buffer_bytes(&members),
                             .answer_size = verifier_settings_of(job->owner)->limits.expanded_size,
                             .expected =
                                 compares && !with_samples ? &recording->checkpoints : NULL};
    bool replayed = members.failed ? refuse_out_of_memory(job->why) : replay(job, request);
    buffer_free(&members);
    if (!replayed) {
        return false;
    }
    return !with_samples || trace_separate_samples(&job->computed, recording, compares) ||
           refuse_out_of_memory(job->why);
}

/* Samples are left out for a runner whose last answer had a fingerprint. It may give one for some
 * runs only, and then the run is played again. */
static bool replay_with_digests(verification *job, bool compares)
{
    atomic_bool *gives_fingerprints = &job->place.version->runner.gives_fingerprints;
    bool with_samples = job->options.fingerprints && !atomic_load(gives_fingerprints);
    if (!ask_for_digests(job, compares, with_samples)) {
        return false;
    }
    atomic_store(gives_fingerprints, job->computed.has_fingerprint);
    if (with_samples || !job->options.fingerprints || job->computed.has_fingerprint) {
        return true;
    }
    trace_free(&job->computed);
    job->computed = (trace){0};
    return ask_for_digests(job, compares, true);
}

void hash_content(bytes text, char hex[VERDICT_HASH_SIZE])
{
    unsigned char hash[DEMO_HASH_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text.data, text.size, NULL, 0);
    sodium_bin2hex(hex, VERDICT_HASH_SIZE, hash, sizeof hash);
}

void demo_hash(const demo *recording, char hex[VERDICT_HASH_SIZE])
{
    hash_content(recording->content.text, hex);
}

static void note_demo(const demo *recording, bytes content, verdict *outcome)
{
    outcome->labels = recording->labels;
    outcome->foreign = recording->foreign;
    outcome->sealed = recording->sealed;
    outcome->has_seed = recording->has_seed;
    outcome->seed = recording->seed;
    outcome->steps = recording->steps;
    if (content.data != NULL) {
        hash_content(content, outcome->demo_hash);
    }
    demo_find_warnings(recording, &outcome->warnings);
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
    outcome->steps_per_second = catalog_steps_per_second(found->game, found->version);
}

static void note_runner_warnings(bytes list, buffer *warnings)
{
    buffer text = {0};
    json_cursor cursor = json_enter(list);
    for (bytes item; json_next_item(&cursor, &item);) {
        text.size = 0;
        if (json_read_string(item, &text) && text.size > 0) {
            warnings_add(warnings, "%s", text.data);
        }
    }
    warnings->failed |= text.failed;
    buffer_free(&text);
}

static bool note_replay(const verification *job, verdict *outcome)
{
    note_runner_warnings(job->computed.warnings, &outcome->warnings);
    if (outcome->warnings.failed || !trace_read_result(&job->computed, &outcome->result)) {
        return refuse_out_of_memory(job->why);
    }
    outcome->fresh = job->computed.fresh;
    note_old_fingerprint(job->recording, &job->computed, outcome);
    bool is_noted = note_input_changes(job->recording, &job->computed, outcome);
    if (is_noted && job->options.fingerprints) {
        sketch_tape(job->recording->tape, steps_played(job->recording, outcome), &outcome->sketch);
        is_noted =
            !outcome->sketch.failed && note_fingerprints(job->recording, &job->computed, outcome);
    }
    return is_noted || refuse_out_of_memory(job->why);
}

/* What must hold between finding a demo's game and replaying it. */
static bool admit(const verification *job)
{
    const demo *recording = job->recording;
    if (job->place.version->is_builtin && !recording->has_seed &&
        recording->format == DEMO_RUNPROOF) {
        return refuse(job->why, REASON_MALFORMED,
                      "tape.seed: %sexpected a whole number from 0 to 4294967295",
                      json_member(recording->tape, "seed").data == NULL ? "missing; " : "");
    }
    const verify_options *options = &job->options;
    if (options->abandoned != NULL && atomic_load(options->abandoned)) {
        return refuse(job->why, REASON_BUSY, "nobody waits for the verdict");
    }
    if (options->may_replay != NULL && !options->may_replay(options->data, job->place.game->name)) {
        return refuse(job->why, REASON_BUSY, "%s has its share of the runners; try again later",
                      job->place.game->name);
    }
    return true;
}

/* An imported replay that brought no digests has nothing to compare. */
static bool lacks_digests(const verification *job)
{
    return job->is_imported && job->recording->checkpoints.every == 0;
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
    if (!lacks_digests(job) && !demo_check(job->recording, job->why)) {
        return false;
    }
    if (!place(job, NULL)) {
        return false;
    }
    note_place(&job->place, outcome);
    if (!admit(job) || !replay_with_digests(job, true) || !note_replay(job, outcome)) {
        return false;
    }
    if (lacks_digests(job)) {
        outcome->kind = VERDICT_REPLAYED;
    } else if (!compare_digests(job->recording, &job->computed, outcome)) {
        return refuse_out_of_memory(job->why);
    }
    return outcome->kind == VERDICT_DIVERGED ||
           check_claim(job->recording->claim, buffer_bytes(&outcome->result.json), job->why);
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
    if (!place(job, version) || !admit(job)) {
        return false;
    }
    if (!find_previous_result(job, outcome) || !place(job, version)) {
        return false;
    }
    note_place(&job->place, outcome);
    if (!replay_with_digests(job, false) || !note_replay(job, outcome)) {
        return false;
    }
    /* A channel that only the new version has is no change to what was achieved. */
    bytes unused[3];
    outcome->changed =
        find_unmet_member(buffer_bytes(&outcome->previous_result),
                          buffer_bytes(&outcome->result.json), &unused[0], &unused[1], &unused[2]);
    outcome->kind = lacks_digests(job) ? VERDICT_REPLAYED : VERDICT_VERIFIED;
    return true;
}

static bool verify_recording(verification *job, verdict *outcome)
{
    const char *version = job->options.as_version;
    return version != NULL ? verify_as_version(job, version, outcome)
                           : verify_as_recorded(job, outcome);
}

/* A demo is a demo whatever its file is called, or a pattern such as "*.json" would take those
 * that were sealed. */
static bool is_native(verifier *self, const verify_options *options, const demo *refused,
                      const reason *why)
{
    bool says_it_is_a_demo = refused->version > 0;
    return options->file != NULL && !says_it_is_a_demo && why->code != REASON_BUSY &&
           verifier_imports(self, options->file);
}

void verify_demo(verifier *self, bytes upload, const verify_options *options, verdict *outcome)
{
    verify_options chosen = options != NULL ? *options : (verify_options){0};
    *outcome = (verdict){.result.end_step = VERDICT_NO_END};
    reason *why = &outcome->reason;
    demo recording;
    buffer imported = {0};
    bool succeeded = demo_read(upload, verifier_limits(self, chosen.background), &recording, why);
    bool is_imported = !succeeded && is_native(self, &chosen, &recording, why);
    if (is_imported) {
        demo_free(&recording);
        *why = (reason){0};
        succeeded = verifier_read_native(self, upload, &chosen, &imported, &recording, why);
    }
    note_demo(&recording, is_imported ? upload : recording.content.text, outcome);
    if (succeeded) {
        verification job = verification_begin(self, &recording, chosen.game, why);
        job.options = chosen;
        job.is_imported = is_imported;
        succeeded = verify_recording(&job, outcome);
        verification_end(&job);
    } else if (why->code == REASON_MALFORMED && recording.root.data == NULL &&
               chosen.declared != NULL) {
        refuse(why, why->code, "%s. The request declared %s", why->message, chosen.declared);
    }
    if (outcome->warnings.failed) {
        buffer_free(&outcome->warnings);
        succeeded = refuse_out_of_memory(why);
    }
    if (!succeeded) {
        verdict_refuse(outcome, why);
    }
    demo_free(&recording);
    buffer_free(&imported);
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
                             .answer_size = LARGEST_TOOL_ANSWER,
                             .operation = options->operation};
    bool replayed = place(&job, options->version) && replay(&job, request);
    if (replayed) {
        buffer_append(reply, job.computed.answer.root.data, job.computed.answer.root.size);
    }
    verification_end(&job);
    return replayed && (!reply->failed || refuse_out_of_memory(why));
}
