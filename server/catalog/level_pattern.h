/* Finds a game's level files by its pattern. */
#ifndef SERVER_CATALOG_LEVEL_PATTERN_H
#define SERVER_CATALOG_LEVEL_PATTERN_H

#include "proto/base/reason.h"
#include "server/support/path_list.h"

/* Whether `path` fits a shell pattern in which a part that is two stars stands for any folders. */
bool pattern_matches(const char *pattern, const char *path);

/* Adds the files that fit `pattern`, in order, as paths from `folder`. Refuses if a folder on the
 * way cannot be read, or runs on its levels would be blamed as `unknown_level`. */
bool add_level_files(path_list *levels, const char *folder, const char *pattern, reason *why);

#endif
