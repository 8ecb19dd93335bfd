/* XXH3-64 for any CPU, and the choice of a faster one. */
#include "hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t rp__hash(const void *data, size_t size)
{
#if RP_HASH_AVX
    /* Shorter input takes a path with no vectors in it. */
    if (size > XXH3_MIDSIZE_MAX) {
        /* AVX-512 lowers the clock of the CPUs from before VBMI2. */
        if (__builtin_cpu_supports("avx512vbmi2")) {
            return rp__hash_avx512(data, size);
        }
        if (__builtin_cpu_supports("avx2")) {
            return rp__hash_avx2(data, size);
        }
    }
#endif
    return XXH3_64bits(data, size);
}
