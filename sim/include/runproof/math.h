/* Arithmetic that gives the same bits on every CPU: float32 with + - * / and the square root.
 * Metres, seconds and radians; Y is up. Compile everything that steps with -ffp-contract=off. */
#ifndef RUNPROOF_MATH_H
#define RUNPROOF_MATH_H

#include "runproof/base.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                   \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "runproof: fast math changes results; build without it"
#endif
/* 16 and 32 only say how types narrower than float are evaluated. */
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16 && FLT_EVAL_METHOD != 32
#error "runproof: excess precision changes results; on 32-bit x86 use -msse2 -mfpmath=sse"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "runproof: digests and cooked levels need a little-endian CPU"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define RP_PI 3.14159265f

typedef struct rp_vec3 {
    float x, y, z;
} rp_vec3;

/* An axis-aligned box. */
typedef struct rp_box {
    rp_vec3 min, max;
} rp_box;

/* Within 2e-7 of the true value for angles up to 1,000. Beyond 100,000 an angle counts as 0. */
RP_API float rp_sin(float angle);
RP_API float rp_cos(float angle);

/* In [-pi, pi], within 4e-7; 0 for (0, 0). */
RP_API float rp_atan2(float y, float x);

/* The same direction in [-pi, pi]. */
RP_API float rp_wrap_angle(float angle);

static inline float rp_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float rp_max(float a, float b)
{
    return a > b ? a : b;
}

static inline float rp_abs(float value)
{
    return rp_max(value, -value) + 0.0f;
}

/* NaN gives `low`. */
static inline float rp_clamp(float value, float low, float high)
{
    return rp_min(rp_max(value, low), high);
}

/* Towards zero, and clamped: a cast that overflows differs between CPUs. */
static inline int32_t rp_truncate(float value)
{
    return (int32_t)rp_clamp(value, -2147483520.0f, 2147483520.0f);
}

static inline int32_t rp_floor(float value)
{
    int32_t whole = rp_truncate(value);
    return (float)whole > value ? whole - 1 : whole;
}

static inline int32_t rp_round(float value)
{
    return rp_floor(value + 0.5f);
}

static inline rp_vec3 rp_vec(float x, float y, float z)
{
    rp_vec3 vector = {x, y, z};
    return vector;
}

static inline rp_vec3 rp_add(rp_vec3 a, rp_vec3 b)
{
    return rp_vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline rp_vec3 rp_sub(rp_vec3 a, rp_vec3 b)
{
    return rp_vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline rp_vec3 rp_scale(rp_vec3 a, float factor)
{
    return rp_vec(a.x * factor, a.y * factor, a.z * factor);
}

static inline float rp_dot(rp_vec3 a, rp_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rp_vec3 rp_cross(rp_vec3 a, rp_vec3 b)
{
    return rp_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float rp_length(rp_vec3 a)
{
    return sqrtf(rp_dot(a, a));
}

/* A vector too short to have a direction gives zero. */
static inline rp_vec3 rp_normalize(rp_vec3 a)
{
    float length = rp_length(a);
    return length > 1e-12f ? rp_scale(a, 1.0f / length) : rp_vec(0, 0, 0);
}

static inline rp_vec3 rp_lerp(rp_vec3 from, rp_vec3 to, float alpha)
{
    return rp_add(from, rp_scale(rp_sub(to, from), alpha));
}

static inline rp_box rp_box_around(rp_vec3 centre, rp_vec3 half)
{
    rp_box box = {rp_sub(centre, half), rp_add(centre, half)};
    return box;
}

static inline rp_vec3 rp_box_centre(rp_box box)
{
    return rp_scale(rp_add(box.min, box.max), 0.5f);
}

/* Boxes that only touch do not overlap. */
static inline bool rp_box_overlaps(rp_box a, rp_box b)
{
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.z < b.max.z && b.min.z < a.max.z &&
           a.min.y < b.max.y && b.min.y < a.max.y;
}

#ifdef __cplusplus
}
#endif

#endif
