/* XXH3-64 compiled for AVX2, whatever the flags of the build. */
#include "hash.h"

#if RP_HASH_AVX
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define XXH_INLINE_ALL
#define XXH_NO_PREFETCH /* the state is in the cache */
#define XXH_VECTOR XXH_AVX2
#include <xxhash.h>

uint64_t rp__hash_avx2(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
