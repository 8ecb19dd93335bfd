/* A recording as the text of a demo. */
#include "runproof/demo.h"

#include "proto/base/platform.h"
#include "proto/base/public_error.h"
#include "proto/demo/tape.h"
#include "proto/json/write.h"
#include "proto/state/state.h"
#include "runproof/state.h"

static void write_labels(buffer *out, const rp_world *world, const rp_demo_options *options)
{
    json_write_text(out, "format", "runproof.demo");
    json_write_integer(out, "version", 1);
    json_write_text(out, "game", world->game->name);
    json_write_text(out, "gameVersion", world->game->version);
    if (options->level != NULL) {
        json_write_text(out, "level", options->level);
    }
    json_write_text(out, "levelHash", world->level->hash);
    if (options->build_stamp != NULL) {
        json_write_text(out, "buildStamp", options->build_stamp);
    }
    json_write_text(out, "platform",
                    options->platform != NULL ? options->platform : PLATFORM_LABEL);
}

static void write_checkpoints(buffer *out, const rp_recording *recording,
                              const rp_demo_options *options)
{
    uint32_t count = recording->checkpoint_count;
    json_begin_object(out, "checkpoints");
    json_write_integer(out, "every", recording->every);
    json_begin_array(out, "steps");
    for (uint32_t i = 1; i <= count; i++) {
        json_write_integer(out, NULL, i < count ? i * recording->every : recording->tape.steps);
    }
    json_end_array(out);
    json_begin_array(out, "digests");
    for (uint32_t i = 0; i < count; i++) {
        json_write_hex64(out, NULL, recording->digests[i]);
    }
    json_end_array(out);
    if (!options->no_trail) {
        size_t size = recording->tape.steps * sizeof *recording->trail;
        json_write_base64(out, "trail", (bytes){(const char *)recording->trail, size});
    }
    if (!options->no_sections) {
        sections_write(out, "sections", recording->world, recording->sections, count);
    }
    json_end_object(out);
}

char *rp_demo_to_json(const rp_recorder *recorder, const rp_demo_options *options, size_t *size,
                      rp_error *error)
{
    rp_demo_options given = options != NULL ? *options : (rp_demo_options){0};
    rp_recording recording;
    if (!rp_recorder_read(recorder, &recording)) {
        rp_fail_out_of_memory(error);
        return NULL;
    }
    if (recording.tape.steps == 0) {
        rp_fail(error, "a demo needs at least one step");
        return NULL;
    }
    buffer text = {0};
    reason why;
    json_begin_object(&text, NULL);
    write_labels(&text, recording.world, &given);
    state_write(&text, "start", rp_state_sections(recording.world), recording.start);
    if (!tape_write(&text, "tape", &recording.tape, given.readable, &why)) {
        buffer_free(&text);
        error_from_reason(error, &why);
        return NULL;
    }
    write_checkpoints(&text, &recording, &given);
    result_write(&text, "claim", recording.world, &recording.result);
    json_end_object(&text);
    buffer_append_text(&text, "\n");
    return buffer_take_text(&text, size, error);
}
