/* Playing: the core's loop, with a recorder and a timeline for the kill camera. */
#include "web/bridge/bridge.h"

#include "runproof/demo.h"
#include "runproof/snapshot.h"
#include "runproof/version.h"

enum {
    HISTORY_SECONDS = 6
};

/* One advance takes only a few steps, and a ticket's clock does not wait for a slow display. */
#define SLICE_SECONDS 0.05
#define LONGEST_FRAME_SECONDS 0.5

static rp_loop *loop;
static rp_recorder *recorder;
static bool was_replayed;

static void stepped(void *context, rp_world *world, const rp_frame *frame)
{
    (void)context;
    (void)frame;
    page_keep_events(world);
    if (world->run->state != RP_PLAYING) {
        rp_loop_set_paused(loop, true);
    }
}

bool page_play(void)
{
    loop = rp_loop_create(page.world);
    recorder = rp_recorder_create(page.world, 0);
    if (loop == NULL || recorder == NULL) {
        return rp_fail_out_of_memory(&page.error);
    }
    rp_loop_listen(loop, rp_recorder_listener(recorder));
    rp_loop_listen(loop, (rp_listener){.stepped = stepped});
    page.timeline = rp_timeline_create(loop, HISTORY_SECONDS, &page.error);
    return page.timeline != NULL;
}

bool page_bind(uint32_t key, const char *action)
{
    return rp_controls_bind(rp_loop_controls(loop), key, action);
}

void page_key(uint32_t key, bool down)
{
    rp_controls_key(rp_loop_controls(loop), key, down);
}

void page_look(float x, float y)
{
    rp_controls_look(rp_loop_controls(loop), x, y);
}

void page_slot(int32_t slot)
{
    rp_controls_slot(rp_loop_controls(loop), slot);
}

void page_release_all(void)
{
    rp_controls_release_all(rp_loop_controls(loop));
}

float page_advance(double seconds)
{
    double left = seconds < LONGEST_FRAME_SECONDS ? seconds : LONGEST_FRAME_SECONDS;
    while (left > SLICE_SECONDS) {
        rp_timeline_advance(page.timeline, SLICE_SECONDS);
        left -= SLICE_SECONDS;
    }
    return rp_timeline_advance(page.timeline, left).alpha;
}

bool page_kill_camera(float seconds)
{
    return rp_timeline_kill_camera(page.timeline, seconds);
}

const char *page_demo(const char *level)
{
    rp_demo_options options = {.level = level, .build_stamp = "page " RP_VERSION};
    return page_answer_with(rp_demo_to_json(recorder, &options, NULL, &page.error));
}

const char *page_recorded_snapshot(uint32_t step)
{
    return page_answer_with(
        rp_recorder_snapshot_to_json(recorder, step, &was_replayed, NULL, &page.error));
}

bool page_snapshot_was_replayed(void)
{
    return was_replayed;
}
