/* A file has moved if an entry has its content and that entry's own file is gone. If it is still
 * there, the file is a copy, and new. */
#include "server/tools/archive/report_match.h"

#include "server/support/bundle.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int record_order(const entry_record *first, const entry_record *second);

static int order_by_path(const entry_record *first, const entry_record *second)
{
    return (first->path_key > second->path_key) - (first->path_key < second->path_key);
}

static int order_by_content(const entry_record *first, const entry_record *second)
{
    return memcmp(&first->content, &second->content, sizeof first->content);
}

/* Of one path's entries, the latest comes first. */
static int sort_by_path(const void *left, const void *right)
{
    const entry_record *first = *(entry_record *const *)left;
    const entry_record *second = *(entry_record *const *)right;
    int order = order_by_path(first, second);
    return order != 0 ? order : (first < second) - (first > second);
}

/* Of one content's entries, the reusable ones come first, in the order of the report. */
static int sort_by_content(const void *left, const void *right)
{
    const entry_record *first = *(entry_record *const *)left;
    const entry_record *second = *(entry_record *const *)right;
    int order = order_by_content(first, second);
    if (order == 0) {
        order = second->is_reusable - first->is_reusable;
    }
    return order != 0 ? order : (first > second) - (first < second);
}

bool match_prepare(earlier_report *report, reason *why)
{
    report->by_path = calloc(report->count + 1, sizeof(entry_record *));
    report->by_content = calloc(report->count + 1, sizeof(entry_record *));
    if (report->by_path == NULL || report->by_content == NULL) {
        return refuse_out_of_memory(why);
    }
    for (size_t index = 0; index < report->count; index++) {
        report->by_path[index] = report->by_content[index] = &report->records[index];
    }
    qsort(report->by_path, report->count, sizeof(entry_record *), sort_by_path);
    qsort(report->by_content, report->count, sizeof(entry_record *), sort_by_content);
    return true;
}

/* The records that equal `wanted` in some order. */
typedef struct record_group {
    entry_record **first;
    size_t count;
} record_group;

static size_t count_before(entry_record **sorted, size_t count, const entry_record *wanted,
                           record_order *order, int limit)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (order(sorted[middle], wanted) < limit) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static record_group find_group(entry_record **sorted, size_t count, const entry_record *wanted,
                               record_order *order)
{
    size_t start = count_before(sorted, count, wanted, order, 0);
    return (record_group){sorted + start, count_before(sorted, count, wanted, order, 1) - start};
}

static record_group at_path(earlier_report *report, const char *path)
{
    if (report->count == 0) {
        return (record_group){0};
    }
    entry_record wanted = {.path_key = path_key(&report->resolver, path)};
    return find_group(report->by_path, report->count, &wanted, order_by_path);
}

static record_group with_content(const earlier_report *report, content_id content)
{
    if (report->count == 0 || !content_is_known(content)) {
        return (record_group){0};
    }
    return find_group(report->by_content, report->count, &(entry_record){content},
                      order_by_content);
}

const entry_record *match_find_reusable(const earlier_report *report, content_id content)
{
    record_group group = with_content(report, content);
    return group.count > 0 && group.first[0]->is_reusable ? group.first[0] : NULL;
}

static void note_group(record_group group, record_state state)
{
    for (size_t index = 0; index < group.count; index++) {
        if (group.first[index]->state < RECORD_MATCHED) {
            group.first[index]->state = state;
        }
    }
}

void match_note_path(earlier_report *report, const char *path, record_state state)
{
    note_group(at_path(report, path), state);
}

static void remember_bundle(earlier_report *report, const char *path)
{
    uint64_t key = path_key(&report->resolver, path);
    buffer_append(&report->known_bundles, &key, sizeof key);
}

static bool knows_bundle(earlier_report *report, const char *path)
{
    uint64_t key = path_key(&report->resolver, path);
    const buffer *known = &report->known_bundles;
    return known->size > 0 && memmem(known->data, known->size, &key, sizeof key) != NULL;
}

void match_note_bundle(earlier_report *report, const char *path)
{
    remember_bundle(report, path);
    match_note_path(report, path, RECORD_OUTDATED); /* a fault that it no longer has */
}

/* Reads ahead through a bundle's names, to learn which of its entries' files are still in it. */
static void survey_bundle(earlier_report *report, const char *path)
{
    reason why;
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int descriptor = is_file ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return;
    }
    bundle *reader = bundle_open(descriptor, (bytes){0}, &why);
    for (bundle_member member; reader != NULL && bundle_next(reader, &member, &why);) {
        char member_path[PATH_MAX + sizeof member.name];
        snprintf(member_path, sizeof member_path, "%s!%s", path, member.name);
        match_note_path(report, member_path, RECORD_PRESENT);
    }
    bundle_close(reader);
    close(descriptor);
}

static void look_for_file(earlier_report *report, entry_record *record, const char *path,
                          bool may_survey)
{
    if (record->state != RECORD_UNKNOWN) {
        return;
    }
    char bundle_path[PATH_MAX];
    snprintf(bundle_path, sizeof bundle_path, "%.*s", (int)bundle_path_size(path), path);
    struct stat status;
    bool is_present = strcmp(path, "-") == 0 || lstat(path, &status) == 0;
    if (!is_present && bundle_path[0] != '\0' && !knows_bundle(report, bundle_path)) {
        if (may_survey) {
            survey_bundle(report, bundle_path);
            remember_bundle(report, bundle_path);
        }
        is_present = !may_survey || record->state == RECORD_PRESENT;
    }
    record->state = is_present ? RECORD_PRESENT : RECORD_GONE;
}

void match_settle(earlier_report *report, entry_record *record, const char *path)
{
    look_for_file(report, record, path, false);
}

static file_match find_mover(earlier_report *report, const char *path, content_id content)
{
    record_group group = with_content(report, content);
    file_match match = {CHANGE_NEW};
    buffer earlier_path = {0};
    while (match.record == NULL && group.count > 0 && group.first[0]->movers_tried < group.count) {
        entry_record *record = group.first[group.first[0]->movers_tried++];
        entry item;
        reason why;
        if (record->state >= RECORD_MATCHED || !earlier_report_read(report, record, &item, &why) ||
            !entry_read_path(&item, &earlier_path)) {
            continue;
        }
        look_for_file(report, record, earlier_path.data, true);
        if (record->state == RECORD_GONE) {
            bool is_respelt = path_was_spelt_as(&report->resolver, path, earlier_path.data);
            match = (file_match){is_respelt ? CHANGE_NONE : CHANGE_MOVED, record};
        }
    }
    buffer_free(&earlier_path);
    return match;
}

static bool could_be_same(content_id first, content_id second)
{
    return !content_is_known(first) || !content_is_known(second) ||
           memcmp(&first, &second, sizeof first) == 0;
}

/* A path has several entries if a run was killed before it dropped the outdated ones, or if a tar
 * holds several members of one name. */
static file_match choose_at_path(record_group group, content_id content)
{
    for (size_t index = 0; index < group.count; index++) {
        if (could_be_same(group.first[index]->content, content)) {
            return (file_match){CHANGE_NONE, group.first[index]};
        }
    }
    if (group.first[0]->state >= RECORD_MATCHED) {
        return (file_match){CHANGE_NEW};
    }
    return (file_match){CHANGE_REPLACED, group.first[0]};
}

file_match match_file(earlier_report *report, const char *path, content_id content)
{
    record_group group = at_path(report, path);
    file_match match =
        group.count > 0 ? choose_at_path(group, content) : find_mover(report, path, content);
    note_group(group, RECORD_OUTDATED);
    if (match.record != NULL) {
        match.record->state = RECORD_MATCHED;
    }
    return match;
}
