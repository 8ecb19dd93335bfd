/* Gathers an explanation from the game's runner, and puts the edits that it found into words. */
#include "server/tools/workbench/explanation.h"

#include "proto/json/write.h"
#include "server/support/command.h"

enum {
    STEPS_BEFORE = 30,
    MOST_STEPS_BEFORE = 600,
    LONGEST_VALUE = 40
};

/* Leaves `answer` empty if the runner has no such operation. */
static bool search_for_edits(const playback *play, const demo_labels *labels, buffer *answer,
                             reason *why)
{
    buffer text = {0};
    bool is_done =
        verifier_greeting(play->verifier, labels->game, labels->game_version, &text, why);
    if (is_done && greeting_lists(buffer_bytes(&text), "ops", "edits")) {
        buffer_clear(&text);
        json_begin_object(&text, NULL);
        json_write_raw(&text, "checkpoints", json_member(play->demo->root, "checkpoints"));
        json_end_object(&text);
        replay_options options = {
            .game = labels->game, .operation = "edits", .members = buffer_bytes(&text)};
        is_done = text.failed ? refuse_out_of_memory(why)
                              : verifier_replay(play->verifier, play->demo, &options, answer, why);
    }
    buffer_free(&text);
    return is_done;
}

bool explanation_fetch(explanation *found, const playback *play, uint32_t step, reason *why)
{
    const divergence *diverged = &found->verdict->divergence;
    bool is_divergence = found->verdict->kind == VERDICT_DIVERGED && step == diverged->step;
    uint32_t back = STEPS_BEFORE + (is_divergence ? step - diverged->last_good_step - 1 : 0);
    back = back < MOST_STEPS_BEFORE ? back : MOST_STEPS_BEFORE;
    found->has_step = true;
    found->step = step;
    if (!recent_steps_fetch(play, step > back ? step - back : 0, step, &found->recent, why)) {
        return false;
    }
    reason failure;
    if (is_divergence &&
        !search_for_edits(play, &found->verdict->labels, &found->search, &failure)) {
        found->search_failure = failure;
        buffer_clear(&found->search);
    }
    return true;
}

void explanation_free(explanation *found)
{
    recent_steps_free(&found->recent);
    buffer_free(&found->search);
}

static bytes answered(const buffer *search, const char *key)
{
    return search->size > 0 ? json_member(buffer_bytes(search), key) : (bytes){0};
}

static void write_edits(buffer *json, const buffer *search)
{
    json_cursor cursor = json_enter(answered(search, "edits"));
    bytes item = {0};
    json_next_item(&cursor, &item);
    json_write_raw(json, "edit", item);
    json_begin_array(json, "laterEdits");
    while (json_next_item(&cursor, &item)) {
        json_write_raw(json, NULL, item);
    }
    json_end_array(json);
    if (json_is_set(answered(search, "firstDifference"))) {
        json_write_raw(json, "firstDifference", answered(search, "firstDifference"));
    }
}

void explanation_write_members(buffer *json, const explanation *found)
{
    if (found->has_step) {
        json_write_integer(json, "step", found->step);
        json_write_double(json, "seconds", found->step / found->verdict->steps_per_second);
    }
    if (found->recent.inputs.data) {
        json_write_raw(json, "inputs", found->recent.inputs);
    }
    if (found->recent.events.data) {
        json_write_raw(json, "events", found->recent.events);
    }
    write_edits(json, &found->search);
    if (found->search_failure.code != REASON_NONE) {
        verdict_write_reason(json, "searchError", &found->search_failure);
    }
}

bool explain_edits(verifier *replays, bytes upload, const verdict *outcome, buffer *json,
                   reason *why)
{
    demo recording;
    buffer search = {0};
    playback play = {replays, &recording};
    bool is_done = demo_read(upload, &verifier_settings_of(replays)->limits, &recording, why) &&
                   search_for_edits(&play, &outcome->labels, &search, why);
    if (is_done) {
        write_edits(json, &search);
    }
    buffer_free(&search);
    demo_free(&recording);
    return is_done;
}

static long long number_in(bytes object, const char *key)
{
    int64_t number = 0;
    json_read_integer(json_member(object, key), INT32_MIN, UINT32_MAX, &number);
    return number;
}

static void append_value(buffer *out, bytes value)
{
    if (value.size > LONGEST_VALUE) {
        buffer_printf(out, "%.*s...", LONGEST_VALUE, value.data);
    } else {
        buffer_append(out, value.data, value.size);
    }
}

static void describe_values(buffer *out, bytes found_edit)
{
    json_read_string(json_member(found_edit, "path"), out);
    buffer_append_text(out, " was ");
    append_value(out, json_member(found_edit, "client"));
    buffer_append_text(out, " on the client and ");
    append_value(out, json_member(found_edit, "replay"));
    buffer_printf(out, " in the replay, after step %lld", number_in(found_edit, "step"));
}

static bool is_proven(bytes found_edit)
{
    return !bytes_equal(json_member(found_edit, "proven"), "false");
}

void edit_describe(buffer *out, bytes found_edit)
{
    describe_values(out, found_edit);
    buffer_append_text(out, is_proven(found_edit) ? "" : " (likely, but not proven)");
}

static void print_edit(bytes found_edit)
{
    buffer line = {0};
    describe_values(&line, found_edit);
    cli_print(stdout, "%s.", line.failed ? "(out of memory)" : line.data);
    buffer_free(&line);

    long long draws = number_in(found_edit, "draws");
    long long count = draws < 0 ? -draws : draws;
    if (draws != 0) {
        cli_print(stdout, "  The client's generator was %lld draw%s %s.", count,
                  count == 1 ? "" : "s", draws > 0 ? "ahead" : "behind");
    }
    long long repeats = number_in(found_edit, "repeats");
    if (repeats > 0) {
        cli_print(stdout, "  The same was done again after %lld later step%s.", repeats,
                  repeats == 1 ? "" : "s");
    }
    if (!is_proven(found_edit)) {
        cli_print(stdout, "  The next step overwrote it, so this is likely but not proven.");
    }
}

bool explanation_print_edits(const explanation *found)
{
    if (found->search_failure.code != REASON_NONE) {
        cli_print(stdout, "%s", "");
        cli_print(stdout, "The search for an edit failed: %s", found->search_failure.message);
    }
    if (found->search.size == 0) {
        return false;
    }
    cli_print(stdout, "%s", "");
    int count = 0;
    long long holds_through = 0;
    json_cursor cursor = json_enter(answered(&found->search, "edits"));
    for (bytes item; json_next_item(&cursor, &item); count++) {
        print_edit(item);
        holds_through = number_in(item, "holdsThrough");
    }
    const char *which = count == 1 ? "that one edit" : "those edits";
    bytes first = answered(&found->search, "firstDifference");
    if (count > 0 && holds_through == found->verdict->steps) {
        cli_print(stdout, "With %s, every later digest matches.", which);
    } else if (count > 0) {
        cli_print(stdout, "With %s, the digests match through step %lld, and then differ again.",
                  which, holds_through);
    } else if (json_is_set(first)) {
        print_edit(first);
        cli_print(stdout, "More differences follow, as under other rounding or other rules, so "
                          "this is not taken for an edit.");
    } else {
        cli_print(stdout, "No single edit was found that accounts for the client's digests.");
    }
    return count > 0;
}
