/* Writes, reads, compares and words the entries of a report. */
#include "server/tools/archive/entry.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/verify/compare.h"

void entry_write(buffer *out, const char *path, const verdict *judged)
{
    json_begin_object(out, NULL);
    json_write_text(out, "file", path);
    verdict_write_members(out, judged);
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

static void describe_divergence(buffer *out, bytes parting)
{
    bool exact = false;
    json_read_bool(json_member(parting, "exact"), &exact);
    if (exact) {
        append_after(out, " at step ", json_member(parting, "step"));
    } else {
        append_after(out, " after step ", json_member(parting, "lastGoodStep"));
        append_after(out, " and by step ", json_member(parting, "step"));
    }
    const char *joint = ", in ";
    json_cursor cursor = json_enter(json_member(parting, "sections"));
    for (bytes name; json_next_item(&cursor, &name); joint = ", ") {
        append_after(out, joint, name);
    }
}

void entry_describe(buffer *out, const entry *item)
{
    const bytes *member = item->member;
    if (item->kind == VERDICT_VERIFIED && json_is_set(member[ENTRY_AS_VERSION])) {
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
    append_after(out, ": ", json_member(member[ENTRY_REASON], "code"));
    append_after(out, ": ", json_member(member[ENTRY_REASON], "message"));
}
