/* Four floats at a time. Every operation is one that IEEE 754 defines exactly, so the SSE2 form and
 * the plain one give the same bits. RP_PLAIN_LANES chooses the plain form on any CPU. */
#ifndef RUNPROOF_WORLD_LANES_H
#define RUNPROOF_WORLD_LANES_H

#include "../core/inline.h"
#include "runproof/math.h"

#include <string.h>

enum {
    RP__LANES = 4,
    RP__ALL_LANES = 15
};

#if defined(__SSE2__) && !defined(RP_PLAIN_LANES)
#include <emmintrin.h>

typedef __m128 rp__lanes;

#define RP__LANEWISE(name, instruction, plain)             \
    static inline rp__lanes name(rp__lanes a, rp__lanes b) \
    {                                                      \
        return instruction(a, b);                          \
    }

static inline rp__lanes rp__lanes_of(float a, float b, float c, float d)
{
    return _mm_setr_ps(a, b, c, d);
}

/* A bit for each lane in which a < b. */
static inline unsigned rp__less(rp__lanes a, rp__lanes b)
{
    return (unsigned)_mm_movemask_ps(_mm_cmplt_ps(a, b));
}

/* Whether a < b and c < d in every lane. */
static inline bool rp__all_less(rp__lanes a, rp__lanes b, rp__lanes c, rp__lanes d)
{
    return _mm_movemask_ps(_mm_and_ps(_mm_cmplt_ps(a, b), _mm_cmplt_ps(c, d))) == RP__ALL_LANES;
}

static inline rp__lanes rp__magnitude(rp__lanes a)
{
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), a);
}

/* The magnitude of a with the sign of b. */
static inline rp__lanes rp__with_sign(rp__lanes a, rp__lanes b)
{
    return _mm_or_ps(rp__magnitude(a), _mm_and_ps(_mm_set1_ps(-0.0f), b));
}

static inline float rp__greatest(rp__lanes a)
{
    a = _mm_max_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_max_ss(a, _mm_shuffle_ps(a, a, 1)));
}

static inline float rp__least(rp__lanes a)
{
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_shuffle_ps(a, a, 1)));
}

/* Each lane takes the value of the one before it. */
static inline rp__lanes rp__shifted(rp__lanes a)
{
    return _mm_shuffle_ps(a, a, _MM_SHUFFLE(2, 1, 0, 0));
}

/* The first three lanes, or the last three, as a point. */
static inline rp__lanes rp__first_three(rp__lanes a)
{
    return _mm_shuffle_ps(a, a, _MM_SHUFFLE(2, 2, 1, 0));
}

static inline rp__lanes rp__last_three(rp__lanes a)
{
    return _mm_shuffle_ps(a, a, _MM_SHUFFLE(3, 3, 2, 1));
}

/* The X and Z of one point, then of another. */
static inline rp__lanes rp__footprint(rp__lanes a, rp__lanes b)
{
    return _mm_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
}

/* Every lane must fit. */
static inline void rp__truncate(rp__lanes a, int32_t whole[RP__LANES])
{
    __m128i converted = _mm_cvttps_epi32(a);
    memcpy(whole, &converted, sizeof converted);
}

static inline bool rp__same_wholes(const int32_t a[RP__LANES], const int32_t b[RP__LANES])
{
    __m128i same =
        _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)a), _mm_loadu_si128((const __m128i *)b));
    return _mm_movemask_ps(_mm_castsi128_ps(same)) == RP__ALL_LANES;
}

#else

typedef struct rp__lanes {
    float lane[RP__LANES];
} rp__lanes;

#define RP__LANEWISE(name, instruction, plain)                    \
    static inline rp__lanes name(rp__lanes left, rp__lanes right) \
    {                                                             \
        for (int i = 0; i < RP__LANES; i++) {                     \
            float a = left.lane[i];                               \
            float b = right.lane[i];                              \
            left.lane[i] = (plain);                               \
        }                                                         \
        return left;                                              \
    }

static inline rp__lanes rp__lanes_of(float a, float b, float c, float d)
{
    rp__lanes lanes = {{a, b, c, d}};
    return lanes;
}

static inline unsigned rp__less(rp__lanes a, rp__lanes b)
{
    unsigned bits = 0;
    for (int i = 0; i < RP__LANES; i++) {
        bits |= (unsigned)(a.lane[i] < b.lane[i]) << i;
    }
    return bits;
}

static inline bool rp__all_less(rp__lanes a, rp__lanes b, rp__lanes c, rp__lanes d)
{
    return (rp__less(a, b) & rp__less(c, d)) == RP__ALL_LANES;
}

static inline rp__lanes rp__magnitude(rp__lanes a)
{
    for (int i = 0; i < RP__LANES; i++) {
        a.lane[i] = rp_abs(a.lane[i]);
    }
    return a;
}

RP__LANEWISE(rp__with_sign, none, signbit(b) ? -rp_abs(a) : rp_abs(a))

static inline float rp__greatest(rp__lanes a)
{
    return rp_max(rp_max(a.lane[0], a.lane[2]), rp_max(a.lane[1], a.lane[3]));
}

static inline float rp__least(rp__lanes a)
{
    return rp_min(rp_min(a.lane[0], a.lane[2]), rp_min(a.lane[1], a.lane[3]));
}

static inline rp__lanes rp__shifted(rp__lanes a)
{
    return rp__lanes_of(a.lane[0], a.lane[0], a.lane[1], a.lane[2]);
}

static inline rp__lanes rp__first_three(rp__lanes a)
{
    return rp__lanes_of(a.lane[0], a.lane[1], a.lane[2], a.lane[2]);
}

static inline rp__lanes rp__last_three(rp__lanes a)
{
    return rp__lanes_of(a.lane[1], a.lane[2], a.lane[3], a.lane[3]);
}

static inline rp__lanes rp__footprint(rp__lanes a, rp__lanes b)
{
    return rp__lanes_of(a.lane[0], a.lane[2], b.lane[0], b.lane[2]);
}

static inline void rp__truncate(rp__lanes a, int32_t whole[RP__LANES])
{
    for (int i = 0; i < RP__LANES; i++) {
        whole[i] = (int32_t)a.lane[i];
    }
}

static inline bool rp__same_wholes(const int32_t a[RP__LANES], const int32_t b[RP__LANES])
{
    return memcmp(a, b, RP__LANES * sizeof *a) == 0;
}

#endif

RP__LANEWISE(rp__plus, _mm_add_ps, a + b)
RP__LANEWISE(rp__minus, _mm_sub_ps, a - b)
RP__LANEWISE(rp__times, _mm_mul_ps, (a * b))
RP__LANEWISE(rp__over, _mm_div_ps, a / b)
RP__LANEWISE(rp__lower, _mm_min_ps, rp_min(a, b))
RP__LANEWISE(rp__higher, _mm_max_ps, rp_max(a, b))

static inline rp__lanes rp__every(float value)
{
    return rp__lanes_of(value, value, value, value);
}

/* To either side of 0. NaN gives the lower limit. */
static inline rp__lanes rp__clamp(rp__lanes a, float limit)
{
    return rp__lower(rp__higher(a, rp__every(-limit)), rp__every(limit));
}

static inline rp__lanes rp__load(const void *four_floats)
{
    rp__lanes lanes;
    memcpy(&lanes, four_floats, sizeof lanes);
    return lanes;
}

/* A point in lanes is x, y, z and z again. */
static inline rp__lanes rp__spread(rp_vec3 vector)
{
    return rp__lanes_of(vector.x, vector.y, vector.z, vector.z);
}

static inline rp_vec3 rp__vector_of(rp__lanes lanes)
{
    float values[RP__LANES];
    memcpy(values, &lanes, sizeof values);
    return rp_vec(values[0], values[1], values[2]);
}

/* A box made ready for testing against many. An rp_box is six floats in a row, so its first four
 * and its last four are compared whole, with one lane of each that always passes. */
typedef struct rp__region {
    rp__lanes above; /* max x, y, z, and infinity */
    rp__lanes below; /* minus infinity, and min x, y, z */
} rp__region;

static inline rp__region rp__region_of(rp_box box)
{
    rp__region region = {rp__lanes_of(box.max.x, box.max.y, box.max.z, FLT_MAX),
                         rp__lanes_of(-FLT_MAX, box.min.x, box.min.y, box.min.z)};
    return region;
}

static inline rp__region rp__region_between(rp__lanes min, rp__lanes max)
{
    rp__region region = {rp__plus(max, rp__lanes_of(0, 0, 0, FLT_MAX)),
                         rp__minus(rp__shifted(min), rp__lanes_of(FLT_MAX, 0, 0, 0))};
    return region;
}

static inline rp__lanes rp__box_front(const rp_box *box)
{
    return rp__load(box);
}

static inline rp__lanes rp__box_back(const rp_box *box)
{
    return rp__load((const char *)box + sizeof *box - sizeof(rp__lanes));
}

/* The same as rp_box_overlaps. */
static inline bool rp__region_overlaps(const rp__region *region, const rp_box *box)
{
    return rp__all_less(rp__box_front(box), region->above, region->below, rp__box_back(box));
}

static inline bool rp__region_contains(const rp__region *outer, const rp__region *inner)
{
    return (rp__less(outer->above, inner->above) | rp__less(inner->below, outer->below)) == 0;
}

static inline rp__region rp__region_grown(const rp__region *region, float margin)
{
    rp__region grown = {rp__plus(region->above, rp__every(margin)),
                        rp__minus(region->below, rp__every(margin))};
    return grown;
}

static inline rp_box rp__box_union(rp_box a, rp_box b)
{
    return (rp_box){{rp_min(a.min.x, b.min.x), rp_min(a.min.y, b.min.y), rp_min(a.min.z, b.min.z)},
                    {rp_max(a.max.x, b.max.x), rp_max(a.max.y, b.max.y), rp_max(a.max.z, b.max.z)}};
}

static inline rp_box rp__box_grown(rp_box box, rp_vec3 margin)
{
    return (rp_box){rp_sub(box.min, margin), rp_add(box.max, margin)};
}

/* The index of the lowest bit that is set; there must be one. */
static inline uint32_t rp__lowest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    while ((bits >> index & 1) == 0) {
        index++;
    }
    return index;
#endif
}

#endif
