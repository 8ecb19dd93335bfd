/* Reads bundles through libarchive, which is loaded when the first one is opened. */
#include "server/support/bundle.h"

#include "proto/base/file.h"
#include "server/support/shared_library.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not archive_read_support_filter_all, whose rarer filters start other programs. */
#define LIBARCHIVE_SUPPORT(X)               \
    X(archive_read_support_filter_bzip2)    \
    X(archive_read_support_filter_compress) \
    X(archive_read_support_filter_gzip)     \
    X(archive_read_support_filter_lz4)      \
    X(archive_read_support_filter_lzip)     \
    X(archive_read_support_filter_lzma)     \
    X(archive_read_support_filter_xz)       \
    X(archive_read_support_filter_zstd)     \
    X(archive_read_support_format_tar)      \
    X(archive_read_support_format_zip)

#define LIBARCHIVE_FUNCTIONS(X)     \
    LIBARCHIVE_SUPPORT(X)           \
    X(archive_entry_filetype)       \
    X(archive_entry_hardlink)       \
    X(archive_entry_is_encrypted)   \
    X(archive_entry_pathname)       \
    X(archive_entry_size)           \
    X(archive_errno)                \
    X(archive_error_string)         \
    X(archive_filter_bytes)         \
    X(archive_filter_code)          \
    X(archive_format)               \
    X(archive_read_data)            \
    X(archive_read_free)            \
    X(archive_read_header_position) \
    X(archive_read_new)             \
    X(archive_read_next_header)     \
    X(archive_read_open)            \
    X(archive_read_set_options)     \
    X(archive_read_set_seek_callback)

static struct {
    LIBARCHIVE_FUNCTIONS(SHARED_FUNCTION)
} libarchive;

static shared_library library = {"libarchive.so.13", "libarchive13",
                                 LIBARCHIVE_FUNCTIONS(SHARED_NAME), &libarchive};

enum {
    BLOCK_SIZE = 64 << 10,
    ZIP_END_SIZE = 22, /* the record that ends a zip, which only a comment can follow */
    TAIL_SIZE = ZIP_END_SIZE + UINT16_MAX
};

struct bundle {
    struct archive *archive;
    struct archive_entry *entry;
    locale_t utf8; /* libarchive spells names in the thread's locale */
    int descriptor;
    bytes head;  /* what is left of it */
    buffer tail; /* the last TAIL_SIZE bytes that were read */
    int read_error;
    reason damage; /* the first that was met */
    size_t members;
    char block[BLOCK_SIZE];
};

static void keep_tail(buffer *tail, bytes block)
{
    size_t added = block.size < TAIL_SIZE ? block.size : TAIL_SIZE;
    if (tail->size + added > TAIL_SIZE) {
        size_t kept = TAIL_SIZE - added;
        memmove(tail->data, tail->data + tail->size - kept, kept);
        tail->size = kept;
    }
    if (added > 0) {
        buffer_append(tail, block.data + block.size - added, added);
    }
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **data)
{
    (void)archive;
    bundle *reader = context;
    bytes block = reader->head;
    reader->head.size = 0;
    if (block.size == 0 && reader->descriptor >= 0) {
        ssize_t size = TEMP_FAILURE_RETRY(read(reader->descriptor, reader->block, BLOCK_SIZE));
        if (size < 0) {
            reader->read_error = errno;
            return ARCHIVE_FATAL;
        }
        block = (bytes){reader->block, (size_t)size};
    }
    keep_tail(&reader->tail, block);
    *data = block.data;
    return (la_ssize_t)block.size;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    bundle *reader = context;
    reader->head.size = 0;
    off_t position = lseek(reader->descriptor, offset, whence);
    return position >= 0 ? position : ARCHIVE_FATAL;
}

/* Words libarchive's last failure. */
static bool refuse_failure(const bundle *reader, const char *what, reason *why)
{
    if (reader->read_error != 0) {
        return refuse(why, REASON_UNREADABLE, "cannot read the bundle: %s",
                      strerror(reader->read_error));
    }
    if (libarchive.archive_errno(reader->archive) == ENOMEM) {
        return refuse_out_of_memory(why);
    }
    const char *cause = libarchive.archive_error_string(reader->archive);
    cause = cause != NULL ? cause : "its data ends or breaks off";
    return refuse(why, REASON_MALFORMED, "%s: %.*s", what, (int)strcspn(cause, "\n"), cause);
}

static bool begin_reading(bundle *reader, reason *why)
{
#define SUPPORT(name) libarchive.name(reader->archive);
    LIBARCHIVE_SUPPORT(SUPPORT)
    /* Otherwise whatever follows the first tar's end would be passed over in silence. */
    libarchive.archive_read_set_options(reader->archive, "tar:read_concatenated_archives");
    /* A zip's own directory is at its end. From a pipe, its members are taken as they come. */
    if (lseek(reader->descriptor, 0, SEEK_CUR) == (off_t)reader->head.size) {
        libarchive.archive_read_set_seek_callback(reader->archive, seek);
    }
    if (libarchive.archive_read_open(reader->archive, reader, NULL, read_block, NULL) ==
        ARCHIVE_OK) {
        return true;
    }
    return refuse_failure(reader, "the bundle is cut short or damaged, or is no zip or tar", why);
}

bundle *bundle_open(int descriptor, bytes head, reason *why)
{
    if (!shared_library_load(&library, why)) {
        return NULL;
    }
    bundle *reader = calloc(1, sizeof *reader);
    if (reader == NULL || (reader->archive = libarchive.archive_read_new()) == NULL) {
        free(reader);
        refuse_out_of_memory(why);
        return NULL;
    }
    reader->descriptor = descriptor;
    reader->head = head;
    reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!begin_reading(reader, why)) {
        bundle_close(reader);
        return NULL;
    }
    return reader;
}

void bundle_close(bundle *reader)
{
    if (reader == NULL) {
        return;
    }
    libarchive.archive_read_free(reader->archive);
    if (reader->utf8 != NULL) {
        freelocale(reader->utf8);
    }
    buffer_free(&reader->tail);
    free(reader);
}

/* libarchive accepts a tar that stops between two members, without the zeros that end one. */
static bool lacks_tar_end(const bundle *reader)
{
    struct archive *archive = reader->archive;
    return (libarchive.archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           libarchive.archive_filter_bytes(archive, 0) ==
               libarchive.archive_read_header_position(archive);
}

/* Nor does it miss the directory at a zip's end, once it has found the members without it. */
static bool lacks_zip_end(bundle *reader)
{
    struct archive *archive = reader->archive;
    if ((libarchive.archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP ||
        libarchive.archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE) {
        return false;
    }
    const void *unused = NULL;
    while (read_block(archive, reader, &unused) > 0) {
    }
    bytes tail = buffer_bytes(&reader->tail);
    if (reader->tail.failed || tail.size < ZIP_END_SIZE) {
        return !reader->tail.failed;
    }
    static const char mark[] = "PK\5\6";
    return memmem(tail.data, tail.size - ZIP_END_SIZE + strlen(mark), mark, strlen(mark)) == NULL;
}

static void note_damage(bundle *reader, int status)
{
    char what[100];
    snprintf(what, sizeof what, "the bundle is cut short or damaged after %zu member%s",
             reader->members, reader->members == 1 ? "" : "s");
    if (reader->damage.code != REASON_NONE) {
        return;
    }
    if (status != ARCHIVE_EOF) {
        refuse_failure(reader, what, &reader->damage);
    } else if (lacks_tar_end(reader)) {
        refuse(&reader->damage, REASON_MALFORMED, "%s: the tar has no end mark", what);
    } else if (lacks_zip_end(reader)) {
        refuse(&reader->damage, REASON_MALFORMED, "%s: the zip's directory has no end", what);
    }
}

/* After a damaged header in a tar, libarchive looks for the next good one. */
static bool next_header(bundle *reader)
{
    int status = ARCHIVE_RETRY;
    while (status == ARCHIVE_RETRY) {
        status = libarchive.archive_read_next_header(reader->archive, &reader->entry);
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
            return true;
        }
        note_damage(reader, status);
    }
    return false;
}

static bool next_member(bundle *reader, bundle_member *member)
{
    do {
        if (!next_header(reader)) {
            return false;
        }
    } while (libarchive.archive_entry_filetype(reader->entry) == AE_IFDIR);
    reader->members++;
    const char *name = libarchive.archive_entry_pathname(reader->entry);
    while (name != NULL && strncmp(name, "./", 2) == 0) {
        name += 2;
    }
    if (name == NULL || name[0] == '\0' || strlen(name) > BUNDLE_LONGEST_NAME) {
        snprintf(member->name, sizeof member->name, "(member %zu)", reader->members);
    } else {
        snprintf(member->name, sizeof member->name, "%s", name);
    }
    member->is_file = libarchive.archive_entry_filetype(reader->entry) == AE_IFREG &&
                      libarchive.archive_entry_hardlink(reader->entry) == NULL;
    return true;
}

bool bundle_next(bundle *reader, bundle_member *member, reason *why)
{
    locale_t usual = uselocale(reader->utf8);
    bool found = next_member(reader, member);
    uselocale(usual);
    *why = found ? (reason){0} : reader->damage;
    return found;
}

bool bundle_read(bundle *reader, size_t limit, buffer *out, reason *why)
{
    if (libarchive.archive_entry_is_encrypted(reader->entry)) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "the member is encrypted; pack it again without a password");
    }
    /* The declared size may be absent or false, so it only saves work. */
    uint64_t declared = (uint64_t)libarchive.archive_entry_size(reader->entry);
    size_t room = declared > 0 && declared <= limit ? (size_t)declared + 1 : BLOCK_SIZE;
    for (size_t total = 0; total <= limit && (total == 0 || declared <= limit);) {
        char *to = buffer_reserve(out, room);
        if (to == NULL) {
            return refuse_out_of_memory(why);
        }
        la_ssize_t size = libarchive.archive_read_data(reader->archive, to, room);
        if (size <= 0) {
            return size == 0 || refuse_failure(reader, "the member is cut short or damaged", why);
        }
        buffer_commit(out, (size_t)size);
        total += (size_t)size;
        room = room > (size_t)size ? room - (size_t)size : BLOCK_SIZE;
    }
    return refuse(why, REASON_TOO_LARGE, "the member is larger than the limit of %zu bytes", limit);
}

static bool read_member(bundle *reader, const char *name, size_t limit, buffer *out, reason *why)
{
    for (bundle_member member; bundle_next(reader, &member, why);) {
        if (member.is_file && strcmp(member.name, name) == 0) {
            return bundle_read(reader, limit, out, why);
        }
    }
    if (why->code == REASON_NONE) {
        refuse(why, REASON_UNREADABLE, "the bundle holds no file called %s", name);
    }
    return false;
}

bool bundle_read_path(const char *path, size_t limit, buffer *out, reason *why)
{
    size_t size = bundle_path_size(path);
    if (size == 0 || access(path, F_OK) == 0) {
        return file_read(path, limit, out, why);
    }
    char own[FILENAME_MAX];
    snprintf(own, sizeof own, "%.*s", (int)size, path);
    int descriptor = strcmp(own, "-") == 0 ? dup(STDIN_FILENO) : open(own, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse(why, REASON_UNREADABLE, "cannot read %s: %s", own, strerror(errno));
    }
    bundle *reader = bundle_open(descriptor, (bytes){0}, why);
    bool was_read = reader != NULL && read_member(reader, path + size + 1, limit, out, why);
    bundle_close(reader);
    close(descriptor);
    return was_read;
}
