/* A sequence is a few input changes in a row, enough that two players do not make it by chance. It
 * holds the waits between them and no step number, so it is found wherever an edit moved it. */
#include "server/verify/similarity.h"

#include "proto/demo/inputs.h"
#include "proto/json/write.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All the changes of one step count as one. Each weighs 1, and more if its value is not one of the
 * last few, or if it comes after a new wait. So a sequence is 4 to 20 changes long. */
enum {
    SEQUENCE_WEIGHT = 20,
    MOST_WAIT_WEIGHT = 3,
    REMEMBERED_VALUES = 4,
    RECENT_CHANGES = 32
};
_Static_assert(RECENT_CHANGES > SEQUENCE_WEIGHT, "a sequence's changes may each weigh 1");

/* The sequence that ends with the changes of one step. */
typedef struct sequence {
    uint32_t hash;
    uint32_t first_step; /* 0 near the tape's start, where there is no sequence yet */
    uint32_t last_step;
    uint64_t changes; /* the hash of that step's changes alone */
} sequence;

typedef void sequence_visitor(void *context, const sequence *next);

typedef struct timed_change {
    uint32_t step;
    uint32_t wait_steps; /* since the change before */
    uint32_t weight;
    uint64_t changes;
    uint64_t hash; /* of the changes and the wait */
} timed_change;

typedef struct tape_cutter {
    sequence_visitor *visit;
    void *context;
    uint32_t step;
    uint64_t changes; /* of `step`, so far */
    uint32_t count;   /* of the steps before it that had changes */
    timed_change recent[RECENT_CHANGES];
} tape_cutter;

/* The change that came `back` before the next one. */
static const timed_change *recent_change(const tape_cutter *cutter, uint32_t back)
{
    return &cutter->recent[(cutter->count - back) % RECENT_CHANGES];
}

static uint32_t weigh(const tape_cutter *cutter, uint32_t wait_steps)
{
    bool is_new_value = true;
    for (uint32_t back = 1; back <= REMEMBERED_VALUES; back++) {
        is_new_value = is_new_value && recent_change(cutter, back)->changes != cutter->changes;
    }
    uint32_t for_wait = wait_steps == recent_change(cutter, 1)->wait_steps ? 0 : wait_steps / 2;
    return 1 + is_new_value + (for_wait < MOST_WAIT_WEIGHT ? for_wait : MOST_WAIT_WEIGHT);
}

static void end_step(tape_cutter *cutter)
{
    uint32_t wait_steps = cutter->step - recent_change(cutter, 1)->step;
    cutter->recent[cutter->count % RECENT_CHANGES] = (timed_change){
        .step = cutter->step,
        .wait_steps = wait_steps,
        .weight = weigh(cutter, wait_steps),
        .changes = cutter->changes,
        .hash = hash_combine(cutter->changes, wait_steps),
    };
    cutter->count++;

    sequence next = {.last_step = cutter->step, .changes = cutter->changes};
    uint64_t hash = 0;
    uint32_t weight = 0;
    for (uint32_t back = 1; back <= cutter->count && next.first_step == 0; back++) {
        const timed_change *change = recent_change(cutter, back);
        hash = (hash << 1 | hash >> 63) ^ change->hash;
        weight += change->weight;
        if (weight >= SEQUENCE_WEIGHT) {
            next.first_step = change->step;
        }
    }
    next.hash = (uint32_t)hash_combine(hash, 0);
    cutter->visit(cutter->context, &next);
}

static void add_change(void *context, const input_change *change)
{
    tape_cutter *cutter = context;
    if (cutter->step != change->step && cutter->step != 0) {
        end_step(cutter);
        cutter->changes = 0;
    }
    cutter->step = change->step;
    cutter->changes += change->hash;
}

static inputs_status visit_sequences(played_tape played, sequence_visitor *visit, void *context)
{
    tape_cutter cutter = {.visit = visit, .context = context};
    inputs_status status = tape_read_changes(played.tape, played.last_step, add_change, &cutter);
    if (cutter.step != 0) {
        end_step(&cutter);
    }
    return status;
}

/* Where `hash` is in the sketch, or would go. */
static uint32_t place_in(const input_sketch *sketch, uint32_t hash)
{
    uint32_t low = 0;
    for (uint32_t high = sketch->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (sketch->hashes[middle] < hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool any_has(const input_sketch *sketches, size_t count, uint32_t hash)
{
    for (size_t index = 0; index < count; index++) {
        uint32_t at = place_in(&sketches[index], hash);
        if (at < sketches[index].count && sketches[index].hashes[at] == hash) {
            return true;
        }
    }
    return false;
}

/* A sketch holds every one of its run's hashes up to this. */
static uint32_t reach_of(const input_sketch *sketch)
{
    return sketch->count == SKETCH_HASHES ? sketch->hashes[SKETCH_HASHES - 1] : UINT32_MAX;
}

static void sample(void *context, const sequence *next)
{
    input_sketch *sketch = context;
    if (next->first_step == 0 || next->hash >= reach_of(sketch) || any_has(sketch, 1, next->hash)) {
        return;
    }
    uint32_t at = place_in(sketch, next->hash);
    sketch->count += sketch->count < SKETCH_HASHES;
    memmove(sketch->hashes + at + 1, sketch->hashes + at,
            (sketch->count - 1 - at) * sizeof sketch->hashes[0]);
    sketch->hashes[at] = next->hash;
}

void sketch_tape(bytes tape, uint32_t last_step, buffer *stored)
{
    input_sketch sketch = {0};
    inputs_status status = visit_sequences((played_tape){tape, last_step}, sample, &sketch);
    stored->failed |= status == INPUTS_OUT_OF_MEMORY;
    if (status != INPUTS_READ || sketch.count < SKETCH_LEAST_HASHES) {
        return;
    }
    for (uint32_t index = 0; index < sketch.count; index++) {
        sketch.hashes[index] = htole32(sketch.hashes[index]);
    }
    buffer_append(stored, sketch.hashes, sketch.count * sizeof sketch.hashes[0]);
}

void sketch_read(bytes stored, input_sketch *sketch)
{
    size_t count = stored.size / sizeof sketch->hashes[0];
    sketch->count = count < SKETCH_HASHES ? (uint32_t)count : SKETCH_HASHES;
    for (uint32_t index = 0; index < sketch->count; index++) {
        uint32_t hash;
        memcpy(&hash, stored.data + index * sizeof hash, sizeof hash);
        sketch->hashes[index] = le32toh(hash);
    }
}

static double to_thousandths(double share)
{
    return round(share * 1000) / 1000;
}

double sketch_share(const input_sketch *run, const input_sketch *other, const input_sketch *own,
                    size_t count)
{
    uint32_t sampled = 0;
    uint32_t shared = 0;
    for (; sampled < run->count && run->hashes[sampled] <= reach_of(other); sampled++) {
        uint32_t hash = run->hashes[sampled];
        shared += any_has(other, 1, hash) && !any_has(own, count, hash);
    }
    /* Beside a far longer run, too few are sampled to tell. */
    return sampled < SKETCH_LEAST_HASHES / 2 ? 0 : to_thousandths((double)shared / sampled);
}

typedef struct sequence_list {
    sequence *items;
    size_t count;
} sequence_list;

static void collect(void *context, const sequence *next)
{
    buffer_append(context, next, sizeof *next);
}

static bool list_sequences(played_tape played, const char *which, buffer *memory,
                           sequence_list *list, reason *why)
{
    inputs_status status = visit_sequences(played, collect, memory);
    if (status == INPUTS_OUT_OF_MEMORY || memory->failed) {
        return refuse_out_of_memory(why);
    }
    if (status != INPUTS_READ) {
        return refuse(
            why, REASON_UNSUPPORTED_FEATURE,
            "the %s tape is damaged or in its game's own encoding, so it cannot be compared",
            which);
    }
    *list = (sequence_list){(sequence *)memory->data, memory->size / sizeof(sequence)};
    return true;
}

/* The first step at which the inputs differ, or 0. */
static uint32_t find_parting(sequence_list first, sequence_list second)
{
    for (size_t index = 0; index < first.count || index < second.count; index++) {
        uint32_t step = index < first.count ? first.items[index].last_step : UINT32_MAX;
        uint32_t other = index < second.count ? second.items[index].last_step : UINT32_MAX;
        if (index == first.count || index == second.count || step != other ||
            first.items[index].changes != second.items[index].changes) {
            return step < other ? step : other;
        }
    }
    return 0;
}

static int by_hash(const void *left, const void *right)
{
    const sequence *a = left;
    const sequence *b = right;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

/* Sorts the list, and keeps one of each whole sequence. */
static void make_distinct(sequence_list *list)
{
    if (list->count == 0) {
        return;
    }
    qsort(list->items, list->count, sizeof(sequence), by_hash);
    size_t kept = 0;
    for (size_t index = 0; index < list->count; index++) {
        const sequence *next = &list->items[index];
        if (next->first_step != 0 && (kept == 0 || list->items[kept - 1].hash != next->hash)) {
            list->items[kept++] = *next;
        }
    }
    list->count = kept;
}

static const sequence *find_in(sequence_list distinct, const sequence *sought)
{
    if (distinct.count == 0 || sought->first_step == 0) {
        return NULL;
    }
    return bsearch(sought, distinct.items, distinct.count, sizeof(sequence), by_hash);
}

static void write_steps(buffer *json, const char *key, uint32_t first, uint32_t last)
{
    json_begin_array(json, key);
    json_write_integer(json, NULL, first);
    json_write_integer(json, NULL, last);
    json_end_array(json);
}

/* A stretch goes on for as long as the second tape has the first one's next sequence. */
static void write_stretches(buffer *json, sequence_list in_order, sequence_list distinct)
{
    json_begin_array(json, "shared");
    size_t written = 0;
    for (size_t index = 0; index < in_order.count && written < COMPARISON_MOST_STRETCHES; index++) {
        const sequence *match = find_in(distinct, &in_order.items[index]);
        if (!match) {
            continue;
        }
        uint32_t first = in_order.items[index].first_step;
        while (index + 1 < in_order.count && find_in(distinct, &in_order.items[index + 1])) {
            index++;
        }
        uint32_t last = in_order.items[index].last_step;
        json_begin_object(json, NULL);
        write_steps(json, "steps", first, last);
        write_steps(json, "otherSteps", match->first_step, match->first_step + (last - first));
        json_end_object(json);
        written++;
    }
    json_end_array(json);
}

static void write_comparison(buffer *json, sequence_list first, sequence_list second)
{
    uint32_t parting = find_parting(first, second);
    if (parting != 0) {
        json_write_integer(json, "partsAt", parting);
    } else {
        json_write_null(json, "partsAt");
    }
    make_distinct(&second);
    write_stretches(json, first, second);
    make_distinct(&first);
    size_t shared = 0;
    for (size_t index = 0; index < first.count; index++) {
        shared += find_in(second, &first.items[index]) != NULL;
    }
    double share = first.count > 0 ? (double)shared / (double)first.count : parting == 0;
    json_write_double(json, "share", to_thousandths(share));
    json_write_bool(json, "distinctive", first.count >= SKETCH_LEAST_HASHES);
}

bool similarity_write_comparison(buffer *json, played_tape first, played_tape second, reason *why)
{
    buffer memory[2] = {0};
    sequence_list lists[2] = {0};
    bool is_listed = list_sequences(first, "first", &memory[0], &lists[0], why) &&
                     list_sequences(second, "second", &memory[1], &lists[1], why);
    if (is_listed) {
        write_comparison(json, lists[0], lists[1]);
    }
    buffer_free(&memory[0]);
    buffer_free(&memory[1]);
    return is_listed;
}
