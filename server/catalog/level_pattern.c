/* Only the folder that a pattern starts in is walked: beside it may lie a whole engine. */
#include "server/catalog/catalog.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char ANY_FOLDERS[] = "**/";

bool pattern_matches(const char *pattern, const char *path)
{
    const char *path_slash = strchr(path, '/');
    if (strncmp(pattern, ANY_FOLDERS, strlen(ANY_FOLDERS)) == 0) {
        return pattern_matches(pattern + strlen(ANY_FOLDERS), path) ||
               (path_slash != NULL && pattern_matches(pattern, path_slash + 1));
    }
    const char *pattern_slash = strchr(pattern, '/');
    if (pattern_slash == NULL || path_slash == NULL) {
        return strcmp(pattern, "**") == 0 || fnmatch(pattern, path, FNM_PATHNAME) == 0;
    }
    char pattern_part[NAME_MAX + 1];
    char path_part[NAME_MAX + 1];
    snprintf(pattern_part, sizeof pattern_part, "%.*s", (int)(pattern_slash - pattern), pattern);
    snprintf(path_part, sizeof path_part, "%.*s", (int)(path_slash - path), path);
    return fnmatch(pattern_part, path_part, 0) == 0 &&
           pattern_matches(pattern_slash + 1, path_slash + 1);
}

bool add_level_files(path_list *levels, const char *folder, const char *pattern, reason *why)
{
    size_t fixed_size = strcspn(pattern, "*?[");
    while (fixed_size > 0 && pattern[fixed_size - 1] != '/') {
        fixed_size--;
    }
    buffer root = {0};
    if (pattern[0] != '/') {
        buffer_printf(&root, "%s/", folder);
    }
    size_t folder_size = root.size;
    buffer_append(&root, pattern, fixed_size);

    path_list found = {0};
    if (!root.failed && path_is_folder(root.data)) {
        path_list_add_tree(&found, root.data);
    }
    path_list_sort(&found);
    bool readable = true;
    for (size_t index = 0; readable && index < path_list_count(&found); index++) {
        const char *whole = path_list_at(&found, index);
        const char *path = whole + folder_size;
        if (found.folder_error != 0 && path_is_folder(whole)) {
            readable = refuse(why, REASON_UNREADABLE, "%s: cannot read the folder of levels: %s",
                              whole, strerror(found.folder_error));
        } else if (pattern_matches(pattern, path) && strcmp(path, "game.json") != 0) {
            path_list_add(levels, bytes_of(path));
        }
    }
    levels->text.failed |= root.failed || path_list_failed(&found);
    path_list_free(&found);
    buffer_free(&root);
    return readable;
}
