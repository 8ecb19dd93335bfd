/* Names that people type, in the one form in which they are compared. */
#ifndef SERVER_BOARDS_NAMES_H
#define SERVER_BOARDS_NAMES_H

#include "proto/base/reason.h"

/* Appends UTF-8 `name` in Unicode's NFKC, without invisible characters or outer spaces. */
void name_append_normal_form(buffer *out, const char *name);

/* Refuses with `malformed` a normal form that is blank, or that a URL's path cannot hold. */
bool name_check_normal_form(const char *normal_form, reason *why);

#endif
