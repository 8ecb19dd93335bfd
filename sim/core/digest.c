/* The digest. The tables are compiled once into spans of live words, so that a step's digest is a
 * few copies and one hash. */
#include "core.h"
#include "hash.h"
#include "tables.h"

#include <string.h>

enum {
    SHORT_SPAN = 256
};

typedef struct span {
    const uint8_t *data;
    uint32_t size;
    /* If the span ends in a list: the size of an item, and where their count is. Otherwise 0, and
     * any word. */
    uint32_t item_size;
    const uint32_t *count;
} span;

/* Some of the plan's spans, hashed together. */
typedef struct sequence {
    uint32_t first;
    uint32_t end;
} sequence;

typedef struct cold_field {
    const uint8_t *data;
    uint32_t size;
    bool touched;
    const rp_field *field;
    sequence content;
    uint64_t hash;
} cold_field;

struct rp__digest_plan {
    span *spans;
    uint32_t span_count;
    cold_field *cold;
    uint32_t cold_count;
    bool any_touched;
    sequence whole;
    sequence sections[RP_MAX_SECTIONS];
    uint8_t *gathered;
};

/* Every field that a plan can meet, counting each item of an array of structs. */
static uint32_t count_fields(const rp_field *table)
{
    uint32_t count = 0;
    for (const rp_field *field = table; field->name != NULL; field++) {
        bool is_struct = field->type == RP_FIELD_STRUCT;
        count += 1 + (is_struct ? rp_field_capacity(field) * count_fields(field->fields) : 0);
    }
    return count;
}

static void add_span(rp__digest_plan *plan, sequence *into, span next)
{
    next.count = next.count != NULL ? next.count : &plan->span_count;
    bool has_last = into->end > into->first;
    span *last = &plan->spans[into->end - has_last];
    if (has_last && last->item_size == 0 && last->data + last->size == next.data) {
        *last = (span){last->data, last->size + next.size, next.item_size, next.count};
    } else {
        plan->spans[plan->span_count] = next;
        into->end = ++plan->span_count;
    }
}

static cold_field *cold_field_at(rp__digest_plan *plan, const rp_field *field, const uint8_t *data)
{
    cold_field *cold = plan->cold;
    while (cold < plan->cold + plan->cold_count && cold->data != data) {
        cold++;
    }
    if (cold == plan->cold + plan->cold_count) {
        *cold = (cold_field){data, field->size, true, field};
        plan->cold_count++;
    }
    return cold;
}

static void add_table(rp__digest_plan *plan, sequence *into, const rp_field *table,
                      const uint8_t *base);

static void add_content(rp__digest_plan *plan, sequence *into, const rp_field *field,
                        const uint8_t *data)
{
    if (field->type == RP_FIELD_STRUCT) {
        for (uint32_t i = 0; i < rp_field_capacity(field); i++) {
            add_table(plan, into, field->fields, data + i * field->item_size);
        }
    } else if (rp__field_is_collection(field)) {
        const uint32_t *count = (const uint32_t *)data;
        add_span(plan, into, (span){data, rp_field_items_offset(field), field->item_size, count});
    } else {
        add_span(plan, into, (span){data, field->size});
    }
}

static void add_field(rp__digest_plan *plan, sequence *into, const rp_field *field,
                      const uint8_t *base)
{
    if (field->cold) {
        const cold_field *cold = cold_field_at(plan, field, base + field->offset);
        add_span(plan, into, (span){(const uint8_t *)&cold->hash, sizeof cold->hash});
    } else {
        add_content(plan, into, field, base + field->offset);
    }
}

static void add_table(rp__digest_plan *plan, sequence *into, const rp_field *table,
                      const uint8_t *base)
{
    for (const rp_field *field = table; field->name != NULL; field++) {
        add_field(plan, into, field, base);
    }
}

static sequence *start_sequence(const rp__digest_plan *plan, sequence *empty)
{
    *empty = (sequence){plan->span_count, plan->span_count};
    return empty;
}

bool rp__digest_create(rp__core *core)
{
    rp_world *world = &core->world;
    const rp__layout *layout = core->layout;
    size_t fields = count_fields(layout->sections);
    rp__digest_plan *plan = rp_world_allocate(world, 1, sizeof *plan);
    if (plan == NULL) {
        return false;
    }
    /* A field is in the whole and in its section, and a cold one has its content besides. */
    plan->spans = rp_world_allocate(world, 3 * fields, sizeof *plan->spans);
    plan->cold = rp_world_allocate(world, 1, fields * sizeof *plan->cold + RP__DIGEST_SLACK);
    plan->gathered =
        rp_world_allocate(world, 1, layout->size + fields * sizeof(uint64_t) + RP__DIGEST_SLACK);
    if (plan->spans == NULL || plan->cold == NULL || plan->gathered == NULL) {
        return false;
    }
    add_table(plan, start_sequence(plan, &plan->whole), layout->sections, core->block);
    for (uint32_t i = 0; i < layout->section_count; i++) {
        add_field(plan, start_sequence(plan, &plan->sections[i]), &layout->sections[i],
                  core->block);
    }
    for (cold_field *cold = plan->cold; cold < plan->cold + plan->cold_count; cold++) {
        add_content(plan, start_sequence(plan, &cold->content), cold->field, cold->data);
    }
    core->digest = plan;
    return true;
}

static size_t live_size(const span *words)
{
    return words->size + (size_t)*words->count * words->item_size;
}

/* Reads and writes up to RP__DIGEST_SLACK bytes too many, since for a few words whole chunks are
 * much quicker than memcpy. */
static inline void copy_span(uint8_t *to, const uint8_t *from, size_t size)
{
    memcpy(to, from, RP__DIGEST_SLACK);
    if (size <= SHORT_SPAN) {
        for (size_t done = RP__DIGEST_SLACK; done < size; done += RP__DIGEST_SLACK) {
            memcpy(to + done, from + done, RP__DIGEST_SLACK);
        }
        return;
    }
    memcpy(to, from, size);
}

static inline uint64_t hash_sequence(const rp__digest_plan *plan, sequence spans)
{
    const span *first = &plan->spans[spans.first];
    if (spans.end - spans.first == 1) {
        return rp__hash(first->data, live_size(first));
    }
    const span *end = plan->spans + spans.end;
    uint8_t *to = plan->gathered;
    for (const span *next = first; next < end; next++) {
        size_t size = live_size(next);
        copy_span(to, next->data, size);
        to += size;
    }
    return rp__hash(plan->gathered, (size_t)(to - plan->gathered));
}

static void hash_touched(rp__digest_plan *plan)
{
    for (cold_field *cold = plan->cold; cold < plan->cold + plan->cold_count; cold++) {
        if (cold->touched) {
            cold->hash = hash_sequence(plan, cold->content);
            cold->touched = false;
        }
    }
    plan->any_touched = false;
}

uint64_t rp_state_digest(rp_world *world, uint64_t *sections)
{
    const rp__core *core = rp__core_of(world);
    rp__digest_plan *plan = core->digest;
    if (plan->any_touched) {
        hash_touched(plan);
    }
    for (uint32_t i = 0; sections != NULL && i < core->layout->section_count; i++) {
        sections[i] = hash_sequence(plan, plan->sections[i]);
    }
    return hash_sequence(plan, plan->whole);
}

void rp_world_touch(rp_world *world, const void *written)
{
    rp__digest_plan *plan = rp__core_of(world)->digest;
    for (cold_field *cold = plan->cold; cold < plan->cold + plan->cold_count; cold++) {
        if ((uintptr_t)written - (uintptr_t)cold->data < cold->size) {
            cold->touched = true;
            plan->any_touched = true;
        }
    }
}

void rp__digest_touch_all(rp__core *core)
{
    for (uint32_t i = 0; i < core->digest->cold_count; i++) {
        rp_world_touch(&core->world, core->digest->cold[i].data);
    }
}
