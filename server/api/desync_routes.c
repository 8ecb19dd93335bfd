/* A client's snapshot, a run's explanation, and the groups of desyncs. The first two check what
 * they can on the store's queue, and hold no transaction while they replay. */
#include "server/api/routes.h"

#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/boards/desyncs.h"
#include "server/http/request.h"
#include "server/store/demos.h"
#include "server/tools/workbench/explanation.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

static const char *const sides[2] = {"replay", "client"};

/* A stored demo, copied out of its transaction. Starts as {0}. */
typedef struct loaded_demo {
    char game[DEMO_NAME_SIZE];
    char version[DEMO_NAME_SIZE];
    uint32_t diverged_at;
    buffer upload;
    demo demo;
    playback play;
} loaded_demo;

static bool is_diverged(const stored_run *run)
{
    return strcmp(run->outcome, verdict_kind_name(VERDICT_DIVERGED)) == 0;
}

static uint32_t diverged_at(const stored_run *run)
{
    int64_t step = 0;
    bytes diverged = json_member(bytes_of(run->verdict), "divergence");
    json_read_integer(json_member(diverged, "step"), 0, UINT32_MAX, &step);
    return (uint32_t)step;
}

static bool refuse_expired(exchange *call)
{
    return exchange_refuse(call, REASON_GONE, "this run did not rank, and its demo has expired");
}

/* For a handler on the replay queue, whose transaction it ends. Returns false once it has refused
 * the request, or has put it back to wait for a thread that its game may use. */
static bool load_demo(exchange *call, const stored_run *run, loaded_demo *loaded)
{
    bytes stored = bytes_of(run->verdict);
    json_read_text(json_member(stored, "game"), loaded->game, sizeof loaded->game);
    json_read_text(json_member(stored, "gameVersion"), loaded->version, sizeof loaded->version);
    loaded->diverged_at = diverged_at(run);
    if (!exchange_join_game(call, loaded->game)) {
        if (exchange_commit(call)) {
            exchange_wait_for_game(call);
        }
        return false;
    }
    bytes upload = demos_find(call->db, run->id);
    if (!upload.data) {
        return refuse_expired(call);
    }
    buffer_append(&loaded->upload, upload.data, upload.size);
    loaded->play = (playback){call->service->verifier, &loaded->demo, .game = loaded->game};
    if (loaded->upload.failed) {
        sql_fail(call->db, "out of memory");
    }
    return exchange_commit(call);
}

static bool read_demo(const exchange *call, loaded_demo *loaded, reason *why)
{
    const demo_limits *limits = verifier_limits(loaded->play.verifier, !call->caller->vouched);
    bool is_read = demo_read(buffer_bytes(&loaded->upload), limits, &loaded->demo, why);
    /* A demo that names no version was played by the one that was then the latest. */
    memcpy(loaded->demo.labels.game_version, loaded->version, sizeof loaded->version);
    return is_read;
}

static void unload_demo(loaded_demo *loaded)
{
    demo_free(&loaded->demo);
    buffer_free(&loaded->upload);
}

typedef struct snapshot_hash {
    char bytes[crypto_generichash_BYTES];
} snapshot_hash;

static snapshot_hash hash_body(const exchange *call)
{
    snapshot_hash hash;
    bytes body = http_body(call->request);
    crypto_generichash((unsigned char *)hash.bytes, sizeof hash.bytes,
                       (const unsigned char *)body.data, body.size, NULL, 0);
    return hash;
}

static bool check_query(exchange *call, const stored_run *run)
{
    const char *source = exchange_query(call, "source");
    int64_t step = -1;
    if (source && strcmp(source, "live") != 0 && strcmp(source, "replayed") != 0) {
        return exchange_refuse(call, REASON_MALFORMED, "source must be live or replayed");
    }
    if (!exchange_number(call, "step", 0, UINT32_MAX, &step)) {
        return false;
    }
    return step == diverged_at(run) ||
           exchange_refuse(call, REASON_MALFORMED,
                           "this run diverged at step %" PRIu32 ": send the snapshot after that "
                           "step, with ?step=%" PRIu32,
                           diverged_at(run), diverged_at(run));
}

/* Whether the run still lacks this caller's snapshot. If not, the answer has been drafted. It is
 * asked in each transaction, as the run may change between them. */
static bool wants_snapshot(exchange *call, stored_run *run)
{
    if (!answer_find_own_run(call, run)) {
        return false;
    }
    if (!is_diverged(run)) {
        return exchange_refuse(call, REASON_CONFLICT,
                               "only a diverged run takes a snapshot, and this one is %s",
                               run->outcome);
    }
    if (!check_query(call, run)) {
        return false;
    }
    stored_snapshot earlier;
    if (!snapshots_find(call->db, run->id, &earlier)) {
        return true;
    }
    snapshot_hash hash = hash_body(call);
    if (!bytes_same(earlier.hash, (bytes){hash.bytes, sizeof hash.bytes})) {
        return exchange_refuse(call, REASON_CONFLICT, "this run has another snapshot already");
    }
    answer_write_run(call, run, VIEW_OWN);
    return false;
}

static void store_comparison(exchange *call, const state_diff *diff)
{
    const char *source = exchange_query(call, "source");
    buffer comparison = {0};
    json_begin_object(&comparison, NULL);
    state_diff_write(&comparison, diff, sides);
    json_write_text(&comparison, "source", source ? source : "live");
    json_end_object(&comparison);
    const field_difference *first = diff->total > 0 ? state_diff_at(diff, 0) : NULL;
    buffer field = {0};
    path_fold_indices(&field, first ? state_diff_path(diff, first) : "");
    snapshot_hash hash = hash_body(call);

    sql *db = exchange_write(call, EXPIRY_SCOPE);
    stored_snapshot added = {
        .hash = {hash.bytes, sizeof hash.bytes},
        .comparison = sql_buffer(db, &comparison).data,
        .field = first ? sql_buffer(db, &field).data : NULL,
        .kind = first && first->is_like_rounding ? "rounding" : "other",
    };
    stored_run run;
    if (wants_snapshot(call, &run) &&
        (snapshots_insert(db, run.id, &added) || refuse_expired(call))) {
        answer_write_run(call, &run, VIEW_OWN);
    }
    buffer_free(&comparison);
    buffer_free(&field);
}

static bool compare_with_replay(const loaded_demo *loaded, bytes client, buffer *reply,
                                state_diff *diff, reason *why)
{
    uint32_t step = loaded->diverged_at;
    if (!playback_ask(&loaded->play, (playback_request){.states = {step, 1}}, reply, why)) {
        return false;
    }
    bytes replayed = playback_state_in(reply, step);
    if (!replayed.data) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "the runner of %s gives no states to compare a snapshot with", loaded->game);
    }
    if (json_type_of(client) != json_type_of(replayed)) {
        return refuse(
            why, REASON_MALFORMED,
            "the body must be the snapshot itself, as the game's runner gives it under \"states\"");
    }
    return playback_compare(&loaded->play, diff, replayed, client, why);
}

static bool read_body(exchange *call, expansion *text, bytes *client)
{
    demo_limits limits = *verifier_limits(call->service->verifier, !call->caller->vouched);
    limits.expanded_size = SNAPSHOT_BODY;
    limits.memory = NULL; /* or it would be held while the demo waits for its own */
    reason why;
    return snapshot_read(http_body(call->request), &limits, text, client, &why) ||
           exchange_refuse(call, why.code, "the snapshot: %s", why.message);
}

static void compare_snapshot(exchange *call)
{
    expansion text = {0};
    bytes client;
    stored_run run;
    loaded_demo loaded = {0};
    buffer reply = {0};
    state_diff diff = {0};
    reason why;
    bool is_loaded = read_body(call, &text, &client) && exchange_read(call) &&
                     wants_snapshot(call, &run) && load_demo(call, &run, &loaded);
    if (is_loaded && read_demo(call, &loaded, &why) &&
        compare_with_replay(&loaded, client, &reply, &diff, &why)) {
        store_comparison(call, &diff);
    } else if (is_loaded) {
        exchange_refuse_for(call, &why);
    }
    state_diff_free(&diff);
    buffer_free(&reply);
    unload_demo(&loaded);
    expansion_free(&text);
}

void handle_put_snapshot(exchange *call)
{
    stored_run run;
    exchange_read(call);
    if (wants_snapshot(call, &run) && exchange_commit(call)) {
        exchange_move(call, ON_REPLAY, compare_snapshot);
    }
}

/* Drafts the answer but for what only a replay tells, and leaves its object open. */
static bool begin_explanation(exchange *call, stored_run *run)
{
    exchange_read(call);
    if (!answer_find_run(call, run)) {
        return false;
    }
    json_begin_object(&call->answer, NULL);
    run_write_id(&call->answer, "id", run->id);
    if (run->verdict) {
        desync_write_verdict(call->db, &call->answer, run);
    } else {
        json_write_text(&call->answer, "verdict", run->outcome);
    }
    return true;
}

static void end_explanation(exchange *call, const explanation *found)
{
    explanation_write_members(&call->answer, found);
    json_end_object(&call->answer);
}

/* The demo is verified again for the details that the stored verdict has only as text. */
static void explain_demo(exchange *call, loaded_demo *loaded)
{
    verdict again;
    explanation found = {&again};
    verify_options options = {loaded->game};
    verify_demo(loaded->play.verifier, buffer_bytes(&loaded->upload), &options, &again);
    reason why = again.reason;
    bool is_explained = why.code == REASON_NONE && read_demo(call, loaded, &why) &&
                        explanation_fetch(&found, &loaded->play, loaded->diverged_at, &why);
    if (is_explained) {
        end_explanation(call, &found);
    } else {
        exchange_refuse_for(call, &why);
    }
    explanation_free(&found);
    verdict_free(&again);
}

static void explain_run(exchange *call)
{
    stored_run run;
    loaded_demo loaded = {0};
    if (!begin_explanation(call, &run)) {
        return;
    }
    if (!is_diverged(&run)) {
        end_explanation(call, &(explanation){0});
    } else if (load_demo(call, &run, &loaded)) {
        explain_demo(call, &loaded);
    }
    unload_demo(&loaded);
}

void handle_get_explanation(exchange *call)
{
    exchange_move(call, ON_REPLAY, explain_run);
}

void handle_list_desyncs(exchange *call)
{
    const char *game = exchange_query(call, "game");
    int64_t limit = 0;
    if (game && sql_text_length(game) < 0) {
        exchange_refuse(call, REASON_MALFORMED, "game must be UTF-8");
    } else if (exchange_limit(call, &limit)) {
        desyncs_write(&call->answer, snapshots_group(exchange_read(call), game, limit));
    }
}
