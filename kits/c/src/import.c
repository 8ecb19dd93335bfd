/* The `import` operation: the game reads one of its own replay files, and the kit makes the demo.
 */
#include "kits/c/src/game.h"
#include "kits/c/src/number.h"
#include "kits/c/src/operations.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"

struct rpk_import {
    track_tape tape;
    buffer demo;  /* the labels so far, in an open object */
    buffer claim; /* its members so far */
    reason refusal;
};

bool rpk_import_step(rpk_import *into, const int32_t *input)
{
    return into->refusal.code == REASON_NONE && tracks_add(&into->tape, input, &into->refusal);
}

void rpk_import_seed(rpk_import *into, uint32_t seed)
{
    into->tape.seed = seed;
}

void rpk_import_label(rpk_import *into, const char *key, const char *text)
{
    json_write_text(&into->demo, key, text);
}

void rpk_import_outcome(rpk_import *into, rpk_outcome state)
{
    json_write_text(&into->claim, "state", outcome_name(state));
}

void rpk_import_claim(rpk_import *into, const char *name, double value)
{
    if (!number_is_finite(value)) {
        refuse(&into->refusal, REASON_MALFORMED, "the claim of %s is NaN or infinite", name);
    }
    json_write_double(&into->claim, name, value);
}

static bool import_file(rpk_import *into, const char *file, const buffer *data, reason *why)
{
    json_begin_object(&into->demo, NULL);
    const char *fault = into->tape.game->import_replay(into, file, data->data, data->size);
    if (into->refusal.code != REASON_NONE) {
        *why = into->refusal;
        return false;
    }
    if (fault || into->tape.steps == 0) {
        return refuse(why, REASON_MALFORMED, "%s", fault ? fault : "the replay has no steps");
    }
    tracks_write(&into->tape, false, &into->demo);
    if (into->claim.size > 0) {
        json_begin_object(&into->demo, "claim");
        buffer_append(&into->demo, into->claim.data, into->claim.size);
        json_end_object(&into->demo);
    }
    json_end_object(&into->demo);
    if (into->demo.failed || into->claim.failed) {
        return refuse_out_of_memory(why);
    }
    /* This finds a label or a claim that the game gave twice. */
    bytes root;
    return json_scan(buffer_bytes(&into->demo), JSON_DEFAULT_DEPTH, &root, why);
}

static bool read_import_request(bytes request, buffer *file, buffer *data, reason *why)
{
    if (json_read_string(json_member(request, "file"), file) &&
        json_read_base64(json_member(request, "data"), data)) {
        return true;
    }
    if (file->failed || data->failed) {
        return refuse_out_of_memory(why);
    }
    return refuse(why, REASON_MALFORMED, "expected a \"file\", and its \"data\" in base64");
}

bool answer_kit_import(const rpk_game *game, bytes request, buffer *out, reason *why)
{
    if (!game->import_replay) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE, "%s imports no replays", game->name);
    }
    rpk_import into = {0};
    buffer file = {0};
    buffer data = {0};
    tracks_begin(&into.tape, game, 0);
    bool is_imported = read_import_request(request, &file, &data, why) &&
                       import_file(&into, file.data, &data, why);
    if (is_imported) {
        json_write_raw(out, "demo", buffer_bytes(&into.demo));
    }
    tracks_free(&into.tape);
    buffer_free(&into.demo);
    buffer_free(&into.claim);
    buffer_free(&file);
    buffer_free(&data);
    return is_imported;
}
