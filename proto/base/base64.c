/* Standard base64. Tapes and trails travel in it, so both ways work a whole group at a time. */
#include "proto/base/base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* A character's six bits, or all ones: a group holding such a one comes out negative. */
#define SEXTET(c)                                \
    ((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'      \
     : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26 \
     : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52 \
     : (c) == '+'               ? 62             \
     : (c) == '/'               ? 63             \
                                : -1)
#define SEXTETS_4(c) SEXTET(c), SEXTET((c) + 1), SEXTET((c) + 2), SEXTET((c) + 3)
#define SEXTETS_16(c) SEXTETS_4(c), SEXTETS_4((c) + 4), SEXTETS_4((c) + 8), SEXTETS_4((c) + 12)
#define SEXTETS_64(c) \
    SEXTETS_16(c), SEXTETS_16((c) + 16), SEXTETS_16((c) + 32), SEXTETS_16((c) + 48)

static const int16_t sextets[256] = {SEXTETS_64(0), SEXTETS_64(64), SEXTETS_64(128),
                                     SEXTETS_64(192)};

static inline void encode_group(uint32_t group, char *out)
{
    out[0] = alphabet[group >> 18];
    out[1] = alphabet[group >> 12 & 63];
    out[2] = alphabet[group >> 6 & 63];
    out[3] = alphabet[group & 63];
}

void base64_encode(buffer *out, bytes data)
{
    size_t size = (data.size + 2) / 3 * 4;
    char *to = buffer_reserve(out, size);
    if (!to) {
        return;
    }
    const uint8_t *from = (const uint8_t *)data.data;
    size_t left = data.size;
    for (; left >= 3; left -= 3, from += 3, to += 4) {
        encode_group((uint32_t)(from[0] << 16 | from[1] << 8 | from[2]), to);
    }
    if (left > 0) {
        encode_group((uint32_t)(from[0] << 16 | (left == 2 ? from[1] << 8 : 0)), to);
        to[left + 1] = '=';
        to[3] = '=';
    }
    buffer_commit(out, size);
}

/* Returns the group's 24 bits, with higher ones set if a character is not in the alphabet. */
static inline uint32_t decode_group(const uint8_t *from, char *out)
{
    uint32_t group = (uint32_t)sextets[from[0]] << 18 | (uint32_t)sextets[from[1]] << 12 |
                     (uint32_t)sextets[from[2]] << 6 | (uint32_t)sextets[from[3]];
    out[0] = (char)(group >> 16);
    out[1] = (char)(group >> 8);
    out[2] = (char)group;
    return group;
}

static size_t size_without_padding(bytes text)
{
    if (text.size == 0 || text.size % 4 != 0 || text.data[text.size - 1] != '=') {
        return text.size;
    }
    return text.size - (text.data[text.size - 2] == '=' ? 2 : 1);
}

bool base64_decode(buffer *out, bytes text)
{
    size_t size = size_without_padding(text);
    size_t left = size % 4;
    char *to = buffer_reserve(out, size / 4 * 3 + 3);
    if (!to || left == 1) {
        return false;
    }
    const uint8_t *from = (const uint8_t *)text.data;
    uint32_t seen = 0;
    for (size_t groups = size / 4; groups > 0; groups--, from += 4, to += 3) {
        seen |= decode_group(from, to);
    }
    if (left > 0) {
        const uint8_t last[4] = {from[0], from[1], left == 3 ? from[2] : 'A', 'A'};
        seen |= decode_group(last, to);
    }
    bool is_base64 = seen >> 24 == 0;
    buffer_commit(out, is_base64 ? size / 4 * 3 + left * 3 / 4 : 0);
    return is_base64;
}
