/* The digest, as docs/reference/kit.md gives it. Its four lanes are written out, so that they stay
 * in registers with any compiler. */
#include "kits/c/src/digest.h"

static const uint32_t lane_factors[4] = {0x239b961b, 0xab0e9789, 0x38b34ae5, 0xa1e38b93};
static const uint32_t lane_addends[4] = {0x561ccd1b, 0x0bcaa747, 0x96cd1c35, 0x32ac3b17};

static inline uint32_t rotate_left(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

static inline uint32_t scramble(uint32_t word, unsigned lane)
{
    return rotate_left(word * lane_factors[lane], 15 + lane) * lane_factors[(lane + 1) % 4];
}

static inline uint32_t absorb(uint32_t hash, uint32_t neighbour, uint32_t word, unsigned lane)
{
    hash = rotate_left(hash ^ scramble(word, lane), 19 - 2 * lane);
    return (hash + neighbour) * 5 + lane_addends[lane];
}

static inline uint32_t avalanche(uint32_t hash)
{
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

uint64_t digest_words(const uint32_t *words, size_t count)
{
    uint32_t a = 0;
    uint32_t b = 0;
    uint32_t c = 0;
    uint32_t d = 0;
    size_t left = count;
    for (; left >= 4; left -= 4, words += 4) {
        a = absorb(a, b, words[0], 0);
        b = absorb(b, c, words[1], 1);
        c = absorb(c, d, words[2], 2);
        d = absorb(d, a, words[3], 3);
    }
    uint32_t size = (uint32_t)count * 4;
    a ^= size ^ (left > 0 ? scramble(words[0], 0) : 0);
    b ^= size ^ (left > 1 ? scramble(words[1], 1) : 0);
    c ^= size ^ (left > 2 ? scramble(words[2], 2) : 0);
    d ^= size;

    a += b + c + d;
    b = avalanche(b + a);
    c = avalanche(c + a);
    d = avalanche(d + a);
    a = avalanche(a) + b + c + d;
    return (uint64_t)a << 32 | (uint32_t)(b + a);
}

uint64_t digest_chain(uint64_t fingerprint, uint64_t digest)
{
    const uint32_t words[] = {(uint32_t)(fingerprint >> 32), (uint32_t)fingerprint,
                              (uint32_t)(digest >> 32), (uint32_t)digest};
    return digest_words(words, 4);
}
