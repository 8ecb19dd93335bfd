/* Replays are sealed on any thread, and written in order, so that their names do not depend on the
 * number of threads. No file is ever replaced. */
#include "server/tools/archive/seal.h"

#include "proto/base/file.h"
#include "server/support/parallel.h"
#include "server/tools/archive/sealed_name.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    EVERYONE_MAY_ENTER = 0777
};

typedef struct seal_job {
    demo_file file;
    buffer line; /* its entry */
    buffer demo; /* compressed; empty if it was not sealed */
} seal_job;

static bool next_file(void *context, void *data)
{
    seal_batch *batch = context;
    seal_job *job = data;
    return batch->trouble.code == REASON_NONE && demo_stream_next(&batch->files, &job->file);
}

static void seal_content(const seal_batch *batch, seal_job *job, verdict *outcome)
{
    verify_options options = batch->options;
    options.file = demo_file_name(&job->file);
    buffer text = {0};
    reason why;
    verifier_seal(batch->files.verifier, buffer_bytes(&job->file.content), &options, outcome,
                  &text);
    bool has_passed = outcome->kind == VERDICT_REPLAYED || outcome->kind == VERDICT_VERIFIED;
    if (has_passed && !compression_pack(COMPRESSION_ZSTD, buffer_bytes(&text), &job->demo, &why)) {
        verdict_refuse(outcome, &why);
        buffer_free(&job->demo);
    }
    buffer_free(&text);
}

static void seal_file(void *context, void *data)
{
    const seal_batch *batch = context;
    seal_job *job = data;
    demo_file *file = &job->file;
    verdict outcome = {0};
    if (!demo_stream_load(&batch->files, file)) {
        verdict_refuse(&outcome, &file->refusal);
    } else if (file->is_native) {
        seal_content(batch, job, &outcome);
    } else {
        file->skipped = SKIP_NOT_NATIVE;
    }
    entry_write(&job->line, file->path.failed ? "" : file->path.data, &outcome);
    verdict_free(&outcome);
    buffer_free(&file->content);
}

/* The part of a file's path that lies below the folder or bundle that was named. */
static const char *path_below_operand(const seal_batch *batch, const demo_file *file)
{
    const char *path = file->path.data;
    const char *operand;
    for (int index = 0; (operand = cli_operand(batch->arguments, index)) != NULL; index++) {
        size_t size = strlen(operand);
        if (size > 0 && strncmp(path, operand, size) == 0 && path[size] != '\0' &&
            (operand[size - 1] == '/' || path[size] == '/' || path[size] == '!')) {
            return path + size;
        }
    }
    return path_file_name(demo_file_name(file));
}

static bool make_folders(char *path, reason *why)
{
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = path_is_folder(path) || mkdir(path, EVERYONE_MAY_ENTER) == 0 ||
                      errno == EEXIST ||
                      refuse(why, REASON_UNREADABLE, "cannot make %s: %s", path, strerror(errno));
        *slash = '/';
        if (!exists) {
            return false;
        }
    }
    return true;
}

static bool holds(const char *path, bytes content)
{
    buffer present = {0};
    reason unused;
    bool is_same = file_read(path, content.size, &present, &unused) &&
                   bytes_same(buffer_bytes(&present), content);
    buffer_free(&present);
    return is_same;
}

/* Ends `path` so that it is free or holds this demo already. */
static bool add_free_ending(buffer *path, bytes content, reason *why)
{
    size_t stem_size = path->size;
    buffer_append_text(path, ".demo.zst");
    if (!path->failed && access(path->data, F_OK) == 0 && !holds(path->data, content)) {
        content_id id = content_id_of(content);
        const unsigned char *hash = id.bytes;
        path->size = stem_size;
        buffer_printf(path, "-%02x%02x%02x%02x.demo.zst", hash[0], hash[1], hash[2], hash[3]);
    }
    if (path->failed) {
        return refuse_out_of_memory(why);
    }
    return access(path->data, F_OK) != 0 || holds(path->data, content) ||
           refuse(why, REASON_UNREADABLE, "%s is there already, with other content", path->data);
}

static bool write_demo(seal_batch *batch, seal_job *job)
{
    reason *why = &batch->trouble;
    bytes content = buffer_bytes(&job->demo);
    buffer path = {0};
    buffer_append_text(&path, batch->folder);
    while (path.size > 0 && path.data[path.size - 1] == '/') {
        path.size--;
    }
    sealed_name_append(&path, path_below_operand(batch, &job->file));
    bool is_written = add_free_ending(&path, content, why) && make_folders(path.data, why);
    if (is_written && access(path.data, F_OK) != 0) {
        is_written = file_write(path.data, content, why);
    }
    if (is_written) {
        entry_add_text(&job->line, "output", path.data);
        batch->sealed++;
    }
    buffer_free(&path);
    return is_written;
}

static void list_file(seal_batch *batch, seal_job *job)
{
    if (job->demo.size > 0 && !write_demo(batch, job)) {
        return;
    }
    if (job->line.failed) {
        refuse_out_of_memory(&batch->trouble);
        return;
    }
    listing row = {0};
    entry_read(buffer_bytes(&job->line), &row.item);
    row.is_finding = !entry_passed(&row.item);
    summary_add(&batch->totals, &row.item);
    batch->worst = listing_exit_code(&row, batch->worst);
    report_list(&batch->output, &row, &batch->trouble);
}

static void deliver_file(void *context, void *data)
{
    seal_batch *batch = context;
    seal_job *job = data;
    if (job->file.path.failed) {
        refuse_out_of_memory(&batch->trouble);
    }
    if (batch->trouble.code == REASON_NONE && !job->file.in_other_shard) {
        if (job->file.skipped == SKIP_NONE) {
            list_file(batch, job);
        } else {
            summary_add_skipped(&batch->totals, &job->file, batch->lists_skipped, &batch->bar);
        }
    }
    progress_advance(&batch->bar, demo_stream_total(&batch->files));
    demo_file_free(&job->file);
    buffer_free(&job->line);
    buffer_free(&job->demo);
}

bool seal_run(seal_batch *batch)
{
    batch->bar = progress_start();
    report_share_terminal(&batch->output, &batch->bar);
    parallel_plan plan = {.threads = demo_stream_threads(&batch->files),
                          .job_size = sizeof(seal_job),
                          .context = batch,
                          .next = next_file,
                          .work = seal_file,
                          .deliver = deliver_file};
    if (!parallel_run(&plan)) {
        return refuse_out_of_memory(&batch->trouble);
    }
    progress_hide(&batch->bar);
    return batch->trouble.code == REASON_NONE;
}
