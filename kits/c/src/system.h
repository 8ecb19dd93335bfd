/* All that differs between Windows, POSIX and WASI: files and the standard streams. */
#ifndef KITS_C_SYSTEM_H
#define KITS_C_SYSTEM_H

#include "proto/base/reason.h"

#include <stdio.h>

/* Paths are UTF-8. Appends the file, and leaves errno as ENOENT if there is none. */
bool system_read_file(const char *path, buffer *out, reason *why);

/* Replaces the file in one move. Only its owner may read one that `is_private`. */
bool system_write_file(const char *path, bytes content, bool is_private, reason *why);

/* Returns a stream to where standard output led, and leads that to standard error instead. */
FILE *system_take_stdout(void);

#endif
