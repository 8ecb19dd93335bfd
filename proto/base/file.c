/* Whole files in and out. */
#include "proto/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * 1024,
    MOST_DRAFT_NAMES = 1000,
    EVERYONE_READS_AND_WRITES = 0666,
    PERMISSION_BITS = 0777
};

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool refuse_access(reason *why, const char *verb, const char *path)
{
    return refuse(why, REASON_UNREADABLE, "cannot %s %s: %s", verb, path, strerror(errno));
}

static bool refuse_size(reason *why, const char *path, size_t limit)
{
    return refuse(why, REASON_TOO_LARGE, "%s is larger than the limit of %zu bytes", path, limit);
}

static bool read_all(int descriptor, const char *path, size_t limit, buffer *out, reason *why)
{
    /* One byte more than a file holds lets the read that finds its end fit too. */
    struct stat status;
    size_t room = READ_SIZE;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > limit) {
            return refuse_size(why, path, limit);
        }
        room = (size_t)status.st_size + 1;
    }
    for (size_t total = 0; total <= limit;) {
        char *to = buffer_reserve(out, room);
        if (!to) {
            return refuse_out_of_memory(why);
        }
        ssize_t count = read(descriptor, to, room);
        if (count == 0) {
            return true;
        }
        if (count > 0) {
            buffer_commit(out, (size_t)count);
            total += (size_t)count;
            room = room > (size_t)count ? room - (size_t)count : READ_SIZE;
        } else if (errno != EINTR) {
            return refuse_access(why, "read", path);
        }
    }
    return refuse_size(why, path, limit);
}

bool file_read(const char *path, size_t limit, buffer *out, reason *why)
{
    if (is_standard_stream(path)) {
        return read_all(STDIN_FILENO, "standard input", limit, out, why);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse_access(why, "read", path);
    }
    bool done = read_all(descriptor, path, limit, out, why);
    close(descriptor);
    return done;
}

static bool write_all(int descriptor, bytes content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t count = write(descriptor, content.data + done, content.size - done);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* Some file systems report a failed write only here. */
static bool close_written(int descriptor, bool written)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

/* WASI has neither permissions nor realpath. */
#ifdef __wasi__
#define fchmod(descriptor, mode) 0
#define realpath(path, resolved) NULL
#endif

/* The draft is hidden in the same folder, as a rename cannot cross file systems. */
static int create_draft(const char *path, buffer *name)
{
    const char *slash = strrchr(path, '/');
    int folder_size = slash ? (int)(slash + 1 - path) : 0;
    for (int attempt = 0; attempt < MOST_DRAFT_NAMES; attempt++) {
        buffer_clear(name);
        buffer_printf(name, "%.*s.runproof-%d.tmp", folder_size, path, attempt);
        if (name->failed) {
            errno = ENOMEM;
            return -1;
        }
        int descriptor =
            open(name->data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, EVERYONE_READS_AND_WRITES);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
    return -1;
}

static bool replace(const char *path, const struct stat *old, bytes content)
{
    buffer name = {0};
    int draft = create_draft(path, &name);
    bool done = false;
    if (draft >= 0) {
        if (old) {
            /* A file system without permissions refuses this, and has none to keep. */
            (void)fchmod(draft, old->st_mode & PERMISSION_BITS);
        }
        done = close_written(draft, write_all(draft, content) && fsync(draft) == 0) &&
               rename(name.data, path) == 0;
    }
    int cause = errno;
    if (draft >= 0 && !done) {
        unlink(name.data);
    }
    buffer_free(&name);
    errno = cause;
    return done;
}

static bool write_to_path(const char *path, bytes content)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return replace(path, NULL, content);
    }
    /* A device or a pipe is written to, never replaced. */
    if (!S_ISREG(status.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor >= 0 && close_written(descriptor, write_all(descriptor, content));
    }
    /* A symbolic link stays, and the file that it names is replaced. */
    char *target = realpath(path, NULL);
    bool done = access(path, W_OK) == 0 && replace(target ? target : path, &status, content);
    free(target);
    return done;
}

bool file_write(const char *path, bytes content, reason *why)
{
    if (is_standard_stream(path)) {
        return (fflush(stdout) == 0 && write_all(STDOUT_FILENO, content)) ||
               refuse_access(why, "write", "standard output");
    }
    return write_to_path(path, content) || refuse_access(why, "write", path);
}
