/* Finding things in a level's JSON without walking it again. Reading JSON in place costs a walk for
 * each look-up, so whatever is looked up once for each entity or finding is indexed at first use.
 */
#include "proto/cook/cooker.h"

#include "proto/json/scan.h"

#include <search.h>
#include <string.h>

enum {
    BYTES_BETWEEN_MARKS = 1024
};

typedef struct index_entry {
    cook_index index;
    const char *container;
    const char *name;
    bytes value;
} index_entry;

static int compare_entries(const void *left, const void *right)
{
    const index_entry *a = left;
    const index_entry *b = right;
    if (a->index != b->index) {
        return a->index < b->index ? -1 : 1;
    }
    if (a->container != b->container) {
        return (uintptr_t)a->container < (uintptr_t)b->container ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

void cook_index_add(cooker *cook, cook_index index, bytes container, const char *name, bytes value)
{
    index_entry *added = cook_allocate(cook, sizeof *added);
    if (added) {
        *added = (index_entry){index, container.data, name, value};
        cook->out_of_memory |= !tsearch(added, &cook->index_tree, compare_entries);
    }
}

bytes cook_index_find(const cooker *cook, cook_index index, bytes container, const char *name)
{
    index_entry wanted = {index, container.data, name};
    index_entry *const *found =
        (index_entry *const *)tfind(&wanted, &cook->index_tree, compare_entries);
    return found ? (*found)->value : (bytes){0};
}

bool cook_index_begin(cooker *cook, bytes container, const char *purpose)
{
    if (!container.data || cook_index_find(cook, COOK_INDEX_BEGUN, container, purpose).data) {
        return false;
    }
    cook_index_add(cook, COOK_INDEX_BEGUN, container, purpose, container);
    return !cook->out_of_memory;
}

static void leave_to_the_cooker(void *memory)
{
    (void)memory;
}

void cook_index_free(cooker *cook)
{
    tdestroy(cook->index_tree, leave_to_the_cooker);
}

bytes cook_indexed_member(cooker *cook, bytes object, const char *key)
{
    if (cook_index_begin(cook, object, "members")) {
        json_cursor cursor = json_enter(object);
        for (bytes name, value; json_next_member(&cursor, &name, &value);) {
            cook_index_add(cook, COOK_INDEX_MEMBERS, object, cook_text(cook, name), value);
        }
    }
    return cook_index_find(cook, COOK_INDEX_MEMBERS, object, key);
}

/* ---- Places ---- */

/* An item of an array, which has no key, or a member of an object. */
typedef struct child {
    bytes key;
    bytes value;
} child;

static bytes children_of(cooker *cook, bytes container)
{
    if (cook_index_begin(cook, container, "children")) {
        buffer list = {0};
        json_cursor cursor = json_enter(container);
        child next = {0};
        while (json_next_item(&cursor, &next.value) ||
               json_next_member(&cursor, &next.key, &next.value)) {
            buffer_append(&list, &next, sizeof next);
        }
        cook_index_add(cook, COOK_INDEX_CHILDREN, container, "", cook_keep(cook, &list));
    }
    return cook_index_find(cook, COOK_INDEX_CHILDREN, container, "");
}

void cook_append_path(cooker *cook, buffer *path, bytes value, const char *at)
{
    bytes list = at > value.data ? children_of(cook, value) : (bytes){0};
    const child *children = (const void *)list.data;
    size_t count = list.size / sizeof *children;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (children[middle].value.data + children[middle].value.size <= at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == count) {
        return;
    }
    if (children[low].key.data) {
        buffer_append_text(path, path->size > 0 ? "." : "");
        json_read_string(children[low].key, path);
    } else {
        buffer_printf(path, "[%zu]", low);
    }
    cook_append_path(cook, path, children[low].value, at);
}

static cook_position advanced(cook_position from, bytes text, const char *to)
{
    size_t line, column;
    json_position((bytes){from.at, (size_t)(text.data + text.size - from.at)}, to, &line, &column);
    return (cook_position){to, from.line + line - 1, line > 1 ? column : from.column + column - 1};
}

/* The position of about every BYTES_BETWEEN_MARKS-th byte of the text. */
static bytes marks_of(cooker *cook, bytes text)
{
    if (cook_index_begin(cook, text, "marks")) {
        buffer list = {0};
        cook_position mark = {text.data, 1, 1};
        for (size_t offset = 0; offset < text.size; offset += BYTES_BETWEEN_MARKS) {
            /* Only at the start of the file is U+FEFF a byte order mark, and no column. */
            bool may_begin_one = offset > 0 && text.data[offset] == '\xef';
            mark = advanced(mark, text, text.data + offset + may_begin_one);
            buffer_append(&list, &mark, sizeof mark);
        }
        cook_index_add(cook, COOK_INDEX_MARKS, text, "", cook_keep(cook, &list));
    }
    return cook_index_find(cook, COOK_INDEX_MARKS, text, "");
}

cook_position cook_position_of(cooker *cook, bytes value)
{
    bytes text = cook_file_of(cook, value)->text;
    bytes list = marks_of(cook, text);
    const cook_position *marks = (const void *)list.data;
    size_t index = ((uintptr_t)value.data - (uintptr_t)text.data) / BYTES_BETWEEN_MARKS;
    if (index >= list.size / sizeof *marks) {
        return (cook_position){value.data, 1, 1};
    }
    return advanced(marks[index], text, value.data);
}
