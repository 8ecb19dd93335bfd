/* runproof verify: one demo, or a whole archive. */
#include "server/support/overwrite.h"
#include "server/tools/archive/batch.h"
#include "server/verify/options.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const cli_option options[] = {
    {"json", NULL, "print one verdict a line, as JSON"},
    {"format", "FORMAT", "text, json, csv or junit"},
    {"output", "FILE", "write the report here, as .jsonl, .csv, .xml or .txt", .letter = 'o'},
    {"resume", "REPORT", "keep the verdicts in this JSON Lines report, and add the rest to it"},
    {"retry", NULL, "with --resume, replay again whatever did not pass"},
    {"baseline", "REPORT", "list only what differs from this JSON Lines report"},
    {"as-version", "VERSION", "play each tape from a new game under this version; compare results"},
    {"explain", NULL, "search for the edit behind each divergence, as explain does"},
    {"level", "NAME", "the level of native replays that name none"},
    {0}};

/* Static, for the signal handler's sake. */
static verify_batch batch;
static atomic_int caught_signal;

static void interrupt(int number)
{
    atomic_store(&caught_signal, number);
    atomic_store(&batch.interrupted, true);
    verifier_interrupt(batch.files.verifier);
}

/* A second signal ends the program at once. One that came to us ignored, as under nohup, stays so.
 */
static void handle_signals(void (*handler)(int))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        struct sigaction present;
        if (sigaction(numbers[index], NULL, &present) == 0 && present.sa_handler != SIG_IGN) {
            sigaction(numbers[index], &action, NULL);
        }
    }
}

static bool open_resumed(const char *path, reason *why)
{
    if (!earlier_report_open(&batch.resumed, path, true, why)) {
        return false;
    }
    const char *version = batch.options.as_version != NULL ? batch.options.as_version : "";
    return !batch.resumed.has_replays || strcmp(batch.resumed.as_version, version) == 0 ||
           refuse(why, REASON_MALFORMED, "--resume: %s was made with another --as-version", path);
}

static bool is_same_file(const char *output, const char *path)
{
    struct stat first;
    struct stat second;
    return path != NULL && stat(path, &second) == 0 && S_ISREG(second.st_mode) &&
           (strcmp(output, "-") == 0 ? fstat(STDOUT_FILENO, &first) : stat(output, &first)) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool choose_format(const cli_arguments *arguments, const char *output,
                          const report_format **format, reason *why)
{
    const char *name = cli_text(arguments, "format");
    const report_format *json = report_format_named("json");
    if (name != NULL) {
        *format = report_format_named(name);
    } else if (cli_flag(arguments, "json")) {
        *format = json;
    } else {
        *format =
            strcmp(output, "-") == 0 ? report_format_named("text") : report_format_for(output);
    }
    if (*format == NULL) {
        return refuse(why, REASON_MALFORMED,
                      "--format: expected text, json, csv or junit, not \"%s\"", name);
    }
    return !cli_flag(arguments, "json") || *format == json ||
           refuse(why, REASON_MALFORMED, "--json and --format %s ask for different things", name);
}

static bool is_input(const cli_arguments *arguments, const char *output)
{
    const path_list *named = &batch.files.paths->named;
    bool found = is_same_file(output, cli_text(arguments, "baseline"));
    for (size_t index = 0; !found && index < path_list_count(named); index++) {
        found = is_same_file(output, path_list_at(named, index));
    }
    const char *list;
    for (int index = 0; !found && (list = cli_text_at(arguments, "files-from", index)); index++) {
        found = is_same_file(output, list);
    }
    return found;
}

/* A game's own levels and replays may be plain text, which only the catalog can tell. */
static bool check_output(const cli_arguments *arguments, const char *output, reason *why)
{
    if (is_input(arguments, output)) {
        return refuse(why, REASON_MALFORMED, "the report would replace one of its own inputs");
    }
    if (strcmp(output, "-") == 0 || access(output, F_OK) != 0 ||
        is_same_file(output, cli_text(arguments, "resume"))) {
        return true;
    }
    if (verifier_imports(batch.files.verifier, output) ||
        verifier_has_level_file(batch.files.verifier, output)) {
        return refuse(why, REASON_MALFORMED,
                      "%s is a game's replay or level, and would be overwritten with a report; "
                      "name another file",
                      output);
    }
    return overwrite_check(output, FILE_TEXT, why);
}

static bool open_reports(const cli_arguments *arguments, reason *why)
{
    const char *output =
        cli_text(arguments, "output") != NULL ? cli_text(arguments, "output") : "-";
    const char *baseline = cli_text(arguments, "baseline");
    const char *resumed = cli_text(arguments, "resume");
    const report_format *format = NULL;
    if (batch.resumed.retries && resumed == NULL) {
        return refuse(why, REASON_MALFORMED, "--retry needs --resume REPORT");
    }
    if (!choose_format(arguments, output, &format, why) || !check_output(arguments, output, why)) {
        return false;
    }
    if (baseline != NULL && !earlier_report_open(&batch.baseline, baseline, false, why)) {
        return false;
    }
    if (resumed != NULL && !open_resumed(resumed, why)) {
        return false;
    }
    if (is_same_file(output, resumed)) {
        return true;
    }
    /* /dev/stdout may stand for a file that the shell has opened, which must not be replaced. */
    return report_open(&batch.output, is_same_file("-", output) ? "-" : output, format, why);
}

static bool found_nothing(void)
{
    return batch.totals.demos == 0 && batch.files.paths->shard_count == 1;
}

static exit_code conclude(void)
{
    bool is_one_demo = !batch.files.paths->is_archive && batch.totals.demos == 1;
    if (!is_one_demo || batch.output.out != stdout || batch.baseline.file != NULL) {
        batch_print_summary(&batch);
    }
    if (atomic_load(&batch.interrupted) && batch.output.pending.file != NULL) {
        return cli_fail("interrupted; %s is left as it was", batch.output.name);
    }
    if (atomic_load(&batch.interrupted)) {
        return cli_fail("interrupted, so the report is incomplete; --resume carries on from one "
                        "in JSON Lines");
    }
    return found_nothing() ? cli_fail("found no demos") : batch.worst;
}

static exit_code verify_paths(const cli_arguments *arguments)
{
    reason why;
    exit_code code = EXIT_TROUBLE;
    bool is_whole = false;
    size_t size_limit = verifier_settings_of(batch.files.verifier)->limits.upload_size;
    if (!demo_paths_gather(batch.files.paths, arguments, size_limit, &why) ||
        !open_reports(arguments, &why)) {
        cli_fail("%s", why.message);
    } else {
        handle_signals(interrupt);
        bool worked = batch_run(&batch);
        is_whole = worked && !atomic_load(&batch.interrupted);
        code = worked ? conclude() : cli_fail("%s", batch.trouble.message);
        handle_signals(SIG_DFL);
    }
    /* A mistyped path must not cost the earlier report. */
    if (found_nothing() && batch.baseline.file == NULL && batch.output.pending.file != NULL) {
        is_whole = false;
    }
    return report_close(&batch.output, is_whole, &why) ? code : cli_fail("%s", why.message);
}

static exit_code run_verify(const cli_arguments *arguments)
{
    static demo_paths paths;
    batch.files = (demo_stream){&paths, cli_open_verifier(arguments)};
    if (batch.files.verifier == NULL) {
        return EXIT_TROUBLE;
    }
    batch.options.as_version = cli_text(arguments, "as-version");
    batch.options.level = cli_text(arguments, "level");
    /* A version belongs to one game. */
    batch.only_game = batch.options.as_version != NULL ? cli_text(arguments, "game") : NULL;
    batch.lists_skipped = cli_flag(arguments, "list-skipped");
    batch.explains = batch.resumed.needs_edit = cli_flag(arguments, "explain");
    batch.resumed.retries = cli_flag(arguments, "retry");

    exit_code code = verify_paths(arguments);
    earlier_report_close(&batch.resumed);
    earlier_report_close(&batch.baseline);
    demo_stream_free(&batch.files);
    demo_paths_free(&paths);
    verifier_close(batch.files.verifier);
    if (atomic_load(&caught_signal) != 0) { /* so that a shell's loop stops too */
        raise(atomic_load(&caught_signal));
    }
    return code;
}

const cli_command verify_command = {
    .name = "verify",
    .operands = "PATH...",
    .summary = "Replay demos and say whether each really happened",
    .details =
        "A PATH is a demo, a game's own replay, a folder of them at any depth, a zip or tar, or -\n"
        "for standard input, which holds a demo, a zip or tar, or a list of paths. Verdicts come\n"
        "in path order; for a folder, the text form lists only the findings. With --as-version,\n"
        "--game leaves out the demos of other games.\n"
        "\n"
        "Exits with 0 if all are verified or replayed, 1 if any diverged, was rejected or "
        "changed,\n"
        "and 2 if any could not be judged.\n"
        "\n"
        "  runproof verify run.demo.zst\n"
        "  runproof verify --games games --resume report.jsonl archive\n"
        "  runproof verify --as-version 2 -o patch.csv archive",
    .options = {options, demo_paths_options, verifier_options},
    .max_operands = -1,
    .run = run_verify,
};
