/* Which files `verify` looks at, and which of those it passes over. */
#ifndef SERVER_TOOLS_ARCHIVE_DEMO_FILES_H
#define SERVER_TOOLS_ARCHIVE_DEMO_FILES_H

#include "server/support/path_list.h"
#include "server/verify/verifier.h"

/* Starts as {0}. */
typedef struct demo_files {
    path_list paths;
    path_list named;      /* those that the user named one by one, which are never passed over */
    buffer piped;         /* the demo called "-" */
    reason piped_refusal; /* if that could not be read */
    bool is_archive;      /* a folder or a list was given */
} demo_files;

/* Adds a file, a folder's files, or for "-" standard input: a demo, or else a list of paths. */
void demo_files_add(demo_files *files, const char *path, size_t size_limit);

/* Adds the paths that a file, or "-", lists one a line or between NULs. */
bool demo_files_add_list(demo_files *files, const char *list_path, reason *why);

/* Puts the paths in order, and keeps the part that falls to shard `index` of `count`. */
bool demo_files_settle(demo_files *files, uint64_t index, uint64_t count, reason *why);

/* Verifies one of the files. Returns false if it is plainly no demo. Free `judged` either way.
 * `room` is the caller's, to be used again for the next file. */
bool demo_files_verify(const demo_files *files, size_t index, verifier *judge,
                       const verify_options *options, buffer *room, verdict *judged);

void demo_files_free(demo_files *files);

#endif
