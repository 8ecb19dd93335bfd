/* A runner that gives no fingerprint is asked for digests at fixed steps beside the demo's own, as
 * those show what the inputs did whichever checkpoints a client chose. */
#include "proto/demo/checkpoints.h"
#include "proto/json/write.h"
#include "server/verify/trace.h"

enum {
    SAMPLES_PER_DOUBLING = 128
};

uint64_t next_sample_step(uint64_t step)
{
    uint64_t stride = step / SAMPLES_PER_DOUBLING;
    return step + (stride > 0 ? stride : 1);
}

/* The steps of the checkpoints and of the samples, merged. */
typedef struct step_merge {
    const demo *recording;
    uint32_t checkpoints_left;
    uint64_t next_sample;
    uint32_t step;
    bool is_checkpoint;
    bool is_sample;
} step_merge;

static step_merge merge_steps(const demo *recording, bool with_checkpoints, bool with_samples)
{
    return (step_merge){recording, with_checkpoints ? recording->checkpoints.count : 0,
                        with_samples ? next_sample_step(0) : UINT64_MAX};
}

static bool next_step(step_merge *merge)
{
    const demo *recording = merge->recording;
    uint32_t index = recording->checkpoints.count - merge->checkpoints_left;
    uint64_t checkpoint =
        merge->checkpoints_left > 0 ? demo_checkpoint_step(recording, index) : UINT64_MAX;
    uint64_t step = checkpoint < merge->next_sample ? checkpoint : merge->next_sample;
    if (step > recording->steps) {
        return false;
    }
    merge->step = (uint32_t)step;
    merge->is_checkpoint = step == checkpoint;
    merge->is_sample = step == merge->next_sample;
    merge->checkpoints_left -= merge->is_checkpoint;
    merge->next_sample = merge->is_sample ? next_sample_step(step) : merge->next_sample;
    return true;
}

void write_digest_steps(buffer *out, const demo *recording, bool with_checkpoints,
                        bool with_samples)
{
    json_begin_array(out, "digestsAt");
    for (step_merge merge = merge_steps(recording, with_checkpoints, with_samples);
         next_step(&merge);) {
        json_write_integer(out, NULL, merge.step);
    }
    json_end_array(out);
}

/* Keeps those of a section's low bits that belong to checkpoints. */
static void keep_checkpoints(buffer *out, bytes key, bytes value, step_merge merge)
{
    buffer all = {0};
    buffer kept = {0};
    json_read_base64(value, &all);
    for (size_t at = 0; at + TRAIL_BYTES <= all.size && next_step(&merge); at += TRAIL_BYTES) {
        buffer_append(&kept, all.data + at, merge.is_checkpoint ? TRAIL_BYTES : 0);
    }
    json_write_raw(out, NULL, key);
    buffer_append_text(out, ":");
    json_write_base64(out, NULL, buffer_bytes(&kept));
    out->failed |= all.failed || kept.failed;
    buffer_free(&all);
    buffer_free(&kept);
}

bool trace_separate_samples(trace *computed, const demo *recording, bool with_checkpoints)
{
    const step_merge beginning = merge_steps(recording, with_checkpoints, true);
    buffer *kept = &computed->at_checkpoints;
    json_begin_array(kept, NULL);
    json_begin_array(&computed->samples, NULL);
    step_merge merge = beginning;
    json_cursor cursor = json_enter(computed->digests);
    for (bytes digest; json_next_item(&cursor, &digest) && next_step(&merge);) {
        if (merge.is_checkpoint) {
            json_write_raw(kept, NULL, digest);
        }
        if (merge.is_sample) {
            json_write_raw(&computed->samples, NULL, digest);
        }
    }
    json_end_array(&computed->samples);
    json_end_array(kept);

    size_t digests_size = kept->size;
    json_begin_object(kept, NULL);
    cursor = json_enter(computed->sections);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        keep_checkpoints(kept, key, value, beginning);
    }
    json_end_object(kept);
    if (kept->failed || computed->samples.failed) {
        return false;
    }
    /* The writer has put a comma between the two. */
    computed->digests = (bytes){kept->data, digests_size};
    computed->sections = (bytes){kept->data + digests_size + 1, kept->size - digests_size - 1};
    return true;
}
