/* A step is a list of changes, and then a zero. A change is two numbers of seven bits a byte: how
 * far its word lies past the one changed before, and what was added to the word, with the sign in
 * the lowest bit. A counter or a slowly moving float thus takes two to four bytes. */
#include "history.h"

#include "../core/tables.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORD = sizeof(uint32_t),
    MORE_BYTES = 0x80,
    BITS_A_BYTE = 7,
    LONGEST_CHANGE = 10,
    /* Runs of this many words are passed over with one comparison if nothing in them changed. */
    LONG_RUN = 256,
    FIRST_CAPACITY = 16 * 1024
};

/* Words of the state, counted from its start. The span may end in a list or a pool, of which only
 * the items in use are looked at. */
struct rp__history_span {
    uint32_t first;
    uint32_t end; /* without those items */
    uint32_t count_word;
    uint32_t item_words; /* 0 if there is no list */
};

/* Returns the count of spans so far. `spans` is NULL to only count them. */
static uint32_t find_lists(const rp_field *table, uint32_t offset, rp__history_span *spans,
                           uint32_t count)
{
    for (const rp_field *field = table; field->name != NULL; field++) {
        uint32_t at = offset + field->offset;
        for (uint32_t i = 0; field->type == RP_FIELD_STRUCT && i < rp_field_capacity(field); i++) {
            count = find_lists(field->fields, at + i * field->item_size, spans, count);
        }
        if (rp__field_is_collection(field) && spans != NULL) {
            spans[count].end = (at + rp_field_items_offset(field)) / WORD;
            spans[count].count_word = at / WORD;
            spans[count].item_words = field->item_size / WORD;
            spans[count + 1].first = (at + field->size) / WORD;
        }
        count += rp__field_is_collection(field);
    }
    return count;
}

static bool set_up(rp__history *history, const rp_world *world)
{
    size_t state_size = rp_state_size(world);
    uint32_t span_count = find_lists(rp_state_sections(world), 0, NULL, 0) + 1;
    size_t fixed_size = state_size + span_count * sizeof *history->spans;
    history->latest = fixed_size < history->budget ? calloc(1, fixed_size) : NULL;
    if (history->latest == NULL) {
        return false;
    }
    memcpy(history->latest, history->start, state_size);
    history->spans = (rp__history_span *)(history->latest + state_size / WORD);
    history->span_count = span_count;
    find_lists(rp_state_sections(world), 0, history->spans, 0);
    history->spans[span_count - 1].end = (uint32_t)(state_size / WORD);
    history->room = history->budget - fixed_size;
    return true;
}

static bool grow(rp__history *history)
{
    size_t left = history->room - history->capacity;
    size_t more = history->capacity + FIRST_CAPACITY;
    if (left < LONGEST_CHANGE) {
        return false;
    }
    size_t capacity = history->capacity + (more < left ? more : left);
    uint8_t *changes = realloc(history->changes, capacity);
    if (changes == NULL) {
        return false;
    }
    history->changes = changes;
    history->capacity = capacity;
    return true;
}

static bool make_room(rp__history *history)
{
    return history->capacity - history->size >= LONGEST_CHANGE || grow(history);
}

static uint8_t *put_number(uint8_t *at, uint32_t number)
{
    for (; number >= MORE_BYTES; number >>= BITS_A_BYTE) {
        *at++ = (uint8_t)(number | MORE_BYTES);
    }
    *at++ = (uint8_t)number;
    return at;
}

static uint32_t take_number(const uint8_t **at)
{
    uint32_t number = 0;
    for (int shift = 0;; shift += BITS_A_BYTE) {
        uint32_t byte = *(*at)++;
        number |= (byte & (MORE_BYTES - 1)) << shift;
        if (byte < MORE_BYTES) {
            return number;
        }
    }
}

/* `passed` counts the words through the last one that this step has changed. */
static bool add_words(rp__history *history, const uint8_t *state, uint32_t first, uint32_t end,
                      uint32_t *passed)
{
    uint32_t *latest = history->latest;
    if (memcmp(latest + first, state + first * WORD, (end - first) * WORD) == 0) {
        return true;
    }
    for (uint32_t word = first; word < end; word++) {
        uint32_t now;
        memcpy(&now, state + word * WORD, WORD);
        if (now == latest[word]) {
            continue;
        }
        if (!make_room(history)) {
            return false;
        }
        uint32_t added = now - latest[word];
        uint8_t *at = put_number(history->changes + history->size, word + 1 - *passed);
        at = put_number(at, added > INT32_MAX ? ~(added << 1) : added << 1);
        history->size = (size_t)(at - history->changes);
        latest[word] = now;
        *passed = word + 1;
    }
    return true;
}

static bool add_step(rp__history *history, const uint8_t *state)
{
    uint32_t passed = 0;
    for (uint32_t i = 0; i < history->span_count; i++) {
        const rp__history_span *span = &history->spans[i];
        /* Items that have just been removed count too, since their slots were cleared. */
        uint32_t count;
        memcpy(&count, state + span->count_word * WORD, WORD);
        uint32_t count_before = history->latest[span->count_word];
        uint32_t end = span->end + span->item_words * (count > count_before ? count : count_before);
        for (uint32_t first = span->first; first < end; first += LONG_RUN) {
            if (!add_words(history, state, first, end - first < LONG_RUN ? end : first + LONG_RUN,
                           &passed)) {
                return false;
            }
        }
    }
    if (!make_room(history)) {
        return false;
    }
    history->changes[history->size++] = 0;
    return true;
}

void rp__history_add(rp__history *history, const rp_world *world, uint32_t step)
{
    if (step != history->steps + 1) {
        return;
    }
    if (history->latest == NULL && !set_up(history, world)) {
        return;
    }
    /* What a step that does not fit leaves behind is put right by rp__history_cut. */
    history->steps += add_step(history, rp_state_data(world));
}

/* Returns the size of the changes that it has made. */
static size_t unfold(const rp__history *history, const rp_world *world, uint32_t steps,
                     uint32_t *words)
{
    memcpy(words, history->start, rp_state_size(world));
    const uint8_t *at = history->changes;
    for (uint32_t step = 0; step < steps; step++) {
        for (uint32_t passed = 0, distance; (distance = take_number(&at)) != 0;) {
            uint32_t number = take_number(&at);
            passed += distance;
            words[passed - 1] += (number & 1) != 0 ? ~(number >> 1) : number >> 1;
        }
    }
    return steps > 0 ? (size_t)(at - history->changes) : 0;
}

void rp__history_cut(rp__history *history, const rp_world *world, uint32_t steps)
{
    if (history->latest != NULL && steps <= history->steps) {
        history->size = unfold(history, world, steps, history->latest);
        history->steps = steps;
    }
}

void rp__history_read(const rp__history *history, const rp_world *world, uint32_t step,
                      void *snapshot)
{
    unfold(history, world, step, snapshot);
}

void rp__history_free(rp__history *history)
{
    free(history->latest);
    free(history->changes);
}
