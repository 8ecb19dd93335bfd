/* Findings: each gets its file, line, column and JSON path from the value it was reported at. */
#include "proto/cook/rows.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FINDINGS = 1000, /* of each severity */
    MOST_SEARCHES = 10
};

typedef struct kept_finding {
    rp_finding finding;
    uint32_t file_order;
} kept_finding;

static void append_subject(buffer *text, const cook_row *row)
{
    if (row && *row->name) {
        buffer_printf(text, " (%s \"%s\")", row->type, row->name);
    } else if (row) {
        buffer_printf(text, " (%s)", row->type);
    }
}

static void keep(cooker *cook, const cook_file *file, rp_finding finding)
{
    buffer text = {0};
    buffer_append_text(&text, file->path);
    if (finding.line > 0) {
        buffer_printf(&text, ":%u:%u", finding.line, finding.column);
    }
    buffer_append_text(&text, finding.is_error ? ": error: " : ": warning: ");
    if (*finding.path) {
        buffer_append_text(&text, finding.path);
        append_subject(&text, cook->subject);
        buffer_append_text(&text, ": ");
    }
    buffer_append_text(&text, finding.message);

    finding.file = file->path;
    finding.text = cook_keep(cook, &text).data;
    kept_finding kept = {finding, file->order};
    buffer_append(&cook->findings, &kept, sizeof kept);
}

bool cook_is_listening(const cooker *cook, bool is_error)
{
    return (is_error ? cook->error_count : cook->warning_count) < MOST_FINDINGS;
}

bool cook_take_search(cooker *cook)
{
    return cook->search_count++ < MOST_SEARCHES;
}

/* Counts a finding, and says whether to keep it. */
static bool admit(cooker *cook, bool is_error)
{
    bool is_listed = cook_is_listening(cook, is_error);
    cook->error_count += is_error;
    cook->warning_count += !is_error;
    return is_listed;
}

void cook_report_file(cooker *cook, bool is_error, const cook_file *file, size_t line,
                      size_t column, const char *message)
{
    if (admit(cook, is_error)) {
        keep(cook, file,
             (rp_finding){.is_error = is_error,
                          .line = (uint32_t)line,
                          .column = (uint32_t)column,
                          .path = "",
                          .message = cook_format(cook, "%s", message)});
    }
}

static void report(cooker *cook, bool is_error, bytes at, const char *format, va_list arguments)
{
    if (!admit(cook, is_error)) {
        return;
    }
    const cook_file *file = cook_file_of(cook, at);
    cook_position position = cook_position_of(cook, at);
    buffer path = {0};
    buffer message = {0};
    cook_append_path(cook, &path, file->root, at.data);
    buffer_vprintf(&message, format, arguments);

    rp_finding finding = {
        .is_error = is_error, .line = (uint32_t)position.line, .column = (uint32_t)position.column};
    finding.path = cook_keep(cook, &path).data;
    finding.message = cook_keep(cook, &message).data;
    keep(cook, file, finding);
}

bool cook_error(cooker *cook, bytes at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(cook, true, at, format, arguments);
    va_end(arguments);
    return false;
}

void cook_warn(cooker *cook, bytes at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(cook, false, at, format, arguments);
    va_end(arguments);
}

const char *cook_hint(cooker *cook, const char *nearest)
{
    return nearest ? cook_format(cook, "; did you mean \"%s\"?", nearest) : "";
}

static int compare_findings(const void *left, const void *right)
{
    const kept_finding *a = left;
    const kept_finding *b = right;
    const uint32_t places[][2] = {{a->file_order, b->file_order},
                                  {a->finding.line, b->finding.line},
                                  {a->finding.column, b->finding.column}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        if (places[i][0] != places[i][1]) {
            return places[i][0] < places[i][1] ? -1 : 1;
        }
    }
    return strcmp(a->finding.text, b->finding.text);
}

static void count_the_unlisted(cooker *cook, bool is_error, size_t count)
{
    if (count > MOST_FINDINGS) {
        const char *message =
            cook_format(cook, "%zu more of these are not listed", count - MOST_FINDINGS);
        keep(cook, cook->files, (rp_finding){.is_error = is_error, .path = "", .message = message});
    }
}

/* Sorts them and drops repeats, which a prefab gives once for each instance. */
static size_t put_in_order(cooker *cook)
{
    kept_finding *kept = (kept_finding *)cook->findings.data;
    size_t count = cook->findings.size / sizeof *kept;
    size_t distinct = 0;
    if (count > 0) {
        qsort(kept, count, sizeof *kept, compare_findings);
    }
    for (size_t i = 0; i < count; i++) {
        if (distinct == 0 || compare_findings(&kept[distinct - 1], &kept[i]) != 0) {
            kept[distinct++] = kept[i];
        }
    }
    cook->findings.size = distinct * sizeof *kept;
    count_the_unlisted(cook, true, cook->error_count);
    count_the_unlisted(cook, false, cook->warning_count);
    return cook->findings.size / sizeof *kept;
}

static const char *move_text(char **room, const char *text)
{
    size_t size = strlen(text) + 1;
    const char *moved = memcpy(*room, text, size);
    *room += size;
    return moved;
}

void cook_hand_over_findings(cooker *cook, rp_cooked *cooked)
{
    size_t count = put_in_order(cook);
    const kept_finding *kept = (const kept_finding *)cook->findings.data;
    size_t size = count * sizeof(rp_finding);
    for (size_t i = 0; i < count; i++) {
        const rp_finding *each = &kept[i].finding;
        size += strlen(each->file) + 1 + strlen(each->path) + 1 + strlen(each->message) + 1 +
                strlen(each->text) + 1;
    }
    cooked->findings = malloc(size + 1);
    if (!cooked->findings || cook->findings.failed) {
        cook->out_of_memory = true;
        return;
    }
    char *room = (char *)(cooked->findings + count);
    for (size_t i = 0; i < count; i++) {
        rp_finding finding = kept[i].finding;
        finding.file = move_text(&room, finding.file);
        finding.path = move_text(&room, finding.path);
        finding.message = move_text(&room, finding.message);
        finding.text = move_text(&room, finding.text);
        cooked->findings[cooked->finding_count++] = finding;
        cooked->error_count += finding.is_error;
    }
}
