/* Turns a command line and the environment into the values of a command's options. */
#include "server/support/command.h"

#include "proto/base/suggest.h"

#include "proto/base/file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    LARGEST_VALUE_FILE = 1024 * 1024,
    SOURCE_SIZE = CLI_VARIABLE_SIZE + sizeof "_FILE"
};

/* One value of an option. */
typedef struct given {
    const cli_option *option;
    char *text;
    char source[SOURCE_SIZE]; /* the flag or variable, for messages */
} given;

struct cli_arguments {
    const cli_command *command;
    buffer values;   /* of given */
    buffer operands; /* of char *, apart because a shell may pass a great many */
    bool wants_help;
};

const cli_option *cli_option_at(const cli_command *command, int index)
{
    for (size_t i = 0; i < sizeof command->options / sizeof(const cli_option *); i++) {
        for (const cli_option *option = command->options[i]; option && option->name; option++) {
            if (index-- == 0) {
                return option;
            }
        }
    }
    return NULL;
}

void cli_variable_name(const cli_option *option, char name[CLI_VARIABLE_SIZE])
{
    snprintf(name, CLI_VARIABLE_SIZE, "RUNPROOF_%s", option->name);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    }
}

/* By its name, or by its letter if the name is absent. */
static const cli_option *find_option(const cli_command *command, bytes name, char letter)
{
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        if (name.data ? bytes_equal(name, option->name) : option->letter == letter) {
            break;
        }
    }
    return option;
}

static const given *given_at(const cli_arguments *arguments, const char *name, int index)
{
    given *values = (void *)arguments->values.data;
    for (size_t i = 0; i < arguments->values.size / sizeof *values; i++) {
        if (strcmp(values[i].option->name, name) == 0 && index-- == 0) {
            return &values[i];
        }
    }
    return NULL;
}

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static const char *const yes_words[] = {"true", "1", "yes", "on", NULL};
static const char *const no_words[] = {"false", "0", "no", "off", NULL};

/* An option that does not repeat is refused a second value, since one would have to be ignored. */
static exit_code give(cli_arguments *arguments, const cli_option *option, bytes text,
                      const char *source)
{
    given value = {option, strndup(text.data, text.size)};
    if (!value.text) {
        return cli_fail("out of memory");
    }
    snprintf(value.source, sizeof value.source, "%s", source);
    given *earlier = option->repeats ? NULL : (given *)given_at(arguments, option->name, 0);
    if (earlier && !arguments->command->last_value_wins && strcmp(earlier->text, value.text) != 0) {
        free(value.text);
        return cli_fail("--%s is given twice, with different values; keep one", option->name);
    }
    if (earlier) {
        free(earlier->text);
        *earlier = value;
    } else {
        buffer_append(&arguments->values, &value, sizeof value);
    }
    if (arguments->values.failed) {
        free(value.text);
        return cli_fail("out of memory");
    }
    if (!option->value && !is_one_of(value.text, yes_words) && !is_one_of(value.text, no_words)) {
        return cli_fail("%s is true or false, not \"%s\"", source, value.text);
    }
    return EXIT_OK;
}

static exit_code refuse_unknown(const cli_command *command, const char *word)
{
    const char *name = word + strspn(word, "-");
    suggestion similar = {.typed = {name, strcspn(name, "=")}};
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        suggest(&similar, option->name);
    }
    suggest(&similar, "help");
    /* What follows '=' may be a secret. */
    int shown = (int)strcspn(word, "=");
    if (similar.nearest) {
        return cli_fail("%s has no option %.*s; did you mean --%s?", command->name, shown, word,
                        similar.nearest);
    }
    return cli_fail("%s has no option %.*s; see runproof %s --help", command->name, shown, word,
                    command->name);
}

/* Reads the option in words[0], and counts in `used` the word after it if that is its value. */
static exit_code read_option(cli_arguments *arguments, char *const *words, int count, int *used)
{
    const char *word = words[0];
    bool is_long = word[1] == '-';
    bytes name = is_long ? (bytes){word + 2, strcspn(word + 2, "=")} : (bytes){0};
    const cli_option *option = find_option(arguments->command, name, word[1]);
    if (!option && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)) {
        arguments->wants_help = true;
        return EXIT_OK;
    }
    const char *rest = word + 2 + name.size;
    /* "-json" is a slip for --json, not the value "son" for -j. */
    bool lacks_dash = !is_long && *rest && find_option(arguments->command, bytes_of(word + 1), 0);
    if (!option || lacks_dash) {
        return refuse_unknown(arguments->command, word);
    }
    char flag[SOURCE_SIZE];
    snprintf(flag, sizeof flag, "%.*s", (int)(rest - word), word);
    if (*rest) {
        return give(arguments, option, bytes_of(rest + (*rest == '=')), flag);
    }
    if (!option->value) {
        return give(arguments, option, bytes_of(yes_words[0]), flag);
    }
    if (count < 2 || strncmp(words[1], "--", 2) == 0) {
        return cli_fail("%s needs a value: %s %s", flag, flag, option->value);
    }
    ++*used;
    return give(arguments, option, bytes_of(words[1]), flag);
}

static exit_code read_words(cli_arguments *arguments, int count, char *const *words)
{
    exit_code code = EXIT_OK;
    bool options_ended = false;
    for (int i = 0; i < count && code == EXIT_OK && !arguments->wants_help; i++) {
        if (options_ended || words[i][0] != '-' || words[i][1] == '\0') {
            buffer_append(&arguments->operands, &words[i], sizeof words[i]);
        } else if (strcmp(words[i], "--") == 0) {
            options_ended = true;
        } else {
            code = read_option(arguments, words + i, count - i, &i);
        }
    }
    return arguments->operands.failed ? cli_fail("out of memory") : code;
}

/* A variable holds the values of an option that repeats with commas or line ends between. */
static exit_code give_variable(cli_arguments *arguments, const cli_option *option, const char *text,
                               const char *source)
{
    const char *separators = option->repeats ? ",\r\n" : "";
    exit_code code = EXIT_OK;
    while (code == EXIT_OK && *text) {
        text += option->repeats ? strspn(text, " ") : 0;
        size_t size = strcspn(text, separators);
        if (size > 0) {
            code = give(arguments, option, (bytes){text, size}, source);
        }
        text += size + (text[size] != '\0');
    }
    return code;
}

static exit_code give_file(cli_arguments *arguments, const cli_option *option, const char *path,
                           const char *source)
{
    buffer content = {0};
    reason why;
    exit_code code;
    if (file_read(path, LARGEST_VALUE_FILE, &content, &why)) {
        while (content.size > 0 && isspace((unsigned char)content.data[content.size - 1])) {
            content.data[--content.size] = '\0';
        }
        code = content.size > 0 ? give_variable(arguments, option, content.data, source)
                                : cli_fail("%s: %s is empty", source, path);
    } else {
        code = cli_fail("%s: %s", source, why.message);
    }
    buffer_free(&content);
    return code;
}

/* An empty variable counts as unset, which is what a compose file makes of a missing one. */
static exit_code read_variable(cli_arguments *arguments, const cli_option *option)
{
    char name[CLI_VARIABLE_SIZE];
    char file_name[SOURCE_SIZE];
    cli_variable_name(option, name);
    snprintf(file_name, sizeof file_name, "%s_FILE", name);
    const char *text = getenv(name);
    const char *path = getenv(file_name);
    if (!path || !*path) {
        return give_variable(arguments, option, text ? text : "", name);
    }
    if (text && *text) {
        return cli_fail("both %s and %s are set; keep one", name, file_name);
    }
    return give_file(arguments, option, path, file_name);
}

static exit_code read_environment(cli_arguments *arguments)
{
    exit_code code = EXIT_OK;
    const cli_option *option;
    for (int i = 0; code == EXIT_OK && (option = cli_option_at(arguments->command, i)); i++) {
        if (option->from_environment && !given_at(arguments, option->name, 0)) {
            code = read_variable(arguments, option);
        }
    }
    return code;
}

static exit_code check_operands(const cli_arguments *arguments)
{
    const cli_command *command = arguments->command;
    int count = cli_operand_count(arguments);
    if (count < command->min_operands) {
        return cli_fail("%s needs %s; see runproof %s --help", command->name, command->operands,
                        command->name);
    }
    if (command->max_operands >= 0 && count > command->max_operands) {
        return cli_fail("%s did not expect \"%s\"; see runproof %s --help", command->name,
                        cli_operand(arguments, command->max_operands), command->name);
    }
    return EXIT_OK;
}

exit_code cli_run(const cli_command *command, int count, char *const *words)
{
    cli_arguments arguments = {.command = command};
    exit_code code = read_words(&arguments, count, words);
    if (code == EXIT_OK && arguments.wants_help) {
        cli_print_help(command);
    } else if (code == EXIT_OK) {
        bool ready =
            check_operands(&arguments) == EXIT_OK && read_environment(&arguments) == EXIT_OK;
        code = ready ? command->run(&arguments) : EXIT_TROUBLE;
    }
    given *values = (void *)arguments.values.data;
    for (size_t i = 0; i < arguments.values.size / sizeof *values; i++) {
        free(values[i].text);
    }
    buffer_free(&arguments.values);
    buffer_free(&arguments.operands);
    return code;
}

int cli_operand_count(const cli_arguments *arguments)
{
    return (int)(arguments->operands.size / sizeof(char *));
}

const char *cli_operand(const cli_arguments *arguments, int index)
{
    char *const *operands = (const void *)arguments->operands.data;
    return index >= 0 && index < cli_operand_count(arguments) ? operands[index] : NULL;
}

const char *cli_text_at(const cli_arguments *arguments, const char *name, int index)
{
    const given *value = given_at(arguments, name, index);
    if (value) {
        return value->text;
    }
    const cli_option *option = find_option(arguments->command, bytes_of(name), 0);
    return option && index == 0 ? option->fallback : NULL;
}

const char *cli_text(const cli_arguments *arguments, const char *name)
{
    return cli_text_at(arguments, name, 0);
}

bool cli_flag(const cli_arguments *arguments, const char *name)
{
    const char *text = cli_text(arguments, name);
    return text && is_one_of(text, yes_words);
}

static const char *source_of(const cli_arguments *arguments, const char *name)
{
    const given *value = given_at(arguments, name, 0);
    return value ? value->source : name;
}

/* Returns what follows the number, or NULL if there is none or it is too large. */
static const char *read_number(const char *text, int64_t *number)
{
    char *rest = NULL;
    errno = 0;
    *number = strtoll(text, &rest, 10);
    return errno == 0 && rest != text ? rest : NULL;
}

bool cli_integer(const cli_arguments *arguments, const char *name, int64_t min, int64_t max,
                 int64_t *out)
{
    const char *text = cli_text(arguments, name);
    if (!text) {
        return true;
    }
    int64_t number = 0;
    const char *rest = read_number(text, &number);
    if (!rest || *rest || number < min || number > max) {
        cli_fail("%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                 source_of(arguments, name), min, max, text);
        return false;
    }
    *out = number;
    return true;
}

bool cli_size(const cli_arguments *arguments, const char *name, size_t *out)
{
    static const char *const units[][5] = {
        {"", "B"}, {"K", "Ki", "KiB"}, {"M", "Mi", "MiB"}, {"G", "Gi", "GiB"}};
    const char *text = cli_text(arguments, name);
    if (!text) {
        return true;
    }
    int64_t number = 0;
    const char *unit = read_number(text, &number);
    for (size_t i = 0; unit && number >= 0 && i < sizeof units / sizeof *units; i++) {
        size_t shift = 10 * i;
        if (is_one_of(unit + (*unit == ' '), units[i]) && (uint64_t)number <= SIZE_MAX >> shift) {
            *out = (size_t)number << shift;
            return true;
        }
    }
    cli_fail("%s takes a size such as 65536, 512KiB or 16MiB, not \"%s\"",
             source_of(arguments, name), text);
    return false;
}
