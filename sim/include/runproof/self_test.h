/* Says whether this build, on this thread, computes as every other does. A client calls
 * rp_self_test before it records: plug-ins and drivers can change the floating-point mode. */
#ifndef RUNPROOF_SELF_TEST_H
#define RUNPROOF_SELF_TEST_H

#include "runproof/error.h"
#include "runproof/math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Inline, so that it is compiled with the flags of the code that it vouches for. */
static inline bool rp_self_test_arithmetic(const char *what, rp_error *error)
{
    volatile float one = 1.0f;
    volatile float ulp = FLT_EPSILON;
    volatile float least_normal = FLT_MIN;

    volatile float rounds_down = one + ulp * 0.25f;
    volatile float rounds_up = one + ulp * 0.75f;
    if (rounds_down != 1.0f || rounds_up != 1.0f + FLT_EPSILON) {
        return rp_fail(error, "this thread does not round to nearest");
    }
    volatile float subnormal = least_normal * 0.5f;
    if (subnormal * 2.0f != FLT_MIN) {
        return rp_fail(error, "this thread flushes subnormal numbers to zero");
    }
    /* The product is 1 - ulp * ulp, which rounds to 1 unless it is fused with the subtraction. */
    volatile float above = one + ulp;
    volatile float below = one - ulp;
    if (above * below - one != 0.0f) {
        return rp_fail(error, "%s fuses multiply and add; compile with -ffp-contract=off", what);
    }
    return true;
}

RP_API bool rp_self_test_library(rp_error *error);

/* Returns false, with the cause, if digests made here would diverge. Call it from a file that is
 * compiled as the game's simulation is, on the thread that steps. */
static inline bool rp_self_test(rp_error *error)
{
    return rp_self_test_arithmetic("the game", error) && rp_self_test_library(error);
}

#ifdef __cplusplus
}
#endif

#endif
