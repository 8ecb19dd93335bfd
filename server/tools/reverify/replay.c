/* No transaction is open during a replay, so a service can go on using the store. */
#include "server/tools/reverify/replay.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/rules.h"
#include "server/support/work_queue.h"

#include <string.h>

enum {
    BATCH_SIZE = 256
};

typedef struct task {
    const recheck *work;
    int64_t run;
    work_job job;
    bool was_replayed;
    buffer line;
    reason trouble; /* with the store */
} task;

/* What a replay needs of the store. */
typedef struct evidence {
    board settings;
    buffer upload;
    char version[DEMO_NAME_SIZE];
} evidence;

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
    json_read_text(json_member(line, "fingerprint"), out->fingerprint, sizeof out->fingerprint);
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
    json_write_text(line, "fingerprint", decided->fingerprint);
    if (decided->ranks) {
        json_write_double(line, "value", place_value(&decided->place));
        json_write_bool(line, "descending", settings->order == ORDER_DESCENDING);
    }
    json_write_raw(line, "verdict", bytes_of(decided->verdict));
    json_end_object(line);
    buffer_append_text(line, "\n");
}

/* Under another version a tape plays from a new game and its digests are ignored, which would
 * redeem runs that were rightly refused. So then only those that rank are replayed. */
static bool gather(task *checked, evidence *out)
{
    const recheck *work = checked->work;
    sql *db = store_read(work->store);
    stored_run run;
    bytes upload = {0};
    if (run_load(db, checked->run, &run) && (run.ranks || !work->as_version) &&
        board_load(db, run.board, &out->settings)) {
        upload = run_load_demo(db, run.id);
        json_read_text(json_member(bytes_of(run.verdict), "asVersion"), out->version,
                       sizeof out->version);
    }
    if (upload.data) {
        buffer_append(&out->upload, upload.data, upload.size);
    }
    return store_end(db, &checked->trouble) && upload.data &&
           (!out->upload.failed || refuse_out_of_memory(&checked->trouble));
}

/* A missing --games or a lower limit than the service's says nothing about the run. */
static void excuse_our_settings(const stored_run *run, verdict *judged)
{
    reason_code code = judged->kind == VERDICT_REJECTED ? judged->reason.code : REASON_NONE;
    if ((code == REASON_UNKNOWN_GAME || code == REASON_UNKNOWN_GAME_VERSION ||
         code == REASON_UNKNOWN_LEVEL || code == REASON_TOO_LARGE) &&
        !run_was_refused_as(run, code)) {
        judged->reason.code = REASON_UNREADABLE;
        verdict_refuse(judged, &judged->reason);
    }
}

static void compare(task *checked, const board *settings, verdict *judged)
{
    sql *db = store_read(checked->work->store);
    stored_run run;
    buffer json = {0};
    if (run_load(db, checked->run, &run)) {
        excuse_our_settings(&run, judged);
        decision decided = rules_apply(db, settings, &run, judged, &json);
        if (!sql_failed(db) &&
            finding_differs(&(finding){.verdict = bytes_of(decided.verdict)}, &run)) {
            write_finding(checked, settings, &decided);
        }
    }
    buffer_free(&json);
    store_end(db, &checked->trouble);
}

static void check_run(void *data)
{
    task *checked = data;
    evidence held = {0};
    checked->was_replayed = gather(checked, &held);
    if (checked->was_replayed) {
        verify_options options = {held.settings.game, checked->work->as_version};
        if (!options.as_version && held.version[0]) {
            options.as_version = held.version;
        }
        verdict judged;
        verify_demo(checked->work->verifier, buffer_bytes(&held.upload), &options, &judged);
        compare(checked, &held.settings, &judged);
        verdict_free(&judged);
    }
    buffer_free(&held.upload);
}

/* A run that is pending is the service's to judge, and an `error` was never a verdict on the run.
 */
#define JUDGED_RUNS \
    "SELECT id FROM runs WHERE id > $1 AND verdict IS NOT NULL AND outcome <> 'error'"

static bool list_tasks(const recheck *work, task *tasks, size_t *count, reason *why)
{
    sql *db = store_read(work->store);
    sql_value through = sql_integer(work->through);
    sql_value limit = sql_integer(BATCH_SIZE);
    sql_rows runs = work->board ? SQL(db, JUDGED_RUNS " AND board = $3 ORDER BY id LIMIT $2",
                                      through, limit, sql_text(work->board))
                                : SQL(db, JUDGED_RUNS " ORDER BY id LIMIT $2", through, limit);
    for (*count = 0; *count < runs.count; ++*count) {
        task *listed = &tasks[*count];
        *listed = (task){work, sql_row(runs, *count)->integer, {check_run, listed}};
    }
    return store_end(db, why);
}

bool recheck_next(recheck *work, buffer *findings, reason *why)
{
    task tasks[BATCH_SIZE];
    size_t count = 0;
    if (!list_tasks(work, tasks, &count, why)) {
        return false;
    }
    work_queue *lane = work_queue_open(verifier_settings_of(work->verifier)->jobs, BATCH_SIZE);
    if (!lane) {
        return refuse_out_of_memory(why);
    }
    for (size_t i = 0; i < count; i++) {
        work_queue_submit(lane, &tasks[i].job, WORK_ACCEPTED);
    }
    work_queue_close(lane);

    bool worked = true;
    for (size_t i = 0; i < count; i++) {
        if (tasks[i].trouble.code != REASON_NONE) {
            *why = tasks[i].trouble;
            worked = false;
        }
        findings->failed |= tasks[i].line.failed;
        buffer_append_text(findings, tasks[i].line.size > 0 ? tasks[i].line.data : "");
        buffer_free(&tasks[i].line);
        work->through = tasks[i].run;
        work->replayed += tasks[i].was_replayed;
    }
    work->is_done = count < BATCH_SIZE;
    return worked && (!findings->failed || refuse_out_of_memory(why));
}
