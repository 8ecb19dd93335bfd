/* The draft lies in the target's folder, as a rename cannot cross file systems. */
#include "server/tools/archive/draft.h"

#include "server/support/path_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_NAMES = 1000,
    PERMISSION_BITS = 0777
};

static bool refuse_write(const char *path, reason *why)
{
    return refuse(why, REASON_UNREADABLE, "cannot write %s: %s", path, strerror(errno));
}

static FILE *create_beside(const char *target, buffer *path)
{
    int folder_size = (int)(path_file_name(target) - target);
    for (int attempt = 0; attempt < MOST_NAMES; attempt++) {
        buffer_clear(path);
        buffer_printf(path, "%.*s.runproof-%d.tmp", folder_size, target, attempt);
        FILE *file = path->failed ? NULL : fopen(path->data, "wxe");
        if (file != NULL || errno != EEXIST) {
            return file;
        }
    }
    return NULL;
}

bool draft_open(draft *pending, const char *target, reason *why)
{
    struct stat earlier;
    bool exists = stat(target, &earlier) == 0;
    *pending = (draft){.target = exists ? realpath(target, NULL) : strdup(target)};
    if (pending->target != NULL && (!exists || access(target, W_OK) == 0)) {
        pending->file = create_beside(pending->target, &pending->path);
    }
    if (pending->file == NULL) {
        refuse_write(target, why);
        free(pending->target);
        buffer_free(&pending->path);
        return false;
    }
    if (exists) {
        /* A file system without permissions refuses this, and has none to keep. */
        (void)fchmod(fileno(pending->file), earlier.st_mode & PERMISSION_BITS);
    }
    return true;
}

bool draft_close(draft *pending, bool is_whole, reason *why)
{
    bool is_saved = is_whole && fflush(pending->file) == 0 && !ferror(pending->file) &&
                    fsync(fileno(pending->file)) == 0 &&
                    rename(pending->path.data, pending->target) == 0;
    bool worked = is_saved || !is_whole || refuse_write(pending->target, why);
    if (!is_saved) {
        unlink(pending->path.data);
    }
    fclose(pending->file);
    free(pending->target);
    buffer_free(&pending->path);
    return worked;
}
