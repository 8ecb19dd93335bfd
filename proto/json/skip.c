/* Finds where a string or a container of scanned JSON ends. The reader builds no tree, so it does
 * this once for each level that a value lies within. */
#include "proto/json/text.h"

/* JSON_PLAIN_SKIP chooses the plain form on any CPU. */
#if defined(__SSE2__) && !defined(JSON_PLAIN_SKIP)
#define SKIPS_BLOCKS
#include <emmintrin.h>
#endif

static const int8_t depth_change[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};

/* A quote closes the string unless an odd number of backslashes comes before it. */
const char *json_skip_string(const char *open, const char *end)
{
    const char *quote = open;
    while ((quote = memchr(quote + 1, '"', (size_t)(end - quote - 1)))) {
        const char *before = quote - 1;
        while (*before == '\\') {
            before--;
        }
        if ((quote - before) % 2 == 1) {
            return quote + 1;
        }
    }
    return end;
}

#ifdef SKIPS_BLOCKS
enum {
    BLOCK_BYTES = 64
};

/* A bit for each byte of a block. */
typedef struct block_marks {
    uint64_t quotes;
    uint64_t brackets;
    bool has_backslash;
} block_marks;

static inline block_marks mark_block(const char *block)
{
    const char bracket_to_brace = '{' - '[';
    block_marks marks = {0};
    __m128i backslashes = _mm_setzero_si128();
#pragma GCC unroll 4
    for (size_t at = 0; at < BLOCK_BYTES; at += sizeof(__m128i)) {
        __m128i text = _mm_loadu_si128((const __m128i *)(block + at));
        __m128i folded = _mm_or_si128(text, _mm_set1_epi8(bracket_to_brace));
        __m128i brackets = _mm_or_si128(_mm_cmpeq_epi8(folded, _mm_set1_epi8('{')),
                                        _mm_cmpeq_epi8(folded, _mm_set1_epi8('}')));
        marks.quotes |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(text, _mm_set1_epi8('"'))) << at;
        marks.brackets |= (uint64_t)_mm_movemask_epi8(brackets) << at;
        backslashes = _mm_or_si128(backslashes, _mm_cmpeq_epi8(text, _mm_set1_epi8('\\')));
    }
    marks.has_backslash = _mm_movemask_epi8(backslashes) != 0;
    return marks;
}

/* Goes on from outside any string, counting brackets a block at a time. Stops after the bracket
 * that makes `depth` 0, or else outside any string and no more than a block short of a backslash or
 * of the end. */
static const char *skip_blocks(const char *at, const char *end, ptrdiff_t *depth)
{
    while (end - at >= BLOCK_BYTES) {
        block_marks marks = mark_block(at);
        if (marks.has_backslash) {
            break;
        }
        uint64_t in_string = marks.quotes;
#pragma GCC unroll 6
        for (int span = 1; span < BLOCK_BYTES; span *= 2) {
            in_string ^= in_string << span;
        }
        for (uint64_t left = marks.brackets & ~in_string; left != 0; left &= left - 1) {
            const char *bracket = at + __builtin_ctzll(left);
            *depth += depth_change[(uint8_t)*bracket];
            if (*depth == 0) {
                return bracket + 1;
            }
        }
        if (in_string >> (BLOCK_BYTES - 1) == 0) {
            at += BLOCK_BYTES;
        } else {
            /* The next block begins with the string that is still open, unless that is long. */
            const char *open = at + BLOCK_BYTES - 1 - __builtin_clzll(marks.quotes);
            at = open - at >= BLOCK_BYTES / 2 ? open : json_skip_string(open, end);
        }
    }
    return at;
}
#endif

const char *json_skip_container(const char *open, const char *end)
{
    const char *at = open + 1;
    ptrdiff_t depth = 1;
    while (depth > 0 && at < end) {
        const char *stop = end;
#ifdef SKIPS_BLOCKS
        at = skip_blocks(at, end, &depth);
        stop = end - at > BLOCK_BYTES ? at + BLOCK_BYTES : end;
#endif
        while (depth > 0 && at < stop) {
            if (*at == '"') {
                at = json_skip_string(at, end);
            } else {
                depth += depth_change[(uint8_t)*at++];
            }
        }
    }
    return at;
}
