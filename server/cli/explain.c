/* runproof explain: a divergence for a person, down to the field. */
#include "server/tools/workbench/demo_command.h"

#include "proto/base/file.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "server/tools/workbench/explanation.h"

#include <string.h>

enum {
    SECONDS_PER_MINUTE = 60
};

static const char *const sides[2] = {"replay", "client"};

typedef struct explain_job {
    const demo_command *command;
    verdict verdict;
    explanation found;
    buffer client_file;
    expansion client_text;
    bytes client_state;
    state_diff diff;
} explain_job;

static void print_divergence(const char *path, const verdict *outcome)
{
    const divergence *diverged = &outcome->divergence;
    double seconds = diverged->step / outcome->steps_per_second;
    unsigned minutes = (unsigned)(seconds / SECONDS_PER_MINUTE);
    cli_print(stdout, "%s: diverged at step %u of %u, %u:%05.2f into the run", path, diverged->step,
              outcome->steps, minutes, seconds - minutes * SECONDS_PER_MINUTE);
    if (diverged->step != diverged->last_good_step + 1) {
        cli_print(stdout, "With no trail to compare, it began somewhere from step %u to %u.",
                  diverged->last_good_step + 1, diverged->step);
    }
    buffer sections = {0};
    append_as_words(&sections, buffer_bytes(&diverged->sections));
    if (sections.size > 0) {
        cli_print(stdout, "Sections that differ at the checkpoint of step %u: %s",
                  diverged->checkpoint, sections.data);
    } else if (diverged->checkpoint == 0) {
        cli_print(stdout, "Every checkpoint agrees, so the difference did not last.");
    }
    buffer_free(&sections);

    const demo_labels *labels = &outcome->labels;
    if (labels->platform[0] != '\0' || labels->build_stamp[0] != '\0') {
        cli_print(stdout, "Recorded%s%s%s%s.", labels->platform[0] ? " on " : "", labels->platform,
                  labels->build_stamp[0] ? " by build " : "", labels->build_stamp);
    }
}

static void print_verdict(const char *path, const verdict *outcome)
{
    if (outcome->kind == VERDICT_DIVERGED) {
        print_divergence(path, outcome);
    } else if (outcome->kind == VERDICT_VERIFIED) {
        cli_print(stdout, "%s: verified: nothing diverges in its %u steps", path, outcome->steps);
    } else if (outcome->kind == VERDICT_REPLAYED) {
        cli_print(stdout, "%s: replayed: its %u steps play, and it has no digests to compare", path,
                  outcome->steps);
    } else {
        cli_print(stdout, "%s: %s (%s): %s", path, verdict_kind_name(outcome->kind),
                  reason_name(outcome->reason.code), outcome->reason.message);
    }
}

static void print_comparison(const explain_job *job)
{
    size_t count = job->diff.total;
    uint32_t step = job->found.step;
    cli_print(stdout, "%s", "");
    if (!job->found.recent.state.data) {
        cli_print(stdout, "For the fields, the game's runner must answer \"statesAt\".");
    } else if (!job->client_state.data) {
        cli_print(stdout,
                  "For the fields, add --client-state FILE: the client's snapshot after step %u.",
                  step);
    } else if (count == 0) {
        cli_print(stdout, "The client's snapshot equals the replay's after step %u.", step);
    } else {
        cli_print(stdout, "%zu field%s after step %u:", count, count == 1 ? " differs" : "s differ",
                  step);
        cli_print_fields(&job->diff, sides);
    }
    for (size_t i = 0; i < state_diff_count(&job->diff); i++) {
        if (strcmp(state_diff_path(&job->diff, state_diff_at(&job->diff, i)), "run.step") == 0) {
            cli_print(stdout, "The snapshot seems to be of another step; say which with --step.");
        }
    }
}

static void print_explanation(const explain_job *job)
{
    print_verdict(job->command->path, &job->verdict);
    if (!job->found.has_step) {
        if (job->client_state.data && job->verdict.result.json.size > 0) {
            cli_print(stdout, "To compare the client's snapshot all the same, give its --step.");
        }
        return;
    }
    recent_steps_print(&job->found.recent);
    bool knows_field = explanation_print_edits(&job->found);
    if (job->client_state.data || !knows_field) {
        print_comparison(job);
    }
}

static bool read_client_state(explain_job *job)
{
    const char *path = cli_text(job->command->arguments, "client-state");
    const demo_limits *limits = &verifier_settings_of(job->command->play.verifier)->limits;
    reason why;
    if (path == NULL) {
        return true;
    }
    if (!file_read(path, limits->expanded_size, &job->client_file, &why)) {
        cli_refuse(NULL, &why);
        return false;
    }
    if (!snapshot_read(buffer_bytes(&job->client_file), limits, &job->client_text,
                       &job->client_state, &why)) {
        cli_refuse(path, &why);
        return false;
    }
    return true;
}

static bool look_at_step(explain_job *job, uint32_t step, reason *why)
{
    if (!explanation_fetch(&job->found, &job->command->play, step, why)) {
        return false;
    }
    if (!job->client_state.data) {
        return true;
    }
    if (!job->found.recent.state.data) {
        return playback_refuse_stateless(step, why);
    }
    return playback_compare(&job->command->play, &job->diff, job->found.recent.state,
                            job->client_state, why);
}

static exit_code find_and_print(explain_job *job)
{
    const demo_command *command = job->command;
    int64_t chosen = -1;
    if (!cli_integer(command->arguments, "step", 0, command->demo.steps, &chosen) ||
        !read_client_state(job)) {
        return EXIT_TROUBLE;
    }
    verify_demo(command->play.verifier, buffer_bytes(&command->upload), &command->options,
                &job->verdict);
    verdict_kind kind = job->verdict.kind;
    bool was_replayed = job->verdict.result.json.size > 0;
    bool has_step = kind == VERDICT_DIVERGED || (chosen >= 0 && was_replayed);
    uint32_t step = chosen >= 0 ? (uint32_t)chosen : job->verdict.divergence.step;
    reason why;
    if (has_step && !look_at_step(job, step, &why)) {
        return cli_refuse(command->path, &why);
    }
    exit_code code = kind == VERDICT_DIVERGED || kind == VERDICT_REJECTED ? EXIT_REFUSED : EXIT_OK;
    code = kind == VERDICT_ERROR ? EXIT_TROUBLE : code;
    if (!command->as_json) {
        print_explanation(job);
        return code;
    }
    buffer json = {0};
    json_begin_object(&json, NULL);
    verdict_write_members(&json, &job->verdict);
    explanation_write_members(&json, &job->found);
    if (has_step && job->client_state.data) {
        state_diff_write(&json, &job->diff, sides);
    }
    json_end_object(&json);
    return cli_finish_json(&json, code);
}

static exit_code explain(const demo_command *command)
{
    explain_job job = {.command = command,
                       .found.verdict = &job.verdict,
                       .diff.keeps_all = cli_flag(command->arguments, "all-fields")};
    exit_code code = find_and_print(&job);
    state_diff_free(&job.diff);
    expansion_free(&job.client_text);
    buffer_free(&job.client_file);
    explanation_free(&job.found);
    verdict_free(&job.verdict);
    return code;
}

static exit_code run_explain(const cli_arguments *arguments)
{
    return demo_command_run(arguments, explain);
}

static const cli_option options[] = {
    {"client-state", "FILE", "the client's snapshot after the step, to compare field by field"},
    {"step", "N", "look at this step, and not at the one that diverged"},
    {"json", NULL, "print the verdict with the inputs, events, edits and fields as JSON"},
    {0}};

const cli_command explain_command = {
    .name = "explain",
    .operands = "DEMO",
    .summary = "Tell where a demo diverged, what led up to it, and which fields differ",
    .details = "For a game on the C core, it searches for the edit that accounts for the client's\n"
               "digests. Exits as verify does.\n\n"
               "  runproof explain run.demo.json\n"
               "  runproof explain run.demo.json --client-state client.json\n",
    .options = {options, field_options, native_replay_options, verifier_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_explain};
