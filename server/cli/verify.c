/* runproof verify: one demo, or a whole archive. */
#include "server/tools/archive/batch.h"
#include "server/verify/options.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const cli_option options[] = {
    {"json", NULL, "print one verdict a line, as JSON"},
    {"format", "FORMAT", "text, json, csv or junit"},
    {"output", "FILE", "write the report here, as .jsonl, .csv, .xml or .txt", .letter = 'o'},
    {"files-from", "FILE", "verify the paths that this file lists; - is standard input"},
    {"shard", "I/N", "verify only part I of N, counting from 0"},
    {"resume", "REPORT", "keep the verdicts in this JSON Lines report, and add the rest to it"},
    {"baseline", "REPORT", "list only what differs from this JSON Lines report"},
    {"as-version", "VERSION", "play each tape from a new game under this version; compare results"},
    {0}};

/* Static, for the signal handler's sake. */
static batch run;
static atomic_int caught_signal;

static void interrupt(int number)
{
    atomic_store(&caught_signal, number);
    atomic_store(&run.interrupted, true);
    verifier_interrupt(run.judge);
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

static bool read_shard(const char *text, uint64_t *index, uint64_t *count, reason *why)
{
    static const char digits[] = "0123456789";
    if (text == NULL) {
        return true;
    }
    size_t slash = strspn(text, digits);
    if (slash > 0 && text[slash] == '/' &&
        text[slash + 1 + strspn(text + slash + 1, digits)] == 0) {
        *index = strtoull(text, NULL, 10);
        *count = strtoull(text + slash + 1, NULL, 10);
        if (*index < *count) {
            return true;
        }
    }
    return refuse(why, REASON_MALFORMED,
                  "--shard: expected I/N with I from 0 to N-1, such as 0/3, not \"%s\"", text);
}

static bool gather_files(const cli_arguments *arguments, reason *why)
{
    uint64_t shard = 0;
    uint64_t shards = 1;
    const char *list = cli_text(arguments, "files-from");
    if (list == NULL && cli_operand_count(arguments) == 0) {
        return refuse(why, REASON_MALFORMED,
                      "verify needs a file, a folder or -; see runproof verify --help");
    }
    if (!read_shard(cli_text(arguments, "shard"), &shard, &shards, why)) {
        return false;
    }
    for (int index = 0; index < cli_operand_count(arguments); index++) {
        demo_files_add(&run.files, cli_operand(arguments, index),
                       verifier_settings_of(run.judge)->limits.upload_size);
    }
    return (list == NULL || demo_files_add_list(&run.files, list, why)) &&
           demo_files_settle(&run.files, shard, shards, why);
}

static bool open_resumed(const char *path, reason *why)
{
    if (!earlier_report_open(&run.resumed, path, &run.files.paths, true, why)) {
        return false;
    }
    const char *version = run.options.as_version != NULL ? run.options.as_version : "";
    return !run.resumed.has_replays || strcmp(run.resumed.as_version, version) == 0 ||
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

/* Opening the output empties it, so it comes last and must be none of the inputs. */
static bool open_reports(const cli_arguments *arguments, reason *why)
{
    const char *output =
        cli_text(arguments, "output") != NULL ? cli_text(arguments, "output") : "-";
    const char *baseline = cli_text(arguments, "baseline");
    const char *resumed = cli_text(arguments, "resume");
    const report_format *format = NULL;
    bool is_input = is_same_file(output, baseline);
    for (size_t index = 0; !is_input && index < path_list_count(&run.files.named); index++) {
        is_input = is_same_file(output, path_list_at(&run.files.named, index));
    }
    if (is_input) {
        return refuse(why, REASON_MALFORMED, "the report would replace one of its own inputs");
    }
    return choose_format(arguments, output, &format, why) &&
           (baseline == NULL ||
            earlier_report_open(&run.baseline, baseline, &run.files.paths, false, why)) &&
           (resumed == NULL || open_resumed(resumed, why)) &&
           (is_same_file(output, resumed) || report_open(&run.sheet, output, format, why));
}

static exit_code conclude(const cli_arguments *arguments)
{
    bool interrupted = atomic_load(&run.interrupted);
    if (run.files.is_archive || run.totals.demos != 1 || run.sheet.out != stdout ||
        run.baseline.file != NULL) {
        batch_print_summary(&run);
    }
    if (interrupted) {
        return cli_fail("interrupted; --resume carries on from a JSON Lines report");
    }
    if (run.totals.demos == 0 && cli_text(arguments, "shard") == NULL) {
        return cli_fail("found no demos");
    }
    return run.worst;
}

static exit_code run_verify(const cli_arguments *arguments)
{
    run.judge = cli_open_verifier(arguments);
    if (run.judge == NULL) {
        return EXIT_TROUBLE;
    }
    run.options.as_version = cli_text(arguments, "as-version");
    reason why;
    exit_code code = EXIT_TROUBLE;
    if (gather_files(arguments, &why) && open_reports(arguments, &why)) {
        handle_signals(interrupt);
        code = batch_run(&run) ? conclude(arguments) : cli_fail("%s", run.trouble.message);
        handle_signals(SIG_DFL);
    } else {
        cli_fail("%s", why.message);
    }
    if (!report_close(&run.sheet, &why)) {
        code = cli_fail("%s", why.message);
    }
    earlier_report_close(&run.resumed);
    earlier_report_close(&run.baseline);
    demo_files_free(&run.files);
    verifier_close(run.judge);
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
        "A PATH is a demo, a folder of them at any depth, or - for standard input, which holds a\n"
        "demo or a list of paths. Verdicts come in path order; for a folder, the text form lists\n"
        "only the findings.\n"
        "\n"
        "Exits with 0 if all are verified, 1 if any diverged, was rejected or changed, and 2 if\n"
        "any could not be judged.\n"
        "\n"
        "  runproof verify run.demo.zst\n"
        "  runproof verify --games games --resume report.jsonl archive\n"
        "  runproof verify --as-version 2 -o patch.csv archive",
    .options = {options, verifier_options},
    .max_operands = -1,
    .run = run_verify,
};
