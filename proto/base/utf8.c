/* UTF-8: checking it, writing it, and showing it safely on a terminal. */
#include "proto/base/utf8.h"

static bool is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

static uint32_t code_point_at(const char *at, size_t size)
{
    uint32_t code_point = (uint8_t)at[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        code_point = code_point << 6 | ((uint8_t)at[i] & 0x3f);
    }
    return code_point;
}

size_t utf8_character_size(const char *at, const char *end)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*at;
    if (lead < 0x80) {
        return 1;
    }
    size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || (size_t)(end - at) < size) {
        return 0;
    }
    for (size_t i = 1; i < size; i++) {
        if (!is_continuation(at[i])) {
            return 0;
        }
    }
    uint32_t code_point = code_point_at(at, size);
    bool is_surrogate = code_point >= 0xd800 && code_point <= 0xdfff;
    return code_point < smallest[size] || code_point > 0x10ffff || is_surrogate ? 0 : size;
}

bool utf8_is_valid(bytes text)
{
    size_t size = 1;
    for (size_t i = 0; i < text.size && size > 0; i += size) {
        size = utf8_character_size(text.data + i, text.data + text.size);
    }
    return size > 0;
}

size_t utf8_encode(uint32_t code_point, char out[UTF8_LONGEST])
{
    static const uint8_t lead_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code_point & 0x3f));
        code_point >>= 6;
    }
    out[0] = (char)(lead_bits[size] | code_point);
    return size;
}

bytes utf8_cut(bytes text, size_t limit)
{
    if (text.size > limit) {
        text.size = limit;
        for (int i = 1; i < UTF8_LONGEST && text.size && is_continuation(text.data[text.size]);
             i++) {
            text.size--;
        }
    }
    return text;
}

/* Terminals obey U+0080 to U+009F as well as the ASCII controls. */
static bool is_control(const char *character)
{
    uint8_t lead = (uint8_t)character[0];
    return lead < ' ' || lead == 0x7f || (lead == 0xc2 && (uint8_t)character[1] < 0xa0);
}

/* Characters that reorder the text around them, break the line, or show as nothing. Joiners are
 * left alone, as emoji and several scripts need them. */
static bool misleads(uint32_t code_point)
{
    static const uint32_t ranges[][2] = {{0x00ad, 0x00ad}, {0x061c, 0x061c}, {0x200b, 0x200b},
                                         {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2060, 0x206f},
                                         {0xfeff, 0xfeff}, {0xfff9, 0xfffb}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && code_point >= ranges[i][0]; i++) {
        if (code_point <= ranges[i][1]) {
            return true;
        }
    }
    return false;
}

void utf8_append_printable(buffer *out, bytes text)
{
    for (size_t i = 0; i < text.size;) {
        const char *at = text.data + i;
        size_t size = utf8_character_size(at, text.data + text.size);
        if (size == 0 || is_control(at)) {
            buffer_printf(out, "\\x%02x", (uint8_t)*at);
            size = 1;
        } else if (size > 1 && misleads(code_point_at(at, size))) {
            buffer_printf(out, "\\u%04x", (unsigned)code_point_at(at, size));
        } else {
            buffer_append(out, at, size);
        }
        i += size;
    }
}
