/* Each entry is flushed, so that a run which is killed leaves a report to resume from. */
#include "server/tools/archive/report.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static bool refuse_write(const report *sheet, reason *why)
{
    if (errno == EPIPE) { /* a reader such as `head` has seen enough */
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    return refuse(why, REASON_UNREADABLE, "cannot write %s: %s", sheet->name, strerror(errno));
}

static bool send_text(report *sheet, FILE *stream, reason *why)
{
    if (sheet->text.failed) {
        return refuse_out_of_memory(why);
    }
    bytes text = buffer_bytes(&sheet->text);
    if (text.size > 0 && sheet->bar != NULL && stream == sheet->out) {
        progress_hide(sheet->bar);
    }
    bool sent = text.size == 0 || (fwrite(text.data, 1, text.size, stream) == text.size &&
                                   (stream == sheet->held || fflush(stream) == 0));
    buffer_clear(&sheet->text);
    return sent || refuse_write(sheet, why);
}

static bool begin(report *sheet, reason *why)
{
    if (sheet->format->begin != NULL) {
        sheet->format->begin(&sheet->text, &sheet->counts);
    }
    return send_text(sheet, sheet->out, why);
}

bool report_open(report *sheet, const char *path, const report_format *format, reason *why)
{
    bool is_standard = strcmp(path, "-") == 0;
    *sheet = (report){.format = format,
                      .name = is_standard ? "standard output" : path,
                      .out = is_standard ? stdout : fopen(path, "we")};
    if (sheet->out == NULL) {
        return refuse_write(sheet, why);
    }
    if (!format->counts_first) {
        return begin(sheet, why);
    }
    sheet->held = tmpfile();
    return sheet->held != NULL ||
           refuse(why, REASON_UNREADABLE, "cannot make a temporary file: %s", strerror(errno));
}

bool report_list(report *sheet, const listing *row, reason *why)
{
    if (sheet->out == NULL) {
        return true;
    }
    sheet->counts.listed++;
    sheet->counts.errors += row->item.kind == VERDICT_ERROR;
    sheet->counts.failures += row->is_finding && row->item.kind != VERDICT_ERROR;
    sheet->format->list(&sheet->text, row, &sheet->scratch);
    return send_text(sheet, sheet->held != NULL ? sheet->held : sheet->out, why);
}

static bool release_held(report *sheet, reason *why)
{
    bool sound =
        (fseek(sheet->held, 0, SEEK_SET) == 0 || refuse_write(sheet, why)) && begin(sheet, why);
    char chunk[BUFSIZ];
    for (size_t size; sound && (size = fread(chunk, 1, sizeof chunk, sheet->held)) > 0;) {
        buffer_append(&sheet->text, chunk, size);
        sound = send_text(sheet, sheet->out, why);
    }
    buffer_append_text(&sheet->text, sheet->format->end);
    return sound && (!ferror(sheet->held) || refuse_write(sheet, why)) &&
           send_text(sheet, sheet->out, why);
}

bool report_close(report *sheet, reason *why)
{
    bool sound = true;
    if (sheet->held != NULL) {
        sound = release_held(sheet, why);
        fclose(sheet->held);
    }
    if (sheet->out != NULL && sheet->out != stdout && fclose(sheet->out) != 0) {
        sound = refuse_write(sheet, why);
    }
    buffer_free(&sheet->text);
    buffer_free(&sheet->scratch);
    return sound;
}
