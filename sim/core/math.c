/* Trigonometry from + - * / alone, because every libm rounds differently. */
#include "trigonometry.h"

#define LARGEST_ANGLE 100000.0f
#define TAN_EIGHTH_PI 0.41421356f

/* Pi/2 in three parts. The first two have few bits, so their multiples are exact. */
#define HALF_PI_HIGH 1.5703125f
#define HALF_PI_MIDDLE 4.837512969970703125e-4f
#define HALF_PI_LOW 7.5497899548918822e-8f

static float usable(float angle)
{
    return rp_abs(angle) <= LARGEST_ANGLE ? angle : 0.0f;
}

static float less_quarter_turns(float angle, int32_t quarters)
{
    float count = (float)quarters;
    return angle - count * HALF_PI_HIGH - count * HALF_PI_MIDDLE - count * HALF_PI_LOW;
}

/* The Taylor series, which are short enough within an eighth of a turn. */
static float small_sin(float x)
{
    float x2 = x * x;
    float tail = -1.0f / 6 + x2 * (1.0f / 120 + x2 * (-1.0f / 5040 + x2 * (1.0f / 362880)));
    return x + x * x2 * tail;
}

static float small_cos(float x)
{
    float x2 = x * x;
    float tail = 1.0f / 24 + x2 * (-1.0f / 720 + x2 * (1.0f / 40320 + x2 * (-1.0f / 3628800)));
    return 1.0f - (0.5f * x2 - x2 * x2 * tail);
}

static float small_atan(float x)
{
    float x2 = x * x;
    float tail = -1.0f / 11 + x2 * (1.0f / 13 + x2 * (-1.0f / 15 + x2 * (1.0f / 17)));
    tail = -1.0f / 3 + x2 * (1.0f / 5 + x2 * (-1.0f / 7 + x2 * (1.0f / 9 + x2 * tail)));
    return x + x * x2 * tail;
}

rp__sin_cos rp__sin_cos_of(float angle)
{
    angle = usable(angle);
    int32_t quarters = rp_round(angle * (2.0f / RP_PI));
    float rest = less_quarter_turns(angle, quarters);
    uint32_t quadrant = (uint32_t)quarters;
    float sine = small_sin(rest);
    float cosine = small_cos(rest);
    rp__sin_cos both =
        (quadrant & 1) != 0 ? (rp__sin_cos){cosine, -sine} : (rp__sin_cos){sine, cosine};
    return (quadrant & 2) != 0 ? (rp__sin_cos){-both.sine, -both.cosine} : both;
}

float rp_sin(float angle)
{
    return rp__sin_cos_of(angle).sine;
}

float rp_cos(float angle)
{
    return rp__sin_cos_of(angle).cosine;
}

float rp_atan2(float y, float x)
{
    float across = rp_abs(x);
    float up = rp_abs(y);
    if (!(across + up > 0.0f)) {
        return 0.0f;
    }
    float slope = rp_clamp(rp_min(across, up) / rp_max(across, up), 0.0f, 1.0f);
    float angle = slope > TAN_EIGHTH_PI ? RP_PI / 4 + small_atan((slope - 1.0f) / (slope + 1.0f))
                                        : small_atan(slope);
    if (up > across) {
        angle = RP_PI / 2 - angle;
    }
    if (x < 0.0f) {
        angle = RP_PI - angle;
    }
    return y < 0.0f ? -angle : angle;
}

float rp_wrap_angle(float angle)
{
    if (rp_abs(angle) <= RP_PI) {
        return angle;
    }
    angle = usable(angle);
    int32_t turns = rp_round(angle * (0.5f / RP_PI));
    return rp_clamp(less_quarter_turns(angle, 4 * turns), -RP_PI, RP_PI);
}
