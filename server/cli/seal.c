/* runproof seal: a game's own replays become demos with digests. */
#include "server/tools/archive/seal.h"
#include "server/verify/options.h"

#include <unistd.h>

static const cli_option options[] = {
    {"output", "DIR", "the folder for the demos, which is made if need be", .letter = 'o'},
    {"level", "NAME", "the level of replays that name none"},
    {"json", NULL, "print each replay's verdict as JSON, with its demo's path as `output`"},
    {0}};

static exit_code seal_paths(seal_batch *batch)
{
    reason why;
    const cli_arguments *arguments = batch->arguments;
    size_t size_limit = verifier_settings_of(batch->files.verifier)->limits.upload_size;
    const report_format *format =
        report_format_named(cli_flag(arguments, "json") ? "json" : "text");
    if (!demo_paths_gather(batch->files.paths, arguments, size_limit, &why) ||
        !report_open(&batch->output, "-", format, &why)) {
        return cli_fail("%s", why.message);
    }
    if (!seal_run(batch)) {
        return cli_fail("%s", batch->trouble.message);
    }
    cli_print(stderr, "sealed %zu of %zu replays into %s", batch->sealed, batch->totals.demos,
              batch->folder);
    summary_print_skipped(&batch->totals);
    if (batch->totals.demos == 0 && batch->files.paths->shard_count == 1) {
        return cli_fail("found no file that fits \"replays\" in a game.json; is --games given?");
    }
    return batch->worst;
}

static exit_code run_seal(const cli_arguments *arguments)
{
    static demo_paths paths;
    static seal_batch batch;
    batch.arguments = arguments;
    batch.folder = cli_text(arguments, "output");
    batch.options.level = cli_text(arguments, "level");
    batch.lists_skipped = cli_flag(arguments, "list-skipped");
    if (batch.folder == NULL || batch.folder[0] == '\0') {
        return cli_fail("seal needs -o DIR; see runproof seal --help");
    }
    if (access(batch.folder, F_OK) == 0 && !path_is_folder(batch.folder)) {
        return cli_fail("-o: %s is a file, and seal writes into a folder", batch.folder);
    }
    batch.files = (demo_stream){&paths, cli_open_verifier(arguments)};
    if (batch.files.verifier == NULL) {
        return EXIT_TROUBLE;
    }
    exit_code code = seal_paths(&batch);
    reason why;
    if (!report_close(&batch.output, true, &why)) {
        code = cli_fail("%s", why.message);
    }
    demo_stream_free(&batch.files);
    demo_paths_free(&paths);
    verifier_close(batch.files.verifier);
    return code;
}

const cli_command seal_command = {
    .name = "seal",
    .operands = "PATH...",
    .summary = "Write a game's own replays as demos with digests",
    .details =
        "Each replay is played, and written with the digests that its runner gives today, so that\n"
        "the next engine or patch can be held to them step by step. A PATH is as for verify.\n"
        "Folders are mirrored under DIR, and no file there is replaced.\n"
        "\n"
        "Exits with 0 if all are sealed, 1 if any was rejected, and 2 if any could not be played.\n"
        "\n"
        "  runproof seal --games games demos.zip -o sealed",
    .options = {options, demo_paths_options, verifier_options},
    .max_operands = -1,
    .run = run_seal,
};
