/* The allocator hook, and what the public functions hand back. */
#include "kits/c/src/memory.h"

#include "runproof/version.h"

#include <stdio.h>
#include <stdlib.h>

static rpk_reallocate *game_reallocate;
static void *game_allocator;

const char *rpk_version(void)
{
    return RP_VERSION;
}

void rpk_set_allocator(rpk_reallocate *reallocate, void *context)
{
    game_reallocate = reallocate;
    game_allocator = context;
}

void *kit_reallocate(void *block, size_t size)
{
    return game_reallocate ? game_reallocate(game_allocator, block, size) : realloc(block, size);
}

void *kit_allocate_zeroed(size_t size)
{
    void *block = kit_reallocate(NULL, size);
    return block ? memset(block, 0, size) : NULL;
}

void rpk_free(void *block)
{
    if (!game_reallocate) {
        free(block);
    } else if (block) {
        game_reallocate(game_allocator, block, 0);
    }
}

bool kit_fail(rpk_error *error, const reason *why)
{
    if (error) {
        snprintf(error->message, sizeof error->message, "%s", why->message);
    }
    return false;
}

bool kit_fail_out_of_memory(rpk_error *error)
{
    reason why;
    refuse_out_of_memory(&why);
    return kit_fail(error, &why);
}

char *kit_take_text(buffer *text, size_t *size, rpk_error *error)
{
    if (!buffer_reserve(text, 0)) {
        buffer_free(text);
        kit_fail_out_of_memory(error);
        return NULL;
    }
    if (size) {
        *size = text->size;
    }
    return text->data;
}
