/* `runproof completion`: a shell's completion script, made from the command table. */
#include "server/support/command.h"

#include <string.h>

/* Prints `text` for a place within single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special)
{
    for (; text && *text; text++) {
        if (*text == '\'') {
            fputs("'\\''", stdout);
        } else {
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
        }
    }
}

/* Whether the first word of a value or of the operands lists all it may be, as "csv|junit" does. */
static bool has_choices(const char *shown)
{
    size_t size = shown ? strcspn(shown, " ") : 0;
    return size > 0 && memchr(shown, '|', size) &&
           strspn(shown, "abcdefghijklmnopqrstuvwxyz0123456789-|") == size;
}

static void print_choices(const char *shown)
{
    for (; *shown && *shown != ' '; shown++) {
        putchar(*shown == '|' ? ' ' : *shown);
    }
}

static bool names_a_file(const char *shown)
{
    static const char *const words[] = {"FILE", "DIR", "PATH", "OUT", "DEMO", "REPORT"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strstr(shown, words[i])) {
            return true;
        }
    }
    return false;
}

static void print_bash_command(const cli_command *command)
{
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        if (has_choices(option->value)) {
            printf("    %s:*:--%s:*) words='", command->name, option->name);
            print_choices(option->value);
            puts("' ;;");
        }
    }
    printf("    %s:*:*:-*) words='", command->name);
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        printf("--%s ", option->name);
    }
    puts("--help' ;;");
    if (has_choices(command->operands)) {
        printf("    %s:2:*) words='", command->name);
        print_choices(command->operands);
        puts("' ;;");
    }
}

static void print_bash(void)
{
    fputs("_runproof() {\n"
          "    local words= typed=${COMP_WORDS[COMP_CWORD]}\n"
          "    case ${COMP_WORDS[1]}:$COMP_CWORD:${COMP_WORDS[COMP_CWORD - 1]}:$typed in\n"
          "    *:1:${COMP_WORDS[0]}:* | help:2:*) words='",
          stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("%s ", (*command)->name);
    }
    puts("--help --version' ;;");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        print_bash_command(*command);
    }
    puts("    esac\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$typed\"))\n"
         "}\n"
         "complete -o default -F _runproof runproof");
}

static void print_zsh_option(const cli_option *option, const char *flag)
{
    printf("        '%s%s[", option->repeats ? "*" : "", flag);
    print_quoted(option->help, "[]\\");
    putchar(']');
    if (option->value) {
        putchar(':');
        print_quoted(option->value, ":");
        if (has_choices(option->value)) {
            fputs(":(", stdout);
            print_choices(option->value);
            putchar(')');
        } else {
            fputs(names_a_file(option->value) ? ":_files" : ": ", stdout);
        }
    }
    puts("' \\");
}

static void print_zsh_command(const cli_command *command)
{
    printf("%s)\n    _arguments \\\n", command->name);
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        char flag[CLI_VARIABLE_SIZE];
        snprintf(flag, sizeof flag, "--%s%s", option->name, option->value ? "=" : "");
        print_zsh_option(option, flag);
        if (option->letter) {
            snprintf(flag, sizeof flag, "-%c%s", option->letter, option->value ? "+" : "");
            print_zsh_option(option, flag);
        }
    }
    if (has_choices(command->operands)) {
        fputs("        '1:choice:(", stdout);
        print_choices(command->operands);
        puts(")' \\");
    }
    printf("        '--help[show this help]'%s ;;\n",
           command->max_operands ? " '*:file:_files'" : "");
}

static void print_zsh(void)
{
    puts("#compdef runproof\n\nlocal -a names=(");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("    '%s:", (*command)->name);
        print_quoted((*command)->summary, "\\");
        puts("'");
    }
    puts(")\n"
         "if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then\n"
         "    _describe command names\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "(( CURRENT-- ))\n"
         "case $words[1] in");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        print_zsh_command(*command);
    }
    puts("esac");
}

static void begin_fish_rule(const cli_command *command)
{
    printf("complete -c runproof -n '__fish_seen_subcommand_from %s'", command->name);
}

static void end_fish_rule(const char *description)
{
    fputs(" -d '", stdout);
    print_quoted(description, "\\");
    puts("'");
}

static void print_fish_choices(const char *shown)
{
    fputs(" -a '", stdout);
    print_choices(shown);
    putchar('\'');
}

static void print_fish_option(const cli_command *command, const cli_option *option)
{
    begin_fish_rule(command);
    printf(" -l %s", option->name);
    if (option->letter) {
        printf(" -s %c", option->letter);
    }
    if (option->value) {
        fputs(names_a_file(option->value) ? " -r" : " -x", stdout);
    }
    if (has_choices(option->value)) {
        print_fish_choices(option->value);
    }
    end_fish_rule(option->help);
}

static void print_fish(void)
{
    for (const cli_command *const *row = cli_commands; *row; row++) {
        const cli_command *command = *row;
        printf("complete -c runproof -n __fish_use_subcommand -f -a %s", command->name);
        end_fish_rule(command->summary);
        const cli_option *option;
        for (int i = 0; (option = cli_option_at(command, i)); i++) {
            print_fish_option(command, option);
        }
        if (has_choices(command->operands)) {
            begin_fish_rule(command);
            print_fish_choices(command->operands);
            putchar('\n');
        }
    }
}

static exit_code run_completion(const cli_arguments *arguments)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    const char *shell = cli_operand(arguments, 0);
    for (size_t i = 0; i < sizeof shells / sizeof *shells; i++) {
        if (strcmp(shell, shells[i].name) == 0) {
            shells[i].print();
            return EXIT_OK;
        }
    }
    return cli_fail("there is completion for bash, zsh and fish, but not for \"%s\"", shell);
}

const cli_command completion_command = {
    .name = "completion",
    .operands = "bash|zsh|fish",
    .summary = "Print a shell's completion script",
    .details = "An installed runproof has these already. For one bash session:\n"
               "  source <(runproof completion bash)",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_completion,
};
