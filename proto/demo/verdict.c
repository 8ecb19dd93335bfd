/* The verdict's JSON. What is not known is left out. */
#include "proto/demo/verdict.h"

#include "proto/json/write.h"

const char *verdict_kind_name(verdict_kind kind)
{
    static const char *const names[VERDICT_KIND_COUNT] = {[VERDICT_ERROR] = "error",
                                                          [VERDICT_REJECTED] = "rejected",
                                                          [VERDICT_DIVERGED] = "diverged",
                                                          [VERDICT_VERIFIED] = "verified"};
    return names[kind];
}

void verdict_refuse(verdict *judged, const reason *why)
{
    judged->kind = reason_is_error(why->code) ? VERDICT_ERROR : VERDICT_REJECTED;
    if (why != &judged->reason) {
        judged->reason = *why;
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

static void write_divergence(buffer *out, const divergence *parting)
{
    json_begin_object(out, "divergence");
    json_write_integer(out, "step", parting->step);
    json_write_integer(out, "lastGoodStep", parting->last_good_step);
    json_write_bool(out, "exact", parting->step == parting->last_good_step + 1);
    if (parting->checkpoint > 0) {
        json_write_integer(out, "checkpoint", parting->checkpoint);
    } else {
        json_write_null(out, "checkpoint");
    }
    json_write_string(out, "claimed", buffer_bytes(&parting->claimed));
    json_write_string(out, "computed", buffer_bytes(&parting->computed));
    json_write_raw(out, "sections",
                   parting->sections.size > 0 ? buffer_bytes(&parting->sections) : bytes_of("[]"));
    json_end_object(out);
}

static void write_replay(buffer *out, const verdict *judged)
{
    json_write_integer(out, "checkedThrough", judged->checked_through);
    json_write_bool(out, "fresh", judged->fresh);
    write_known_json(out, "result", &judged->result.json);
    if (judged->knows_input_changes) {
        json_write_double(out, "inputChangesPerSecond", judged->input_changes_per_second);
    }
    if (judged->previous_result.size > 0) {
        write_known_json(out, "previousResult", &judged->previous_result);
        json_write_bool(out, "changed", judged->changed);
    }
}

void verdict_write_reason(buffer *out, const char *key, const reason *why)
{
    json_begin_object(out, key);
    json_write_text(out, "code", reason_name(why->code));
    json_write_text(out, "message", why->message);
    json_end_object(out);
}

void verdict_write_members(buffer *out, const verdict *judged)
{
    const demo_labels *labels = &judged->labels;
    json_write_text(out, "verdict", verdict_kind_name(judged->kind));
    if (judged->kind == VERDICT_REJECTED || judged->kind == VERDICT_ERROR) {
        verdict_write_reason(out, "reason", &judged->reason);
    }
    write_known_text(out, "game", labels->game);
    write_known_text(out, "gameVersion", labels->game_version);
    write_known_text(out, "asVersion", judged->as_version);
    write_known_text(out, "level", labels->level);
    write_known_text(out, "levelHash", labels->level_hash);
    write_known_text(out, "platform", labels->platform);
    write_known_text(out, "buildStamp", labels->build_stamp);
    write_known_text(out, "demoHash", judged->demo_hash);
    if (judged->steps > 0) {
        json_write_integer(out, "steps", judged->steps);
    }
    if (judged->result.json.size > 0) {
        write_replay(out, judged);
    }
    if (judged->kind == VERDICT_DIVERGED) {
        write_divergence(out, &judged->divergence);
    }
}

void verdict_write(buffer *out, const char *key, const verdict *judged)
{
    json_begin_object(out, key);
    verdict_write_members(out, judged);
    json_end_object(out);
}

void verdict_free(verdict *judged)
{
    buffer_free(&judged->result.json);
    buffer_free(&judged->previous_result);
    buffer_free(&judged->divergence.claimed);
    buffer_free(&judged->divergence.computed);
    buffer_free(&judged->divergence.sections);
}
