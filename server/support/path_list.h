/* A list of paths that costs little more than its text, and the walk that fills it. */
#ifndef SERVER_SUPPORT_PATH_LIST_H
#define SERVER_SUPPORT_PATH_LIST_H

#include "proto/base/bytes.h"

/* Starts as {0}. As with a buffer, a failed allocation is checked once, at the end. */
typedef struct path_list {
    buffer text;
    buffer offsets;
    int folder_error; /* errno of the last folder that could not be opened */
} path_list;

void path_list_add(path_list *list, bytes path);

/* Adds each file under `folder`, at any depth, but none with a hidden name and no pipe, socket or
 * device. Links are followed unless they loop. What cannot be examined or opened is added as if it
 * were a file, so that whoever reads it reports the cause. */
void path_list_add_tree(path_list *list, const char *folder);

typedef enum walk_omission {
    WALK_HIDDEN,  /* a file or folder whose name begins with a dot */
    WALK_SPECIAL, /* a pipe, socket or device */
    WALK_LOOP,    /* a link to a folder that it lies in */
    WALK_OMISSION_COUNT
} walk_omission;

/* As path_list_add_tree, and adds what that leaves out to `omitted`, by its cause. */
void path_list_walk(path_list *list, const char *folder, path_list omitted[WALK_OMISSION_COUNT]);

/* Puts the paths in byte order and drops repeats. */
void path_list_sort(path_list *list);

/* Finds `path` in a sorted list. */
bool path_list_find(const path_list *list, const char *path, size_t *index);

size_t path_list_count(const path_list *list);
const char *path_list_at(const path_list *list, size_t index);
bool path_list_failed(const path_list *list);
void path_list_free(path_list *list);

bool path_is_folder(const char *path);
const char *path_file_name(const char *path);
bool path_ends_with(const char *path, const char *ending);             /* in either case */
bool path_ends_with_any(const char *path, const char *const *endings); /* which end with NULL */

#endif
