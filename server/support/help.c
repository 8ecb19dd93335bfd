/* The help, made from the command table. */
#include "server/support/command.h"

#include <string.h>

enum {
    LINE_WIDTH = 100,
    HELP_COLUMN = 30
};

void cli_append_usage(buffer *out, const cli_command *command)
{
    buffer_printf(out, "runproof %s", command->name);
    if (cli_option_at(command, 0)) {
        buffer_append_text(out, " [OPTIONS]");
    }
    if (command->operands && *command->operands) {
        buffer_printf(out, " %s", command->operands);
    }
}

void cli_append_option(buffer *out, const cli_option *option)
{
    if (option->letter) {
        buffer_printf(out, "-%c, ", option->letter);
    }
    buffer_printf(out, "--%s", option->name);
    if (option->value) {
        buffer_printf(out, " %s", option->value);
    }
}

void cli_append_option_help(buffer *out, const cli_option *option)
{
    buffer_append_text(out, option->help ? option->help : "");
    if (option->fallback) {
        buffer_printf(out, " (default: %s)", option->fallback);
    }
    if (option->from_environment) {
        char variable[CLI_VARIABLE_SIZE];
        cli_variable_name(option, variable);
        buffer_printf(out, " [%s]", variable);
    }
}

/* Prints words from `column`, where the cursor already is, and starts each further line there. */
static void print_wrapped(FILE *stream, const char *text, int column)
{
    for (int at = column; *text; text += strspn(text, " ")) {
        int size = (int)strcspn(text, " ");
        if (at > column && at + 1 + size > LINE_WIDTH) {
            fprintf(stream, "\n%*s", column, "");
            at = column;
        }
        at += fprintf(stream, "%s%.*s", at > column ? " " : "", size, text);
        text += size;
    }
    fputc('\n', stream);
}

void cli_print_overview(FILE *stream, const cli_command *const *commands)
{
    fputs("runproof replays a game run and tells whether it really happened.\n\n"
          "Usage: runproof COMMAND [OPTIONS]\n\nCommands:\n",
          stream);
    for (; *commands; commands++) {
        int column = fprintf(stream, "  %-14s", (*commands)->name);
        print_wrapped(stream, (*commands)->summary, column);
    }
    fputs("\nrunproof COMMAND --help describes a command; runproof --version gives the version.\n"
          "The exit code is 0 for verified or done, 1 for diverged or rejected, 2 for trouble.\n",
          stream);
}

static void print_option(const cli_option *option)
{
    buffer label = {0};
    buffer help = {0};
    buffer_append_text(&label, option->letter ? "  " : "      ");
    cli_append_option(&label, option);
    cli_append_option_help(&help, option);
    if (!label.failed && !help.failed) {
        bool fits = label.size + 2 <= HELP_COLUMN;
        printf("%s%s%*s", label.data, fits ? "" : "\n", HELP_COLUMN - (fits ? (int)label.size : 0),
               "");
        print_wrapped(stdout, help.data, HELP_COLUMN);
    }
    buffer_free(&help);
    buffer_free(&label);
}

void cli_print_help(const cli_command *command)
{
    static const cli_option help_option = {"help", NULL, "show this help", .letter = 'h'};
    buffer usage = {0};
    cli_append_usage(&usage, command);
    printf("Usage: %s\n\n", usage.failed ? command->name : usage.data);
    buffer_free(&usage);
    print_wrapped(stdout, command->summary, 0);

    puts("\nOptions:");
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        print_option(option);
    }
    print_option(&help_option);
    if (command->details && *command->details) {
        bool ends_line = command->details[strlen(command->details) - 1] == '\n';
        printf("\n%s%s", command->details, ends_line ? "" : "\n");
    }
}
