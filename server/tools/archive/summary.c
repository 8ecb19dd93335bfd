/* Each group shows its names with the most trouble first, as those are what a reader is after. */
#include "server/tools/archive/summary.h"

#include "proto/base/utf8.h"
#include "proto/json/read.h"
#include "server/support/command.h"

#include <stdlib.h>
#include <string.h>

enum {
    NAMES_SHOWN = 12
};

static void count(summary_group *group, bytes value, bool verified)
{
    char text[DEMO_LABEL_SIZE] = "(not given)";
    json_read_text(value, text, sizeof text);
    bytes name = utf8_cut(bytes_of(text), SUMMARY_NAME_SIZE - 1);
    size_t index = 0;
    while (index < group->size && !bytes_equal(name, group->counts[index].name)) {
        index++;
    }
    if (index == group->size && index < SUMMARY_NAMES) {
        memcpy(group->counts[group->size++].name, name.data, name.size);
    }
    summary_count *counter = index < SUMMARY_NAMES ? &group->counts[index] : &group->others;
    counter->demos++;
    counter->unverified += !verified;
}

void summary_add(summary *totals, const entry *item)
{
    bool verified = entry_passed(item);
    totals->demos++;
    totals->kinds[item->kind]++;
    totals->changed += item->changed;
    totals->warned += entry_has_warnings(item);
    if (json_is_set(item->member[ENTRY_EDIT])) {
        totals->edited++;
        count(&totals->edits, json_member(item->member[ENTRY_EDIT], "path"), true);
    }
    if (json_is_set(item->member[ENTRY_REASON])) {
        count(&totals->reasons, json_member(item->member[ENTRY_REASON], "code"), true);
    }
    count(&totals->levels, item->member[ENTRY_LEVEL], verified);
    count(&totals->platforms, item->member[ENTRY_PLATFORM], verified);
}

static const char *name_skipped(skip_cause cause, size_t files)
{
#define SKIP_CAUSE_NAMES(name, one, several) [SKIP_##name] = {one, several},
    static const char *const names[SKIP_CAUSE_COUNT][2] = {SKIP_CAUSES(SKIP_CAUSE_NAMES)};
    return names[cause][files != 1];
}

void summary_add_skipped(summary *totals, const demo_file *file, bool is_listed, progress *bar)
{
    totals->skipped[file->skipped]++;
    if (is_listed) {
        progress_hide(bar);
        cli_print(stderr, "%s: skipped: a %s", file->path.data, name_skipped(file->skipped, 1));
    }
}

void summary_print_skipped(const summary *totals)
{
    buffer line = {0};
    for (skip_cause cause = 0; cause < SKIP_CAUSE_COUNT; cause++) {
        size_t files = totals->skipped[cause];
        if (files > 0) {
            buffer_printf(&line, "%s%zu %s", line.size > 0 ? "; " : "", files,
                          name_skipped(cause, files));
        }
    }
    if (line.size > 0) {
        cli_print(stderr, "skipped %s", line.data);
    }
    buffer_free(&line);
}

static int by_trouble(const void *left, const void *right)
{
    const summary_count *first = left;
    const summary_count *second = right;
    if (first->unverified != second->unverified) {
        return first->unverified > second->unverified ? -1 : 1;
    }
    if (first->demos != second->demos) {
        return first->demos > second->demos ? -1 : 1;
    }
    return strcmp(first->name, second->name);
}

static void print_count(const char *title, const char *name, const summary_count *counter)
{
    if (counter->unverified > 0) {
        cli_print(stderr, "  %-9s%8zu  %s (%zu not verified)", title, counter->demos, name,
                  counter->unverified);
    } else if (counter->demos > 0) {
        cli_print(stderr, "  %-9s%8zu  %s", title, counter->demos, name);
    }
}

static void print_group(const char *title, summary_group *group)
{
    qsort(group->counts, group->size, sizeof *group->counts, by_trouble);
    for (size_t index = 0; index < group->size; index++) {
        const summary_count *counter = &group->counts[index];
        if (index < NAMES_SHOWN) {
            print_count(index == 0 ? title : "", counter->name, counter);
        } else {
            group->others.demos += counter->demos;
            group->others.unverified += counter->unverified;
        }
    }
    print_count("", "others", &group->others);
}

void summary_print(summary *totals, double seconds)
{
    const size_t *kinds = totals->kinds;
    char replayed[sizeof "18446744073709551615 replayed, "] = "";
    if (kinds[VERDICT_REPLAYED] > 0) {
        snprintf(replayed, sizeof replayed, "%zu replayed, ", kinds[VERDICT_REPLAYED]);
    }
    cli_print(stderr,
              "%zu demo%s in %.1f s: %zu verified, %s%zu diverged, %zu rejected, %zu error%s",
              totals->demos, totals->demos == 1 ? "" : "s", seconds, kinds[VERDICT_VERIFIED],
              replayed, kinds[VERDICT_DIVERGED], kinds[VERDICT_REJECTED], kinds[VERDICT_ERROR],
              kinds[VERDICT_ERROR] == 1 ? "" : "s");
    print_group("reason", &totals->reasons);
    print_group("edit", &totals->edits);
    print_group("level", &totals->levels);
    print_group("platform", &totals->platforms);
    summary_print_skipped(totals);
    if (totals->warned > 0) {
        cli_print(stderr, "%zu of the verdicts %s warnings", totals->warned,
                  totals->warned == 1 ? "has" : "have");
    }
    if (totals->resumed > 0) {
        cli_print(stderr, "%zu of the verdicts come from the resumed report", totals->resumed);
    }
}
