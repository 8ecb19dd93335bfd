/* runproof explain: a divergence for a person, down to the field if the client's state is known. */
#include "server/tools/workbench/demo_command.h"

#include "proto/base/file.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"

#include <string.h>

enum {
    STEPS_BEFORE = 30,
    MOST_STEPS_BEFORE = 600,
    LINES_SHOWN = 8,
    SECONDS_PER_MINUTE = 60
};

static const char *const sides[2] = {"replay", "client"};

typedef struct explanation {
    const demo_command *command;
    verdict verdict;
    bool has_step;
    uint32_t step; /* the divergence's, unless another was asked for */
    recent_steps recent;
    buffer client_file;
    bytes client_state;
    state_diff diff;
} explanation;

static double seconds_at(const explanation *it, uint32_t step)
{
    return step / it->verdict.steps_per_second;
}

static void write_explanation(buffer *json, const explanation *it)
{
    json_begin_object(json, NULL);
    verdict_write_members(json, &it->verdict);
    if (it->has_step) {
        json_write_integer(json, "step", it->step);
        json_write_double(json, "seconds", seconds_at(it, it->step));
    }
    if (it->recent.inputs.data) {
        json_write_raw(json, "inputs", it->recent.inputs);
    }
    if (it->recent.events.data) {
        json_write_raw(json, "events", it->recent.events);
    }
    if (it->client_state.data) {
        state_diff_write(json, &it->diff, sides);
    }
    json_end_object(json);
}

/* JSON as words: strings lose their quotes, and lists their brackets. */
static void append_plain(buffer *line, bytes value)
{
    json_cursor cursor = json_enter(value);
    const char *gap = "";
    if (json_type_of(value) == JSON_ARRAY) {
        for (bytes item; json_next_item(&cursor, &item); gap = " ") {
            buffer_append_text(line, gap);
            append_plain(line, item);
        }
    } else if (json_type_of(value) == JSON_OBJECT) {
        for (bytes key, member; json_next_member(&cursor, &key, &member);) {
            if (json_string_is(key, "step")) {
                continue;
            }
            buffer_append_text(line, gap);
            if (!json_string_is(key, "name")) {
                json_read_string(key, line);
                buffer_append_text(line, " ");
            }
            append_plain(line, member);
            gap = ", ";
        }
    } else if (!json_read_string(value, line)) {
        buffer_append(line, value.data, value.size);
    }
}

/* Takes the items from the cursor on that say the same but for their step, as one line. */
static bool next_line(json_cursor *cursor, buffer *line)
{
    buffer texts[2] = {0};
    bytes first = {0}, last = {0}, item;
    unsigned count = 0;
    for (json_cursor ahead = *cursor; json_next_item(&ahead, &item); *cursor = ahead) {
        buffer *text = &texts[first.data != NULL];
        buffer_clear(text);
        buffer_append_text(text, "");
        append_plain(text, item);
        if (text->failed || strcmp(text->data, texts[0].data) != 0) {
            break;
        }
        count++;
        last = item;
        first = first.data ? first : item;
    }
    buffer_clear(line);
    append_plain(line, json_member(first, "step"));
    bool is_one_step = bytes_same(json_member(first, "step"), json_member(last, "step"));
    if (!is_one_step) {
        buffer_append_text(line, "-");
        append_plain(line, json_member(last, "step"));
    }
    buffer_printf(line, ": %s", texts[0].size > 0 ? texts[0].data : "nothing");
    if (is_one_step && count > 1) {
        buffer_printf(line, " (%u times)", count);
    }
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return first.data && !line->failed;
}

static void print_latest(const char *what, const recent_steps *recent, bytes list)
{
    buffer line = {0};
    size_t left = 0;
    for (json_cursor cursor = json_enter(list); next_line(&cursor, &line);) {
        left++;
    }
    if (list.data) {
        cli_print(stdout, "%s", "");
        cli_print(stdout, "%s since step %u%s", what, recent->steps.first,
                  left == 0            ? ": none"
                  : left > LINES_SHOWN ? ", the latest:"
                                       : ":");
    }
    for (json_cursor cursor = json_enter(list); next_line(&cursor, &line); left--) {
        if (left <= LINES_SHOWN) {
            cli_print(stdout, "  %s", line.data);
        }
    }
    buffer_free(&line);
}

static void print_divergence(const explanation *it)
{
    const divergence *diverged = &it->verdict.divergence;
    double seconds = seconds_at(it, diverged->step);
    unsigned minutes = (unsigned)(seconds / SECONDS_PER_MINUTE);
    cli_print(stdout, "%s: diverged at step %u of %u, %u:%05.2f into the run", it->command->path,
              diverged->step, it->verdict.steps, minutes, seconds - minutes * SECONDS_PER_MINUTE);
    if (diverged->step != diverged->last_good_step + 1) {
        cli_print(stdout, "With no trail to compare, it began somewhere from step %u to %u.",
                  diverged->last_good_step + 1, diverged->step);
    }
    buffer sections = {0};
    append_plain(&sections, buffer_bytes(&diverged->sections));
    if (sections.size > 0) {
        cli_print(stdout, "Sections that differ at the checkpoint of step %u: %s",
                  diverged->checkpoint, sections.data);
    } else if (diverged->checkpoint == 0) {
        cli_print(stdout, "Every checkpoint agrees, so the difference did not last.");
    }
    buffer_free(&sections);
}

static void print_client(const demo_labels *labels)
{
    if (labels->platform[0] != '\0' || labels->build_stamp[0] != '\0') {
        cli_print(stdout, "Recorded%s%s%s%s.", labels->platform[0] ? " on " : "", labels->platform,
                  labels->build_stamp[0] ? " by build " : "", labels->build_stamp);
    }
}

static void print_comparison(const explanation *it)
{
    size_t count = state_diff_count(&it->diff);
    cli_print(stdout, "%s", "");
    if (!it->recent.state.data) {
        cli_print(stdout, "For the fields, the game's runner must answer \"statesAt\".");
    } else if (!it->client_state.data) {
        cli_print(stdout,
                  "For the fields, add --client-state FILE: the client's snapshot after step %u.",
                  it->step);
    } else if (count == 0) {
        cli_print(stdout, "The client's snapshot equals the replay's after step %u.", it->step);
    } else {
        cli_print(stdout, "%zu field%s after step %u:", count, count == 1 ? " differs" : "s differ",
                  it->step);
        cli_print_fields(&it->diff, sides);
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(state_diff_path(&it->diff, state_diff_at(&it->diff, i)), "run.step") == 0) {
            cli_print(stdout, "The snapshot seems to be of another step; say which with --step.");
        }
    }
}

static void print_explanation(const explanation *it)
{
    const verdict *outcome = &it->verdict;
    if (outcome->kind == VERDICT_DIVERGED) {
        print_divergence(it);
        print_client(&outcome->labels);
    } else if (outcome->kind == VERDICT_VERIFIED) {
        cli_print(stdout, "%s: verified: nothing diverges in its %u steps", it->command->path,
                  outcome->steps);
    } else {
        cli_print(stdout, "%s: %s (%s): %s", it->command->path, verdict_kind_name(outcome->kind),
                  reason_name(outcome->reason.code), outcome->reason.message);
    }
    if (it->has_step) {
        print_latest("Inputs", &it->recent, it->recent.inputs);
        print_latest("Events in the replay", &it->recent, it->recent.events);
        print_comparison(it);
    } else if (it->client_file.data && outcome->kind == VERDICT_VERIFIED) {
        cli_print(stdout, "To compare the client's snapshot all the same, give its --step.");
    }
}

static bool read_client_state(explanation *it)
{
    const char *path = cli_text(it->command->arguments, "client-state");
    const demo_limits *limits = &verifier_settings_of(it->command->play.verifier)->limits;
    reason why;
    if (path && !file_read(path, limits->expanded_size, &it->client_file, &why)) {
        cli_refuse(NULL, &why);
        return false;
    }
    if (path &&
        !json_scan(buffer_bytes(&it->client_file), limits->depth, &it->client_state, &why)) {
        cli_refuse(path, &why);
        return false;
    }
    return true;
}

static bool investigate(explanation *it, reason *why)
{
    const divergence *diverged = &it->verdict.divergence;
    uint32_t back = STEPS_BEFORE;
    if (it->verdict.kind == VERDICT_DIVERGED && it->step == diverged->step) {
        back += diverged->step - diverged->last_good_step - 1;
    }
    back = back < MOST_STEPS_BEFORE ? back : MOST_STEPS_BEFORE;
    if (!recent_steps_fetch(&it->command->play, it->step > back ? it->step - back : 0, it->step,
                            &it->recent, why)) {
        return false;
    }
    return !it->client_state.data ||
           ((it->recent.state.data || playback_refuse_stateless(it->step, why)) &&
            (state_diff_compare(&it->diff, it->recent.state, it->client_state) ||
             refuse_out_of_memory(why)));
}

static exit_code find_and_print(explanation *it)
{
    const demo_command *command = it->command;
    int64_t chosen = -1;
    if (!cli_integer(command->arguments, "step", 0, command->demo.steps, &chosen) ||
        !read_client_state(it)) {
        return EXIT_TROUBLE;
    }
    verify_demo(command->play.verifier, buffer_bytes(&command->upload), NULL, &it->verdict);
    verdict_kind kind = it->verdict.kind;
    bool was_replayed = it->verdict.result.json.size > 0;
    it->has_step = kind == VERDICT_DIVERGED || (chosen >= 0 && was_replayed);
    it->step = chosen >= 0 ? (uint32_t)chosen : it->verdict.divergence.step;
    it->client_state = it->has_step ? it->client_state : (bytes){0};

    reason why;
    if (it->has_step && !investigate(it, &why)) {
        return cli_refuse(command->path, &why);
    }
    exit_code code = kind == VERDICT_VERIFIED ? EXIT_OK : EXIT_REFUSED;
    code = kind == VERDICT_ERROR ? EXIT_TROUBLE : code;
    if (!command->as_json) {
        print_explanation(it);
        return code;
    }
    buffer json = {0};
    write_explanation(&json, it);
    return cli_finish_json(&json, code);
}

static exit_code explain(const demo_command *command)
{
    explanation it = {.command = command};
    exit_code code = find_and_print(&it);
    state_diff_free(&it.diff);
    buffer_free(&it.client_file);
    recent_steps_free(&it.recent);
    verdict_free(&it.verdict);
    return code;
}

static exit_code run_explain(const cli_arguments *arguments)
{
    return demo_command_run(arguments, explain);
}

static const cli_option options[] = {
    {"client-state", "FILE", "the client's snapshot after the step, to compare field by field"},
    {"step", "N", "look at this step, and not at the one that diverged"},
    {"json", NULL, "print the verdict with the inputs, events and fields as JSON"},
    {0}};

const cli_command explain_command = {
    .name = "explain",
    .operands = "DEMO",
    .summary = "Tell where a demo diverged, what led up to it, and which fields differ",
    .details = "Exits as verify does.\n\n"
               "  runproof explain run.demo.json\n"
               "  runproof explain run.demo.json --client-state client.json\n",
    .options = {options, verifier_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_explain};
