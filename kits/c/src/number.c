/* The types of number: one table, and the conversions that follow from it. */
#include "kits/c/src/number.h"

#include "proto/json/read.h"
#include "proto/json/text.h"
#include "proto/json/write.h"

#include <stdio.h>

static const struct {
    size_t size;
    int64_t min;
    int64_t max;
    const char *spelling;
} number_types[] = {
    [RPK_BOOL] = {sizeof(bool), 0, 1, "true or false"},
    [RPK_I8] = {1, INT8_MIN, INT8_MAX, "a whole number from -128 to 127"},
    [RPK_U8] = {1, 0, UINT8_MAX, "a whole number from 0 to 255"},
    [RPK_I16] = {2, INT16_MIN, INT16_MAX, "a whole number from -32768 to 32767"},
    [RPK_U16] = {2, 0, UINT16_MAX, "a whole number from 0 to 65535"},
    [RPK_I32] = {4, INT32_MIN, INT32_MAX, "a whole number from -2147483648 to 2147483647"},
    [RPK_U32] = {4, 0, UINT32_MAX, "a whole number from 0 to 4294967295"},
    [RPK_I64] = {8, INT64_MIN, INT64_MAX, "a whole number of 64 bits"},
    [RPK_U64] = {8, 0, INT64_MAX, "a whole number of 64 bits that is not negative"},
    [RPK_F32] = {4, 0, 0, "a number that a 32-bit float can hold"},
    [RPK_F64] = {8, 0, 0, "a number"},
};

size_t number_size(rpk_type type)
{
    return type >= RPK_BOOL && type <= RPK_F64 ? number_types[type].size : 0;
}

size_t number_word_count(rpk_type type)
{
    return number_types[type].size == 8 ? 2 : 1;
}

const char *number_spelling(rpk_type type)
{
    return number_types[type].spelling;
}

uint64_t number_load(rpk_type type, const void *variable)
{
    uint32_t word;
    uint64_t words;
    uint16_t half;
    switch (number_types[type].size) {
    case 1:
        word = *(const uint8_t *)variable;
        return type == RPK_BOOL ? word != 0 : type == RPK_I8 ? (uint32_t)(int8_t)word : word;
    case 2:
        memcpy(&half, variable, sizeof half);
        return type == RPK_I16 ? (uint32_t)(int16_t)half : half;
    case 4:
        memcpy(&word, variable, sizeof word);
        return word;
    default:
        memcpy(&words, variable, sizeof words);
        return words;
    }
}

void number_store(rpk_type type, void *variable, uint64_t bits)
{
    memcpy(variable, &bits, number_types[type].size);
}

static bool is_float_type(rpk_type type)
{
    return type == RPK_F32 || type == RPK_F64;
}

static uint64_t sign_bit(rpk_type type)
{
    return UINT64_C(1) << (type == RPK_F32 ? 31 : 63);
}

static uint64_t infinity_bits(rpk_type type)
{
    return type == RPK_F32 ? UINT64_C(0x7f800000) : UINT64_C(0x7ff0000000000000);
}

bool number_is_nan(rpk_type type, uint64_t bits)
{
    return is_float_type(type) && (bits & ~sign_bit(type)) > infinity_bits(type);
}

bool number_is_finite(double value)
{
    return (number_load(RPK_F64, &value) & ~sign_bit(RPK_F64)) < infinity_bits(RPK_F64);
}

static double number_as_double(rpk_type type, uint64_t bits)
{
    float single;
    double value;
    switch (type) {
    case RPK_F32:
        memcpy(&single, &bits, sizeof single);
        return single;
    case RPK_F64:
        memcpy(&value, &bits, sizeof value);
        return value;
    case RPK_I64:
        return (double)(int64_t)bits;
    default:
        return number_types[type].min < 0 ? (double)(int32_t)bits : (double)bits;
    }
}

bool number_is_within(rpk_type type, uint64_t bits, double min, double max)
{
    if (min == 0 && max == 0) {
        return true;
    }
    double value = number_as_double(type, bits);
    /* A float's bound of 0.1 means the float nearest to that. */
    return type == RPK_F32 ? value >= (float)min && value <= (float)max
                           : value >= min && value <= max;
}

static void write_long_integer(buffer *out, const char *key, rpk_type type, uint64_t bits)
{
    bool is_negative = type == RPK_I64 && (int64_t)bits < 0;
    char text[sizeof "-18446744073709551615"];
    snprintf(text, sizeof text, "%s%llu", is_negative ? "-" : "",
             (unsigned long long)(is_negative ? 0 - bits : bits));
    json_write_text(out, key, text);
}

void number_write(buffer *out, const char *key, rpk_type type, uint64_t bits)
{
    if (type == RPK_BOOL) {
        json_write_bool(out, key, bits != 0);
    } else if (type == RPK_I64 || type == RPK_U64) {
        write_long_integer(out, key, type, bits);
    } else if (!is_float_type(type)) {
        json_write_integer(out, key, (int64_t)number_as_double(type, bits));
    } else if ((bits & ~sign_bit(type)) == infinity_bits(type)) {
        json_write_text(out, key, bits & sign_bit(type) ? "-Infinity" : "Infinity");
    } else if (type == RPK_F32) {
        json_write_float(out, key, (float)number_as_double(type, bits));
    } else {
        json_write_double(out, key, number_as_double(type, bits));
    }
}

static bool read_float_bits(bytes value, rpk_type type, uint64_t *bits)
{
    bool is_negative_infinity = json_string_is(value, "-Infinity");
    if (is_negative_infinity || json_string_is(value, "Infinity")) {
        *bits = infinity_bits(type) | (is_negative_infinity ? sign_bit(type) : 0);
        return true;
    }
    float single = 0;
    double wide = 0;
    bool is_read =
        type == RPK_F32 ? json_read_float(value, &single) : json_read_double(value, &wide);
    *bits = type == RPK_F32 ? number_load(type, &single) : number_load(type, &wide);
    return is_read;
}

/* Takes a string of digits, or the same without its quotes. */
static bool read_long_integer(bytes value, rpk_type type, uint64_t *bits)
{
    bool is_quoted = json_type_of(value) == JSON_STRING;
    const char *at = value.data + is_quoted;
    const char *end = value.data + value.size - is_quoted;
    bool is_negative = type == RPK_I64 && at < end && *at == '-';
    uint64_t most = type == RPK_U64 ? UINT64_MAX : (uint64_t)INT64_MAX + is_negative;
    at += is_negative;
    if (at == end) {
        return false;
    }
    uint64_t magnitude = 0;
    for (; at < end; at++) {
        uint64_t digit = (uint64_t)(*at - '0');
        if (!json_is_digit(*at) || magnitude > (most - digit) / 10) {
            return false;
        }
        magnitude = magnitude * 10 + digit;
    }
    *bits = is_negative ? 0 - magnitude : magnitude;
    return true;
}

bool number_read(bytes value, rpk_type type, uint64_t *bits)
{
    if (is_float_type(type)) {
        return read_float_bits(value, type, bits);
    }
    bool flag = false;
    if (type == RPK_BOOL && json_read_bool(value, &flag)) {
        *bits = flag;
        return true;
    }
    bool is_long = number_word_count(type) == 2;
    int64_t integer = 0;
    if (json_read_integer(value, number_types[type].min, number_types[type].max, &integer)) {
        *bits = is_long ? (uint64_t)integer : (uint32_t)integer;
        return true;
    }
    return is_long && json_is_set(value) && read_long_integer(value, type, bits);
}
