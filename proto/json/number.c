/* Numbers to and from JSON, exactly and in no locale.
 *
 * The C library rounds correctly, but spells the decimal point as the host program's locale says.
 * So it is only ever given, and only ever asked for, digits and a power of ten. */
#include "proto/json/read.h"
#include "proto/json/text.h"
#include "proto/json/write.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Halfway between two doubles has at most 767 digits; later ones matter only as not all zero.
     */
    DIGITS_KEPT = 780,
    INT64_DIGITS = 19,
    /* The bounds between which JavaScript, too, writes a number without an exponent. */
    MOST_PLAIN_DIGITS = 21,
    MOST_LEADING_ZEROS = 5
};

/* Beyond anything that the digits of a text under 4 GiB could cancel. */
static const int64_t exponent_limit = INT64_C(1) << 40;

/* digits * 10^exponent, with no zero at either end of the digits. Zero has none. */
typedef struct decimal {
    bool negative;
    int count;
    int64_t exponent;
    char digits[DIGITS_KEPT + sizeof "1e-9223372036854775808"];
} decimal;

static int64_t read_exponent(const char *at, const char *end)
{
    bool negative = at < end && *at == '-';
    int64_t exponent = 0;
    for (; at < end && exponent < exponent_limit; at++) {
        if (json_is_digit(*at)) {
            exponent = exponent * 10 + (*at - '0');
        }
    }
    return negative ? -exponent : exponent;
}

static void add_digit(decimal *number, char digit)
{
    if (number->count < DIGITS_KEPT) {
        number->digits[number->count] = digit;
        number->count += number->count > 0 || digit != '0';
        return;
    }
    number->exponent++;
    if (digit != '0') {
        number->digits[DIGITS_KEPT - 1] = '1';
    }
}

/* Takes whatever stands among the digits as the decimal point. */
static void read_decimal(bytes text, decimal *number)
{
    const char *at = text.data;
    const char *end = at + text.size;
    number->negative = *at == '-';
    number->count = 0;
    number->exponent = 0;
    bool in_fraction = false;
    for (at += number->negative; at < end && *at != 'e' && *at != 'E'; at++) {
        if (json_is_digit(*at)) {
            add_digit(number, *at);
            number->exponent -= in_fraction;
        } else {
            in_fraction = true;
        }
    }
    if (at < end) {
        number->exponent += read_exponent(at + 1, end);
    }
    while (number->count > 0 && number->digits[number->count - 1] == '0') {
        number->count--;
        number->exponent++;
    }
}

static uint64_t digits_value(const decimal *number)
{
    uint64_t value = 0;
    for (int i = 0; i < number->count; i++) {
        value = value * 10 + (uint64_t)(number->digits[i] - '0');
    }
    return value;
}

static double magnitude_of(decimal *number)
{
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count == 0) {
        return 0;
    }
    /* One operation on two exact doubles rounds correctly (Clinger, 1990). */
    long long power = llabs(number->exponent);
    if (number->count <= DBL_DIG && power < (long long)(sizeof exact_powers / sizeof(double))) {
        double whole = (double)digits_value(number);
        return number->exponent < 0 ? whole / exact_powers[power] : whole * exact_powers[power];
    }
    snprintf(number->digits + number->count, sizeof number->digits - (size_t)number->count, "e%lld",
             (long long)number->exponent);
    return strtod(number->digits, NULL);
}

bool json_read_double(bytes value, double *out)
{
    if (json_type_of(value) != JSON_NUMBER) {
        return false;
    }
    decimal number;
    read_decimal(value, &number);
    double magnitude = magnitude_of(&number);
    if (!isfinite(magnitude)) {
        return false;
    }
    *out = number.negative ? -magnitude : magnitude;
    return true;
}

bool json_read_float(bytes value, float *out)
{
    /* From here up, a double rounds to infinity. */
    const double float_overflow = 0x1.ffffffp127;
    double number;
    if (!json_read_double(value, &number) || number <= -float_overflow ||
        number >= float_overflow) {
        return false;
    }
    *out = (float)number;
    return true;
}

/* Nearly every integer is a few digits and nothing else. */
static bool read_plain_integer(bytes value, int64_t *out)
{
    if (value.size >= INT64_DIGITS) {
        return false;
    }
    int64_t integer = 0;
    for (size_t i = 0; i < value.size; i++) {
        if (!json_is_digit(value.data[i])) {
            return false;
        }
        integer = integer * 10 + (value.data[i] - '0');
    }
    *out = integer;
    return true;
}

static bool read_any_integer(bytes value, int64_t *out)
{
    decimal number;
    read_decimal(value, &number);
    if (number.count == 0) {
        *out = 0;
        return true;
    }
    if (number.exponent < 0 || number.count + number.exponent > INT64_DIGITS) {
        return false;
    }
    uint64_t magnitude = digits_value(&number);
    for (int64_t i = 0; i < number.exponent; i++) {
        magnitude *= 10;
    }
    if (magnitude - number.negative > INT64_MAX) {
        return false;
    }
    *out = number.negative ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return true;
}

bool json_read_integer(bytes value, int64_t min, int64_t max, int64_t *out)
{
    if (json_type_of(value) != JSON_NUMBER) {
        return false;
    }
    int64_t integer = 0;
    bool is_integer = read_plain_integer(value, &integer) || read_any_integer(value, &integer);
    if (!is_integer || integer < min || integer > max) {
        return false;
    }
    *out = integer;
    return true;
}

void json_write_integer(buffer *out, const char *key, int64_t value)
{
    char text[INT64_DIGITS + 1];
    char *first = text + sizeof text;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        *--first = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (value < 0) {
        *--first = '-';
    }
    json_write_raw(out, key, (bytes){first, (size_t)(text + sizeof text - first)});
}

static void find_fewest_digits(double value, bool is_float, decimal *number)
{
    int most = is_float ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int count = is_float ? FLT_DIG : DBL_DIG; count <= most; count++) {
        char text[64];
        snprintf(text, sizeof text, "%.*e", count - 1, value);
        read_decimal(bytes_of(text), number);
        double back = magnitude_of(number);
        if ((is_float ? (double)(float)back : back) == fabs(value)) {
            return;
        }
    }
}

static void append_decimal(buffer *out, const decimal *number)
{
    static const char zeros[] = "000000000000000000000";
    const char *digits = number->digits;
    int count = number->count;
    int point = count + (int)number->exponent;
    if (point > MOST_PLAIN_DIGITS || point < -MOST_LEADING_ZEROS) {
        buffer_printf(out, "%.1s%s%.*se%d", digits, count > 1 ? "." : "", count - 1, digits + 1,
                      point - 1);
    } else if (point <= 0) {
        buffer_printf(out, "0.%.*s%.*s", -point, zeros, count, digits);
    } else if (point >= count) {
        buffer_printf(out, "%.*s%.*s", count, digits, point - count, zeros);
    } else {
        buffer_printf(out, "%.*s.%.*s", point, digits, count - point, digits + point);
    }
}

static void write_real(buffer *out, const char *key, double value, bool is_float)
{
    if (!isfinite(value)) {
        json_write_null(out, key);
    } else if (value == 0) {
        json_write_raw(out, key, bytes_of(signbit(value) ? "-0.0" : "0"));
    } else {
        decimal number;
        find_fewest_digits(value, is_float, &number);
        json_write_raw(out, key, bytes_of(number.negative ? "-" : ""));
        append_decimal(out, &number);
    }
}

void json_write_float(buffer *out, const char *key, float value)
{
    write_real(out, key, value, true);
}

void json_write_double(buffer *out, const char *key, double value)
{
    write_real(out, key, value, false);
}
