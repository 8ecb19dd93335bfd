/* Writes state, results and section digests as JSON. */
#include "proto/json/write.h"
#include "proto/state/state.h"
#include "runproof/state.h"

#include <string.h>

/* A whole number keeps a point, so that a reader with no table can tell a float from an integer. */
static void write_float(buffer *out, const char *key, float value)
{
    json_write_float(out, key, value);
    if (out->failed) {
        return;
    }
    const char *at = out->data + out->size;
    while (at[-1] >= '0' && at[-1] <= '9') {
        at--;
    }
    at -= at[-1] == '-';
    if (strchr(":,[", at[-1]) != NULL) {
        buffer_append_text(out, ".0");
    }
}

static void write_word(buffer *out, const char *key, const rp_field *field, const void *data)
{
    rp_word word;
    memcpy(&word, data, sizeof word);
    const char *name = field->type == RP_FIELD_ENUM ? rp_field_value_name(field, word.u32) : NULL;
    if (name != NULL) {
        json_write_text(out, key, name);
    } else if (field->type == RP_FIELD_F32) {
        write_float(out, key, word.f32);
    } else if (field->type == RP_FIELD_BOOL && word.u32 <= 1) {
        json_write_bool(out, key, word.u32 == 1);
    } else {
        json_write_integer(out, key, field->type == RP_FIELD_I32 ? (int64_t)word.i32 : word.u32);
    }
}

/* The clear bits at the end are left out. */
static void write_bits(buffer *out, const char *key, const uint32_t *words, uint32_t count)
{
    json_begin_array(out, key);
    uint32_t run_start = 0;
    uint32_t run_bit = 0;
    for (uint32_t at = 0; at < count * 32; at++) {
        if (at % 32 == 0 && words[at / 32] == 0u - run_bit) {
            at += 31;
        } else if ((words[at / 32] >> at % 32 & 1) != run_bit) {
            json_write_integer(out, NULL, at - run_start);
            run_start = at;
            run_bit ^= 1;
        }
    }
    if (run_bit == 1) {
        json_write_integer(out, NULL, count * 32 - run_start);
    }
    json_end_array(out);
}

static void write_item(buffer *out, const char *key, const rp_field *field, const uint8_t *item)
{
    if (field->type == RP_FIELD_BITS) {
        write_bits(out, key, (const uint32_t *)item, field->size / 4);
    } else if (field->type == RP_FIELD_POOL && *(const rp_entity *)item == 0) {
        json_write_null(out, key);
    } else if (field->fields != NULL) {
        state_write(out, key, field->fields, item);
    } else {
        write_word(out, key, field, item);
    }
}

static void write_items(buffer *out, const char *key, const rp_field *field, const uint8_t *data)
{
    const uint8_t *items = data + rp_field_items_offset(field);
    json_begin_array(out, key);
    for (uint32_t i = 0; i < rp_field_count(field, data); i++) {
        write_item(out, NULL, field, items + i * field->item_size);
    }
    json_end_array(out);
}

void state_write(buffer *out, const char *key, const rp_field *table, const void *data)
{
    json_begin_object(out, key);
    for (const rp_field *field = table; field->name != NULL; field++) {
        const uint8_t *member = (const uint8_t *)data + field->offset;
        if (field->type == RP_FIELD_POOL) {
            json_begin_object(out, field->name);
            json_write_integer(out, "generation", ((const rp_pool *)member)->generation);
            write_items(out, "items", field, member);
            json_end_object(out);
        } else if (field->size != field->item_size) {
            write_items(out, field->name, field, member);
        } else {
            write_item(out, field->name, field, member);
        }
    }
    json_end_object(out);
}

void result_write(buffer *out, const char *key, const rp_world *world, const rp_result *result)
{
    json_begin_object(out, key);
    json_write_text(out, "state", rp_outcome_name(result->state));
    if (result->state == RP_PLAYING) {
        json_write_null(out, "endStep");
    } else {
        json_write_integer(out, "endStep", result->step);
    }
    for (uint32_t i = 0; i < rp_channel_count(world); i++) {
        const rp_field *field = rp_channel_field(world, i);
        write_word(out, field->channel, field, &result->channels[i]);
    }
    if (result->unranked) {
        json_write_bool(out, "unranked", true);
    }
    json_end_object(out);
}

void sections_write(buffer *out, const char *key, const rp_world *world, const uint16_t *rows,
                    size_t count)
{
    uint32_t section_count = rp_state_section_count(world);
    buffer scratch = {0};
    uint16_t *column = (uint16_t *)buffer_reserve(&scratch, count * sizeof *column);
    if (column == NULL) {
        out->failed = true;
        return;
    }
    json_begin_object(out, key);
    for (uint32_t section = 0; section < section_count; section++) {
        for (size_t row = 0; row < count; row++) {
            column[row] = rows[row * section_count + section];
        }
        json_write_base64(out, rp_state_sections(world)[section].name,
                          (bytes){scratch.data, count * sizeof *column});
    }
    json_end_object(out);
    buffer_free(&scratch);
}
