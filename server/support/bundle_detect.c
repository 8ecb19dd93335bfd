/* Tells a bundle, and a member's path, from other files and paths. */
#include "server/support/bundle.h"

#include "proto/base/compression.h"
#include "server/support/path_list.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    FIRST_HEAD_SIZE = 1024,
    READ_SIZE = 32 << 10,
    TAR_CHECKSUM_OFFSET = 148,
    TAR_CHECKSUM_SIZE = 8,
    TAR_MAGIC_OFFSET = 257,
    TAR_HEADER_SIZE = 512,
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    /* A decompressor gives nothing before it has a whole block: 128 KiB for zstd, 4 MiB for lz4. */
    DEMO_COMPRESSION_HEAD_SIZE = 160 << 10,
    OTHER_COMPRESSION_HEAD_SIZE = 5 << 20
};

bool bundle_has_ending(const char *path)
{
    static const char *const endings[] = {
        ".zip",   ".tar",      ".tar.gz", ".tgz", ".tar.zst", ".tzst",   ".tar.xz",
        ".txz",   ".tar.bz2",  ".tbz2",   ".tbz", ".tar.lz4", ".tar.lz", ".tar.lzma",
        ".tar.Z", ".tar.zstd", ".7z",     ".rar", NULL};
    return path_ends_with_any(path, endings);
}

static bool begins_with_any(bytes head, const char *const *magics)
{
    for (; *magics != NULL; magics++) {
        if (head.size >= strlen(*magics) && memcmp(head.data, *magics, strlen(*magics)) == 0) {
            return true;
        }
    }
    return false;
}

/* xz, bzip2, lz4, lzip, compress and lzma, which has no mark but its usual settings. */
static bool has_other_compression(bytes head)
{
    static const char *const magics[] = {"\3757zXZ", "BZh", "\4\"M\30", "LZIP", "\37\235", NULL};
    static const char lzma[] = {']', 0, 0};
    return begins_with_any(head, magics) ||
           (head.size >= sizeof lzma && memcmp(head.data, lzma, sizeof lzma) == 0);
}

/* The oldest tars have no mark. A header's sum counts its own place as spaces, and is in octal. */
static bool has_tar_checksum(const char header[TAR_HEADER_SIZE])
{
    char stated[TAR_CHECKSUM_SIZE + 1] = "";
    memcpy(stated, header + TAR_CHECKSUM_OFFSET, TAR_CHECKSUM_SIZE);
    unsigned long sum = 0;
    for (size_t at = 0; at < TAR_HEADER_SIZE; at++) {
        bool is_own = at >= TAR_CHECKSUM_OFFSET && at < TAR_CHECKSUM_OFFSET + TAR_CHECKSUM_SIZE;
        sum += is_own ? ' ' : (unsigned char)header[at];
    }
    return strtoul(stated, NULL, 8) == sum;
}

static bool is_zip_or_tar(bytes head)
{
    static const char *const zip[] = {"PK\3\4", "PK\5\6", NULL};
    if (begins_with_any(head, zip)) {
        return true;
    }
    /* A tar's header has NULs in it, and a demo that happens to say "ustar" there has none. */
    if (head.size < TAR_HEADER_SIZE || memchr(head.data, '\0', TAR_HEADER_SIZE) == NULL) {
        return false;
    }
    return memcmp(head.data + TAR_MAGIC_OFFSET, "ustar", 5) == 0 || has_tar_checksum(head.data);
}

/* Each returns how many bytes it could expand into `out`. */
static size_t peek_gzip(bytes head, void *out)
{
    z_stream stream = {.next_in = (const Bytef *)head.data,
                       .avail_in = head.size < UINT_MAX ? (uInt)head.size : UINT_MAX,
                       .next_out = out,
                       .avail_out = TAR_HEADER_SIZE};
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) == Z_OK) {
        inflate(&stream, Z_SYNC_FLUSH);
        inflateEnd(&stream);
    }
    return TAR_HEADER_SIZE - stream.avail_out;
}

static size_t peek_zstd(bytes head, void *out)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer input = {head.data, head.size};
    ZSTD_outBuffer output = {out, TAR_HEADER_SIZE};
    /* 0 is the end of a frame, and pzstd begins with an empty one. */
    while (context != NULL && ZSTD_decompressStream(context, &output, &input) == 0) {
        if (output.pos > 0 || compression_of((bytes){head.data + input.pos,
                                                     head.size - input.pos}) != COMPRESSION_ZSTD) {
            break;
        }
    }
    ZSTD_freeDCtx(context);
    return output.pos;
}

/* Reads on until `content` has `size` bytes, or the file ends. */
static bool read_up_to(int descriptor, const char *path, size_t size, buffer *content, reason *why)
{
    while (content->size < size) {
        size_t room = size - content->size < READ_SIZE ? size - content->size : READ_SIZE;
        char *to = buffer_reserve(content, room);
        if (to == NULL) {
            return refuse_out_of_memory(why);
        }
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, to, room));
        if (count < 0) {
            return refuse(why, REASON_UNREADABLE, "cannot read %s: %s", path, strerror(errno));
        }
        buffer_commit(content, (size_t)count);
        if (count == 0) {
            break;
        }
    }
    return true;
}

bool bundle_read_head(int descriptor, const char *path, buffer *head, reason *why)
{
    if (!read_up_to(descriptor, path, FIRST_HEAD_SIZE, head, why)) {
        return false;
    }
    if (compression_of(buffer_bytes(head)) != COMPRESSION_NONE) {
        return read_up_to(descriptor, path, DEMO_COMPRESSION_HEAD_SIZE, head, why);
    }
    return !has_other_compression(buffer_bytes(head)) ||
           read_up_to(descriptor, path, OTHER_COMPRESSION_HEAD_SIZE, head, why);
}

bool bundle_read_rest(int descriptor, const char *path, size_t limit, buffer *content, reason *why)
{
    if (!read_up_to(descriptor, path, limit < SIZE_MAX ? limit + 1 : limit, content, why)) {
        return false;
    }
    return content->size <= limit ||
           refuse(why, REASON_TOO_LARGE, "%s is larger than the limit of %zu bytes", path, limit);
}

bool bundle_begins(bytes head)
{
    compression kind = compression_of(head);
    if (kind != COMPRESSION_NONE) {
        char inside[TAR_HEADER_SIZE];
        size_t size = kind == COMPRESSION_GZIP ? peek_gzip(head, inside) : peek_zstd(head, inside);
        return is_zip_or_tar((bytes){inside, size});
    }
    if (!has_other_compression(head)) {
        return is_zip_or_tar(head);
    }
    /* If libarchive is missing, whoever goes on to open the file will say so. */
    reason why;
    bundle *reader = bundle_open(-1, head, &why);
    bool is_bundle = reader != NULL || reason_is_error(why.code);
    bundle_close(reader);
    return is_bundle;
}

size_t bundle_path_size(const char *path)
{
    for (const char *mark = strchr(path, '!'); mark != NULL; mark = strchr(mark + 1, '!')) {
        char own[PATH_MAX];
        struct stat status;
        snprintf(own, sizeof own, "%.*s", (int)(mark - path), path);
        if (strcmp(own, "-") == 0 || (stat(own, &status) == 0 && !S_ISDIR(status.st_mode))) {
            return (size_t)(mark - path);
        }
    }
    return 0;
}
