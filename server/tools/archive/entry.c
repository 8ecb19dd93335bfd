/* Writes, reads, compares and words the entries of a report. */
#include "server/tools/archive/entry.h"

#include "proto/base/utf8.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/tools/workbench/explanation.h"
#include "server/verify/compare.h"
#include "server/verify/verifier.h"

#include <sodium.h>
#include <string.h>

const char *file_change_name(file_change change)
{
    static const char *const names[CHANGE_COUNT] = {"",      "changed",  "new",
                                                    "moved", "replaced", "gone"};
    return names[change];
}

bool content_is_known(content_id content)
{
    return memcmp(&content, &(content_id){{0}}, sizeof content) != 0;
}

static content_id read_content_id(const char *hex)
{
    content_id content = {{0}};
    sodium_hex2bin(content.bytes, sizeof content.bytes, hex, strnlen(hex, 2 * sizeof content.bytes),
                   NULL, NULL, NULL);
    return content;
}

content_id content_id_of(bytes text)
{
    char hex[VERDICT_HASH_SIZE];
    hash_content(text, hex);
    return read_content_id(hex);
}

static void begin_entry(buffer *out, const char *path)
{
    json_begin_object(out, NULL);
    json_write_text(out, "file", path);
    if (!utf8_is_valid(bytes_of(path))) {
        json_write_base64(out, "fileBytes", bytes_of(path));
    }
}

void entry_write(buffer *out, const char *path, const verdict *outcome)
{
    begin_entry(out, path);
    verdict_write_members(out, outcome);
    json_end_object(out);
}

void entry_reopen(buffer *line)
{
    line->size -= line->failed ? 0 : strlen("}");
}

void entry_add_text(buffer *line, const char *key, const char *text)
{
    entry_reopen(line);
    json_write_text(line, key, text);
    json_end_object(line);
}

void entry_rewrite(buffer *out, const char *path, const entry *earlier)
{
    begin_entry(out, path);
    json_cursor cursor = json_enter(earlier != NULL ? earlier->line : (bytes){0});
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!json_string_is(key, "file") && !json_string_is(key, "fileBytes") &&
            !json_string_is(key, "baseline") && !json_string_is(key, "change")) {
            buffer_printf(out, ",%.*s:%.*s", (int)key.size, key.data, (int)value.size, value.data);
        }
    }
    json_end_object(out);
}

bool entry_read(bytes line, entry *out)
{
#define ENTRY_KEY_TEXT(name, text) text,
    static const char *const keys[ENTRY_KEY_COUNT] = {ENTRY_KEYS(ENTRY_KEY_TEXT)};
    *out = (entry){.line = line};
    json_members(line, keys, out->member, ENTRY_KEY_COUNT);
    json_read_bool(out->member[ENTRY_CHANGED], &out->changed);
    for (verdict_kind kind = 0; kind < VERDICT_KIND_COUNT; kind++) {
        if (json_string_is(out->member[ENTRY_VERDICT], verdict_kind_name(kind))) {
            out->kind = kind;
            return json_type_of(out->member[ENTRY_FILE]) == JSON_STRING;
        }
    }
    return false;
}

bool entry_is_gone(const entry *item)
{
    return json_string_is(item->member[ENTRY_CHANGE], file_change_name(CHANGE_GONE));
}

bool entry_read_path(const entry *item, buffer *out)
{
    buffer_clear(out);
    if (!json_read_base64(item->member[ENTRY_FILE_BYTES], out)) {
        buffer_clear(out);
        json_read_string(item->member[ENTRY_FILE], out);
    }
    return out->size > 0 && !out->failed;
}

content_id entry_content(const entry *item)
{
    char hex[VERDICT_HASH_SIZE] = "";
    if (!json_read_text(item->member[ENTRY_DEMO_HASH], hex, sizeof hex)) {
        json_read_text(item->member[ENTRY_FILE_HASH], hex, sizeof hex);
    }
    return read_content_id(hex);
}

bool entry_passed(const entry *item)
{
    return item->kind == VERDICT_VERIFIED || item->kind == VERDICT_REPLAYED;
}

bool entry_has_warnings(const entry *item)
{
    bytes first;
    json_cursor cursor = json_enter(item->member[ENTRY_WARNINGS]);
    return json_next_item(&cursor, &first);
}

static bool share(const entry *first, const entry *second, entry_key key, const char *name)
{
    return same_value(json_member(first->member[key], name),
                      json_member(second->member[key], name));
}

bool entries_agree(const entry *first, const entry *second)
{
    return first->kind == second->kind && share(first, second, ENTRY_REASON, "code") &&
           share(first, second, ENTRY_DIVERGENCE, "step") &&
           same_value(first->member[ENTRY_RESULT], second->member[ENTRY_RESULT]);
}

void append_value(buffer *out, bytes value)
{
    if (json_type_of(value) == JSON_STRING) {
        json_read_string(value, out);
    } else if (json_is_set(value)) {
        buffer_append(out, value.data, value.size);
    }
}

static void append_after(buffer *out, const char *words, bytes value)
{
    if (json_is_set(value)) {
        buffer_append_text(out, words);
        append_value(out, value);
    }
}

void describe_result(buffer *out, bytes result)
{
    size_t start = out->size;
    append_value(out, json_member(result, "state"));
    append_after(out, " at step ", json_member(result, "endStep"));
    json_cursor cursor = json_enter(result);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!json_string_is(key, "state") && !json_string_is(key, "endStep")) {
            append_after(out, out->size > start ? ", " : "", key);
            append_after(out, " ", value);
        }
    }
}

static void describe_divergence(buffer *out, bytes divergence_json)
{
    bool exact = false;
    json_read_bool(json_member(divergence_json, "exact"), &exact);
    if (exact) {
        append_after(out, " at step ", json_member(divergence_json, "step"));
    } else {
        append_after(out, " after step ", json_member(divergence_json, "lastGoodStep"));
        append_after(out, " and by step ", json_member(divergence_json, "step"));
    }
    const char *joint = ", in ";
    json_cursor cursor = json_enter(json_member(divergence_json, "sections"));
    for (bytes name; json_next_item(&cursor, &name); joint = ", ") {
        append_after(out, joint, name);
    }
}

void entry_describe(buffer *out, const entry *item)
{
    const bytes *member = item->member;
    if (entry_passed(item) && json_is_set(member[ENTRY_AS_VERSION])) {
        bool compared = json_is_set(member[ENTRY_CHANGED]);
        buffer_append_text(out, item->changed ? "changed" : compared ? "unchanged" : "played");
        append_after(out, " under version ", member[ENTRY_AS_VERSION]);
    } else {
        buffer_append_text(out, verdict_kind_name(item->kind));
    }
    if (item->changed) {
        buffer_append_text(out, ": was ");
        describe_result(out, member[ENTRY_PREVIOUS_RESULT]);
        buffer_append_text(out, "; now ");
        describe_result(out, member[ENTRY_RESULT]);
    }
    describe_divergence(out, member[ENTRY_DIVERGENCE]);
    if (json_is_set(member[ENTRY_EDIT])) {
        buffer_append_text(out, ": ");
        edit_describe(out, member[ENTRY_EDIT]);
    }
    append_after(out, ": ", json_member(member[ENTRY_REASON], "code"));
    append_after(out, ": ", json_member(member[ENTRY_REASON], "message"));
}
