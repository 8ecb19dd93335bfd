/* The paths that a command over an archive was given, with its folders and lists spelt out. */
#ifndef SERVER_TOOLS_ARCHIVE_DEMO_PATHS_H
#define SERVER_TOOLS_ARCHIVE_DEMO_PATHS_H

#include "server/support/command.h"
#include "server/support/path_list.h"

#define STANDARD_INPUT "-"

/* Starts as {0}. */
typedef struct demo_paths {
    path_list files; /* in byte order; demos, bundles and whatever else the folders hold */
    path_list named; /* those that the user named one by one, which are never skipped */
    path_list omitted[WALK_OMISSION_COUNT];
    uint64_t shard;
    uint64_t shard_count;
    bool is_archive; /* a folder, a bundle or a list was given */

    /* The file called "-": a whole demo or the head of a bundle, or why it could not be read. */
    buffer piped;
    reason piped_refusal;
    bool piped_is_bundle;
} demo_paths;

/* --files-from, --shard and --list-skipped, which go with the operands PATH... */
extern const cli_option demo_paths_options[];

/* `size_limit` bounds what is read of standard input, unless that is a bundle. */
bool demo_paths_gather(demo_paths *paths, const cli_arguments *arguments, size_t size_limit,
                       reason *why);

/* By the path alone, so a file's shard stays the same while others come and go. */
bool demo_paths_in_shard(const demo_paths *paths, const char *path);

void demo_paths_free(demo_paths *paths);

#endif
