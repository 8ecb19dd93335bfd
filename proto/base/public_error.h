/* What the public functions of proto/ hand back: errors as rp_error and text from malloc. */
#ifndef PROTO_BASE_PUBLIC_ERROR_H
#define PROTO_BASE_PUBLIC_ERROR_H

#include "proto/base/reason.h"
#include "runproof/error.h"

/* Each copies the failure across and returns false. Running out of memory stays what it is. */
bool error_from_reason(rp_error *error, const reason *why);
bool reason_from_error(reason *why, reason_code code, const rp_error *error);

/* The buffer's text, which the caller frees; NULL, with the buffer freed, if it failed. */
char *buffer_take_text(buffer *text, size_t *size, rp_error *error);

#endif
