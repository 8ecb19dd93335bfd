/* runproof reverify: replays the stored runs, reports what would change, and with --apply changes
 * it. */
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/api/boards/start.h"
#include "server/boards/copies.h"
#include "server/boards/rules.h"
#include "server/boards/submission.h"
#include "server/tools/reverify/forecast.h"
#include "server/tools/reverify/progress.h"
#include "server/verify/options.h"

#include <inttypes.h>

typedef struct report {
    store *store;
    bool as_json;
    forecast ahead;
    int64_t changed;
    int64_t errors;
    int64_t ranks_moved;
    bool is_incomplete; /* a line could not be printed */
} report;

static void print_line(report *out, buffer *line)
{
    if (out->as_json) {
        out->is_incomplete |= cli_print_json(line) != EXIT_OK;
    } else if (line->failed) {
        out->is_incomplete = true;
    } else {
        cli_print(stdout, "%s", line->data);
    }
    buffer_free(line);
}

static void write_side(buffer *json, const char *key, bytes verdict_json, const place *at)
{
    json_begin_object(json, key);
    const char *const shown[] = {"verdict", "reason", "result", "divergence"};
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++) {
        bytes value = json_member(verdict_json, shown[i]);
        if (value.data) {
            json_write_raw(json, shown[i], value);
        }
    }
    if (at) {
        json_write_double(json, "value", place_value(at));
    }
    json_end_object(json);
}

static void describe_side(buffer *text, bytes verdict_json, const place *at)
{
    bytes why = json_member(verdict_json, "reason");
    json_read_string(json_member(verdict_json, "verdict"), text);
    if (at) {
        buffer_printf(text, " with %.15g", place_value(at));
    } else if (why.data) {
        buffer_append_text(text, " (");
        json_read_string(json_member(why, "code"), text);
        buffer_append_text(text, ": ");
        json_read_string(json_member(why, "message"), text);
        buffer_append_text(text, ")");
    }
}

static void print_run(report *out, const stored_run *run, const finding *found)
{
    const place *before = run->ranks ? &run->place : NULL;
    const place *after = found->ranks ? &found->place : NULL;
    buffer line = {0};
    if (out->as_json) {
        json_begin_object(&line, NULL);
        json_write_text(&line, "type", found->is_error ? "error" : "run");
        run_write_id(&line, "run", run->id);
        json_write_text(&line, "board", run->board);
        json_write_text(&line, "player", run->player);
        write_side(&line, "before", bytes_of(run->verdict), before);
        write_side(&line, "after", found->verdict, after);
        json_end_object(&line);
    } else {
        buffer_printf(&line, "%s: run %" PRId64 " of %s: ", run->board, run->id, run->player);
        describe_side(&line, bytes_of(run->verdict), before);
        buffer_append_text(&line, found->is_error ? ", and stays so after " : " -> ");
        describe_side(&line, found->verdict, after);
    }
    print_line(out, &line);
}

static void write_rank(const report *out, buffer *line, const char *key, int64_t rank)
{
    if (!out->as_json) {
        buffer_printf(line, rank > 0 ? "%" PRId64 : "none", rank);
    } else if (rank > 0) {
        json_write_integer(line, key, rank);
    } else {
        json_write_null(line, key);
    }
}

static void print_rank(void *data, const char *board_name, const char *player, int64_t before,
                       int64_t after)
{
    report *out = data;
    buffer line = {0};
    if (out->as_json) {
        json_begin_object(&line, NULL);
        json_write_text(&line, "type", "rank");
        json_write_text(&line, "board", board_name);
        json_write_text(&line, "player", player);
    } else {
        buffer_printf(&line, "%s: rank of %s: ", board_name, player);
    }
    write_rank(out, &line, "before", before);
    buffer_append_text(&line, out->as_json ? "" : " -> ");
    write_rank(out, &line, "after", after);
    buffer_append_text(&line, out->as_json ? "}" : "");
    print_line(out, &line);
    out->ranks_moved++;
}

/* A finding may be from an earlier day: its run may be gone, or have been changed already. */
static bool still_holds(sql *db, const finding *found, stored_run *run)
{
    return runs_find(db, found->run, run) && run->verdict && finding_differs(found, run) &&
           submission_can_reopen(db, run);
}

static bool report_finding(report *out, const finding *found, reason *why)
{
    sql *db = store_read(out->store);
    stored_run run;
    if (still_holds(db, found, &run)) {
        print_run(out, &run, found);
        out->errors += found->is_error;
        out->changed += !found->is_error;
        if (!found->is_error && run.review.standing == STANDING_RANKED &&
            (run.ranks || found->ranks)) {
            forecast_add(&out->ahead, db, &run, found->ranks ? &found->place : NULL);
        }
    }
    return store_end(db, why);
}

/* Findings are made against the store as it was, so two of them may give the same run a rank; then
 * this returns false. A run that was refunded is paid for again, but it ranks even if its player
 * has no attempt left. */
static bool apply_decision(sql *db, const board *settings, const stored_run *run, decision *decided)
{
    bytes result = json_member(bytes_of(decided->verdict), "result");
    copy_findings copies = copies_find(db, settings, run, &decided->fingerprints, result);
    if (decided->ranks && !run->ranks && copies.has_original && !settings->allow_duplicates) {
        return false;
    }
    reason no_attempt;
    decided->review = run->review;
    decided->refunds = decided->refunds && run->refunded && !run_ended_in_error(run);
    if (!decided->refunds) {
        submission_charge_again(db, settings, run, &no_attempt);
    }
    rules_enforce(db, settings, run, decided, &copies);
    return true;
}

static bool apply_finding(report *out, const finding *found, reason *why)
{
    if (found->is_error) {
        return true;
    }
    buffer json = {0};
    buffer_append(&json, found->verdict.data, found->verdict.size);
    sql *db = store_write(out->store, STORE_EVERYTHING);
    decision decided = {sql_buffer(db, &json).data, .excused_ms = found->excused_ms,
                        .refunds = found->refunds, .ranks = found->ranks, .place = found->place};
    if (found->has_fingerprints) {
        decided.fingerprints = (run_fingerprints){found->fingerprints[0], found->fingerprints[1]};
    }
    stored_run run;
    board settings;
    bool holds = still_holds(db, found, &run) && board_load(db, run.board, &settings);
    if (holds && !apply_decision(db, &settings, &run, &decided)) {
        cli_print(stderr, "run %" PRId64 " is left unranked after all: another player has it now",
                  run.id);
        out->changed--;
    }
    buffer_free(&json);
    return store_end(db, why);
}

static bool for_each_finding(report *out, bytes lines,
                             bool (*visit)(report *, const finding *, reason *), reason *why)
{
    finding found;
    for (bytes line; progress_next_line(&lines, &line);) {
        if (finding_read(line, &found) && !visit(out, &found, why)) {
            return false;
        }
    }
    return true;
}

static bool check_board(const reverification *work, reason *why)
{
    board settings;
    sql *db = store_read(work->store);
    bool exists = !work->board || board_load(db, work->board, &settings);
    return store_end(db, why) &&
           (exists || refuse(why, REASON_UNREADABLE, "--board: there is no board %s", work->board));
}

static exit_code reverify(const cli_arguments *arguments, reverification *work)
{
    bool apply = cli_flag(arguments, "apply");
    report out = {work->store, cli_flag(arguments, "json")};
    buffer lines = {0};
    reason why;
    bool worked = check_board(work, &why) &&
                  progress_run(cli_text(arguments, "progress"), work, &lines, &why) &&
                  for_each_finding(&out, buffer_bytes(&lines), report_finding, &why) &&
                  forecast_ranks(&out.ahead, out.store, print_rank, &out, &why) &&
                  (!apply || for_each_finding(&out, buffer_bytes(&lines), apply_finding, &why));
    forecast_free(&out.ahead);
    buffer_free(&lines);
    if (!worked) {
        return cli_fail("%s", why.message);
    }
    fflush(stdout);
    cli_print(stderr,
              "%" PRId64 " replayed; %s: %" PRId64 " runs, %" PRId64 " ranks; %" PRId64
              " could not be judged%s",
              work->replayed, apply ? "changed" : "would change", out.changed, out.ranks_moved,
              out.errors, apply || out.changed == 0 ? "" : ". Nothing changes without --apply");
    return out.errors > 0 || out.is_incomplete ? EXIT_TROUBLE : EXIT_OK;
}

static exit_code run_reverify(const cli_arguments *arguments)
{
    reverification work = {
        .store = cli_open_store(arguments, false),
        .board = cli_text(arguments, "board"),
        .as_version = cli_text(arguments, "as-version"),
    };
    work.verifier = work.store ? cli_open_verifier(arguments) : NULL;
    exit_code code = EXIT_TROUBLE;
    if (work.verifier) {
        reason why;
        bool is_private = verifier_keep_private(work.verifier, cli_text(arguments, "store"), &why);
        code = is_private ? reverify(arguments, &work) : cli_fail_on_store(arguments, &why);
        verifier_close(work.verifier);
    }
    store_close(work.store);
    return code;
}

static const cli_option options[] = {
    {"board", "NAME", "only the runs of this board"},
    {"as-version", "V",
     "play the tapes of the runs that rank, or once did, under this version of their game"},
    {"apply", NULL, "store the new verdicts, values and ranks"},
    {"progress", "FILE", "keep progress in this file, and resume from it"},
    {"json", NULL, "print each change as a line of JSON"},
    {0},
};

const cli_command reverify_command = {
    .name = "reverify",
    .summary = "Replay the stored runs, and report which verdicts, values and ranks would change",
    .details = "It is safe beside a running service, and changes nothing without --apply. A run\n"
               "that cannot be judged keeps its verdict and rank, and the exit code is 2.\n"
               "\n"
               "  runproof reverify --as-version 2 --progress patch.jsonl\n"
               "  runproof reverify --as-version 2 --progress patch.jsonl --apply",
    .options = {options, store_options, verifier_options},
    .run = run_reverify,
};
