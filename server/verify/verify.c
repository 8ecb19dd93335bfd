/* The one function that judges a demo: read it, place it, replay it, compare. */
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
typedef struct hearing {
    verifier *judge;
    catalog *games;
    const demo *run;
    placement_query query;
    placement place;
    trace computed;
    reason *why;
} hearing;

placement_query verifier_query(const verifier *judge, const demo *run, const char *game)
{
    const demo_labels *labels = &run->labels;
    const char *fallback = game != NULL ? game : verifier_settings_of(judge)->game;
    return (placement_query){labels->game[0] == '\0' && fallback != NULL ? fallback : labels->game,
                             labels->game_version, labels->level, labels->level_hash};
}

static hearing open_hearing(verifier *judge, const demo *run, const char *game, reason *why)
{
    return (hearing){judge, verifier_hold_catalog(judge), run, verifier_query(judge, run, game),
                     .why = why};
}

static void close_hearing(hearing *it)
{
    trace_free(&it->computed);
    verifier_release_catalog(it->judge, it->games);
}

/* Places the demo under `version`, or under its own if that is NULL. */
static bool place(hearing *it, const char *version)
{
    runner_pool *pool = verifier_pool(it->judge);
    placement_query query = it->query;
    if (version == NULL) {
        return placement_find(it->games, pool, &query, &it->place, it->why);
    }
    return placement_find_under(it->games, pool, &query, version, &it->place, it->why);
}

/* Adds the level and the tape to `request`, and has a runner play it. */
static bool replay(hearing *it, trace_request request)
{
    request.path = path_list_at(&it->place.game->levels, it->place.level);
    request.level_hash = it->place.level_hash;
    request.tape = it->run->tape;
    request.steps = it->run->steps;
    runner_pool *pool = verifier_pool(it->judge);
    runner *child = pool_borrow(pool, &it->place.version->runner, it->why);
    if (child == NULL) {
        return false;
    }
    bool replayed = trace_replay(child, &request, &it->computed, it->why);
    pool_return(pool, &it->place.version->runner, child);
    return replayed;
}

/* Asks for a digest wherever the demo has one, and shows the runner none of them. */
static bool replay_with_digests(hearing *it)
{
    const demo *run = it->run;
    buffer members = {0};
    json_begin_object(&members, NULL);
    json_begin_array(&members, "digestsAt");
    for (uint32_t index = 0; index < run->checkpoints.count; index++) {
        json_write_integer(&members, NULL, demo_checkpoint_step(run, index));
    }
    json_end_array(&members);
    json_write_bool(&members, "trail", run->checkpoints.trail.size > 0);
    json_write_bool(&members, "sections", run->checkpoints.sections.data != NULL);
    json_end_object(&members);
    trace_request request = {.start = run->start,
                             .members = buffer_bytes(&members),
                             .answer_size = verifier_settings_of(it->judge)->limits.expanded_size,
                             .expected = &run->checkpoints};
    bool replayed = members.failed ? refuse_out_of_memory(it->why) : replay(it, request);
    buffer_free(&members);
    return replayed;
}

void demo_hash(const demo *run, char hex[VERDICT_HASH_SIZE])
{
    bytes text = run->content.text;
    unsigned char hash[DEMO_HASH_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text.data, text.size, NULL, 0);
    sodium_bin2hex(hex, VERDICT_HASH_SIZE, hash, sizeof hash);
}

static void note_demo(const demo *run, verdict *judged)
{
    judged->labels = run->labels;
    judged->foreign = run->foreign;
    judged->seed = run->seed;
    judged->steps = run->steps;
    if (run->content.text.data != NULL) {
        demo_hash(run, judged->demo_hash);
    }
}

static void note_place(const placement *found, verdict *judged)
{
    demo_labels *labels = &judged->labels;
    snprintf(labels->game, sizeof labels->game, "%s", found->game->name);
    snprintf(labels->level_hash, sizeof labels->level_hash, "%s", found->level_hash);
    if (labels->game_version[0] == '\0') {
        memcpy(labels->game_version, found->game->latest, sizeof labels->game_version);
    }
    if (labels->level[0] == '\0') {
        bytes name = level_name(path_list_at(&found->game->levels, found->level));
        snprintf(labels->level, sizeof labels->level, "%.*s", (int)name.size, name.data);
    }
    judged->steps_per_second = found->game->steps_per_second;
}

static bool note_replay(const hearing *it, verdict *judged)
{
    if (!trace_read_result(&it->computed, &judged->result)) {
        return refuse_out_of_memory(it->why);
    }
    judged->fresh = it->computed.fresh;
    fingerprint_run(it->run, &it->computed, judged);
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

static bool judge_as_recorded(hearing *it, verdict *judged)
{
    if (!demo_check(it->run, it->why) || !place(it, NULL)) {
        return false;
    }
    note_place(&it->place, judged);
    return replay_with_digests(it) && note_replay(it, judged) &&
           (compare_digests(it->run, &it->computed, judged) || refuse_out_of_memory(it->why)) &&
           (judged->kind == VERDICT_DIVERGED ||
            check_claim(it->run->claim, buffer_bytes(&judged->result.json), it->why));
}

/* What the tape gave before: under the recorded version if that plays it, or else by the claim. */
static bool find_previous_result(hearing *it, verdict *judged)
{
    verdict_result before = {0};
    bool replayed = place(it, NULL) && replay(it, (trace_request){0});
    if (replayed && !trace_read_result(&it->computed, &before)) {
        return refuse_out_of_memory(it->why);
    }
    if (!replayed && reason_is_error(it->why->code)) {
        return false;
    }
    if (!replayed && it->run->claim.data != NULL) {
        json_write_raw(&before.json, NULL, it->run->claim);
    }
    judged->previous_result = before.json;
    trace_free(&it->computed);
    it->computed = (trace){0};
    *it->why = (reason){0};
    return !before.json.failed || refuse_out_of_memory(it->why);
}

static bool judge_as_version(hearing *it, const char *version, verdict *judged)
{
    snprintf(judged->as_version, sizeof judged->as_version, "%s", version);
    if (it->run->unsupported != NULL) {
        return demo_check(it->run, it->why);
    }
    if (!find_previous_result(it, judged) || !place(it, version)) {
        return false;
    }
    note_place(&it->place, judged);
    if (!replay(it, (trace_request){0}) || !note_replay(it, judged)) {
        return false;
    }
    /* A channel that only the new version has is no change to what was achieved. */
    bytes unused[3];
    judged->changed =
        find_unmet_member(buffer_bytes(&judged->previous_result),
                          buffer_bytes(&judged->result.json), &unused[0], &unused[1], &unused[2]);
    judged->kind = VERDICT_VERIFIED;
    return true;
}

void verify_demo(verifier *judge, bytes upload, const verify_options *options, verdict *judged)
{
    verify_options chosen = options != NULL ? *options : (verify_options){0};
    *judged = (verdict){.result.end_step = VERDICT_NO_END};
    demo run;
    bool judgeable = demo_read(upload, &verifier_settings_of(judge)->limits, &run, &judged->reason);
    note_demo(&run, judged);
    if (judgeable) {
        hearing it = open_hearing(judge, &run, chosen.game, &judged->reason);
        judgeable = chosen.as_version != NULL ? judge_as_version(&it, chosen.as_version, judged)
                                              : judge_as_recorded(&it, judged);
        close_hearing(&it);
    }
    if (!judgeable) {
        verdict_refuse(judged, &judged->reason);
    }
    demo_free(&run);
}

bool verifier_replay(verifier *judge, const demo *run, const replay_options *options, buffer *reply,
                     reason *why)
{
    if (run->unsupported != NULL) {
        return demo_check(run, why);
    }
    hearing it = open_hearing(judge, run, options->game, why);
    trace_request request = {.start = options->from_new_game ? (bytes){0} : run->start,
                             .members = options->members,
                             .answer_size = STATES_SIZE};
    bool replayed = place(&it, options->version) && replay(&it, request);
    if (replayed) {
        buffer_append(reply, it.computed.answer.root.data, it.computed.answer.root.size);
    }
    close_hearing(&it);
    return replayed && (!reply->failed || refuse_out_of_memory(why));
}
