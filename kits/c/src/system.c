/* Files and the standard streams on each system. */
#include "kits/c/src/system.h"

#include "kits/c/src/memory.h"

#include <errno.h>
#include <fcntl.h>

#ifdef _WIN32
#include <io.h>

/* Declared here because windows.h would bring thousands of names into this file. */
__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, unsigned long, const char *, int,
                                                        wchar_t *, int);
__declspec(dllimport) int __stdcall MoveFileExW(const wchar_t *, const wchar_t *, unsigned long);

enum {
    WIDE_PATH_SIZE = 4096,
    CODE_PAGE_UTF8 = 65001,
    REPLACE_AND_WRITE_THROUGH = 0x1 | 0x8
};

static bool widen_path(const char *path, wchar_t wide[WIDE_PATH_SIZE])
{
    errno = ENAMETOOLONG;
    return MultiByteToWideChar(CODE_PAGE_UTF8, 0, path, -1, wide, WIDE_PATH_SIZE) > 0;
}

static FILE *open_to_read(const char *path)
{
    wchar_t wide[WIDE_PATH_SIZE];
    return widen_path(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

/* A file takes the permissions of its folder. */
static FILE *open_to_write(const char *path, bool is_private)
{
    (void)is_private;
    wchar_t wide[WIDE_PATH_SIZE];
    return widen_path(path, wide) ? _wfopen(wide, L"wb") : NULL;
}

static bool sync_to_disk(FILE *file)
{
    return _commit(_fileno(file)) == 0;
}

static bool move_over(const char *from, const char *to)
{
    wchar_t wide_from[WIDE_PATH_SIZE];
    wchar_t wide_to[WIDE_PATH_SIZE];
    if (!widen_path(from, wide_from) || !widen_path(to, wide_to)) {
        return false;
    }
    errno = EACCES;
    return MoveFileExW(wide_from, wide_to, REPLACE_AND_WRITE_THROUGH) != 0;
}

FILE *system_take_stdout(void)
{
    int kept = _dup(1);
    if (kept < 0 || _dup2(2, 1) != 0) {
        return NULL;
    }
    _setmode(0, _O_BINARY);
    _setmode(kept, _O_BINARY);
    return _fdopen(kept, "wb");
}

#else
#include <unistd.h>

static FILE *open_to_read(const char *path)
{
    return fopen(path, "rb");
}

static FILE *open_to_write(const char *path, bool is_private)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, is_private ? 0600 : 0666);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (descriptor >= 0 && !file) {
        close(descriptor);
    }
    return file;
}

static bool sync_to_disk(FILE *file)
{
    return fsync(fileno(file)) == 0;
}

static bool move_over(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

FILE *system_take_stdout(void)
{
#ifdef __wasi__
    /* WASI cannot duplicate a descriptor, so a game's prints are not kept apart there. */
    return stdout;
#else
    int kept = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return kept >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 ? fdopen(kept, "wb") : NULL;
#endif
}
#endif

static bool refuse_file(reason *why, const char *verb, const char *path)
{
    int cause = errno;
    refuse(why, REASON_UNREADABLE, "cannot %s %s: %s", verb, path, strerror(cause));
    errno = cause;
    return false;
}

static bool read_stream(FILE *file, const char *path, buffer *out, reason *why)
{
    for (size_t wanted = BUFSIZ; out->size <= RPK_MAX_FILE; wanted = out->size) {
        char *room = buffer_reserve(out, wanted);
        if (!room) {
            return refuse_out_of_memory(why);
        }
        size_t count = fread(room, 1, wanted, file);
        buffer_commit(out, count);
        if (count < wanted && out->size <= RPK_MAX_FILE) {
            return !ferror(file) || refuse_file(why, "read", path);
        }
    }
    return refuse(why, REASON_TOO_LARGE, "%s is larger than the limit of %d bytes", path,
                  RPK_MAX_FILE);
}

bool system_read_file(const char *path, buffer *out, reason *why)
{
    FILE *file = open_to_read(path);
    if (!file) {
        return refuse_file(why, "read", path);
    }
    bool is_read = read_stream(file, path, out, why);
    fclose(file);
    errno = 0;
    return is_read;
}

static bool write_draft(const char *path, bytes content, bool is_private)
{
    FILE *file = open_to_write(path, is_private);
    if (!file) {
        return false;
    }
    bool is_written = fwrite(content.data, 1, content.size, file) == content.size &&
                      fflush(file) == 0 && sync_to_disk(file);
    return fclose(file) == 0 && is_written;
}

bool system_write_file(const char *path, bytes content, bool is_private, reason *why)
{
    buffer draft = {0};
    buffer_printf(&draft, "%s.runproof-draft", path);
    if (draft.failed) {
        buffer_free(&draft);
        return refuse_out_of_memory(why);
    }
    bool is_written = write_draft(draft.data, content, is_private) && move_over(draft.data, path);
    if (!is_written) {
        refuse_file(why, "write", path);
        remove(draft.data);
    }
    buffer_free(&draft);
    return is_written;
}

char *rpk_read_file(const char *path, size_t *size, rpk_error *error)
{
    buffer content = {0};
    reason why;
    if (!system_read_file(path, &content, &why)) {
        buffer_free(&content);
        kit_fail(error, &why);
        return NULL;
    }
    return kit_take_text(&content, size, error);
}
