/* runproof convert: between tape spellings and compressions. All but the tape is kept byte for
 * byte. */
#include "proto/base/file.h"
#include "proto/demo/tape.h"
#include "server/catalog/builtin.h"
#include "server/support/overwrite.h"
#include "server/verify/options.h"

static const cli_option options[] = {
    {"output", "OUT", "where to write; .zst and .gz are compressed", .letter = 'o'},
    {"readable", NULL, "spell the tape as frames"},
    {"packed", NULL, "pack the tape, even of a game that is not built in"},
    {0}};

static bool splice_tape(const demo *recording, bool readable, bool may_round, buffer *out,
                        reason *why)
{
    bytes text = recording->content.text;
    const char *after = recording->tape.data + recording->tape.size;
    buffer tape = {0};
    bool respelled = tape_respell(&tape, NULL, recording->tape, readable, may_round, why);
    if (respelled) {
        buffer_append(out, text.data, (size_t)(recording->tape.data - text.data));
        buffer_append(out, tape.data, tape.size);
        buffer_append(out, after, (size_t)(text.data + text.size - after));
    }
    bool failed = tape.failed || out->failed;
    buffer_free(&tape);
    return respelled && (!failed || refuse_out_of_memory(why));
}

/* Leaves `out` empty if the tape stays as it is. Only runners on the C core read a packed tape, so
 * another game's is packed only on request. */
static bool respell(const cli_arguments *arguments, const demo *recording, buffer *out, reason *why)
{
    if (recording->spelling == TAPE_TRACKS) {
        return !cli_flag(arguments, "packed") ||
               refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "tape: tracks cannot be packed; they hold only changes already");
    }
    bool builtin = builtin_find(recording->labels.game) != NULL;
    if (cli_flag(arguments, "readable")) {
        return recording->frames.data != NULL || splice_tape(recording, true, builtin, out, why);
    }
    bool demanded = cli_flag(arguments, "packed");
    if (recording->packed || !(demanded || builtin) ||
        splice_tape(recording, false, builtin, out, why)) {
        return true;
    }
    if (demanded || why->code != REASON_UNSUPPORTED_FEATURE) {
        return false;
    }
    cli_print(stderr, "runproof: the tape stays as frames: %s", why->message);
    return true;
}

static exit_code write_converted(const cli_arguments *arguments, const demo *recording,
                                 const demo_limits *limits)
{
    const char *path = cli_text(arguments, "output");
    buffer respelled = {0};
    buffer file = {0};
    reason why;
    exit_code code = EXIT_OK;
    if (!respell(arguments, recording, &respelled, &why)) {
        code = cli_refuse(cli_operand(arguments, 0), &why);
    } else if (!compression_pack(compression_for_path(path),
                                 respelled.size > 0 ? buffer_bytes(&respelled)
                                                    : recording->content.text,
                                 &file, &why) ||
               !file_write(path, buffer_bytes(&file), &why)) {
        code = cli_refuse(NULL, &why);
    } else if (file.size > limits->upload_size || respelled.size > limits->expanded_size) {
        cli_print(stderr, "runproof: %s is written, but is over --max-size or --max-uncompressed",
                  path);
    }
    buffer_free(&file);
    buffer_free(&respelled);
    return code;
}

static exit_code run_convert(const cli_arguments *arguments)
{
    demo_limits limits;
    if (cli_text(arguments, "output") == NULL) {
        return cli_fail("convert needs -o OUT");
    }
    if (cli_flag(arguments, "readable") && cli_flag(arguments, "packed")) {
        return cli_fail("--readable and --packed ask for different things");
    }
    if (!cli_demo_limits(arguments, &limits)) {
        return EXIT_TROUBLE;
    }
    reason why;
    if (!overwrite_check(cli_text(arguments, "output"), FILE_DEMO, &why)) {
        return cli_refuse(NULL, &why);
    }
    buffer upload = {0};
    demo recording = {0};
    exit_code code = cli_read_demo(cli_operand(arguments, 0), &limits, &upload, &recording);
    if (code == EXIT_OK) {
        code = write_converted(arguments, &recording, &limits);
    }
    demo_free(&recording);
    buffer_free(&upload);
    return code;
}

const cli_command convert_command = {
    .name = "convert",
    .operands = "IN",
    .summary = "Change a demo's compression, or the spelling of its tape",
    .details =
        "The tape of a built-in game is packed unless --readable is given. Any other game's stays\n"
        "as it is unless a flag says otherwise, as only runners on the C core read packed tapes.\n"
        "Tracks are readable and small as they are, and always stay.\n"
        "\n"
        "  runproof convert --readable run.demo.zst -o run.demo.json",
    .options = {options, demo_limit_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_convert,
};
