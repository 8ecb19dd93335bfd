/* The files of a level, whether the binary carries them or they are on disk. */
#ifndef SERVER_CATALOG_LEVEL_FILES_H
#define SERVER_CATALOG_LEVEL_FILES_H

#include "proto/base/bytes.h"
#include "runproof/cook.h"

/* Reads a path that begins with BUILTIN_PREFIX from the binary, and any other from the disk. */
extern const rp_files level_files;

/* Sets `path`, for level_files, from what a user typed: the name of one of the game's built-in
 * levels, or a file. If it is neither, the error lists the built-in names. */
bool level_files_find(const rp_game *game, const char *name_or_file, buffer *path, rp_error *error);

#endif
