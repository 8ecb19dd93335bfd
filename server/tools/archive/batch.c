/* Verdicts are reached on any thread; all that follows happens for one file at a time, in order. */
#include "server/tools/archive/batch.h"

#include "server/support/parallel.h"
#include "server/verify/process.h"

#include <unistd.h>

/* Leaves `output` empty for a file that is skipped, or that the resumed report has. */
static void judge_file(void *context, size_t index, buffer *room, buffer *output)
{
    batch *run = context;
    if (earlier_report_has(&run->resumed, index) || atomic_load(&run->interrupted)) {
        return;
    }
    verdict judged;
    if (demo_files_verify(&run->files, index, run->judge, &run->options, room, &judged)) {
        entry_write(output, path_list_at(&run->files.paths, index), &judged);
    }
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

static bool deliver(void *context, size_t index, const buffer *output)
{
    batch *run = context;
    entry item;
    if (atomic_load(&run->interrupted)) {
        return false;
    }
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
    ordered_work plan = {count, verifier_settings_of(run->judge)->jobs, run, judge_file, deliver};
    bool began = run_in_order(&plan) || refuse_out_of_memory(&run->trouble);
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
