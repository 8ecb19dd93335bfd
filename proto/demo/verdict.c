/* The verdict's JSON. What is not known is left out. */
#include "proto/demo/verdict.h"

#include "proto/json/write.h"

const char *verdict_kind_name(verdict_kind kind)
{
    static const char *const names[VERDICT_KIND_COUNT] = {[VERDICT_ERROR] = "error",
                                                          [VERDICT_REJECTED] = "rejected",
                                                          [VERDICT_DIVERGED] = "diverged",
                                                          [VERDICT_VERIFIED] = "verified",
                                                          [VERDICT_REPLAYED] = "replayed"};
    return names[kind];
}

void verdict_refuse(verdict *outcome, const reason *why)
{
    outcome->kind = reason_is_error(why->code) ? VERDICT_ERROR : VERDICT_REJECTED;
    if (why != &outcome->reason) {
        outcome->reason = *why;
    }
}

static void write_known_text(buffer *out, const char *key, const char *text)
{
    if (text[0] != '\0') {
        json_write_text(out, key, text);
    }
}

static void write_known_json(buffer *out, const char *key, const buffer *json)
{
    if (json->size > 0) {
        json_write_raw(out, key, buffer_bytes(json));
    }
}

static void write_divergence(buffer *out, const divergence *difference)
{
    json_begin_object(out, "divergence");
    json_write_integer(out, "step", difference->step);
    json_write_integer(out, "lastGoodStep", difference->last_good_step);
    json_write_bool(out, "exact", difference->step == difference->last_good_step + 1);
    if (difference->checkpoint > 0) {
        json_write_integer(out, "checkpoint", difference->checkpoint);
    } else {
        json_write_null(out, "checkpoint");
    }
    json_write_string(out, "claimed", buffer_bytes(&difference->claimed));
    json_write_string(out, "computed", buffer_bytes(&difference->computed));
    json_write_raw(out, "sections",
                   difference->sections.size > 0 ? buffer_bytes(&difference->sections)
                                                 : bytes_of("[]"));
    json_end_object(out);
}

static void write_replay(buffer *out, const verdict *outcome)
{
    json_write_integer(out, "checkedThrough", outcome->checked_through);
    json_write_bool(out, "fresh", outcome->fresh);
    write_known_json(out, "result", &outcome->result.json);
    if (outcome->knows_input_changes) {
        json_write_double(out, "inputChangesPerSecond", outcome->input_changes_per_second);
    }
    if (outcome->previous_result.size > 0) {
        write_known_json(out, "previousResult", &outcome->previous_result);
        json_write_bool(out, "changed", outcome->changed);
    }
}

void verdict_write_reason(buffer *out, const char *key, const reason *why)
{
    json_begin_object(out, key);
    json_write_text(out, "code", reason_name(why->code));
    json_write_text(out, "message", why->message);
    json_end_object(out);
}

void verdict_write_members(buffer *out, const verdict *outcome)
{
    const demo_labels *labels = &outcome->labels;
    json_write_text(out, "verdict", verdict_kind_name(outcome->kind));
    if (outcome->kind == VERDICT_REJECTED || outcome->kind == VERDICT_ERROR) {
        verdict_write_reason(out, "reason", &outcome->reason);
    }
    write_known_text(out, "game", labels->game);
    write_known_text(out, "gameVersion", labels->game_version);
    write_known_text(out, "asVersion", outcome->as_version);
    write_known_text(out, "level", labels->level);
    write_known_text(out, "levelHash", labels->level_hash);
    write_known_text(out, "platform", labels->platform);
    write_known_text(out, "buildStamp", labels->build_stamp);
    write_known_text(out, "demoHash", outcome->demo_hash);
    if (outcome->sealed) {
        json_write_bool(out, "sealed", true);
    }
    if (outcome->steps > 0) {
        json_write_integer(out, "steps", outcome->steps);
    }
    if (outcome->result.json.size > 0) {
        write_replay(out, outcome);
    }
    if (outcome->kind == VERDICT_DIVERGED) {
        write_divergence(out, &outcome->divergence);
    }
    warnings_write(out, &outcome->warnings);
}

void verdict_write(buffer *out, const char *key, const verdict *outcome)
{
    json_begin_object(out, key);
    verdict_write_members(out, outcome);
    json_end_object(out);
}

void verdict_free(verdict *outcome)
{
    buffer_free(&outcome->result.json);
    buffer_free(&outcome->previous_result);
    buffer_free(&outcome->warnings);
    buffer_free(&outcome->beginnings);
    buffer_free(&outcome->sketch);
    buffer_free(&outcome->divergence.claimed);
    buffer_free(&outcome->divergence.computed);
    buffer_free(&outcome->divergence.sections);
}
