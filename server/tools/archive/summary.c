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
    bool verified = item->kind == VERDICT_VERIFIED;
    totals->demos++;
    totals->kinds[item->kind]++;
    totals->changed += item->changed;
    if (json_is_set(item->member[ENTRY_REASON])) {
        count(&totals->reasons, json_member(item->member[ENTRY_REASON], "code"), true);
    }
    count(&totals->levels, item->member[ENTRY_LEVEL], verified);
    count(&totals->platforms, item->member[ENTRY_PLATFORM], verified);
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
    cli_print(stderr, "%zu demo%s in %.1f s: %zu verified, %zu diverged, %zu rejected, %zu error%s",
              totals->demos, totals->demos == 1 ? "" : "s", seconds, kinds[VERDICT_VERIFIED],
              kinds[VERDICT_DIVERGED], kinds[VERDICT_REJECTED], kinds[VERDICT_ERROR],
              kinds[VERDICT_ERROR] == 1 ? "" : "s");
    print_group("reason", &totals->reasons);
    print_group("level", &totals->levels);
    print_group("platform", &totals->platforms);
    if (totals->skipped > 0) {
        cli_print(stderr, "skipped %zu %s", totals->skipped,
                  totals->skipped == 1 ? "file that is not a demo" : "files that are not demos");
    }
    if (totals->resumed > 0) {
        cli_print(stderr, "%zu of the verdicts come from the resumed report", totals->resumed);
    }
}
