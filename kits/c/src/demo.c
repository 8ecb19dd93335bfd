/* A recording as the text of a demo. */
#include "kits/c/src/game.h"
#include "kits/c/src/memory.h"
#include "kits/c/src/recorder.h"
#include "kits/c/src/system.h"
#include "proto/json/write.h"

static uint32_t next_checkpoint(const rpk_recorder *recorder, uint32_t step)
{
    uint32_t left = recorder->tape.steps - step;
    return step + (left < recorder->every ? left : recorder->every);
}

static void write_trail(const rpk_recorder *recorder, buffer *out)
{
    buffer trail = {0};
    for (uint32_t step = 1; step <= recorder->tape.steps; step++) {
        uint16_t low_bits = (uint16_t)recorder_digest_at(recorder, step);
        buffer_append(&trail, &low_bits, sizeof low_bits);
    }
    json_write_base64(out, "trail", buffer_bytes(&trail));
    out->failed |= trail.failed;
    buffer_free(&trail);
}

static void write_recorded_sections(const rpk_recorder *recorder, buffer *out)
{
    buffer rows = {0};
    buffer_append(&rows, recorder->section_rows.data, recorder->section_rows.size);
    if (recorder->tape.steps % recorder->every != 0) {
        capture_add_section_row(&recorder->last, &rows);
    }
    play_write_sections(&recorder->live, buffer_bytes(&rows), out);
    out->failed |= rows.failed;
    buffer_free(&rows);
}

static void write_recorded_checkpoints(const rpk_recorder *recorder, buffer *out)
{
    json_begin_object(out, "checkpoints");
    json_write_integer(out, "every", recorder->every);
    json_begin_array(out, "steps");
    for (uint32_t step = 0; step < recorder->tape.steps;) {
        step = next_checkpoint(recorder, step);
        json_write_integer(out, NULL, step);
    }
    json_end_array(out);
    json_begin_array(out, "digests");
    for (uint32_t step = 0; step < recorder->tape.steps;) {
        step = next_checkpoint(recorder, step);
        json_write_hex64(out, NULL, recorder_digest_at(recorder, step));
    }
    json_end_array(out);
    write_trail(recorder, out);
    write_recorded_sections(recorder, out);
    json_end_object(out);
}

char *rpk_recorder_demo(const rpk_recorder *recorder, size_t *size, rpk_error *error)
{
    if (recorder->tape.steps == 0) {
        reason why;
        refuse(&why, REASON_BAD_INPUT, "a demo needs at least one step");
        kit_fail(error, &why);
        return NULL;
    }
    const world_play *live = &recorder->live;
    buffer out = {0};
    buffer_append(&out, recorder->labels.data, recorder->labels.size);
    tracks_write(&recorder->tape, true, &out);
    write_recorded_checkpoints(recorder, &out);
    json_begin_object(&out, "claim");
    game_write_result(live->game, &live->result, live->end_step, &out);
    buffer_append_text(&out, "}}\n");
    return kit_take_text(&out, size, error);
}

bool rpk_recorder_save(const rpk_recorder *recorder, const char *path, rpk_error *error)
{
    size_t size = 0;
    char *demo = rpk_recorder_demo(recorder, &size, error);
    if (!demo) {
        return false;
    }
    reason why;
    bool is_saved = system_write_file(path, (bytes){demo, size}, false, &why);
    rpk_free(demo);
    return is_saved || kit_fail(error, &why);
}
