/* The memory that all uploads and their decoding may hold at once. Safe from any thread. */
#ifndef PROTO_BASE_BUDGET_H
#define PROTO_BASE_BUDGET_H

#include <stdbool.h>
#include <stddef.h>

typedef struct budget budget;

/* `headroom` is the part of `total` that only budget_wait may use, so that queued uploads can never
 * keep one of them from being decoded. Returns NULL if out of memory. */
budget *budget_create(size_t total, size_t headroom);
void budget_destroy(budget *memory);

/* Takes `size` bytes if they are free now. Never blocks. */
bool budget_take(budget *memory, size_t size);

/* Takes `size` bytes, waiting some seconds for others to give theirs back. */
bool budget_wait(budget *memory, size_t size);

void budget_give(budget *memory, size_t size);
size_t budget_used(budget *memory);

#endif
