/* Expansion is one call into one block, which needs no window beside the output. Where the size is
 * not declared, or is declared wrongly, a block that proves too small is given back for a larger
 * one, so nobody waits for memory while holding some. */
#include "proto/base/compression.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    MAGIC_SIZE = 4,
    ZSTD_LEVEL = 9,
    GZIP_WINDOW_BITS = MAX_WBITS + 16, /* zlib's way to ask for the gzip wrapper */
    GZIP_MEMORY_LEVEL = 8,
    USUAL_RATIO = 8,
    SPARE_DECOMPRESSORS = 8,
    GROWTH = 8,
    SMALLEST_RETRY = 64 * 1024
};

typedef enum attempt {
    EXPANDED,
    NO_ROOM,
    REFUSED
} attempt;

typedef struct block {
    char *data;
    size_t capacity;
    size_t size;
} block;

static uint32_t read_u32(const char *at)
{
    const unsigned char *byte = (const unsigned char *)at;
    return byte[0] | (uint32_t)byte[1] << 8 | (uint32_t)byte[2] << 16 | (uint32_t)byte[3] << 24;
}

compression compression_of(bytes content)
{
    if (content.size < MAGIC_SIZE) {
        return COMPRESSION_NONE;
    }
    uint32_t magic = read_u32(content.data);
    if (magic == ZSTD_MAGICNUMBER ||
        (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START) {
        return COMPRESSION_ZSTD;
    }
    return memcmp(content.data, "\x1f\x8b", 2) == 0 ? COMPRESSION_GZIP : COMPRESSION_NONE;
}

compression compression_for_path(const char *path)
{
    const char *ending = strrchr(path, '.');
    if (ending != NULL && strcasecmp(ending, ".zst") == 0) {
        return COMPRESSION_ZSTD;
    }
    return ending != NULL && strcasecmp(ending, ".gz") == 0 ? COMPRESSION_GZIP : COMPRESSION_NONE;
}

const char *compression_name(compression kind)
{
    static const char *const names[] = {"none", "zstd", "gzip"};
    return names[kind];
}

static bool pack_zstd(bytes content, buffer *out)
{
    size_t bound = ZSTD_compressBound(content.size);
    char *room = buffer_reserve(out, bound);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    bool packed = room != NULL && context != NULL;
    if (packed) {
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
        /* With a checksum, a file damaged on disk is malformed rather than diverged. */
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
        size_t size = ZSTD_compress2(context, room, bound, content.data, content.size);
        packed = !ZSTD_isError(size);
        buffer_commit(out, packed ? size : 0);
    }
    ZSTD_freeCCtx(context);
    return packed;
}

static bool pack_gzip(bytes content, buffer *out)
{
    z_stream stream = {.next_in = (const Bytef *)content.data, .avail_in = (uInt)content.size};
    if (content.size > INT_MAX ||
        deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        return false;
    }
    stream.avail_out = (uInt)deflateBound(&stream, content.size);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    bool packed = stream.next_out != NULL && deflate(&stream, Z_FINISH) == Z_STREAM_END;
    if (packed) {
        buffer_commit(out, stream.total_out);
    }
    deflateEnd(&stream);
    return packed;
}

bool compression_pack(compression kind, bytes content, buffer *out, reason *why)
{
    bool packed = true;
    if (kind == COMPRESSION_NONE) {
        buffer_append(out, content.data, content.size);
    } else {
        packed = kind == COMPRESSION_ZSTD ? pack_zstd(content, out) : pack_gzip(content, out);
    }
    return (packed && !out->failed) || refuse_out_of_memory(why);
}

/* Some builds of zstd also decode the formats from before its version 1. Those must not decide a
 * verdict, nor see an upload, so each frame is told by its magic number before zstd reads it. */
static bool check_zstd_frames(bytes content, reason *why)
{
    for (size_t at = 0, size; at < content.size; at += size) {
        bytes rest = {content.data + at, content.size - at};
        if (compression_of(rest) != COMPRESSION_ZSTD) {
            return refuse(why, REASON_MALFORMED,
                          "the zstd data is followed by something else at byte offset %zu", at);
        }
        size = ZSTD_findFrameCompressedSize(rest.data, rest.size);
        if (ZSTD_getErrorCode(size) == ZSTD_error_srcSize_wrong) {
            return refuse(why, REASON_MALFORMED, "the zstd data is cut short at byte offset %zu",
                          content.size);
        }
        if (ZSTD_isError(size)) {
            return refuse(why, REASON_MALFORMED, "the zstd frame at byte offset %zu is damaged: %s",
                          at, ZSTD_getErrorName(size));
        }
    }
    return true;
}

/* Making a decompressor asks the CPU what it can do, which in a virtual machine takes longer than
 * decompressing a short demo. So a few are kept, of about 100 KiB each. */
static _Atomic(ZSTD_DCtx *) spare_decompressors[SPARE_DECOMPRESSORS];

static ZSTD_DCtx *take_decompressor(void)
{
    ZSTD_DCtx *context = NULL;
    for (size_t i = 0; context == NULL && i < SPARE_DECOMPRESSORS; i++) {
        context = atomic_exchange(&spare_decompressors[i], NULL);
    }
    return context != NULL ? context : ZSTD_createDCtx();
}

static void give_back_decompressor(ZSTD_DCtx *context)
{
    for (size_t i = 0; context != NULL && i < SPARE_DECOMPRESSORS; i++) {
        context = atomic_exchange(&spare_decompressors[i], context);
    }
    ZSTD_freeDCtx(context);
}

static attempt expand_zstd(bytes content, block *out, reason *why)
{
    ZSTD_DCtx *context = take_decompressor();
    if (context == NULL) {
        refuse_out_of_memory(why);
        return REFUSED;
    }
    size_t size =
        ZSTD_decompressDCtx(context, out->data, out->capacity, content.data, content.size);
    give_back_decompressor(context);
    switch (ZSTD_getErrorCode(size)) {
    case ZSTD_error_no_error:
        out->size = size;
        return EXPANDED;
    case ZSTD_error_dstSize_tooSmall:
        return NO_ROOM;
    case ZSTD_error_memory_allocation:
        refuse_out_of_memory(why);
        return REFUSED;
    default:
        refuse(why, REASON_MALFORMED, "the zstd data is damaged before byte offset %zu: %s",
               content.size, ZSTD_getErrorName(size));
        return REFUSED;
    }
}

static attempt expand_gzip(bytes content, block *out, reason *why)
{
    z_stream stream = {.next_in = (const Bytef *)content.data,
                       .avail_in = content.size < UINT_MAX ? (uInt)content.size : UINT_MAX,
                       .next_out = (Bytef *)out->data,
                       .avail_out = out->capacity < UINT_MAX ? (uInt)out->capacity : UINT_MAX};
    int status = inflateInit2(&stream, GZIP_WINDOW_BITS);
    while (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        if (status == Z_STREAM_END && stream.avail_in > 0) {
            status = inflateReset(&stream);
        }
    }
    out->size = (size_t)((char *)stream.next_out - out->data);
    size_t offset = content.size - stream.avail_in;
    attempt outcome = REFUSED;
    if (status == Z_STREAM_END) {
        outcome = EXPANDED;
    } else if (status == Z_MEM_ERROR) {
        refuse_out_of_memory(why);
    } else if (status != Z_BUF_ERROR) {
        refuse(why, REASON_MALFORMED, "the gzip data is damaged at byte offset %zu: %s", offset,
               stream.msg != NULL ? stream.msg : zError(status));
    } else if (stream.avail_in == 0) {
        refuse(why, REASON_MALFORMED, "the gzip data is cut short at byte offset %zu", offset);
    } else {
        outcome = NO_ROOM;
    }
    inflateEnd(&stream);
    return outcome;
}

/* The size that the first zstd frame or the last gzip member declares: a guess, never trusted. */
static uint64_t likely_size(compression kind, bytes content)
{
    if (kind == COMPRESSION_GZIP) {
        return read_u32(content.data + content.size - sizeof(uint32_t));
    }
    unsigned long long declared = ZSTD_getFrameContentSize(content.data, content.size);
    bool known = declared != ZSTD_CONTENTSIZE_UNKNOWN && declared != ZSTD_CONTENTSIZE_ERROR;
    return known ? declared : (uint64_t)content.size * USUAL_RATIO;
}

static attempt expand_within(size_t capacity, bytes content, expansion *out, reason *why)
{
    if (out->memory != NULL && !budget_wait(out->memory, capacity)) {
        refuse(why, REASON_BUSY, "no memory is free to decompress the demo; try again");
        return REFUSED;
    }
    out->reserved = capacity;
    out->storage = malloc(capacity + 1);
    if (out->storage == NULL) {
        refuse_out_of_memory(why);
        return REFUSED;
    }
    block room = {out->storage, capacity};
    attempt outcome = compression_of(content) == COMPRESSION_ZSTD
                          ? expand_zstd(content, &room, why)
                          : expand_gzip(content, &room, why);
    out->text = (bytes){out->storage, room.size};
    return outcome;
}

static bool refuse_size(size_t limit, reason *why)
{
    return refuse(why, REASON_TOO_LARGE, "uncompressed, the demo is over the limit of %zu bytes",
                  limit);
}

bool compression_expand(bytes content, size_t limit, budget *memory, expansion *out, reason *why)
{
    compression kind = compression_of(content);
    *out = (expansion){0};
    if (kind == COMPRESSION_NONE) {
        out->text = content;
        return content.size <= limit || refuse_size(limit, why);
    }
    if (kind == COMPRESSION_ZSTD && !check_zstd_frames(content, why)) {
        return false;
    }
    for (uint64_t wanted = likely_size(kind, content);; wanted = wanted * GROWTH + SMALLEST_RETRY) {
        *out = (expansion){.memory = memory};
        attempt outcome = expand_within(wanted < limit ? (size_t)wanted : limit, content, out, why);
        if (outcome == EXPANDED) {
            return true;
        }
        expansion_free(out);
        if (outcome == REFUSED || wanted >= limit) {
            return outcome == NO_ROOM && refuse_size(limit, why);
        }
    }
}

void expansion_free(expansion *expanded)
{
    free(expanded->storage);
    if (expanded->memory != NULL && expanded->reserved > 0) {
        budget_give(expanded->memory, expanded->reserved);
    }
    *expanded = (expansion){0};
}
