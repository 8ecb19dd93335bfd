/* A command of the runproof binary is a row: its options give its parser and its help. */
#ifndef SERVER_SUPPORT_COMMAND_H
#define SERVER_SUPPORT_COMMAND_H

#include "proto/base/bytes.h"
#include "proto/base/reason.h"

#include <stdio.h>

typedef enum exit_code {
    EXIT_OK = 0,
    EXIT_REFUSED = 1, /* diverged, rejected, or a level with errors */
    EXIT_TROUBLE = 2  /* a usage error, or our side failed */
} exit_code;

typedef struct cli_option {
    const char *name;     /* "listen" is --listen */
    const char *value;    /* as the help shows it, such as "HOST:PORT"; NULL for a switch */
    const char *help;     /* a phrase that begins in lower case */
    const char *fallback; /* the value when it is not given, shown in the help */
    char letter;          /* 'j' is -j */
    bool repeats;
    bool from_environment; /* also RUNPROOF_LISTEN, or the file that RUNPROOF_LISTEN_FILE names */
} cli_option;

typedef struct cli_arguments cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *operands; /* as the help shows them, such as "PATH..." */
    const char *summary;  /* one line */
    const char *details;  /* optional paragraphs and examples */
    /* Tables that end with {0}, so that commands can share one; unused places are NULL. */
    const cli_option *options[4];
    int min_operands;
    int max_operands; /* -1 for any number */
    exit_code (*run)(const cli_arguments *arguments);
    bool last_value_wins; /* a flag may be given again, to override a unit's or an image's */
} cli_command;

int cli_operand_count(const cli_arguments *arguments);
const char *cli_operand(const cli_arguments *arguments, int index);

bool cli_flag(const cli_arguments *arguments, const char *name);

/* The option's value, else its fallback, else NULL. */
const char *cli_text(const cli_arguments *arguments, const char *name);

/* The values of an option that repeats, from 0; NULL past the last. */
const char *cli_text_at(const cli_arguments *arguments, const char *name, int index);

/* Each leaves `out` alone if there is no value. On a bad one it prints a message that names the
 * flag or variable, and returns false. A size may end in KiB, MiB or GiB (or K, M, G). */
bool cli_integer(const cli_arguments *arguments, const char *name, int64_t min, int64_t max,
                 int64_t *out);
bool cli_size(const cli_arguments *arguments, const char *name, size_t *out);

/* Prints "runproof: MESSAGE" on stderr as cli_print does, and returns EXIT_TROUBLE. */
exit_code cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "PLACE: MESSAGE" on stderr and returns the exit code that the reason calls for. */
exit_code cli_refuse(const char *place, const reason *why);

/* Prints one line and its line end. Control characters in it are shown as escapes, so text from a
 * demo or a file name cannot drive the terminal. */
void cli_print(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints a buffer of JSON and a line end on stdout. Returns EXIT_TROUBLE if it is incomplete. */
exit_code cli_print_json(const buffer *json);

/* What main and the help need, beyond what a command does. */

enum {
    CLI_VARIABLE_SIZE = 64
};

/* Every command, in the order of the help, then NULL. */
extern const cli_command *const cli_commands[];

/* Parses the words that follow the command's name, and runs it or prints its help. */
exit_code cli_run(const cli_command *command, int count, char *const *words);

/* A command's options across its tables, from 0; NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, int index);

/* The environment variable of an option: "admin-key" gives RUNPROOF_ADMIN_KEY. */
void cli_variable_name(const cli_option *option, char name[CLI_VARIABLE_SIZE]);

/* Appends "runproof NAME [OPTIONS] OPERANDS"; "-j, --jobs N"; and what an option does, with its
 * default and its variable. */
void cli_append_usage(buffer *out, const cli_command *command);
void cli_append_option(buffer *out, const cli_option *option);
void cli_append_option_help(buffer *out, const cli_option *option);

void cli_print_overview(FILE *stream, const cli_command *const *commands);
void cli_print_help(const cli_command *command);

/* Flushes stdout. Returns `code`, or EXIT_TROUBLE with a message if any output was lost. */
exit_code cli_finish(exit_code code);

#endif
