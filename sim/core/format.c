/* printf's formats, written out here because printf follows the host's locale and is I/O. */
#include "format.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    NO_PRECISION = -1,
    DEFAULT_PRECISION = 6,
    BARE_G_DIGITS = 7,
    BARE_G_WHOLE_DIGITS = 12,
    /* No message is longer, so a width or a precision stops here. */
    LONGEST_FIELD = 512,
    /* The exact decimal value of a double has at most 767 digits that are not leading zeros. */
    MOST_DIGITS = 768,
    FRACTION_BITS = 52,
    EXPONENT_MASK = 0x7ff,
    EXPONENT_BIAS = 1023
};

typedef struct conversion {
    bool left, zeros, alternate;
    char positive_sign; /* '+', ' ' or NUL */
    int width;
    int precision;
    char length; /* 'H' stands for hh, and 'q' for ll */
    char letter;
} conversion;

/* The value 0.DIGITS times ten to the power of `point`, with the last digit first. */
typedef struct decimal {
    uint8_t digits[MOST_DIGITS + 1];
    int count;
    int point;
} decimal;

static void put_char(rp__text *out, char character)
{
    if (out->at < out->end) {
        *out->at++ = character;
    }
}

static void put_repeated(rp__text *out, char character, int count)
{
    for (; count > 0; count--) {
        put_char(out, character);
    }
}

void rp__text_put(rp__text *out, const char *string)
{
    while (*string != '\0') {
        put_char(out, *string++);
    }
}

static void put_digits(rp__text *out, uintmax_t value, unsigned base, int least_count)
{
    if (value != 0 || least_count > 0) {
        put_digits(out, value / base, base, least_count - 1);
        put_char(out, "0123456789abcdef"[value % base]);
    }
}

/* ---- Reading a conversion ---- */

static int read_count(const char **format, va_list *arguments)
{
    int count = 0;
    if (**format == '*') {
        (*format)++;
        count = va_arg(*arguments, int);
    }
    for (; **format >= '0' && **format <= '9'; (*format)++) {
        count = count > LONGEST_FIELD ? count : count * 10 + (**format - '0');
    }
    if (count < -LONGEST_FIELD) {
        return -LONGEST_FIELD;
    }
    return count > LONGEST_FIELD ? LONGEST_FIELD : count;
}

static bool is_one_of(char character, const char *set)
{
    return character != '\0' && strchr(set, character) != NULL;
}

/* `*format` points after the percent sign, and is left at the conversion's letter. */
static conversion read_conversion(const char **format, va_list *arguments)
{
    conversion spec = {.precision = NO_PRECISION};
    for (; is_one_of(**format, "-0#+ '"); (*format)++) {
        spec.left |= **format == '-';
        spec.zeros |= **format == '0';
        spec.alternate |= **format == '#';
        if (is_one_of(**format, "+ ") && spec.positive_sign != '+') {
            spec.positive_sign = **format;
        }
    }
    spec.width = read_count(format, arguments);
    if (spec.width < 0) {
        spec.left = true;
        spec.width = -spec.width;
    }
    if (**format == '.') {
        (*format)++;
        int precision = read_count(format, arguments);
        spec.precision = precision < 0 ? NO_PRECISION : precision;
    }
    if (is_one_of(**format, "hljztL")) {
        spec.length = *(*format)++;
    }
    if (is_one_of(spec.length, "hl") && **format == spec.length) {
        spec.length = *(*format)++ == 'h' ? 'H' : 'q';
    }
    spec.letter = **format;
    return spec;
}

/* ---- Integers ---- */

/* NOLINTBEGIN(bugprone-branch-clone): the types differ, though not on every platform. */
static uintmax_t read_integer(char length, bool is_signed, va_list *arguments)
{
    switch (length) {
    case 'H':
        return is_signed ? (uintmax_t)(signed char)va_arg(*arguments, int)
                         : (unsigned char)va_arg(*arguments, int);
    case 'h':
        return is_signed ? (uintmax_t)(short)va_arg(*arguments, int)
                         : (unsigned short)va_arg(*arguments, int);
    case 'l':
        return is_signed ? (uintmax_t)va_arg(*arguments, long) : va_arg(*arguments, unsigned long);
    case 'q':
        return va_arg(*arguments, unsigned long long);
    case 'j':
        return va_arg(*arguments, uintmax_t);
    case 'z':
    case 't':
        return is_signed ? (uintmax_t)va_arg(*arguments, ptrdiff_t) : va_arg(*arguments, size_t);
    default:
        return is_signed ? (uintmax_t)va_arg(*arguments, int) : va_arg(*arguments, unsigned);
    }
}
/* NOLINTEND(bugprone-branch-clone) */

static void put_sign(rp__text *prefix, const conversion *spec, bool is_negative)
{
    if (is_negative) {
        put_char(prefix, '-');
    } else if (spec->positive_sign != '\0') {
        put_char(prefix, spec->positive_sign);
    }
}

static void put_integer(rp__text *prefix, rp__text *body, conversion *spec, va_list *arguments)
{
    bool is_signed = is_one_of(spec->letter, "di");
    uintmax_t value = read_integer(spec->length, is_signed, arguments);
    int least_count = spec->precision == NO_PRECISION ? 1 : spec->precision;
    spec->zeros &= spec->precision == NO_PRECISION;
    if (is_signed) {
        bool is_negative = value > INTMAX_MAX;
        put_sign(prefix, spec, is_negative);
        put_digits(body, is_negative ? 0 - value : value, 10, least_count);
    } else if (spec->letter == 'u') {
        put_digits(body, value, 10, least_count);
    } else if (spec->letter == 'o') {
        bool is_marked = spec->alternate && (value != 0 || least_count == 0);
        rp__text_put(body, is_marked ? "0" : "");
        put_digits(body, value, 8, least_count - is_marked);
    } else {
        rp__text_put(prefix, spec->alternate && value != 0 ? "0x" : "");
        put_digits(body, value, 16, least_count);
    }
}

/* ---- Floating point ---- */

/* Multiplies the digits, taken as a whole number, by `factor` and adds `carry`. */
static void multiply(decimal *number, unsigned factor, uint64_t carry)
{
    for (int i = 0; i < number->count || carry != 0; i++) {
        if (i == number->count) {
            number->digits[number->count++] = 0;
            number->point++;
        }
        carry += number->digits[i] * factor;
        number->digits[i] = (uint8_t)(carry % 10);
        carry /= 10;
    }
}

/* Every digit of `mantissa` times two to the power of `exponent`. Half is five tenths. */
static void expand(decimal *number, uint64_t mantissa, int exponent)
{
    number->count = 0;
    number->point = mantissa == 0 ? 1 : 0;
    multiply(number, 1, mantissa);
    for (; mantissa != 0 && exponent > 0; exponent--) {
        multiply(number, 2, 0);
    }
    for (; mantissa != 0 && exponent < 0; exponent++) {
        multiply(number, 5, 0);
        number->point--;
    }
}

/* `place` counts from the first digit. There are zeros on both sides. */
static int digit_at(const decimal *number, int place)
{
    return place >= 0 && place < number->count ? number->digits[number->count - 1 - place] : 0;
}

static int significant_count(const decimal *number)
{
    int count = number->count;
    while (count > 0 && digit_at(number, count - 1) == 0) {
        count--;
    }
    return count;
}

/* Keeps the first `kept` digits. A tie goes to the even neighbour. */
static void round_to(decimal *number, int kept)
{
    if (kept >= number->count) {
        return;
    }
    int next = digit_at(number, kept);
    bool is_tie = next == 5 && significant_count(number) == kept + 1;
    bool goes_up = is_tie ? digit_at(number, kept - 1) % 2 == 1 : next >= 5;
    kept = kept < 0 ? 0 : kept;
    memmove(number->digits, number->digits + number->count - kept, (size_t)kept);
    number->count = kept;
    multiply(number, 1, goes_up);
}

/* Writes the digits before the place `point`, and `decimals` after it. */
static void put_places(rp__text *out, const decimal *number, int point, int decimals,
                       bool has_point)
{
    for (int place = point > 0 ? 0 : point - 1; place < point + decimals; place++) {
        rp__text_put(out, place == point ? "." : "");
        put_char(out, (char)('0' + digit_at(number, place)));
    }
    rp__text_put(out, has_point && decimals <= 0 ? "." : "");
}

static void put_exponent(rp__text *out, int exponent, bool is_bare)
{
    rp__text_put(out, exponent < 0 ? "e-" : is_bare ? "e" : "e+");
    put_digits(out, (unsigned)(exponent < 0 ? -exponent : exponent), 10, is_bare ? 1 : 2);
}

static void put_general(rp__text *out, const conversion *spec, decimal *number)
{
    bool is_bare = spec->precision == NO_PRECISION;
    int precision = spec->precision == 0 ? 1 : spec->precision;
    if (is_bare) {
        bool is_long = number->point > BARE_G_DIGITS && number->point <= BARE_G_WHOLE_DIGITS;
        precision = is_long ? number->point : BARE_G_DIGITS;
    }
    round_to(number, precision);
    int exponent = number->point - 1;
    bool is_fixed = exponent >= -4 && exponent < (is_bare ? BARE_G_WHOLE_DIGITS : precision);
    int point = is_fixed ? number->point : 1;
    int shown = spec->alternate ? precision : significant_count(number);
    put_places(out, number, point, shown > point ? shown - point : 0, spec->alternate);
    if (!is_fixed) {
        put_exponent(out, exponent, is_bare);
    }
}

static void put_double(rp__text *prefix, rp__text *body, conversion *spec, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t leading_one = UINT64_C(1) << FRACTION_BITS;
    uint64_t mantissa = bits & (leading_one - 1);
    int exponent = (int)(bits >> FRACTION_BITS) & EXPONENT_MASK;
    bool is_nan = exponent == EXPONENT_MASK && mantissa != 0;
    put_sign(prefix, spec, bits > INT64_MAX && !is_nan);
    if (exponent == EXPONENT_MASK) {
        spec->zeros = false;
        rp__text_put(body, is_nan ? "NaN" : "infinity");
        return;
    }
    mantissa |= exponent > 0 ? leading_one : 0;
    decimal number;
    expand(&number, mantissa, (exponent > 0 ? exponent : 1) - EXPONENT_BIAS - FRACTION_BITS);

    int decimals = spec->precision == NO_PRECISION ? DEFAULT_PRECISION : spec->precision;
    if (is_one_of(spec->letter, "fF")) {
        round_to(&number, number.point + decimals);
        put_places(body, &number, number.point, decimals, spec->alternate);
    } else if (is_one_of(spec->letter, "eE")) {
        round_to(&number, 1 + decimals);
        put_places(body, &number, 1, decimals, spec->alternate);
        put_exponent(body, number.point - 1, false);
    } else {
        /* Seventeen decimal digits tell every double apart, as %a's hexadecimal would. */
        spec->precision = is_one_of(spec->letter, "aA") ? 17 : spec->precision;
        put_general(body, spec, &number);
    }
}

/* ---- A whole format ---- */

static void put_string(rp__text *body, const conversion *spec, const char *string)
{
    string = string != NULL ? string : "(null)";
    for (int i = 0; i != spec->precision && body->at < body->end && string[i] != '\0'; i++) {
        put_char(body, string[i]);
    }
}

/* Zeros that fill a field go between its prefix, such as a sign, and its body. */
static void put_value(rp__text *prefix, rp__text *body, conversion *spec, va_list *arguments)
{
    if (is_one_of(spec->letter, "diuoxX")) {
        put_integer(prefix, body, spec, arguments);
    } else if (is_one_of(spec->letter, "fFeEgGaA")) {
        bool is_long = spec->length == 'L';
        put_double(prefix, body, spec,
                   is_long ? (double)va_arg(*arguments, long double) : va_arg(*arguments, double));
    } else if (spec->letter == 'c') {
        put_char(body, (char)va_arg(*arguments, int));
    } else if (spec->letter == 's' && spec->length == '\0') {
        put_string(body, spec, va_arg(*arguments, const char *));
    } else if (is_one_of(spec->letter, "psn")) {
        /* Wide text shows as its address, and %n writes nothing through its own. */
        rp__text_put(prefix, "0x");
        put_digits(body, (uintptr_t)va_arg(*arguments, void *), 16, 1);
    } else {
        put_char(body, spec->letter);
    }
}

static void put_conversion(rp__text *out, conversion spec, va_list *arguments)
{
    char prefix[sizeof "0x"] = {0};
    char body[LONGEST_FIELD + 1] = {0};
    rp__text prefix_out = {prefix, prefix + sizeof prefix - 1};
    rp__text body_out = {body, body + sizeof body - 1};
    put_value(&prefix_out, &body_out, &spec, arguments);

    int padding = spec.width - (int)(strlen(prefix) + strlen(body));
    char *first = out->at;
    put_repeated(out, ' ', spec.left || spec.zeros ? 0 : padding);
    rp__text_put(out, prefix);
    put_repeated(out, '0', spec.zeros && !spec.left ? padding : 0);
    rp__text_put(out, body);
    put_repeated(out, ' ', spec.left ? padding : 0);
    for (char *at = first; is_one_of(spec.letter, "XEG") && at < out->at; at++) {
        if (*at >= 'a' && *at <= 'z') {
            *at = (char)(*at - 'a' + 'A');
        }
    }
}

void rp__text_format(rp__text *out, const char *format, va_list arguments)
{
    va_list rest;
    va_copy(rest, arguments);
    for (; *format != '\0'; format++) {
        if (*format != '%' || format[1] == '\0') {
            put_char(out, *format);
            continue;
        }
        format++;
        conversion spec = read_conversion(&format, &rest);
        if (spec.letter == '\0') {
            break;
        }
        put_conversion(out, spec, &rest);
    }
    va_end(rest);
}
