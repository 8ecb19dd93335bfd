/* XXH3-64, with the widest vector instructions that this CPU has. All give the same hash. */
#ifndef RUNPROOF_CORE_HASH_H
#define RUNPROOF_CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* MinGW does not align the stack for AVX. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define RP_HASH_AVX 1
uint64_t rp__hash_avx2(const void *data, size_t size);
uint64_t rp__hash_avx512(const void *data, size_t size);
#else
#define RP_HASH_AVX 0
#endif

uint64_t rp__hash(const void *data, size_t size);

#endif
