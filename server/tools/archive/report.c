/* Each entry is flushed, so that a run which is killed leaves a report to resume from. */
#include "server/tools/archive/report.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_write(const report *output, reason *why)
{
    if (errno == EPIPE) { /* a reader such as `head` has seen enough */
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    return refuse(why, REASON_UNREADABLE, "cannot write %s: %s", output->name, strerror(errno));
}

static bool send_text(report *output, FILE *stream, reason *why)
{
    if (output->text.failed) {
        return refuse_out_of_memory(why);
    }
    bytes text = buffer_bytes(&output->text);
    if (text.size > 0 && output->bar != NULL && stream == output->out) {
        progress_hide(output->bar);
    }
    bool sent = text.size == 0 || (fwrite(text.data, 1, text.size, stream) == text.size &&
                                   (stream == output->held || fflush(stream) == 0));
    buffer_clear(&output->text);
    return sent || refuse_write(output, why);
}

static bool begin(report *output, reason *why)
{
    if (output->format->begin != NULL) {
        output->format->begin(&output->text, &output->counts);
    }
    return send_text(output, output->out, why);
}

/* A new report that can be resumed is written in place, so that a kill leaves what was done. */
static bool open_file(report *output, const char *path, reason *why)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_stream = exists && !S_ISREG(status.st_mode);
    bool is_new = !exists || status.st_size == 0;
    if (is_stream || (is_new && output->format->is_resumable)) {
        output->out = fopen(path, "we");
        return output->out != NULL || refuse_write(output, why);
    }
    if (!draft_open(&output->pending, path, why)) {
        return false;
    }
    output->out = output->pending.file;
    return true;
}

bool report_open(report *output, const char *path, const report_format *format, reason *why)
{
    *output = (report){.format = format, .name = path};
    if (strcmp(path, "-") == 0) {
        output->name = "standard output";
        output->out = stdout;
    } else if (!open_file(output, path, why)) {
        return false;
    }
    if (!format->counts_first) {
        return begin(output, why);
    }
    output->held = tmpfile();
    return output->held != NULL ||
           refuse(why, REASON_UNREADABLE, "cannot make a temporary file: %s", strerror(errno));
}

void report_share_terminal(report *output, progress *bar)
{
    output->bar = output->out != NULL && isatty(fileno(output->out)) ? bar : NULL;
}

exit_code listing_exit_code(const listing *row, exit_code so_far)
{
    if (row->item.kind == VERDICT_ERROR) {
        return EXIT_TROUBLE;
    }
    return row->is_finding && so_far == EXIT_OK ? EXIT_REFUSED : so_far;
}

bool report_list(report *output, const listing *row, reason *why)
{
    if (output->out == NULL) {
        return true;
    }
    output->counts.listed++;
    output->counts.errors += row->is_finding && row->item.kind == VERDICT_ERROR;
    output->counts.failures += row->is_finding && row->item.kind != VERDICT_ERROR;
    output->format->list(&output->text, row, &output->scratch);
    return send_text(output, output->held != NULL ? output->held : output->out, why);
}

static bool release_held(report *output, reason *why)
{
    bool worked =
        (fseek(output->held, 0, SEEK_SET) == 0 || refuse_write(output, why)) && begin(output, why);
    char chunk[BUFSIZ];
    for (size_t size; worked && (size = fread(chunk, 1, sizeof chunk, output->held)) > 0;) {
        buffer_append(&output->text, chunk, size);
        worked = send_text(output, output->out, why);
    }
    buffer_append_text(&output->text, output->format->end);
    return worked && (!ferror(output->held) || refuse_write(output, why)) &&
           send_text(output, output->out, why);
}

bool report_close(report *output, bool is_whole, reason *why)
{
    bool worked = true;
    output->counts.is_incomplete = !is_whole;
    if (output->held != NULL) {
        worked = release_held(output, why);
        fclose(output->held);
    }
    if (output->pending.file != NULL) {
        worked = draft_close(&output->pending, is_whole && worked, why) && worked;
    } else if (output->out != NULL && output->out != stdout && fclose(output->out) != 0) {
        worked = refuse_write(output, why);
    }
    buffer_free(&output->text);
    buffer_free(&output->scratch);
    return worked;
}
