/* Gives a native replay the digests of today's runner, to hold tomorrow's to. */
#include "server/verify/verifier.h"

#include "proto/json/write.h"
#include "server/verify/trace.h"

enum {
    USUAL_INTERVAL = 25
};

static void plan_checkpoints(demo *recording, uint32_t most)
{
    uint32_t least = (recording->steps - 1) / most + 1;
    recording->checkpoints.every = least > USUAL_INTERVAL ? least : USUAL_INTERVAL;
    recording->checkpoints.count = (recording->steps - 1) / recording->checkpoints.every + 1;
}

static void write_if_set(buffer *out, const char *key, bytes value)
{
    if (json_is_set(value)) {
        json_write_raw(out, key, value);
    }
}

static void write_sealed(buffer *out, const demo *recording, const char *version, bytes steps,
                         bytes answer)
{
    /* All of the imported demo but its closing brace. */
    buffer_append(out, recording->root.data, recording->root.size - 1);
    if (!json_is_set(json_member(recording->root, "gameVersion"))) {
        json_write_text(out, "gameVersion", version);
    }
    json_write_bool(out, "sealed", true);
    json_begin_object(out, "checkpoints");
    json_write_integer(out, "every", recording->checkpoints.every);
    json_write_raw(out, "steps", steps);
    write_if_set(out, "digests", json_member(answer, "digests"));
    write_if_set(out, "trail", json_member(answer, "trail"));
    write_if_set(out, "sections", json_member(answer, "sections"));
    json_end_object(out);
    if (!json_is_set(json_member(recording->root, "claim"))) {
        write_if_set(out, "claim", json_member(answer, "result"));
    }
    json_end_object(out);
}

static bool add_digests(verifier *self, demo *recording, buffer *out, reason *why)
{
    game_facts facts;
    const demo_labels *labels = &recording->labels;
    if (!verifier_look_up(self, labels->game, labels->game_version, NULL, &facts, why)) {
        return false;
    }
    plan_checkpoints(recording, verifier_settings_of(self)->limits.checkpoints);
    buffer members = {0};
    json_begin_object(&members, NULL);
    write_digest_steps(&members, recording, true, false);
    json_write_bool(&members, "trail", true);
    json_write_bool(&members, "sections", true);
    json_end_object(&members);

    buffer answer = {0};
    replay_options options = {.members = buffer_bytes(&members)};
    bool replayed = members.failed ? refuse_out_of_memory(why)
                                   : verifier_replay(self, recording, &options, &answer, why);
    if (replayed) {
        write_sealed(out, recording, facts.version, json_member(options.members, "digestsAt"),
                     buffer_bytes(&answer));
    }
    buffer_free(&answer);
    buffer_free(&members);
    return replayed && (!out->failed || refuse_out_of_memory(why));
}

/* The second replay checks the claim, and that the runner repeats itself. */
static void check_sealed(verifier *self, bytes text, verdict *outcome)
{
    buffer packed = {0};
    reason why;
    /* The text may be over the limit on an upload, which its file need not be. */
    if (!compression_pack(COMPRESSION_ZSTD, text, &packed, &why)) {
        verdict_refuse(outcome, &why);
    } else {
        verify_demo(self, buffer_bytes(&packed), NULL, outcome);
    }
    buffer_free(&packed);
    if (outcome->kind == VERDICT_DIVERGED && outcome->sealed) {
        refuse(&why, REASON_RUNNER_PROTOCOL,
               "the runner of %s does not repeat itself: two replays differ at step %u",
               outcome->labels.game, outcome->divergence.step);
        verdict_refuse(outcome, &why);
    }
}

void verifier_seal(verifier *self, bytes content, const verify_options *options, verdict *outcome,
                   buffer *demo_text)
{
    *outcome = (verdict){.result.end_step = VERDICT_NO_END};
    buffer imported = {0};
    demo recording;
    reason why;
    bool is_written = verifier_read_native(self, content, options, &imported, &recording, &why);
    if (is_written && recording.checkpoints.every == 0) {
        is_written = add_digests(self, &recording, demo_text, &why);
    } else if (is_written) {
        buffer_append(demo_text, imported.data, imported.size);
        is_written = !demo_text->failed || refuse_out_of_memory(&why);
    }
    if (is_written) {
        check_sealed(self, buffer_bytes(demo_text), outcome);
    } else {
        outcome->labels = recording.labels;
        verdict_refuse(outcome, &why);
    }
    hash_content(content, outcome->demo_hash);
    if (outcome->kind != VERDICT_VERIFIED) {
        buffer_clear(demo_text);
    } else if (outcome->sealed) {
        outcome->kind = VERDICT_REPLAYED;
    }
    demo_free(&recording);
    buffer_free(&imported);
}
