/* runproof backup: copies a SQLite store while it is in use. */
#include "server/api/boards/start.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool refuse_to_write(const char *path, reason *why)
{
    return refuse(why, REASON_UNREADABLE, "cannot write %s: %s", path, strerror(errno));
}

/* The copy gets its name only once it is whole and on disk. Only its owner can read it, since it
 * holds the signing key. */
static bool write_copy(const char *location, char *partial, const char *path, reason *why)
{
    int file = mkstemp(partial);
    if (file < 0) {
        return refuse_to_write(path, why);
    }
    bool worked = store_copy(location, partial, why);
    if (worked && (fsync(file) != 0 || rename(partial, path) != 0)) {
        worked = refuse_to_write(path, why);
    }
    close(file);
    if (!worked) {
        unlink(partial);
    }
    return worked;
}

static exit_code run_backup(const cli_arguments *arguments)
{
    const char *path = cli_text(arguments, "output");
    if (!path || path[0] == '\0') {
        return cli_fail("backup needs -o COPY, the file to write");
    }
    if (access(path, F_OK) == 0) {
        return cli_fail("%s exists already; name a new file, or remove that one", path);
    }
    const char *location = cli_text(arguments, "store");
    buffer partial = {0};
    /* SQLite would take a name that begins with "file:" for a URL. */
    buffer_printf(&partial, "%s%s.partial-XXXXXX", path[0] == '/' ? "" : "./", path);
    reason why;
    bool worked = partial.failed ? refuse_out_of_memory(&why)
                                 : write_copy(location, partial.data, path, &why);
    buffer_free(&partial);
    return worked ? EXIT_OK : cli_fail_on_store(arguments, &why);
}

static const cli_option options[] = {
    {"output", "COPY", "the file to write, which must not exist", .letter = 'o'},
    {0},
};

const cli_command backup_command = {
    .name = "backup",
    .summary = "Copy a SQLite store, also while it is being served",
    .details = "The copy is one moment of the store, and is itself a store. It holds the key that\n"
               "signs results, so guard it as a secret.\n"
               "\n"
               "  runproof backup --store runproof.db -o monday.db",
    .options = {options, store_options},
    .run = run_backup,
};
