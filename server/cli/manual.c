/* `runproof manual`: the man page, made from the command table. */
#include "server/support/command.h"

#include <runproof/version.h>

static const char opening[] =
    ".TH RUNPROOF 1 \"\" \"runproof " RP_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "runproof \\- tell whether a submitted game run really happened\n"
    ".SH SYNOPSIS\n"
    ".B runproof\n"
    ".I COMMAND\n"
    "[OPTIONS]\n"
    ".SH DESCRIPTION\n"
    "runproof replays the inputs of a demo through the game's own simulation, computes the\n"
    "result itself, and names the first step at which the client's digest parts from its own.\n"
    ".PP\n"
    "Options may come before or after operands, and a value may follow a space or an equals sign.\n"
    "Every word after \\-\\- is an operand.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH ENVIRONMENT\n"
    "An option listed with a variable takes its value from there, unless the option is given.\n"
    "The same name followed by _FILE names a file that holds the value, which suits a secret.\n"
    "Commas separate the values of an option that repeats.\n"
    ".SH EXIT STATUS\n"
    ".TP\n0\nEvery demo is verified, or the command did its work.\n"
    ".TP\n1\nA demo diverged or was rejected, or a level has errors.\n"
    ".TP\n2\nA usage error, or runproof or a runner failed.\n";

/* Prints text and a line end, such that roff takes none of it as a request or as typography. */
static void print_text(const char *text)
{
    bool at_line_start = true;
    for (; text && *text; text++) {
        if (at_line_start && *text == '.') {
            fputs("\\&", stdout);
        }
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '"'  ? "\\(dq"
                                             : NULL;
        fputs(escape ? escape : (char[]){*text, '\0'}, stdout);
        at_line_start = *text == '\n';
    }
    if (!at_line_start) {
        putchar('\n');
    }
}

static void print_option(const cli_option *option, buffer *label)
{
    buffer_clear(label);
    cli_append_option(label, option);
    fputs(".TP\n.B ", stdout);
    print_text(label->data);
    buffer_clear(label);
    cli_append_option_help(label, option);
    print_text(label->data);
}

static exit_code run_manual(const cli_arguments *arguments)
{
    (void)arguments;
    buffer label = {0};
    /* With room made once, no line can go missing unnoticed. */
    if (!buffer_reserve(&label, BUFSIZ)) {
        return cli_fail("out of memory");
    }
    fputs(opening, stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        buffer_clear(&label);
        cli_append_usage(&label, *command);
        fputs(".SS ", stdout);
        print_text(label.data);
        print_text((*command)->summary);
        const cli_option *option;
        for (int i = 0; (option = cli_option_at(*command, i)); i++) {
            print_option(option, &label);
        }
        if ((*command)->details) {
            puts(".PP\n.nf");
            print_text((*command)->details);
            puts(".fi");
        }
    }
    fputs(closing, stdout);
    buffer_free(&label);
    return EXIT_OK;
}

const cli_command manual_command = {
    .name = "manual",
    .summary = "Print the man page",
    .details = "To read it without installing:\n"
               "  runproof manual | man -l -",
    .run = run_manual,
};
