/* Verdicts are reached on any thread; all that follows happens for one file at a time, in order. */
#include "server/tools/archive/batch.h"

#include "server/support/parallel.h"
#include "server/verify/process.h"

#include <unistd.h>

typedef struct file_job {
    size_t index;
    buffer line; /* empty for a file that is skipped, or that the resumed report has */
} file_job;

static bool next_file(void *context, void *job)
{
    batch *run = context;
    ((file_job *)job)->index = run->next_index;
    return run->next_index++ < path_list_count(&run->files.paths) &&
           run->trouble.code == REASON_NONE && !atomic_load(&run->interrupted);
}

static void verify_file(void *context, void *data)
{
    batch *run = context;
    file_job *job = data;
    if (earlier_report_has(&run->resumed, job->index)) {
        return;
    }
    verdict judged;
    buffer room = {0};
    if (demo_files_verify(&run->files, job->index, run->judge, &run->options, &room, &judged)) {
        entry_write(&job->line, path_list_at(&run->files.paths, job->index), &judged);
    }
    buffer_free(&room);
    verdict_free(&judged);
}

static bool list_entry(batch *run, size_t index, const entry *item)
{
    entry before;
    listing row = {.item = *item,
                   .has_baseline = run->baseline.file != NULL,
                   .is_finding = item->kind != VERDICT_VERIFIED || item->changed,
                   .in_full = !run->files.is_archive};
    summary_add(&run->totals, item);
    if (item->kind == VERDICT_ERROR) {
        run->worst = EXIT_TROUBLE;
    }
    if (earlier_report_has(&run->baseline, index)) {
        if (!earlier_report_read(&run->baseline, index, &before, &run->trouble)) {
            return false;
        }
        if (entries_agree(item, &before)) {
            return true;
        }
        row.baseline = &before;
        row.is_finding = true;
        run->differing++;
    } else {
        run->unheard_of++;
    }
    if (row.is_finding && run->worst == EXIT_OK) {
        run->worst = EXIT_REFUSED;
    }
    return report_list(&run->sheet, &row, &run->trouble);
}

static bool list_file(batch *run, size_t index, const buffer *output)
{
    entry item;
    if (output->failed) {
        return refuse_out_of_memory(&run->trouble);
    }
    if (earlier_report_has(&run->resumed, index)) {
        run->totals.resumed++;
        return earlier_report_read(&run->resumed, index, &item, &run->trouble) &&
               list_entry(run, index, &item);
    }
    if (output->size == 0) {
        run->totals.skipped++;
    } else if (!entry_read(buffer_bytes(output), &item) ||
               (run->resumed.file != NULL &&
                !earlier_report_extend(&run->resumed, item.line, &run->trouble)) ||
               !list_entry(run, index, &item)) {
        return false;
    }
    progress_advance(&run->bar);
    return true;
}

static void deliver_file(void *context, void *data)
{
    batch *run = context;
    file_job *job = data;
    if (run->trouble.code == REASON_NONE && !atomic_load(&run->interrupted)) {
        list_file(run, job->index, &job->line);
    }
    buffer_free(&job->line);
}

bool batch_run(batch *run)
{
    size_t count = path_list_count(&run->files.paths);
    size_t remaining = 0;
    for (size_t index = 0; index < count; index++) {
        remaining += !earlier_report_has(&run->resumed, index);
    }
    run->bar = progress_start(remaining);
    run->sheet.bar = run->sheet.out != NULL && isatty(fileno(run->sheet.out)) ? &run->bar : NULL;
    run->trouble = (reason){0};
    int threads = count > 1 ? verifier_settings_of(run->judge)->jobs : 1;
    parallel_plan plan = {threads, sizeof(file_job), run, next_file, verify_file, deliver_file};
    bool began = parallel_run(&plan) || refuse_out_of_memory(&run->trouble);
    progress_hide(&run->bar);
    return began && run->trouble.code == REASON_NONE;
}

void batch_print_summary(batch *run)
{
    summary_print(&run->totals, (double)(monotonic_ms() - run->bar.started_ms) / 1000);
    if (run->options.as_version != NULL) {
        cli_print(stderr, "under version %s: %zu changed", run->options.as_version,
                  run->totals.changed);
    }
    if (run->baseline.file != NULL) {
        cli_print(stderr, "since %s: %zu changed, %zu new, %zu not looked at or gone",
                  run->baseline.path, run->differing, run->unheard_of, run->baseline.strangers);
    }
}
