/* Each step is two changes, one to the words and one to the shape. A change is the new count of
 * words, how many at the end have only moved, and then runs. A run is one word, with how many to
 * pass over in its high half and how many follow in its low half. A run of 0 ends the change. */
#include "kits/c/src/history.h"

#include "kits/c/src/memory.h"

enum {
    LONGEST_RUN = 0xffff,
    RUN_SHIFT = 16,
    BLOCK_COMPARED = 8
};

bool history_begin(state_history *history, size_t budget_bytes)
{
    *history = (state_history){.capacity = budget_bytes / WORD_SIZE};
    if (history->capacity == 0) {
        return true;
    }
    history->words = kit_reallocate(NULL, history->capacity * WORD_SIZE);
    return history->words != NULL;
}

void history_free(state_history *history)
{
    rpk_free(history->words);
}

static bool store_words(state_history *history, const uint32_t *words, size_t count)
{
    if (count > history->capacity - history->used) {
        return false;
    }
    memcpy(history->words + history->used, words, count * WORD_SIZE);
    history->used += count;
    return true;
}

static size_t skip_same_words(const uint32_t *old, const uint32_t *words, size_t at, size_t end)
{
    while (at + BLOCK_COMPARED <= end &&
           memcmp(old + at, words + at, BLOCK_COMPARED * WORD_SIZE) == 0) {
        at += BLOCK_COMPARED;
    }
    while (at < end && old[at] == words[at]) {
        at++;
    }
    return at;
}

static size_t count_same_at_end(const uint32_t *old_end, const uint32_t *end, size_t most)
{
    size_t same = 0;
    for (size_t next = BLOCK_COMPARED; next <= most; next += BLOCK_COMPARED) {
        if (memcmp(old_end - next, end - next, BLOCK_COMPARED * WORD_SIZE) != 0) {
            break;
        }
        same = next;
    }
    while (same < most && *(old_end - same - 1) == *(end - same - 1)) {
        same++;
    }
    return same;
}

/* Stores the first `count` new words. Those below `comparable` are left out where they are old. */
static bool store_runs(state_history *history, const uint32_t *old, size_t comparable,
                       const uint32_t *words, size_t count)
{
    for (size_t at = 0; at < count;) {
        size_t first = skip_same_words(
            old, words, at, at + LONGEST_RUN < comparable ? at + LONGEST_RUN : comparable);
        size_t end = first;
        while (end < count && end - first < LONGEST_RUN &&
               (end >= comparable || words[end] != old[end])) {
            end++;
        }
        uint32_t run = (uint32_t)((first - at) << RUN_SHIFT | (end - first));
        if (first < count &&
            !(store_words(history, &run, 1) && store_words(history, words + first, end - first))) {
            return false;
        }
        at = end;
    }
    return store_words(history, &(uint32_t){0}, 1);
}

static bool store_change(state_history *history, const buffer *before, const buffer *after)
{
    const uint32_t *old = words_of(before);
    const uint32_t *words = words_of(after);
    size_t old_count = before->size / WORD_SIZE;
    size_t count = after->size / WORD_SIZE;
    size_t shorter = old_count < count ? old_count : count;
    size_t moved = before == after ? count : 0;
    if (count != old_count && shorter > 0) {
        moved = count_same_at_end(old + old_count, words + count, shorter);
    }
    const uint32_t head[] = {(uint32_t)count, (uint32_t)moved};
    return store_words(history, head, 2) &&
           store_runs(history, old, shorter - moved, words, count - moved);
}

bool history_add(state_history *history, const capture *before, const capture *after)
{
    size_t used = history->used;
    const buffer *shape = after->shape.size > 0 ? &after->shape : &before->shape;
    if (!store_change(history, &before->words, &after->words) ||
        !store_change(history, &before->shape, shape)) {
        history->used = used;
        return false;
    }
    history->count++;
    return true;
}

/* Returns where the change ends, or NULL if memory ran out. */
static const uint32_t *apply_change(const uint32_t *change, buffer *target)
{
    size_t size = (size_t)change[0] * WORD_SIZE;
    size_t moved = (size_t)change[1] * WORD_SIZE;
    if (!buffer_reserve(target, size > target->size ? size - target->size : 0)) {
        return NULL;
    }
    if (size != target->size) {
        memmove(target->data + size - moved, target->data + target->size - moved, moved);
        target->size = size;
    }
    char *at = target->data;
    for (change += 2; *change != 0;) {
        size_t count = *change & LONGEST_RUN;
        at += (size_t)(*change >> RUN_SHIFT) * WORD_SIZE;
        memcpy(at, change + 1, count * WORD_SIZE);
        at += count * WORD_SIZE;
        change += 1 + count;
    }
    return change + 1;
}

size_t history_find(const state_history *history, uint32_t step, capture *state)
{
    const uint32_t *change = history->words;
    for (uint32_t i = 0; change && i <= step; i++) {
        change = apply_change(change, &state->words);
        change = change ? apply_change(change, &state->shape) : NULL;
    }
    return change ? (size_t)(change - history->words) : 0;
}
