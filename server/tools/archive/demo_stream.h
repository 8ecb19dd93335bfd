/* An archive's files one after another, with each bundle's members in the bundle's place. */
#ifndef SERVER_TOOLS_ARCHIVE_DEMO_STREAM_H
#define SERVER_TOOLS_ARCHIVE_DEMO_STREAM_H

#include "server/support/bundle.h"
#include "server/tools/archive/demo_paths.h"
#include "server/verify/verifier.h"

/* Why a file is passed over: for one of them, and for several. */
#define SKIP_CAUSES(X)                                                                         \
    X(NOT_A_DEMO, "file that is not a demo", "files that are not demos")                       \
    X(HIDDEN, "hidden file or folder", "hidden files or folders")                              \
    X(SPECIAL, "pipe, socket or device", "pipes, sockets or devices")                          \
    X(LOOP, "link to a folder above it", "links to a folder above them")                       \
    X(LINK, "link or device within a bundle", "links or devices within a bundle")              \
    X(NOT_NATIVE, "file that is no game's own replay", "files that are no game's own replays") \
    X(OTHER_GAME, "demo of another game than --game", "demos of other games than --game")

#define SKIP_CAUSE_ENUM(name, one, several) SKIP_##name,
typedef enum skip_cause {
    SKIP_NONE,
    SKIP_CAUSES(SKIP_CAUSE_ENUM) SKIP_CAUSE_COUNT
} skip_cause;

typedef struct demo_file {
    buffer path;
    size_t name_offset; /* where a member's own name begins in `path` */
    buffer content;
    bool is_loaded;
    bool is_native;      /* its name fits a game's "replays" */
    bool is_expected;    /* named by the user or like a demo, and so never skipped as no demo */
    bool in_other_shard; /* nothing but its path is then given */
    skip_cause skipped;
    reason refusal; /* if it cannot be read */
} demo_file;

/* Starts with its first two members, and zeros. */
typedef struct demo_stream {
    demo_paths *paths;
    verifier *verifier;
    path_list bundles; /* those that were opened */

    int omission;
    size_t next_omitted;
    size_t next_path;
    bundle *reader;
    const char *bundle_path;
    int descriptor;
    buffer head;
} demo_stream;

/* Fills in a file that starts as {0}, or returns false at the end. A fault of a bundle as a whole
 * comes as a file with the bundle's path. For one thread at a time. */
bool demo_stream_next(demo_stream *stream, demo_file *file);

/* Reads the content unless it is there already. Returns whether there is any to verify; if not,
 * the file says why. Safe beside other calls. */
bool demo_stream_load(const demo_stream *stream, demo_file *file);

/* How many files there are in all, or 0 once a bundle has made that unknown. */
size_t demo_stream_total(const demo_stream *stream);

/* How many threads the stream could keep busy. */
int demo_stream_threads(const demo_stream *stream);

void demo_stream_free(demo_stream *stream);

/* The path of a loose file, or of a member within its bundle. */
const char *demo_file_name(const demo_file *file);
void demo_file_free(demo_file *file);

#endif
