/* Opens the demo of state, explain, bisect or synctest, and prints tables of fields. */
#include "server/tools/workbench/demo_command.h"

#include "proto/base/utf8.h"
#include "proto/json/write.h"
#include "server/support/bundle.h"

#include <inttypes.h>
#include <string.h>

enum {
    WIDEST_VALUE = 32
};

const cli_option field_options[] = {
    {"all-fields", NULL, "list every field that differs, and not only the first 64"}, {0}};

const cli_option native_replay_options[] = {
    {"level", "NAME", "the level of a native replay that names none"}, {0}};

static exit_code open_demo(demo_command *command)
{
    verifier *replays = command->play.verifier;
    const demo_limits *limits = &verifier_settings_of(replays)->limits;
    reason why;
    if (!bundle_read_path(command->path, limits->upload_size, &command->upload, &why)) {
        return cli_refuse("runproof", &why);
    }
    bytes content = buffer_bytes(&command->upload);
    if (demo_read(content, limits, &command->demo, &why)) {
        return EXIT_OK;
    }
    if (!verifier_imports(replays, command->path)) {
        return cli_refuse(command->path, &why);
    }
    demo_free(&command->demo);
    bool is_read = verifier_read_native(replays, content, &command->options, &command->imported,
                                        &command->demo, &why);
    return is_read ? EXIT_OK : cli_refuse(command->path, &why);
}

exit_code demo_command_run(const cli_arguments *arguments,
                           exit_code (*work)(const demo_command *command))
{
    demo_command command = {.arguments = arguments,
                            .path = cli_operand(arguments, 0),
                            .as_json = cli_flag(arguments, "json"),
                            .play = {cli_open_verifier(arguments), &command.demo}};
    if (!command.play.verifier) {
        return EXIT_TROUBLE;
    }
    command.options = (verify_options){.file = command.path, .level = cli_text(arguments, "level")};
    exit_code code = open_demo(&command);
    if (code == EXIT_OK) {
        code = work(&command);
    }
    demo_free(&command.demo);
    buffer_free(&command.imported);
    buffer_free(&command.upload);
    verifier_close(command.play.verifier);
    return code;
}

exit_code cli_finish_json(buffer *json, exit_code code)
{
    exit_code printed = cli_print_json(json);
    buffer_free(json);
    return printed == EXIT_OK ? code : printed;
}

void first_difference_write(buffer *json, const first_difference *where, const char *const names[2])
{
    if (where->is_found) {
        json_write_integer(json, "step", where->step);
    } else {
        json_write_null(json, "step");
    }
    state_diff_write(json, &where->diff, names);
}

typedef struct cell {
    char text[WIDEST_VALUE + 1];
} cell;

static cell cell_of(bytes value)
{
    static const char more[] = "...";
    cell shown = {"(none)"};
    if (value.data) {
        bool fits = value.size <= WIDEST_VALUE;
        bytes part = fits ? value : utf8_cut(value, WIDEST_VALUE - strlen(more));
        snprintf(shown.text, sizeof shown.text, "%.*s%s", (int)part.size, part.data,
                 fits ? "" : more);
    }
    for (char *blank = shown.text; (blank = strpbrk(blank, "\r\n\t"));) {
        *blank = ' ';
    }
    return shown;
}

static void widen(int *width, const char *text)
{
    int size = (int)strlen(text);
    *width = size > *width ? size : *width;
}

static void print_row(const int widths[3], const char *path, const char *left, const char *right,
                      const char *distance)
{
    cli_print(stdout, "  %-*s  %-*s  %-*s%s", widths[0], path, widths[1], left,
              *distance ? widths[2] + 2 : 0, right, distance);
}

void cli_print_fields(const state_diff *diff, const char *const names[2])
{
    int widths[3] = {0};
    widen(&widths[0], "field");
    for (size_t i = 0; i < state_diff_count(diff); i++) {
        const field_difference *field = state_diff_at(diff, i);
        widen(&widths[0], state_diff_path(diff, field));
        for (int side = 0; side < 2; side++) {
            widen(&widths[1 + side], names[side]);
            widen(&widths[1 + side], cell_of(field->values[side]).text);
        }
    }
    print_row(widths, "field", names[0], names[1], "");
    for (size_t i = 0; i < state_diff_count(diff); i++) {
        const field_difference *field = state_diff_at(diff, i);
        char distance[sizeof "18446744073709551615 last bits apart: like rounding"] = "";
        if (field->precision != 0) {
            snprintf(distance, sizeof distance, "%" PRIu64 " last bit%s apart%s", field->ulps,
                     field->ulps == 1 ? "" : "s", field->is_like_rounding ? ": like rounding" : "");
        }
        print_row(widths, state_diff_path(diff, field), cell_of(field->values[0]).text,
                  cell_of(field->values[1]).text, distance);
    }
    if (diff->total > state_diff_count(diff)) {
        cli_print(stdout, "  and %zu more, which --all-fields lists",
                  diff->total - state_diff_count(diff));
    }
}
