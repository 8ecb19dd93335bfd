/* The kit's memory, and what its public functions hand back. */
#ifndef KITS_C_MEMORY_H
#define KITS_C_MEMORY_H

#include "kits/c/runproof_kit.h"
#include "proto/base/reason.h"

void *kit_reallocate(void *block, size_t size);
void *kit_allocate_zeroed(size_t size);

/* Copies the message to `error`, which may be NULL, and returns false. */
bool kit_fail(rpk_error *error, const reason *why);
bool kit_fail_out_of_memory(rpk_error *error);

/* Hands the buffer's text to the caller. If the buffer failed, frees it and returns NULL. */
char *kit_take_text(buffer *text, size_t *size, rpk_error *error);

#endif
