/* runproof inspect: what a demo holds, with no game needed. */
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/tools/archive/entry.h"
#include "server/verify/options.h"

static const cli_option options[] = {{"json", NULL, "print JSON"}, {0}};

static const char *const spelling_names[] = {[TAPE_CUSTOM] = "custom",
                                             [TAPE_FRAMES] = "frames",
                                             [TAPE_PACKED] = "packed",
                                             [TAPE_TRACKS] = "tracks"};

static void write_keys(buffer *out, const char *key, bytes object)
{
    json_begin_array(out, key);
    json_cursor cursor = json_enter(object);
    for (bytes name, value; json_next_member(&cursor, &name, &value);) {
        json_write_raw(out, NULL, name);
    }
    json_end_array(out);
}

static void write_label(buffer *out, const char *key, const char *text)
{
    json_write_text(out, key, text[0] != '\0' ? text : NULL);
}

static void write_checkpoints(buffer *out, const demo_checkpoints *checkpoints)
{
    json_begin_object(out, "checkpoints");
    json_write_integer(out, "count", checkpoints->count);
    json_write_integer(out, "every", checkpoints->every);
    json_write_bool(out, "trail", checkpoints->trail.size > 0);
    write_keys(out, "sections", checkpoints->sections);
    json_end_object(out);
}

static void write_facts(buffer *out, const demo *recording, size_t upload_size)
{
    const demo_labels *labels = &recording->labels;
    char hash[VERDICT_HASH_SIZE];
    demo_hash(recording, hash);
    json_begin_object(out, NULL);
    json_write_text(out, "format", demo_format_name(recording->format));
    json_write_integer(out, "version", recording->version);
    write_label(out, "game", labels->game);
    write_label(out, "gameVersion", labels->game_version);
    write_label(out, "level", labels->level);
    write_label(out, "levelHash", labels->level_hash);
    write_label(out, "platform", labels->platform);
    write_label(out, "buildStamp", labels->build_stamp);
    bytes seed = json_member(recording->tape, "seed");
    if (recording->has_seed) {
        json_write_integer(out, "seed", recording->seed);
    } else {
        json_write_raw(out, "seed", seed.data != NULL ? seed : bytes_of("null"));
    }
    json_write_integer(out, "steps", recording->steps);
    json_write_bool(out, "hasStart", recording->start.data != NULL);
    json_write_text(
        out, "tape",
        spelling_names[recording->frames.data != NULL ? TAPE_FRAMES : recording->spelling]);
    if (recording->spelling == TAPE_TRACKS) {
        write_keys(out, "inputs", json_member(recording->tape, "tracks"));
    }
    if (recording->sealed) {
        json_write_bool(out, "sealed", true);
    }
    write_checkpoints(out, &recording->checkpoints);
    json_write_raw(out, "claim",
                   recording->claim.data != NULL ? recording->claim : bytes_of("null"));
    json_write_text(out, "compression", compression_name(recording->compression));
    json_write_integer(out, "size", (int64_t)upload_size);
    json_write_integer(out, "uncompressedSize", (int64_t)recording->content.text.size);
    json_write_text(out, "demoHash", hash);
    reason why;
    if (!demo_check(recording, &why)) {
        verdict_write_reason(out, "problem", &why);
    }
    buffer warnings = {0};
    demo_find_warnings(recording, &warnings);
    warnings_write(out, &warnings);
    buffer_free(&warnings);
    json_end_object(out);
}

static void append_words(buffer *out, bytes value)
{
    const char *joint = "";
    json_cursor cursor = json_enter(value);
    if (json_type_of(value) == JSON_OBJECT) {
        for (bytes key, member; json_next_member(&cursor, &key, &member); joint = ", ") {
            buffer_printf(out, "%s%.*s ", joint, (int)key.size - 2, key.data + 1);
            append_words(out, member);
        }
    } else if (json_type_of(value) == JSON_ARRAY) {
        for (bytes item; json_next_item(&cursor, &item); joint = " ") {
            buffer_append_text(out, joint);
            append_words(out, item);
        }
        buffer_append_text(out, joint[0] == '\0' ? "none" : "");
    } else {
        append_value(out, json_is_set(value) ? value : bytes_of("\"none\""));
    }
}

static exit_code print_facts(const buffer *facts)
{
    buffer words = {0};
    bool failed = facts->failed;
    json_cursor cursor = json_enter(buffer_bytes(facts));
    for (bytes key, value; !failed && json_next_member(&cursor, &key, &value);) {
        buffer_clear(&words);
        append_words(&words, value);
        failed = words.failed;
        if (json_is_set(value) && words.size > 0 && !failed) {
            cli_print(stdout, "%-17.*s %s", (int)key.size - 2, key.data + 1, words.data);
        }
    }
    buffer_free(&words);
    return failed ? cli_fail("out of memory") : EXIT_OK;
}

static exit_code run_inspect(const cli_arguments *arguments)
{
    demo_limits limits;
    if (!cli_demo_limits(arguments, &limits)) {
        return EXIT_TROUBLE;
    }
    buffer upload = {0};
    buffer facts = {0};
    demo recording = {0};
    exit_code code = cli_read_demo(cli_operand(arguments, 0), &limits, &upload, &recording);
    if (code == EXIT_OK) {
        write_facts(&facts, &recording, upload.size);
        code = cli_flag(arguments, "json") ? cli_print_json(&facts) : print_facts(&facts);
    }
    demo_free(&recording);
    buffer_free(&facts);
    buffer_free(&upload);
    return code;
}

const cli_command inspect_command = {
    .name = "inspect",
    .operands = "DEMO",
    .summary = "Show what a demo holds, without replaying it",
    .options = {options, demo_limit_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_inspect,
};
