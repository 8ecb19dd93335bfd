/* Formats text into a fixed array as rp_fail describes. What does not fit is dropped. */
#ifndef RUNPROOF_CORE_FORMAT_H
#define RUNPROOF_CORE_FORMAT_H

#include "runproof/error.h"

#include <stdarg.h>

typedef struct rp__text {
    char *at;
    char *end;
} rp__text;

/* Neither writes a NUL. */
void rp__text_put(rp__text *out, const char *string);
void rp__text_format(rp__text *out, const char *format, va_list arguments);

/* rp_fail, for a function that has a format and arguments of its own. */
bool rp__fail_list(rp_error *error, const char *format, va_list arguments);

#endif
