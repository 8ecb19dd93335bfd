/* A game's own structs and arrays. Where their bytes are already the state's words, they are
 * copied whole. */
#include "kits/c/src/io.h"
#include "kits/c/src/number.h"

enum {
    MOST_COPIED_WORDS = 64, /* in one struct */
    /* Words are copied four at a time, which compilers turn into vector code. */
    BLOCK_WORDS = 4,
    SHORTEST_PERIOD = 32, /* the masks are repeated to at least this many words */
    MAGNITUDE_BITS = 0x7fffffff,
    /* A float above this is NaN. The high word of a double above it is NaN, or at least 2^1017. */
    FLOAT_INFINITY = 0x7f800000
};

/* For each word of a struct, MAGNITUDE_BITS if it holds a float's exponent, and otherwise 0. */
typedef struct float_masks {
    size_t count;
    int32_t masks[MOST_COPIED_WORDS * BLOCK_WORDS];
} float_masks;

static bool add_mask(float_masks *floats, rpk_type type, size_t size)
{
    if (size < WORD_SIZE || size != number_size(type) || floats->count + 2 > MOST_COPIED_WORDS) {
        return false;
    }
    if (size > WORD_SIZE) {
        floats->masks[floats->count++] = 0;
    }
    floats->masks[floats->count++] = type == RPK_F32 || type == RPK_F64 ? MAGNITUDE_BITS : 0;
    return true;
}

/* Returns false unless the fields follow each other in whole words. */
static bool add_masks(float_masks *floats, const rpk_field *fields, size_t offset)
{
    for (const rpk_field *field = fields; field->name; field++) {
        if (offset + field->offset != floats->count * WORD_SIZE) {
            return false;
        }
        bool is_added = field->fields ? add_masks(floats, field->fields, offset + field->offset)
                                      : add_mask(floats, field->type, field->size);
        if (!is_added) {
            return false;
        }
    }
    return true;
}

/* `count` is at most one period of the masks. */
static inline void copy_blocks(uint32_t *words, const char *items, size_t count,
                               const int32_t *masks, int32_t suspects[BLOCK_WORDS])
{
    for (size_t at = 0; at < count; at += BLOCK_WORDS) {
        int32_t block[BLOCK_WORDS];
        memcpy(block, items + at * WORD_SIZE, sizeof block);
        memcpy(words + at, block, sizeof block);
        for (size_t i = 0; i < BLOCK_WORDS; i++) {
            suspects[i] |= -((block[i] & masks[at + i]) > FLOAT_INFINITY);
        }
    }
}

static void copy_items(rpk_io *io, const char *items, size_t count, float_masks *floats)
{
    size_t total = count * floats->count;
    uint32_t *words = io_add_words(io, total);
    if (!words) {
        return;
    }
    size_t period = floats->count;
    for (; period < SHORTEST_PERIOD || period % BLOCK_WORDS != 0; period *= 2) {
        memcpy(floats->masks + period, floats->masks, period * sizeof *floats->masks);
    }
    int32_t suspects[BLOCK_WORDS] = {0};
    size_t whole = total - total % BLOCK_WORDS;
    for (size_t at = 0; at < whole; at += period) {
        size_t length = whole - at < period ? whole - at : period;
        copy_blocks(words + at, items + at * WORD_SIZE, length, floats->masks, suspects);
    }
    bool is_suspect = suspects[0] | suspects[1] | suspects[2] | suspects[3];
    for (size_t at = whole; at < total; at++) {
        memcpy(words + at, items + at * WORD_SIZE, WORD_SIZE);
        is_suspect |= ((int32_t)words[at] & floats->masks[at % period]) > FLOAT_INFINITY;
    }
    io->may_hold_nan |= is_suspect;
}

bool rpk_struct(rpk_io *io, const char *name, void *data, const rpk_field *fields)
{
    bool is_written = false;
    rpk_group(io, name);
    for (const rpk_field *field = fields; field->name; field++) {
        char *member = (char *)data + field->offset;
        if (field->fields) {
            is_written |= rpk_struct(io, field->name, member, field->fields);
        } else if (field->size == number_size(field->type)) {
            is_written |= rpk_value(io, field->name, field->type, member, field->min, field->max);
        } else {
            io_fail(io, "is followed by \"%s\", whose %zu bytes do not fit the type in its table",
                    field->name, field->size);
        }
    }
    rpk_end(io);
    return is_written;
}

/* An item is a struct if it has `fields`, and otherwise a number of `type`. */
static bool name_items(rpk_io *io, char *items, size_t count, const rpk_field *item)
{
    bool is_written = false;
    for (size_t i = 0; i < count; i++, items += item->size) {
        is_written |= item->fields ? rpk_struct(io, NULL, items, item->fields)
                                   : rpk_value(io, NULL, item->type, items, 0, 0);
    }
    return is_written;
}

static void capture_items(rpk_io *io, char *items, size_t count, const rpk_field *item)
{
    float_masks floats;
    floats.count = 0;
    bool is_in_words = item->fields ? add_masks(&floats, item->fields, 0)
                                    : add_mask(&floats, item->type, item->size);
    if (is_in_words && item->size > 0 && floats.count * WORD_SIZE == item->size) {
        copy_items(io, items, count, &floats);
    } else {
        name_items(io, items, count, item);
    }
}

static bool describe_items(rpk_io *io, char *items, size_t count, const rpk_field *item)
{
    if (count == 0 || io->source.kind != SOURCE_NONE) {
        return name_items(io, items, count, item);
    }
    if (!io->room.wants_calls) {
        capture_items(io, items, count, item);
        return false;
    }
    item_row row = io_begin_row(io);
    name_items(io, items, 1, item);
    io_repeat_item(io, &row, count - 1);
    capture_items(io, items + item->size, count - 1, item);
    io_end_row(io, &row);
    return false;
}

bool rpk_structs(rpk_io *io, void *items, size_t count, size_t size, const rpk_field *fields)
{
    return describe_items(io, items, count, &(rpk_field){.size = size, .fields = fields});
}

bool rpk_numbers(rpk_io *io, void *items, size_t count, rpk_type type)
{
    return describe_items(io, items, count, &(rpk_field){.size = number_size(type), .type = type});
}
