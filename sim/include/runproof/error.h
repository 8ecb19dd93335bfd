/* Errors that answer a user: bad input is an ordinary result, with a message that names the place.
 */
#ifndef RUNPROOF_ERROR_H
#define RUNPROOF_ERROR_H

#include "runproof/base.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define RP_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define RP_PRINTF(text, first)
#endif

typedef struct rp_error {
    char message[512];
    bool out_of_memory; /* the input may be fine */
} rp_error;

/* Sets the message and returns false, so that a failing function can end with `return
 * rp_fail(...)`. `error` may be NULL. The format is printf's, in no locale, but for three things:
 * %g with no precision gives seven digits, and all those of a whole number below 1e12; %a is %.17g;
 * and %n and %ls print their pointer. */
RP_API bool rp_fail(rp_error *error, const char *format, ...) RP_PRINTF(2, 3);

/* Puts a place in front of the message that `error` holds, and returns false. */
RP_API bool rp_fail_within(rp_error *error, const char *format, ...) RP_PRINTF(2, 3);

RP_API bool rp_fail_out_of_memory(rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
