/* The live words of a state, and the values that an edit might have given them. */
#include "proto/runner/edits.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "proto/state/state.h"
#include "runproof/result.h"
#include "runproof/state.h"

#include <math.h>
#include <string.h>

enum {
    WORD_SIZE = sizeof(uint32_t),
    WORD_BITS = 32,
    MOST_LAST_BITS = 16,
    MOST_DRAWS = 1024,
    /* Whole numbers are tried in bands of magnitude: below 32, below 256, and so on to 2^32. */
    FIRST_BAND_END = 32,
    BAND_GROWTH = 8,
    BAND_COUNT = 10,
    /* A word's bands start this many rounds late for each reason to think it an unlikely target. */
    DELAY_NOT_A_CHANNEL = 1,
    DELAY_IN_LIST = 1,
    DELAY_SECTION_AGREES = 2,
    ROUND_COUNT = BAND_COUNT + DELAY_NOT_A_CHANNEL + DELAY_IN_LIST + DELAY_SECTION_AGREES
};

uint32_t state_word_value(const state_word *word, const void *state)
{
    return ((const uint32_t *)state)[word->offset / WORD_SIZE];
}

double state_word_number(const state_word *word, uint32_t value)
{
    rp_word bits = {.u32 = value};
    if (word->field->type == RP_FIELD_F32) {
        return bits.f32;
    }
    return word->field->type == RP_FIELD_I32 ? (double)bits.i32 : (double)bits.u32;
}

static bool is_number(const rp_field *field)
{
    return field->type == RP_FIELD_I32 || field->type == RP_FIELD_U32 ||
           field->type == RP_FIELD_F32;
}

bool state_word_encode(const state_word *word, double number, uint32_t *value)
{
    const rp_field *field = word->field;
    if (!is_number(field) || !(number >= field->min && number <= field->max)) {
        return false;
    }
    rp_word bits = {.f32 = (float)number};
    *value = field->type == RP_FIELD_F32 ? bits.u32 : (uint32_t)(int64_t)number;
    return true;
}

static bool has_rows(const rp_field *field)
{
    return field->columns > 1 && field->fields == NULL && field->type != RP_FIELD_BITS;
}

static void write_columns_within(buffer *reply, const rp_field *table, buffer *path)
{
    size_t size = path->size;
    for (const rp_field *field = table; field != NULL && field->name != NULL; field++) {
        path->size = size;
        buffer_printf(path, "%s%s", size > 0 ? "." : "", field->name);
        if (has_rows(field) && !path->failed) {
            json_write_integer(reply, path->data, field->columns);
        }
        buffer_append_text(path, field->type == RP_FIELD_POOL ? ".items" : "");
        buffer_append_text(path, field->size != field->item_size ? "[]" : "");
        write_columns_within(reply, field->fields, path);
    }
}

void write_columns(buffer *reply, const rp_game *game)
{
    buffer path = {0};
    json_begin_object(reply, "columns");
    write_columns_within(reply, game->sections, &path);
    for (const rp_use *use = game->modules; use != NULL && use->module != NULL; use++) {
        path.size = 0;
        buffer_append_text(&path, use->module->name);
        write_columns_within(reply, use->module->fields, &path);
    }
    json_end_object(reply);
    reply->failed |= path.failed;
    buffer_free(&path);
}

/* Appends the path of the word at `offset`, and returns where its value begins: a set of bits is
 * one value. */
static uint32_t locate(const rp_field *table, uint32_t offset, buffer *path)
{
    const rp_field *field = table;
    while (offset >= field->offset + field->size) {
        field++;
    }
    uint32_t items = field->offset + rp_field_items_offset(field);
    uint32_t index = (offset - items) / field->item_size;
    uint32_t item = items + index * field->item_size;
    buffer_printf(path, "%s%s", path->size > 0 ? "." : "", field->name);
    if (has_rows(field)) {
        buffer_printf(path, "[%u][%u]", index / field->columns, index % field->columns);
    } else if (field->size != field->item_size) {
        buffer_printf(path, "%s[%u]", field->type == RP_FIELD_POOL ? ".items" : "", index);
    }
    return field->fields != NULL ? item + locate(field->fields, offset - item, path) : item;
}

void state_word_write_path(buffer *out, const rp_world *world, const state_word *word)
{
    buffer path = {0};
    locate(rp_state_sections(world), word->offset, &path);
    json_write_string(out, "path", buffer_bytes(&path));
    out->failed |= path.failed;
    buffer_free(&path);
}

void state_word_write_value(buffer *out, const char *key, const rp_world *world,
                            const state_word *word, const void *state)
{
    buffer text = {0};
    rp_field alone[2] = {*word->field};
    alone->name = key;
    alone->offset = locate(rp_state_sections(world), word->offset, &text);
    alone->size = alone->item_size;
    buffer_clear(&text);
    state_write(&text, NULL, alone, state);
    out->failed |= text.failed;
    if (!text.failed) {
        json_write_raw(out, key, json_member(buffer_bytes(&text), key));
    }
    buffer_free(&text);
}

/* Collects the live words within `field`, whose owner begins at `place.offset`. Those in lists go
 * to `words[1]`. The counts of lists are left alone, as no one edit can add or remove an item. */
static void collect_words(const rp_field *field, state_word place, const char *state,
                          buffer words[2])
{
    uint32_t start = place.offset + field->offset;
    place.field = field;
    place.in_list |= field->type == RP_FIELD_LIST || field->type == RP_FIELD_POOL;
    for (uint32_t index = 0; index < rp_field_count(field, state + start); index++) {
        place.offset = start + rp_field_items_offset(field) + index * field->item_size;
        if (field->type == RP_FIELD_POOL && state_word_value(&place, state) == 0) {
            continue;
        }
        if (field->fields != NULL) {
            for (const rp_field *member = field->fields; member->name != NULL; member++) {
                collect_words(member, place, state, words);
            }
            continue;
        }
        for (uint32_t end = place.offset + field->item_size; place.offset < end;
             place.offset += WORD_SIZE) {
            buffer_append(&words[place.in_list], &place, sizeof place);
        }
    }
}

/* The offers for one word. Each function below returns false once the search wants no more. */
typedef struct offers {
    const candidate_source *source;
    const state_word *word;
    uint32_t current;
    uint32_t previous;
    int round;
} offers;

static bool offer(const offers *to, uint32_t value)
{
    return value == to->current || to->source->try_value(to->source->context, to->word, value);
}

static bool offer_number(const offers *to, double number)
{
    uint32_t value;
    return !state_word_encode(to->word, number, &value) || offer(to, value);
}

static bool offer_both_signs(const offers *to, double number)
{
    return offer_number(to, number) && (number == 0 || offer_number(to, -number));
}

static bool offer_last_bits(const offers *to, int nearest, int farthest)
{
    float above = (float)state_word_number(to->word, to->current);
    float below = above;
    for (int distance = 1; distance <= farthest; distance++) {
        above = nextafterf(above, INFINITY);
        below = nextafterf(below, -INFINITY);
        if (distance >= nearest && !(offer_number(to, above) && offer_number(to, below))) {
            return false;
        }
    }
    return true;
}

static bool offer_draws(const offers *to, uint32_t from)
{
    rp_random random = {from};
    for (int draws = 1; draws <= MOST_DRAWS; draws++) {
        if (!offer(to, rp_random_next(&random))) {
            return false;
        }
    }
    return true;
}

static bool offer_flipped_flag(const offers *to)
{
    return to->word->field->type != RP_FIELD_BOOL || offer(to, !to->current);
}

static bool offer_nearest(const offers *to)
{
    rp_field_type type = to->word->field->type;
    if (type != RP_FIELD_BOOL && !offer(to, to->previous)) {
        return false;
    }
    return type != RP_FIELD_F32 || offer_last_bits(to, 1, 1);
}

static bool offer_by_type(const offers *to)
{
    const rp_field *field = to->word->field;
    bool goes_on = true;
    if (to->word->is_generator) {
        /* Drawing from the earlier state covers a client that drew less. */
        return offer_draws(to, to->current) &&
               (to->previous == to->current || offer_draws(to, to->previous));
    }
    switch (field->type) {
    case RP_FIELD_F32:
        return offer_last_bits(to, 2, MOST_LAST_BITS) && offer_number(to, -0.0);
    case RP_FIELD_ENUM:
        for (uint32_t value = 0; goes_on && rp_field_value_name(field, value) != NULL; value++) {
            goes_on = offer(to, value);
        }
        return goes_on;
    case RP_FIELD_BITS:
    case RP_FIELD_U32:
        for (int bit = 0; goes_on && bit < WORD_BITS; bit++) {
            uint32_t flipped = to->current ^ (1u << bit);
            goes_on = field->type == RP_FIELD_BITS ? offer(to, flipped) : offer_number(to, flipped);
        }
        return goes_on;
    case RP_FIELD_ENTITY:
        return offer(to, 0);
    default:
        return true;
    }
}

/* What a person types into a memory editor: 5000, 999999, 65535, or the end of the range. */
static bool offer_round_numbers(const offers *to)
{
    const rp_field *field = to->word->field;
    if (!is_number(field)) {
        return true;
    }
    int64_t largest = (int64_t)fmin(fmax(field->max, -field->min), UINT32_MAX);
    bool goes_on = offer_number(to, field->min) && offer_number(to, field->max);
    for (int64_t power = 100; goes_on && power - 1 <= largest; power *= 10) {
        goes_on = offer_both_signs(to, (double)(power - 1));
        for (int64_t digit = 1; goes_on && digit < 10; digit++) {
            goes_on = offer_both_signs(to, (double)(digit * power));
        }
    }
    for (int64_t power = FIRST_BAND_END; goes_on && power - 1 <= largest; power *= 2) {
        goes_on = offer_number(to, (double)(power - 1)) && offer_number(to, (double)power);
    }
    return goes_on;
}

static int band_of(const offers *to)
{
    const state_word *word = to->word;
    bool is_suspect = (to->source->suspect_sections >> word->section & 1) != 0;
    return to->round - (word->field->channel == NULL ? DELAY_NOT_A_CHANNEL : 0) -
           (word->in_list ? DELAY_IN_LIST : 0) - (is_suspect ? 0 : DELAY_SECTION_AGREES);
}

/* Whole numbers of the band's magnitude, and for a large integer also those that far from it. */
static bool offer_whole_numbers(const offers *to)
{
    const rp_field *field = to->word->field;
    int band = band_of(to);
    if (!is_number(field) || band < 0 || band >= BAND_COUNT) {
        return true;
    }
    int64_t first = 0;
    int64_t end = FIRST_BAND_END;
    for (; band > 0; band--) {
        first = end;
        end *= BAND_GROWTH;
    }
    double current = state_word_number(to->word, to->current);
    bool is_large =
        field->type != RP_FIELD_F32 && !to->word->is_generator && fabs(current) >= (double)end;
    double largest = fmax(field->max, -field->min);
    for (int64_t whole = first; whole < end && (double)whole <= largest; whole++) {
        double size = (double)whole;
        if (!offer_both_signs(to, size)) {
            return false;
        }
        if (is_large && !(offer_number(to, current + size) && offer_number(to, current - size))) {
            return false;
        }
    }
    return true;
}

static bool offer_to_each(const candidate_source *source, const buffer *words, int round,
                          bool (*offer_values)(const offers *to))
{
    const state_word *list = (const state_word *)words->data;
    for (size_t index = 0; index < words->size / sizeof *list; index++) {
        const state_word *word = &list[index];
        offers to = {source, word, state_word_value(word, source->current),
                     state_word_value(word, source->previous), round};
        if (!offer_values(&to)) {
            return false;
        }
    }
    return true;
}

bool candidates_enumerate(const candidate_source *source)
{
    static bool (*const first_passes[])(const offers *to) = {offer_flipped_flag, offer_nearest,
                                                             offer_by_type, offer_round_numbers};
    const rp_world *world = source->world;
    size_t generator = (size_t)((const char *)world->random - (const char *)rp_state_data(world));
    buffer words[2] = {0};
    for (uint32_t section = 0; section < rp_state_section_count(world); section++) {
        const rp_field *field = &rp_state_sections(world)[section];
        state_word place = {.section = section, .is_generator = field->offset == generator};
        collect_words(field, place, source->current, words);
    }
    buffer_append(&words[0], words[1].data, words[1].size);
    bool has_words = !words[0].failed && !words[1].failed;
    bool goes_on = has_words;
    for (size_t pass = 0; goes_on && pass < sizeof first_passes / sizeof *first_passes; pass++) {
        goes_on = offer_to_each(source, words, 0, first_passes[pass]);
    }
    for (int round = 0; goes_on && round < ROUND_COUNT; round++) {
        goes_on = offer_to_each(source, words, round, offer_whole_numbers);
    }
    buffer_free(&words[0]);
    buffer_free(&words[1]);
    return has_words;
}
