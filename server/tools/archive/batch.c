/* Verdicts are reached on any thread; all that follows happens for one file at a time, in order. */
#include "server/tools/archive/batch.h"

#include "proto/json/write.h"
#include "server/support/parallel.h"
#include "server/support/timestamp.h"
#include "server/tools/archive/report_match.h"
#include "server/tools/workbench/explanation.h"
#include "server/verify/process.h"

#include <string.h>

typedef struct file_job {
    demo_file file;
    const entry_record *reusable; /* an entry of the resumed report with the same content */
    buffer line;                  /* otherwise the new entry, unless the file is skipped */
} file_job;

static bool has_stopped(verify_batch *batch)
{
    return batch->trouble.code != REASON_NONE || atomic_load(&batch->interrupted);
}

static bool next_file(void *context, void *data)
{
    verify_batch *batch = context;
    file_job *job = data;
    return !has_stopped(batch) && demo_stream_next(&batch->files, &job->file);
}

static const demo_limits *limits_of(const verify_batch *batch)
{
    return &verifier_settings_of(batch->files.verifier)->limits;
}

/* A demo that names no game is taken to be of --game. */
static bool is_of_other_game(const verify_batch *batch, const char *game)
{
    return batch->only_game != NULL && game[0] != '\0' && strcmp(game, batch->only_game) != 0;
}

static bool names_other_game(const verify_batch *batch, const demo_file *file)
{
    if (batch->only_game == NULL || file->is_native) {
        return false;
    }
    demo recording;
    reason unused;
    demo_read(buffer_bytes(&file->content), limits_of(batch), &recording, &unused);
    bool is_other = is_of_other_game(batch, recording.labels.game);
    demo_free(&recording);
    return is_other;
}

static verify_options options_for(const verify_batch *batch, const demo_file *file)
{
    verify_options options = batch->options;
    options.file = file->is_native ? demo_file_name(file) : NULL;
    return options;
}

/* A native replay may name no level, and then its verdict holds only under the same --level. */
static bool is_on_same_level(const verify_batch *batch, const demo_file *file,
                             const entry_record *earlier)
{
    if (batch->options.level == NULL) {
        return true;
    }
    verify_options options = options_for(batch, file);
    buffer text = {0};
    demo recording;
    reason unused;
    bool is_same = verifier_read_native(batch->files.verifier, buffer_bytes(&file->content),
                                        &options, &text, &recording, &unused) &&
                   level_key(recording.labels.level_hash) == earlier->level;
    demo_free(&recording);
    buffer_free(&text);
    return is_same;
}

static const entry_record *find_reusable(const verify_batch *batch, const demo_file *file)
{
    if (batch->resumed.count == 0) {
        return NULL;
    }
    bytes content = buffer_bytes(&file->content);
    const entry_record *found =
        file->is_native ? match_find_reusable(&batch->resumed, content_id_of(content)) : NULL;
    if (found != NULL) {
        return is_on_same_level(batch, file, found) ? found : NULL;
    }
    const demo_limits *limits = limits_of(batch);
    expansion expanded = {0};
    reason unused;
    if (compression_expand(content, limits->expanded_size, limits->memory, &expanded, &unused)) {
        found = match_find_reusable(&batch->resumed, content_id_of(expanded.text));
    }
    expansion_free(&expanded);
    return found;
}

/* A search that fails leaves the verdict as it is, and says why. */
static void add_edits(const verify_batch *batch, file_job *job, const verdict *outcome)
{
    reason why;
    entry_reopen(&job->line);
    if (job->file.is_native) {
        json_write_null(&job->line, "edit");
    } else if (!explain_edits(batch->files.verifier, buffer_bytes(&job->file.content), outcome,
                              &job->line, &why)) {
        json_write_text(&job->line, "editError", why.message);
    }
    json_end_object(&job->line);
}

static void verify_content(const verify_batch *batch, file_job *job)
{
    demo_file *file = &job->file;
    bytes content = buffer_bytes(&file->content);
    verify_options options = options_for(batch, file);
    verdict outcome;
    verify_demo(batch->files.verifier, content, &options, &outcome);
    if (outcome.foreign && !file->is_expected) {
        file->skipped = SKIP_NOT_A_DEMO;
    } else if (is_of_other_game(batch, outcome.labels.game)) {
        file->skipped = SKIP_OTHER_GAME;
    } else {
        entry_write(&job->line, file->path.data, &outcome);
        if (outcome.demo_hash[0] == '\0' && outcome.reason.code == REASON_MALFORMED) {
            char hash[VERDICT_HASH_SIZE];
            hash_content(content, hash);
            entry_add_text(&job->line, "fileHash", hash);
        }
        if (batch->explains && outcome.kind == VERDICT_DIVERGED) {
            add_edits(batch, job, &outcome);
        }
    }
    verdict_free(&outcome);
}

static void verify_file(void *context, void *data)
{
    const verify_batch *batch = context;
    file_job *job = data;
    demo_file *file = &job->file;
    if (!demo_stream_load(&batch->files, file)) {
        verdict refused = {0};
        verdict_refuse(&refused, &file->refusal);
        entry_write(&job->line, file->path.failed ? "" : file->path.data, &refused);
    } else if (names_other_game(batch, file)) {
        file->skipped = SKIP_OTHER_GAME;
    } else if ((job->reusable = find_reusable(batch, file)) == NULL) {
        verify_content(batch, job);
    }
    buffer_free(&file->content);
}

static bool rewrite_entry(verify_batch *batch, const entry_record *record, const char *path,
                          buffer *line)
{
    entry earlier;
    if (!earlier_report_read(&batch->resumed, record, &earlier, &batch->trouble)) {
        return false;
    }
    entry_rewrite(line, path, &earlier);
    return !line->failed || refuse_out_of_memory(&batch->trouble);
}

static void note_resumed_change(verify_batch *batch, const char *path, file_match match)
{
    entry earlier;
    buffer earlier_path = {0};
    batch->since_resumed.files[match.change]++;
    if (match.change == CHANGE_MOVED &&
        earlier_report_read(&batch->resumed, match.record, &earlier, &batch->trouble) &&
        entry_read_path(&earlier, &earlier_path)) {
        progress_hide(&batch->bar);
        cli_print(stderr, "%s: moved from %s", path, earlier_path.data);
    } else if (match.change == CHANGE_REPLACED || match.change == CHANGE_GONE) {
        progress_hide(&batch->bar);
        cli_print(stderr, "%s: %s since %s", path, file_change_name(match.change),
                  batch->resumed.path);
    }
    buffer_free(&earlier_path);
}

/* Appends the entry to the resumed report, unless that says the same of this file already. */
static bool save_entry(verify_batch *batch, const char *path, bytes line, file_match match)
{
    buffer earlier = {0};
    bool worked = match.change != CHANGE_NONE || rewrite_entry(batch, match.record, path, &earlier);
    bool is_saved = bytes_same(buffer_bytes(&earlier), line);
    buffer_free(&earlier);
    if (!worked || is_saved) {
        return worked;
    }
    if (match.record != NULL) {
        match.record->state = RECORD_OUTDATED;
    }
    return earlier_report_extend(&batch->resumed, line, &batch->trouble);
}

/* Leaves the file's entry in `job->line`, from whichever side has it. */
static bool resume_file(verify_batch *batch, file_job *job)
{
    const char *path = job->file.path.data;
    const entry_record *source = job->reusable;
    entry item;
    if (source == NULL) {
        entry_read(buffer_bytes(&job->line), &item);
    }
    file_match match =
        match_file(&batch->resumed, path, source != NULL ? source->content : entry_content(&item));
    note_resumed_change(batch, path, match);
    if (source != NULL) {
        /* Of several entries with this content, the file's own is preferred. */
        bool has_own = match.change == CHANGE_NONE || match.change == CHANGE_MOVED;
        if (has_own && match.record->is_reusable) {
            bool is_placed_anew =
                batch->options.level != NULL && match.record->level != source->level;
            source = is_placed_anew ? source : match.record;
        }
        batch->totals.resumed++;
        if (!rewrite_entry(batch, source, path, &job->line)) {
            return false;
        }
    }
    return save_entry(batch, path, buffer_bytes(&job->line), match);
}

/* A finding that the baseline has too is none, whatever has happened to its file. */
static bool compare_with_baseline(verify_batch *batch, const char *path, listing *row,
                                  entry *before)
{
    file_match match = match_file(&batch->baseline, path, entry_content(&row->item));
    row->has_baseline = true;
    row->change = match.change;
    batch->since_baseline.files[match.change]++;
    if (match.record == NULL) {
        return true;
    }
    if (!earlier_report_read(&batch->baseline, match.record, before, &batch->trouble)) {
        return false;
    }
    row->baseline = before;
    row->is_finding = !entries_agree(&row->item, before);
    batch->since_baseline.files[CHANGE_VERDICT] += row->is_finding;
    if (row->is_finding && row->change == CHANGE_NONE) {
        row->change = CHANGE_VERDICT;
    }
    return true;
}

static void list_file(verify_batch *batch, file_job *job)
{
    if (batch->resumed.file != NULL && !resume_file(batch, job)) {
        return;
    }
    listing row = {.in_full = !batch->files.paths->is_archive};
    entry before;
    entry_read(buffer_bytes(&job->line), &row.item);
    row.is_finding = !entry_passed(&row.item) || row.item.changed;
    summary_add(&batch->totals, &row.item);
    if (batch->baseline.file != NULL &&
        !compare_with_baseline(batch, job->file.path.data, &row, &before)) {
        return;
    }
    batch->worst = listing_exit_code(&row, batch->worst);
    if (!row.has_baseline || row.change != CHANGE_NONE) {
        report_list(&batch->output, &row, &batch->trouble);
    }
}

static void pass_over(verify_batch *batch, const demo_file *file)
{
    bool is_no_demo = !file->in_other_shard && file->skipped == SKIP_NOT_A_DEMO;
    match_note_path(&batch->resumed, file->path.data, is_no_demo ? RECORD_GONE : RECORD_PRESENT);
    match_note_path(&batch->baseline, file->path.data, is_no_demo ? RECORD_GONE : RECORD_PRESENT);
    if (!file->in_other_shard) {
        summary_add_skipped(&batch->totals, file, batch->lists_skipped, &batch->bar);
    }
}

static void deliver_file(void *context, void *data)
{
    verify_batch *batch = context;
    file_job *job = data;
    if (job->line.failed || job->file.path.failed) {
        refuse_out_of_memory(&batch->trouble);
    }
    if (!has_stopped(batch)) {
        if (job->file.in_other_shard || job->file.skipped != SKIP_NONE) {
            pass_over(batch, &job->file);
        } else {
            list_file(batch, job);
        }
        progress_advance(&batch->bar, demo_stream_total(&batch->files));
    }
    demo_file_free(&job->file);
    buffer_free(&job->line);
}

static void list_gone(verify_batch *batch, const char *path, const entry *before)
{
    buffer line = {0};
    listing row = {.has_baseline = true, .baseline = before, .change = CHANGE_GONE};
    batch->since_baseline.files[CHANGE_GONE]++;
    entry_rewrite(&line, path, NULL);
    if (line.failed) {
        refuse_out_of_memory(&batch->trouble);
    } else {
        entry_read(buffer_bytes(&line), &row.item);
        report_list(&batch->output, &row, &batch->trouble);
    }
    buffer_free(&line);
}

/* Accounts for the entries of an earlier report that no file was paired with. */
static void account_for_rest(verify_batch *batch, earlier_report *earlier, change_counts *counts)
{
    for (size_t index = 0; index < path_list_count(&batch->files.bundles); index++) {
        match_note_bundle(earlier, path_list_at(&batch->files.bundles, index));
    }
    buffer path = {0};
    for (size_t index = 0; index < earlier->count && !has_stopped(batch); index++) {
        entry_record *record = &earlier->records[index];
        entry before;
        if (record->state >= RECORD_MATCHED ||
            !earlier_report_read(earlier, record, &before, &batch->trouble) ||
            !entry_read_path(&before, &path)) {
            continue;
        }
        match_settle(earlier, record, path.data);
        if (record->state != RECORD_GONE || !demo_paths_in_shard(batch->files.paths, path.data)) {
            counts->not_looked_at++;
        } else if (earlier == &batch->baseline) {
            list_gone(batch, path.data, &before);
        } else {
            note_resumed_change(batch, path.data, (file_match){CHANGE_GONE, record});
        }
    }
    buffer_free(&path);
}

bool batch_run(verify_batch *batch)
{
    reason *why = &batch->trouble;
    batch->bar = progress_start();
    report_share_terminal(&batch->output, &batch->bar);
    if (!match_prepare(&batch->resumed, why) || !match_prepare(&batch->baseline, why)) {
        return false;
    }
    parallel_plan plan = {.threads = demo_stream_threads(&batch->files),
                          .job_size = sizeof(file_job),
                          .context = batch,
                          .next = next_file,
                          .work = verify_file,
                          .deliver = deliver_file};
    if (!parallel_run(&plan)) {
        return refuse_out_of_memory(why);
    }
    progress_hide(&batch->bar);
    account_for_rest(batch, &batch->resumed, &batch->since_resumed);
    account_for_rest(batch, &batch->baseline, &batch->since_baseline);
    if (!has_stopped(batch)) {
        earlier_report_drop_outdated(&batch->resumed, why);
    }
    return why->code == REASON_NONE;
}

void batch_print_summary(verify_batch *batch)
{
    summary_print(&batch->totals, (double)(monotonic_ms() - batch->bar.started_ms) / 1000);
    if (batch->explains) {
        cli_print(stderr, "found the edit behind %zu of %zu divergences", batch->totals.edited,
                  batch->totals.kinds[VERDICT_DIVERGED]);
    }
    if (batch->options.as_version != NULL) {
        cli_print(stderr, "under version %s: %zu changed", batch->options.as_version,
                  batch->totals.changed);
    }
    const size_t *files = batch->since_resumed.files;
    if (files[CHANGE_MOVED] + files[CHANGE_REPLACED] + files[CHANGE_GONE] > 0) {
        cli_print(stderr, "since %s: %zu moved, %zu replaced, %zu gone", batch->resumed.path,
                  files[CHANGE_MOVED], files[CHANGE_REPLACED], files[CHANGE_GONE]);
    }
    files = batch->since_baseline.files;
    if (batch->baseline.file != NULL) {
        cli_print(stderr,
                  "since %s: %zu changed, %zu new, %zu moved, %zu replaced, %zu gone, "
                  "%zu not looked at",
                  batch->baseline.path, files[CHANGE_VERDICT], files[CHANGE_NEW],
                  files[CHANGE_MOVED], files[CHANGE_REPLACED], files[CHANGE_GONE],
                  batch->since_baseline.not_looked_at);
    }
}
