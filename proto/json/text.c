/* The escapes of a JSON string. */
#include "proto/json/text.h"

enum {
    UNIT_SIZE = sizeof "\\u0000" - 1,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 0x3ff
};

static bool read_unit(const char *at, const char *end, uint32_t *unit)
{
    if (end - at < UNIT_SIZE || at[0] != '\\' || at[1] != 'u') {
        return false;
    }
    *unit = 0;
    for (int i = 2; i < UNIT_SIZE; i++) {
        int lower = at[i] | 0x20;
        if (!json_is_digit(at[i]) && (lower < 'a' || lower > 'f')) {
            return false;
        }
        *unit = *unit << 4 | (uint32_t)(json_is_digit(at[i]) ? at[i] - '0' : lower - 'a' + 10);
    }
    return true;
}

static bool is_surrogate(uint32_t unit, uint32_t half)
{
    return (unit & ~(uint32_t)SURROGATE_BITS) == half;
}

size_t json_unescape(const char *at, const char *end, uint32_t *code_point)
{
    static const char characters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = end - at >= 2 ? memchr(characters, at[1], sizeof characters - 1) : NULL;
    if (letter) {
        *code_point = (uint8_t)meanings[letter - characters];
        return 2;
    }
    uint32_t first = 0;
    uint32_t second = 0;
    if (!read_unit(at, end, &first) || is_surrogate(first, LOW_SURROGATE)) {
        return 0;
    }
    if (!is_surrogate(first, HIGH_SURROGATE)) {
        *code_point = first;
        return UNIT_SIZE;
    }
    if (!read_unit(at + UNIT_SIZE, end, &second) || !is_surrogate(second, LOW_SURROGATE)) {
        return 0;
    }
    *code_point = 0x10000 + ((first & SURROGATE_BITS) << 10 | (second & SURROGATE_BITS));
    return 2 * UNIT_SIZE;
}
