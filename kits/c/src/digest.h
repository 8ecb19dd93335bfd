/* The kits' digest: the first 64 bits of MurmurHash3 x86_128 over whole words. */
#ifndef KITS_C_DIGEST_H
#define KITS_C_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* The hash's first word is the high half. */
uint64_t digest_words(const uint32_t *words, size_t count);

/* The next link of a run's fingerprint, which starts as 0. */
uint64_t digest_chain(uint64_t fingerprint, uint64_t digest);

#endif
