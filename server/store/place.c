/* A place is a direction, a value and a run's number, each in big-endian order. */
#include "server/store/ranking.h"

#include <limits.h>
#include <string.h>

enum {
    WORD_SIZE = 8,
    VALUE_OFFSET = 1,
    RUN_OFFSET = VALUE_OFFSET + WORD_SIZE
};

#define SIGN_BIT (UINT64_C(1) << 63)

static void put_word(unsigned char *out, uint64_t word)
{
    for (int i = 0; i < WORD_SIZE; i++) {
        out[i] = (unsigned char)(word >> (CHAR_BIT * (WORD_SIZE - 1 - i)));
    }
}

static uint64_t get_word(const unsigned char *in)
{
    uint64_t word = 0;
    for (int i = 0; i < WORD_SIZE; i++) {
        word = word << CHAR_BIT | in[i];
    }
    return word;
}

/* A double's bits sort as it does once a negative one is inverted and a positive one's sign is set.
 * The first byte keeps the direction, so that the value can be read back. */
place place_of(double value, bool descending, int64_t run)
{
    double key = (descending ? -value : value) + 0.0; /* -0 ties with 0 */
    uint64_t bits;
    memcpy(&bits, &key, sizeof bits);
    place at = {{descending}};
    put_word(at.bytes + VALUE_OFFSET, bits & SIGN_BIT ? ~bits : bits | SIGN_BIT);
    put_word(at.bytes + RUN_OFFSET, (uint64_t)run);
    return at;
}

double place_value(const place *at)
{
    uint64_t word = get_word(at->bytes + VALUE_OFFSET);
    uint64_t bits = word & SIGN_BIT ? word & ~SIGN_BIT : ~word;
    double key;
    memcpy(&key, &bits, sizeof key);
    return (at->bytes[0] ? -key : key) + 0.0;
}

int64_t place_run(const place *at)
{
    return (int64_t)get_word(at->bytes + RUN_OFFSET);
}

int place_compare(const place *left, const place *right)
{
    return memcmp(left->bytes, right->bytes, PLACE_SIZE);
}

sql_value sql_place(const place *at)
{
    return sql_blob(at, PLACE_SIZE);
}

bool place_from_cell(const sql_value *cell, place *at)
{
    if (cell->size != PLACE_SIZE) {
        return false;
    }
    memcpy(at->bytes, cell->data, PLACE_SIZE);
    return true;
}
