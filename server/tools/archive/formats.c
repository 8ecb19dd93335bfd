/* Names and labels come from uploads, so each format keeps them text in its own way. */
#include "server/tools/archive/formats.h"

#include "proto/base/utf8.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/support/path_list.h"
#include "server/verify/compare.h"

#include <string.h>

/* Hands over what `scratch` holds, which stays valid until it is next written to. */
static bytes take(buffer *scratch, buffer *out)
{
    bytes text = buffer_bytes(scratch);
    out->failed |= scratch->failed;
    scratch->size = 0;
    return text;
}

static void describe_in_full(buffer *out, const entry *item)
{
    entry_describe(out, item);
    if (entry_passed(item) && !item->changed) {
        buffer_append_text(out, ": ");
        describe_result(out, item->member[ENTRY_RESULT]);
    }
}

static void describe_listing(buffer *out, const listing *row)
{
    if (!row->has_baseline) {
        entry_describe(out, &row->item);
        return;
    }
    if (row->change == CHANGE_GONE) {
        buffer_append_text(out, "gone (");
    } else {
        describe_in_full(out, &row->item);
        buffer_append_text(out, " (");
    }
    if (row->change == CHANGE_NEW) {
        buffer_append_text(out, "new)");
        return;
    }
    if (row->change == CHANGE_MOVED) {
        buffer_append_text(out, "moved from ");
        append_value(out, row->baseline->member[ENTRY_FILE]);
        buffer_append_text(out, "; ");
    }
    buffer_append_text(out, row->change == CHANGE_REPLACED ? "replaced; before: " : "before: ");
    describe_in_full(out, row->baseline);
    buffer_append_text(out, ")");
}

static void append_warnings(buffer *out, const entry *item)
{
    const char *joint = "";
    json_cursor cursor = json_enter(item->member[ENTRY_WARNINGS]);
    for (bytes warning; json_next_item(&cursor, &warning); joint = "; ") {
        buffer_append_text(out, joint);
        append_value(out, warning);
    }
}

static void end_text_line(buffer *out, buffer *scratch)
{
    utf8_append_printable(out, take(scratch, out));
    buffer_append_text(out, "\n");
}

static void describe_run(buffer *out, const entry *item)
{
    const bytes *member = item->member;
    static const struct {
        const char *words;
        entry_key key;
    } facts[] = {{"  ", ENTRY_GAME},
                 {" ", ENTRY_GAME_VERSION},
                 {", level ", ENTRY_LEVEL},
                 {", ", ENTRY_STEPS}};
    for (size_t index = 0; index < sizeof facts / sizeof *facts; index++) {
        buffer_append_text(out, facts[index].words);
        append_value(out, member[facts[index].key]);
    }
    bool fresh = false;
    json_read_bool(member[ENTRY_FRESH], &fresh);
    buffer_printf(out, " steps from %s", fresh ? "a new game" : "a snapshot");
    if (!json_is_set(member[ENTRY_AS_VERSION]) && item->kind != VERDICT_REPLAYED &&
        !same_value(member[ENTRY_STEPS], member[ENTRY_CHECKED_THROUGH])) {
        buffer_append_text(out, ", with digests through step ");
        append_value(out, member[ENTRY_CHECKED_THROUGH]);
    }
}

static void list_text(buffer *out, const listing *row, buffer *scratch)
{
    const bytes *member = row->item.member;
    if (!row->in_full && !row->is_finding && !row->has_baseline &&
        !entry_has_warnings(&row->item)) {
        return;
    }
    append_value(scratch, member[ENTRY_FILE]);
    buffer_append_text(scratch, ": ");
    describe_listing(scratch, row);
    end_text_line(out, scratch);
    json_cursor warnings = json_enter(member[ENTRY_WARNINGS]);
    for (bytes warning; json_next_item(&warnings, &warning);) {
        buffer_append_text(scratch, "  warning: ");
        append_value(scratch, warning);
        end_text_line(out, scratch);
    }
    if (row->in_full && json_is_set(member[ENTRY_RESULT])) {
        describe_run(scratch, &row->item);
        end_text_line(out, scratch);
        buffer_append_text(scratch, "  result: ");
        describe_result(scratch, member[ENTRY_RESULT]);
        end_text_line(out, scratch);
    }
}

static void list_json(buffer *out, const listing *row, buffer *scratch)
{
    (void)scratch;
    bytes line = row->item.line;
    buffer_append(out, line.data, line.size - strlen("}"));
    if (row->has_baseline) {
        json_write_text(out, "change", file_change_name(row->change));
        json_write_raw(out, "baseline",
                       row->baseline != NULL ? row->baseline->line : bytes_of("null"));
    }
    buffer_append_text(out, "}\n");
}

static void append_baseline(buffer *out, const listing *row)
{
    if (row->baseline != NULL) {
        describe_in_full(out, row->baseline);
    }
}

static void append_change(buffer *out, const listing *row)
{
    buffer_append_text(out, file_change_name(row->change));
}

static void append_baseline_file(buffer *out, const listing *row)
{
    append_value(out, row->baseline != NULL ? row->baseline->member[ENTRY_FILE] : (bytes){0});
}

static void append_row_warnings(buffer *out, const listing *row)
{
    append_warnings(out, &row->item);
}

typedef struct column {
    const char *name;
    entry_key key;
    const char *inner;                               /* a member of that, if it is an object */
    void (*append)(buffer *out, const listing *row); /* in place of both */
} column;

/* Programs may know a column by its place, so new ones go at the end. */
static const column columns[] = {{"file", ENTRY_FILE},
                                 {"verdict", ENTRY_VERDICT},
                                 {"reason", ENTRY_REASON, "code"},
                                 {"message", ENTRY_REASON, "message"},
                                 {"divergenceStep", ENTRY_DIVERGENCE, "step"},
                                 {"game", ENTRY_GAME},
                                 {"gameVersion", ENTRY_GAME_VERSION},
                                 {"level", ENTRY_LEVEL},
                                 {"levelHash", ENTRY_LEVEL_HASH},
                                 {"platform", ENTRY_PLATFORM},
                                 {"buildStamp", ENTRY_BUILD_STAMP},
                                 {"demoHash", ENTRY_DEMO_HASH},
                                 {"steps", ENTRY_STEPS},
                                 {"fresh", ENTRY_FRESH},
                                 {"state", ENTRY_RESULT, "state"},
                                 {"endStep", ENTRY_RESULT, "endStep"},
                                 {"result", ENTRY_RESULT},
                                 {"changed", ENTRY_CHANGED},
                                 {"previousResult", ENTRY_PREVIOUS_RESULT},
                                 {"baseline", .append = append_baseline},
                                 {"asVersion", ENTRY_AS_VERSION},
                                 {"warnings", .append = append_row_warnings},
                                 {"change", .append = append_change},
                                 {"baselineFile", .append = append_baseline_file},
                                 {"edit", ENTRY_EDIT},
                                 {0}};

static void begin_csv(buffer *out, const listing_counts *counts)
{
    (void)counts;
    for (const column *each = columns; each->name != NULL; each++) {
        buffer_printf(out, "%s%s", each->name, each[1].name != NULL ? "," : "\n");
    }
}

static void append_cell(buffer *out, bytes text)
{
    if (text.size == 0) {
        return;
    }
    buffer shown = {0};
    /* A spreadsheet would run text that begins like this as a formula. */
    const char *first = text.data;
    while (first < text.data + text.size - 1 && *first == ' ') {
        first++;
    }
    buffer_append_text(&shown, strchr("=+-@", *first) != NULL ? "'" : "");
    utf8_append_printable(&shown, text);
    const char *quote = !shown.failed && strpbrk(shown.data, "\",;") != NULL ? "\"" : "";
    buffer_append_text(out, quote);
    for (size_t at = 0; at < shown.size; at++) {
        buffer_append(out, shown.data[at] == '"' ? "\"\"" : &shown.data[at],
                      1 + (shown.data[at] == '"'));
    }
    buffer_append_text(out, quote);
    out->failed |= shown.failed;
    buffer_free(&shown);
}

static void list_csv(buffer *out, const listing *row, buffer *scratch)
{
    for (const column *each = columns; each->name != NULL; each++) {
        bytes value = row->item.member[each->key];
        if (each->append != NULL) {
            each->append(scratch, row);
        } else {
            append_value(scratch, each->inner != NULL ? json_member(value, each->inner) : value);
        }
        append_cell(out, take(scratch, out));
        buffer_append_text(out, each[1].name != NULL ? "," : "\n");
    }
}

static void begin_junit(buffer *out, const listing_counts *counts)
{
    buffer_append_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    static const char *const elements[] = {"<testsuites", "  <testsuite"};
    for (size_t index = 0; index < sizeof elements / sizeof *elements; index++) {
        buffer_printf(out, "%s name=\"runproof\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                      elements[index], counts->listed + counts->is_incomplete, counts->failures,
                      counts->errors + counts->is_incomplete);
    }
    if (counts->is_incomplete) {
        buffer_append_text(out, "    <testcase name=\"all files\" classname=\"runproof\"><error "
                                "type=\"incomplete\" message=\"this report is incomplete: the run "
                                "was interrupted\"/></testcase>\n");
    }
}

/* U+FFFE and U+FFFF are good UTF-8, but XML has no way to hold them. */
static bool is_noncharacter(const char *at)
{
    return strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0;
}

static void append_xml_text(buffer *out, bytes text)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    buffer shown = {0};
    utf8_append_printable(&shown, text);
    for (size_t at = 0; at < shown.size; at++) {
        const char *found = strchr(special, shown.data[at]);
        if (is_noncharacter(shown.data + at)) {
            shown.data[at + 2] = '\xbd'; /* U+FFFD */
        }
        if (found != NULL) {
            buffer_append_text(out, entities[found - special]);
        } else {
            buffer_append(out, shown.data + at, 1);
        }
    }
    out->failed |= shown.failed;
    buffer_free(&shown);
}

static void append_attribute(buffer *out, const char *name, bytes text)
{
    buffer_printf(out, " %s=\"", name);
    append_xml_text(out, text);
    buffer_append_text(out, "\"");
}

static void append_junit_finding(buffer *out, const listing *row, buffer *scratch)
{
    const bytes *member = row->item.member;
    buffer_printf(out, "<%s", row->item.kind == VERDICT_ERROR ? "error" : "failure");
    bytes code = json_member(member[ENTRY_REASON], "code");
    bytes other =
        row->item.kind == VERDICT_DIVERGED ? member[ENTRY_VERDICT] : bytes_of("\"changed\"");
    append_value(scratch, json_is_set(code) ? code : other);
    append_attribute(out, "type", take(scratch, out));
    describe_listing(scratch, row);
    append_attribute(out, "message", take(scratch, out));
    buffer_append_text(out, "/>");
}

static void append_element(buffer *out, const char *name, bytes text)
{
    buffer_printf(out, "<%s>", name);
    append_xml_text(out, text);
    buffer_printf(out, "</%s>", name);
}

static void list_junit(buffer *out, const listing *row, buffer *scratch)
{
    const bytes *member = row->item.member;
    buffer_append_text(out, "    <testcase");
    append_value(scratch, member[ENTRY_FILE]);
    append_attribute(out, "name", take(scratch, out));
    append_value(scratch, member[ENTRY_GAME]);
    buffer_append_text(scratch, scratch->size > 0 ? "." : "runproof.");
    append_value(scratch,
                 json_is_set(member[ENTRY_LEVEL]) ? member[ENTRY_LEVEL] : bytes_of("\"unread\""));
    append_attribute(out, "classname", take(scratch, out));
    if (!row->is_finding && row->change == CHANGE_NONE && !entry_has_warnings(&row->item)) {
        buffer_append_text(out, "/>\n");
        return;
    }
    buffer_append_text(out, ">");
    if (row->is_finding) {
        append_junit_finding(out, row, scratch);
    } else if (row->change != CHANGE_NONE) {
        describe_listing(scratch, row);
        append_element(out, row->change == CHANGE_GONE ? "skipped" : "system-out",
                       take(scratch, out));
    }
    if (entry_has_warnings(&row->item)) {
        append_warnings(scratch, &row->item);
        append_element(out, "system-err", take(scratch, out));
    }
    buffer_append_text(out, "</testcase>\n");
}

static const report_format formats[] = {
    {"json", ".jsonl", .is_resumable = true, .list = list_json},
    {"text", ".txt", .list = list_text},
    {"csv", ".csv", .begin = begin_csv, .list = list_csv},
    {"junit", ".xml", true, begin_junit, list_junit, "  </testsuite>\n</testsuites>\n"},
    {0}};

const report_format *report_format_named(const char *name)
{
    const report_format *format = formats;
    while (format->name != NULL && strcmp(format->name, name) != 0 &&
           strcmp(format->ending + 1, name) != 0) {
        format++;
    }
    return format->name != NULL ? format : NULL;
}

const report_format *report_format_for(const char *path)
{
    const report_format *format = formats;
    while (format->name != NULL && !path_ends_with(path, format->ending)) {
        format++;
    }
    return format->name != NULL ? format : formats;
}
