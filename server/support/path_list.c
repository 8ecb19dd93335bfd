/* Paths lie end to end in one buffer, and are ordered by their offsets. */
#include "server/support/path_list.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The folders on the way down, by which a looping link is known. */
typedef struct ancestor {
    const struct ancestor *parent;
    struct stat status;
} ancestor;

static size_t *offsets_of(const path_list *list)
{
    return (size_t *)(void *)list->offsets.data;
}

void path_list_add(path_list *list, bytes path)
{
    size_t offset = list->text.size;
    buffer_append(&list->text, path.data, path.size);
    buffer_append(&list->text, "", 1);
    if (!list->text.failed) {
        buffer_append(&list->offsets, &offset, sizeof offset);
    }
}

static bool is_own_ancestor(const ancestor *folder)
{
    for (const ancestor *above = folder->parent; above != NULL; above = above->parent) {
        if (above->status.st_dev == folder->status.st_dev &&
            above->status.st_ino == folder->status.st_ino) {
            return true;
        }
    }
    return false;
}

static unsigned char type_behind(DIR *folder, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN) {
        return entry->d_type;
    }
    return fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 ? IFTODT(status.st_mode) : DT_REG;
}

static void omit(path_list *omitted, walk_omission cause, const buffer *path)
{
    if (omitted != NULL) {
        path_list_add(&omitted[cause], buffer_bytes(path));
    }
}

static void walk(path_list *list, buffer *path, const ancestor *parent, path_list *omitted)
{
    DIR *folder = opendir(path->data);
    if (folder == NULL) {
        list->folder_error = errno;
        path_list_add(list, buffer_bytes(path));
        return;
    }
    ancestor self = {.parent = parent};
    if (fstat(dirfd(folder), &self.status) == 0 && is_own_ancestor(&self)) {
        omit(omitted, WALK_LOOP, path);
        closedir(folder);
        return;
    }
    if (path->data[path->size - 1] != '/') {
        buffer_append_text(path, "/");
    }
    size_t prefix_size = path->size;
    for (struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        path->size = prefix_size;
        buffer_append_text(path, entry->d_name);
        if (path->failed || strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) {
            continue;
        }
        unsigned char type = type_behind(folder, entry);
        if (entry->d_name[0] == '.') {
            omit(omitted, WALK_HIDDEN, path);
        } else if (type == DT_DIR) {
            walk(list, path, &self, omitted);
        } else if (type == DT_REG) {
            path_list_add(list, buffer_bytes(path));
        } else {
            omit(omitted, WALK_SPECIAL, path);
        }
    }
    closedir(folder);
}

void path_list_add_tree(path_list *list, const char *folder)
{
    path_list_walk(list, folder, NULL);
}

void path_list_walk(path_list *list, const char *folder, path_list omitted[WALK_OMISSION_COUNT])
{
    buffer path = {0};
    buffer_append_text(&path, folder);
    if (!path.failed) {
        walk(list, &path, NULL, omitted);
    }
    list->text.failed |= path.failed;
    buffer_free(&path);
}

static int compare_paths(const void *left, const void *right, void *text)
{
    return strcmp((char *)text + *(const size_t *)left, (char *)text + *(const size_t *)right);
}

void path_list_sort(path_list *list)
{
    size_t count = path_list_count(list);
    if (count == 0) {
        return;
    }
    size_t *offsets = offsets_of(list);
    qsort_r(offsets, count, sizeof *offsets, compare_paths, list->text.data);
    size_t kept = 1;
    for (size_t index = 1; index < count; index++) {
        if (compare_paths(&offsets[kept - 1], &offsets[index], list->text.data) != 0) {
            offsets[kept++] = offsets[index];
        }
    }
    list->offsets.size = kept * sizeof *offsets;
}

bool path_list_find(const path_list *list, const char *path, size_t *index)
{
    size_t low = 0;
    size_t high = path_list_count(list);
    while (low < high) {
        *index = low + (high - low) / 2;
        int order = strcmp(path, path_list_at(list, *index));
        if (order == 0) {
            return true;
        }
        if (order < 0) {
            high = *index;
        } else {
            low = *index + 1;
        }
    }
    return false;
}

size_t path_list_count(const path_list *list)
{
    return list->offsets.size / sizeof(size_t);
}

const char *path_list_at(const path_list *list, size_t index)
{
    return list->text.data + offsets_of(list)[index];
}

bool path_list_failed(const path_list *list)
{
    return list->text.failed || list->offsets.failed;
}

void path_list_free(path_list *list)
{
    buffer_free(&list->text);
    buffer_free(&list->offsets);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

bool path_ends_with(const char *path, const char *ending)
{
    size_t path_size = strlen(path);
    size_t ending_size = strlen(ending);
    return path_size >= ending_size && strcasecmp(path + path_size - ending_size, ending) == 0;
}

bool path_ends_with_any(const char *path, const char *const *endings)
{
    while (*endings != NULL && !path_ends_with(path, *endings)) {
        endings++;
    }
    return *endings != NULL;
}
