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
    if (item->kind == VERDICT_VERIFIED && !item->changed) {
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
    describe_in_full(out, &row->item);
    buffer_append_text(out, row->baseline != NULL ? " (before: " : " (new");
    if (row->baseline != NULL) {
        describe_in_full(out, row->baseline);
    }
    buffer_append_text(out, ")");
}

static void end_text_line(buffer *out, buffer *scratch)
{
    utf8_append_printable(out, take(scratch, out));
    buffer_append_text(out, "\n");
}

static void describe_run(buffer *out, const bytes *member)
{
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
    if (!json_is_set(member[ENTRY_AS_VERSION]) &&
        !same_value(member[ENTRY_STEPS], member[ENTRY_CHECKED_THROUGH])) {
        buffer_append_text(out, ", with digests through step ");
        append_value(out, member[ENTRY_CHECKED_THROUGH]);
    }
}

static void list_text(buffer *out, const listing *row, buffer *scratch)
{
    const bytes *member = row->item.member;
    if (!row->in_full && !row->is_finding && !row->has_baseline) {
        return;
    }
    append_value(scratch, member[ENTRY_FILE]);
    buffer_append_text(scratch, ": ");
    describe_listing(scratch, row);
    end_text_line(out, scratch);
    if (row->in_full && json_is_set(member[ENTRY_RESULT])) {
        describe_run(scratch, member);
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
        json_write_raw(out, "baseline",
                       row->baseline != NULL ? row->baseline->line : bytes_of("null"));
    }
    buffer_append_text(out, "}\n");
}

typedef struct column {
    const char *name;
    entry_key key;
    const char *inner; /* a member of that, if it is an object */
} column;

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
                                 {0}};

static void begin_csv(buffer *out, const listing_counts *counts)
{
    (void)counts;
    for (const column *each = columns; each->name != NULL; each++) {
        buffer_printf(out, "%s,", each->name);
    }
    buffer_append_text(out, "baseline\n");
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
        append_value(scratch, each->inner != NULL ? json_member(value, each->inner) : value);
        append_cell(out, take(scratch, out));
        buffer_append_text(out, ",");
    }
    if (row->baseline != NULL) {
        describe_in_full(scratch, row->baseline);
        append_cell(out, take(scratch, out));
    }
    buffer_append_text(out, "\n");
}

static void begin_junit(buffer *out, const listing_counts *counts)
{
    buffer_append_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    static const char *const elements[] = {"<testsuites", "  <testsuite"};
    for (size_t index = 0; index < sizeof elements / sizeof *elements; index++) {
        buffer_printf(out, "%s name=\"runproof\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                      elements[index], counts->listed, counts->failures, counts->errors);
    }
}

/* U+FFFE and U+FFFF are good UTF-8, but XML has no way to hold them. */
static bool is_noncharacter(const char *at)
{
    return strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0;
}

static void append_attribute(buffer *out, const char *name, bytes text)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    buffer shown = {0};
    utf8_append_printable(&shown, text);
    buffer_printf(out, " %s=\"", name);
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
    buffer_append_text(out, "\"");
    out->failed |= shown.failed;
    buffer_free(&shown);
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
    if (!row->is_finding) {
        buffer_append_text(out, "/>\n");
        return;
    }
    buffer_printf(out, "><%s", row->item.kind == VERDICT_ERROR ? "error" : "failure");
    bytes code = json_member(member[ENTRY_REASON], "code");
    bytes other =
        row->item.kind == VERDICT_DIVERGED ? member[ENTRY_VERDICT] : bytes_of("\"changed\"");
    append_value(scratch, json_is_set(code) ? code : other);
    append_attribute(out, "type", take(scratch, out));
    describe_listing(scratch, row);
    append_attribute(out, "message", take(scratch, out));
    buffer_append_text(out, "/></testcase>\n");
}

static const report_format formats[] = {
    {"json", ".jsonl", .list = list_json},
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
