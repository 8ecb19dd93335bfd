/* Watching a demo: any step is reached from the keyframe before it. Keyframes are made as the
 * replay first passes them. */
#include "web/bridge/bridge.h"

#include "proto/base/public_error.h"
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "runproof/snapshot.h"

#include <stdlib.h>

enum {
    MOST_KEYFRAMES = 256,
    LEAST_KEYFRAME_STEPS = 60
};

typedef struct keyframe {
    void *snapshot;
    rp_tape_reader reader;
} keyframe;

static struct {
    parsed_tape tape;
    rp_tape_reader reader;
    uint32_t keyframe_steps;
    uint32_t keyframe_count;
    keyframe keyframes[MOST_KEYFRAMES];
} watch;

const char *page_frames(const char *demo, size_t size)
{
    bytes root;
    reason why;
    if (!json_scan((bytes){demo, size}, JSON_DEFAULT_DEPTH, &root, &why) ||
        !tape_respell(page_begin_answer(), NULL, json_member(root, "tape"), true, true, &why)) {
        error_from_reason(&page.error, &why);
        return NULL;
    }
    return page_end_answer();
}

static bool keep_keyframe_if_due(void)
{
    if (watch.reader.step != watch.keyframe_count * watch.keyframe_steps) {
        return true;
    }
    void *snapshot = malloc(rp_state_size(page.world));
    if (snapshot == NULL) {
        return rp_fail_out_of_memory(&page.error);
    }
    rp_state_save(page.world, snapshot);
    watch.keyframes[watch.keyframe_count++] = (keyframe){snapshot, watch.reader};
    return true;
}

bool page_watch(const char *demo, size_t size)
{
    bytes root;
    reason why;
    if (!json_scan((bytes){demo, size}, JSON_DEFAULT_DEPTH, &root, &why) ||
        !tape_read(json_member(root, "tape"), page.world->game, &watch.tape, &why)) {
        return error_from_reason(&page.error, &why);
    }
    bytes start = json_member(root, "start");
    rp_world_begin(page.world, watch.tape.tape.seed);
    if (json_is_set(start) &&
        !rp_snapshot_from_json(page.world, start.data, start.size, &page.error)) {
        return false;
    }
    watch.keyframe_steps = LEAST_KEYFRAME_STEPS + watch.tape.tape.steps / MOST_KEYFRAMES;
    return rp_tape_open(&watch.reader, &watch.tape.tape, page.world->game, &page.error) &&
           keep_keyframe_if_due();
}

bool page_seek(uint32_t step, bool with_events)
{
    uint32_t index = step / watch.keyframe_steps;
    const keyframe *nearest =
        &watch.keyframes[index < watch.keyframe_count ? index : watch.keyframe_count - 1];
    if (step < watch.reader.step || (nearest->reader.step > watch.reader.step && !with_events)) {
        if (!rp_state_restore(page.world, nearest->snapshot, &page.error)) {
            return false;
        }
        watch.reader = nearest->reader;
    }
    while (watch.reader.step < step) {
        const rp_frame *frame = rp_tape_next(&watch.reader, &page.error);
        if (frame == NULL || !rp_world_step(page.world, frame, &page.error) ||
            !keep_keyframe_if_due()) {
            return false;
        }
        if (with_events) {
            page_keep_events(page.world);
        }
    }
    return true;
}
