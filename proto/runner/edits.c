/* The `edits` operation's request and answer, and which findings count as edits. */
#include "proto/runner/edits.h"

#include "proto/base/public_error.h"
#include "proto/demo/checkpoints.h"
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "proto/runner/request.h"
#include "runproof/replay.h"
#include "runproof/state.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* A field that is miscomputed this often follows other rules. */
    MISCOMPUTATIONS_OF_A_RULE = 3,
    /* Each repeat of an edit that does not last adds 16 bits to its own 16. */
    PROVING_REPEATS = 3,
    HEX = 16
};

/* Floats this close, relative to their size or to 1, differ as rounding makes them differ. */
static const double rounding_distance = 1e-5;

static bool is_like_rounding(const edit *made)
{
    double replay = state_word_number(&made->word, made->replay);
    double client = state_word_number(&made->word, made->client);
    return made->word.field->type == RP_FIELD_F32 &&
           fabs(replay - client) <= rounding_distance * fmax(1, fabs(replay));
}

/* Other rounding or other rules can also begin with one word. They show by coming back. */
static bool is_a_difference_of_builds(const edited_replay *replay, bool explains_all)
{
    const edit *first = replay->edits;
    uint32_t miscomputed = 0;
    uint32_t rounded = 0;
    for (const edit *made = first; made < first + replay->edit_count; made++) {
        miscomputed += made->word.field == first->word.field ? made->miscomputed : 0;
        rounded += is_like_rounding(made);
    }
    if (!explains_all) {
        return miscomputed > 0 || is_like_rounding(first);
    }
    return miscomputed >= MISCOMPUTATIONS_OF_A_RULE || rounded >= MISCOMPUTATIONS_OF_A_RULE;
}

static void write_edit(buffer *reply, const char *key, const edited_replay *replay,
                       const edit_findings *findings, uint32_t index)
{
    const edit *made = &replay->edits[index];
    reply->failed |= findings->descriptions[index].failed;
    json_write_raw(reply, key, buffer_bytes(&findings->descriptions[index]));
    json_write_bool(reply, "proven", made->is_proven || made->repeats >= PROVING_REPEATS);
    json_write_integer(reply, "repeats", made->repeats);
    json_write_integer(reply, "holdsThrough", findings->holds_through[index]);
    json_end_object(reply);
}

static void write_findings(buffer *reply, const edited_replay *replay,
                           const edit_findings *findings)
{
    uint32_t count = replay->edit_count;
    bool explains_all = count > 0 && findings->holds_through[count - 1] == replay->reader.steps;
    if (count > 0 && is_a_difference_of_builds(replay, explains_all)) {
        write_edit(reply, "firstDifference", replay, findings, 0);
        count = 0;
    }
    json_begin_array(reply, "edits");
    for (uint32_t index = 0; index < count; index++) {
        write_edit(reply, NULL, replay, findings, index);
    }
    json_end_array(reply);
}

/* Reads the client's checkpoints, and their digests as numbers. */
static bool read_checkpoints(bytes checkpoints, demo *client, buffer *digests, reason *why)
{
    demo_limits limits = {.checkpoints = UINT32_MAX};
    if (!demo_read_checkpoints(checkpoints, &limits, client, why) || !demo_check(client, why)) {
        return false;
    }
    json_cursor cursor = json_enter(client->checkpoints.digests);
    for (bytes item; json_next_item(&cursor, &item);) {
        char text[sizeof "0123456789abcdef"];
        uint64_t digest = json_read_text(item, text, sizeof text) ? strtoull(text, NULL, HEX) : 0;
        buffer_append(digests, &digest, sizeof digest);
    }
    return !digests->failed || refuse_out_of_memory(why);
}

/* Plays the tape once, so that the search meets no bad frame, and goes back to its start. */
static bool begin(edited_replay *replay, const rp_tape *tape, const void *start, reason *why)
{
    rp_replay_report report;
    rp_error error;
    rp_replay_status status =
        rp_replay(replay->world, tape, &(rp_replay_options){start}, &report, &error);
    if (status != RP_REPLAY_DONE) {
        reason_code code = status == RP_REPLAY_BAD_START ? REASON_BAD_START : REASON_BAD_INPUT;
        return reason_from_error(why, code, &error);
    }
    rp_world_begin(replay->world, tape->seed);
    if (!report.fresh) {
        rp_state_restore(replay->world, start, NULL);
    }
    rp_tape_open(&replay->reader, tape, replay->world->game, NULL);
    return true;
}

static bool search_and_answer(edited_replay *replay, buffer *reply, reason *why)
{
    edit_findings findings = {0};
    bool is_done = edits_search(replay, &findings);
    if (is_done) {
        write_findings(reply, replay, &findings);
    }
    for (int index = 0; index < MOST_EDITS; index++) {
        buffer_free(&findings.descriptions[index]);
    }
    return is_done || refuse_out_of_memory(why);
}

bool answer_edits(rp_world *world, const bytes *request, buffer *reply, reason *why)
{
    parsed_tape parsed = {0};
    void *start = NULL;
    demo client = {0};
    buffer digests = {0};
    bool is_read = tape_read(request[REQUEST_TAPE], world->game, &parsed, why) &&
                   request_read_start(world, request[REQUEST_START], &start, why);
    client.steps = parsed.tape.steps;
    is_read = is_read && read_checkpoints(request[REQUEST_CHECKPOINTS], &client, &digests, why);
    edited_replay replay = {world, &client, (const uint64_t *)digests.data};
    bool is_answered = is_read && begin(&replay, &parsed.tape, start, why) &&
                       search_and_answer(&replay, reply, why);
    buffer_free(&digests);
    demo_free(&client);
    free(start);
    parsed_tape_free(&parsed);
    return is_answered;
}
