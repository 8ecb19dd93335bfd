/* No transaction is open during a replay, so a service can go on using the store. */
#include "server/tools/reverify/replay.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/rules.h"
#include "server/boards/submission.h"
#include "server/support/parallel.h"

#include <string.h>

enum {
    BATCH_SIZE = 256
};

typedef struct task {
    const reverification *work;
    int64_t run;
    bool was_replayed;
    buffer line;
    reason trouble; /* with the store */
} task;

/* What a replay needs of the store. */
typedef struct replay_input {
    board settings;
    buffer upload;
    char version[DEMO_NAME_SIZE];
} replay_input;

static bool same_text(bytes left, bytes right)
{
    return left.size == right.size &&
           (left.size == 0 || memcmp(left.data, right.data, left.size) == 0);
}

bool finding_differs(const finding *found, const stored_run *run)
{
    static const struct {
        const char *key;
        const char *inner_key;
    } compared[] = {{"verdict"}, {"reason", "code"}, {"result"}, {"divergence", "step"}};
    for (size_t i = 0; i < sizeof compared / sizeof *compared; i++) {
        bytes before = json_member(bytes_of(run->verdict), compared[i].key);
        bytes after = json_member(found->verdict, compared[i].key);
        if (compared[i].inner_key) {
            before = json_member(before, compared[i].inner_key);
            after = json_member(after, compared[i].inner_key);
        }
        if (!same_text(before, after)) {
            return true;
        }
    }
    return false;
}

bool finding_read(bytes line, finding *out)
{
    *out = (finding){.verdict = json_member(line, "verdict")};
    double value = 0;
    bool descending = false;
    if (!json_read_integer(json_member(line, "run"), 1, INT64_MAX, &out->run)) {
        return false;
    }
    out->has_fingerprints =
        json_read_text(json_member(line, "inputs"), out->fingerprints[0], VERDICT_FINGERPRINT_SIZE);
    json_read_text(json_member(line, "effects"), out->fingerprints[1], VERDICT_FINGERPRINT_SIZE);
    json_read_integer(json_member(line, "excused"), 0, INT64_MAX, &out->excused_ms);
    json_read_bool(json_member(line, "refunds"), &out->refunds);
    json_read_bool(json_member(line, "descending"), &descending);
    out->ranks = json_read_double(json_member(line, "value"), &value);
    out->place = place_of(value, descending, out->run);
    out->is_error =
        json_string_is(json_member(out->verdict, "verdict"), verdict_kind_name(VERDICT_ERROR));
    return json_type_of(out->verdict) == JSON_OBJECT;
}

static void write_finding(task *checked, const board *settings, const decision *decided)
{
    buffer *line = &checked->line;
    json_begin_object(line, NULL);
    json_write_integer(line, "run", checked->run);
    json_write_text(line, "inputs", decided->fingerprints.inputs);
    json_write_text(line, "effects", decided->fingerprints.effects);
    json_write_integer(line, "excused", decided->excused_ms);
    json_write_bool(line, "refunds", decided->refunds);
    if (decided->ranks) {
        json_write_double(line, "value", place_value(&decided->place));
        json_write_bool(line, "descending", settings->order == ORDER_DESCENDING);
    }
    json_write_raw(line, "verdict", bytes_of(decided->verdict));
    json_end_object(line);
    buffer_append_text(line, "\n");
}

/* Whether the player has sent the demo again, and that run has taken this one's place. */
static bool was_superseded(sql *db, const stored_run *run)
{
    run_list same = runs_with_demo(db, run->board, run->player, run->demo_hash);
    return same.count > 0 && same.runs[same.count - 1].id != run->id;
}

/* Under another version a tape plays from a new game and its digests are ignored, which would
 * redeem runs that were rightly refused. So then only those that rank, or once did, are replayed. A
 * run that is pending is the service's to judge. */
static bool is_due(sql *db, const reverification *work, const stored_run *run)
{
    if (!run->verdict) {
        return false;
    }
    if (work->as_version) {
        char version[DEMO_NAME_SIZE];
        run_read_version(run, version);
        return run->ranks || run->lost_rank || version[0] != '\0';
    }
    return !run->refunded || (submission_can_reopen(db, run) && !was_superseded(db, run));
}

static bool gather(task *checked, replay_input *out)
{
    const reverification *work = checked->work;
    sql *db = store_read(work->store);
    stored_run run;
    bytes upload = {0};
    if (runs_find(db, checked->run, &run) && is_due(db, work, &run) &&
        board_load(db, run.board, &out->settings)) {
        upload = demos_find(db, run.id);
        run_read_version(&run, out->version);
    }
    if (upload.data) {
        buffer_append(&out->upload, upload.data, upload.size);
    }
    return store_end(db, &checked->trouble) && upload.data &&
           (!out->upload.failed || refuse_out_of_memory(&checked->trouble));
}

/* A missing --games or a lower limit than the service's says nothing about the run. */
static void excuse_our_settings(const stored_run *run, verdict *replayed)
{
    reason_code code = replayed->kind == VERDICT_REJECTED ? replayed->reason.code : REASON_NONE;
    if ((code == REASON_UNKNOWN_GAME || code == REASON_UNKNOWN_GAME_VERSION ||
         code == REASON_UNKNOWN_LEVEL || code == REASON_TOO_LARGE) &&
        !run_was_refused_as(run, code)) {
        replayed->reason.code = REASON_UNREADABLE;
        verdict_refuse(replayed, &replayed->reason);
    }
}

static void compare(task *checked, const board *settings, verdict *replayed)
{
    sql *db = store_read(checked->work->store);
    stored_run run;
    buffer json = {0};
    if (runs_find(db, checked->run, &run) && run.verdict) {
        excuse_our_settings(&run, replayed);
        copy_findings copies;
        decision decided = rules_apply(db, settings, &run, replayed, &json, &copies);
        bool is_still_error = run_ended_in_error(&run) && replayed->kind == VERDICT_ERROR;
        if (!sql_failed(db) && !is_still_error &&
            finding_differs(&(finding){.verdict = bytes_of(decided.verdict)}, &run)) {
            write_finding(checked, settings, &decided);
        }
    }
    buffer_free(&json);
    store_end(db, &checked->trouble);
}

static void check_run(void *context, void *job)
{
    (void)context;
    task *checked = job;
    replay_input held = {0};
    checked->was_replayed = gather(checked, &held);
    if (checked->was_replayed) {
        verify_options options = {held.settings.game, checked->work->as_version,
                                  .fingerprints = true};
        if (!options.as_version && held.version[0]) {
            options.as_version = held.version;
        }
        verdict replayed;
        verify_demo(checked->work->verifier, buffer_bytes(&held.upload), &options, &replayed);
        compare(checked, &held.settings, &replayed);
        verdict_free(&replayed);
    }
    buffer_free(&held.upload);
}

/* The runs that one call of reverify_next looks at. */
typedef struct batch {
    reverification *work;
    int64_t runs[BATCH_SIZE];
    size_t count;
    size_t started;
    buffer *findings;
    reason trouble;
} batch;

static bool list_runs(batch *next, reason *why)
{
    const reverification *work = next->work;
    sql *db = store_read(work->store);
    run_list found = runs_list(db, &(run_filter){.board = work->board}, work->through, BATCH_SIZE);
    for (; next->count < found.count; next->count++) {
        next->runs[next->count] = found.runs[next->count].id;
    }
    return store_end(db, why);
}

static bool next_task(void *context, void *job)
{
    batch *current = context;
    if (current->started == current->count) {
        return false;
    }
    *(task *)job = (task){current->work, current->runs[current->started++]};
    return true;
}

static void collect_task(void *context, void *job)
{
    batch *current = context;
    task *checked = job;
    if (checked->trouble.code != REASON_NONE) {
        current->trouble = checked->trouble;
    }
    current->findings->failed |= checked->line.failed;
    buffer_append_text(current->findings, checked->line.size > 0 ? checked->line.data : "");
    buffer_free(&checked->line);
    current->work->through = checked->run;
    current->work->replayed += checked->was_replayed;
}

bool reverify_next(reverification *work, buffer *findings, reason *why)
{
    batch next = {work, .findings = findings};
    if (!list_runs(&next, why)) {
        return false;
    }
    int threads = verifier_settings_of(work->verifier)->jobs;
    parallel_plan plan = {threads, sizeof(task), &next, next_task, check_run, collect_task};
    if (!parallel_run(&plan) || findings->failed) {
        return refuse_out_of_memory(why);
    }
    work->is_done = next.count < BATCH_SIZE;
    *why = next.trouble;
    return next.trouble.code == REASON_NONE;
}
