/* Series are few, and are searched in order. */
#include "server/api/tally.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct series {
    char *labels;
    const char *value; /* one of the tally's, or a constant */
    uint64_t count;
} series;

static const char unknown[] = "unknown";
static const char other[] = "other";

static series *all_series(const tally *counter, size_t *count)
{
    *count = counter->series.size / sizeof(series);
    return (series *)(void *)counter->series.data;
}

static void make_plain(char plain[TALLY_VALUE_SIZE], const char *text)
{
    size_t size = strnlen(text, TALLY_VALUE_SIZE - 1);

    for (size_t index = 0; index < size; index++) {
        unsigned char byte = (unsigned char)text[index];
        plain[index] = (char)(byte < ' ' || byte > '~' || byte == '"' || byte == '\\' ? '_' : byte);
    }
    plain[size] = '\0';
}

void tally_append_label(buffer *out, const char *name, const char *value)
{
    char plain[TALLY_VALUE_SIZE];

    make_plain(plain, value);
    buffer_printf(out, "%s=\"%s\",", name, plain);
}

static void forget_series_of(tally *counter, const char *value)
{
    size_t count = 0;
    size_t kept = 0;
    series *all = all_series(counter, &count);

    for (size_t index = 0; index < count; index++) {
        if (all[index].value == value) {
            free(all[index].labels);
        } else {
            all[kept++] = all[index];
        }
    }
    counter->series.size = kept * sizeof(series);
}

static const char *place_value(tally *counter, const char *text, bool admits, uint64_t now_second)
{
    tally_value *stalest = counter->values;

    for (tally_value *each = stalest; each < counter->values + counter->value_count; each++) {
        if (strcmp(each->text, text) == 0) {
            each->seen_second = now_second;
            return each->text;
        }
        stalest = each->seen_second < stalest->seen_second ? each : stalest;
    }
    bool full = counter->value_count == TALLY_VALUES;
    if (!admits || (full && now_second - stalest->seen_second < TALLY_FORGET_SECONDS)) {
        return other;
    }
    tally_value *place = full ? stalest : &counter->values[counter->value_count++];
    forget_series_of(counter, place->text);
    memcpy(place->text, text, sizeof place->text);
    place->seen_second = now_second;
    return place->text;
}

static const char *find_value(tally *counter, const char *value, bool admits, uint64_t now_second)
{
    char plain[TALLY_VALUE_SIZE] = "";

    make_plain(plain, value);
    if (plain[0] == '\0' || strcmp(plain, unknown) == 0) {
        return unknown;
    }
    return strcmp(plain, other) == 0 ? other : place_value(counter, plain, admits, now_second);
}

void tally_add(tally *counter, bytes labels, const char *value, bool admits, uint64_t amount,
               uint64_t now_second)
{
    series wanted = {.value = find_value(counter, value, admits, now_second), .count = amount};
    size_t count = 0;
    series *all = all_series(counter, &count);

    for (size_t index = 0; index < count; index++) {
        if (all[index].value == wanted.value && bytes_equal(labels, all[index].labels)) {
            all[index].count += amount;
            return;
        }
    }
    wanted.labels = count < TALLY_SERIES ? strndup(labels.data, labels.size) : NULL;
    if (wanted.labels != NULL) {
        buffer_append(&counter->series, &wanted, sizeof wanted);
    }
    if (counter->series.failed) {
        free(wanted.labels);
        counter->series.failed = false; /* one count is lost; the array is as it was */
    }
}

void tally_write(buffer *out, const tally *counter)
{
    size_t count = 0;
    const series *all = all_series(counter, &count);

    for (size_t index = 0; index < count; index++) {
        buffer_printf(out, "%s{%s%s=\"%s\"} %" PRIu64 "\n", counter->name, all[index].labels,
                      counter->label, all[index].value, all[index].count);
    }
}

void tally_free(tally *counter)
{
    size_t count = 0;
    series *all = all_series(counter, &count);

    for (size_t index = 0; index < count; index++) {
        free(all[index].labels);
    }
    buffer_free(&counter->series);
}
