/* runproof init: writes a small working game on one of the kits. */
#include "server/support/command.h"

#include "proto/base/utf8.h"
#include "server/catalog/builtin.h"
#include "server/support/embedded.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_NAME = 128
};

/* The build embeds each kit's files as "init/KIT/PATH", with this word where the name goes. */
static const char placeholder[] = "STARTER_NAME";
static const char kit_folder[] = "runproof/";

typedef struct new_game {
    const char *folder;
    bool is_kit_only;
    buffer prefix; /* of its embedded files */
    buffer name;
    buffer made; /* the path of each file and folder that was made, with its NUL */
} new_game;

/* Where the file goes below the game's folder, or NULL if it is not this kit's. */
static const char *place_of(const new_game *game, const embedded_file *file)
{
    bool is_of_kit = strncmp(file->path, game->prefix.data, game->prefix.size) == 0;
    const char *place = is_of_kit ? file->path + game->prefix.size : NULL;
    bool is_left_out =
        place && game->is_kit_only && strncmp(place, kit_folder, strlen(kit_folder)) != 0;
    return is_left_out ? NULL : place;
}

static bool has_files(const new_game *game)
{
    for (const embedded_file *file = embedded_files; file->path; file++) {
        if (place_of(game, file)) {
            return true;
        }
    }
    return false;
}

static bytes last_part(const char *path)
{
    const char *end = path + strlen(path);
    while (end > path && end[-1] == '/') {
        end--;
    }
    const char *first = end;
    while (first > path && first[-1] != '/') {
        first--;
    }
    return (bytes){first, (size_t)(end - first)};
}

static void append_folder_name(buffer *name, const char *folder)
{
    bytes part = last_part(folder);
    char *resolved =
        bytes_equal(part, ".") || bytes_equal(part, "..") ? realpath(folder, NULL) : NULL;
    part = resolved ? last_part(resolved) : part;
    buffer_append(name, part.data, part.size);
    free(resolved);
}

/* The name goes into string literals of JSON and three languages, so none may need to escape it.
 * The characters beyond ASCII that do are controls and the two Unicode line separators. */
static bool is_plain_name(const buffer *name)
{
    const char *text = name->data;
    if (name->size == 0 || name->size > LONGEST_NAME || !utf8_is_valid(buffer_bytes(name)) ||
        text[0] == ' ' || text[0] == '.' || text[name->size - 1] == ' ') {
        return false;
    }
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_control = at[0] == 0xc2 && at[1] < 0xa0;
        if (is_control || (isascii(*at) && !isalnum(*at) && !strchr("-_. ", *at))) {
            return false;
        }
    }
    return !strstr(text, "\u2028") && !strstr(text, "\u2029");
}

static exit_code choose_name(new_game *game, const char *given)
{
    if (given) {
        buffer_append_text(&game->name, given);
    } else {
        append_folder_name(&game->name, game->folder);
    }
    if (game->name.failed) {
        return cli_fail("out of memory");
    }
    if (!is_plain_name(&game->name)) {
        return cli_fail("\"%s\" cannot be a game's name, which is up to %d bytes of letters, "
                        "digits, inner spaces and -_. with no dot in front; give one with --name",
                        game->name.data, LONGEST_NAME);
    }
    if (builtin_find(game->name.data)) {
        return cli_fail("\"%s\" is a built-in game; give another name with --name",
                        game->name.data);
    }
    return EXIT_OK;
}

/* There is room for the path before anything is made, so whatever is made can be removed. */
static bool reserve_made(new_game *game, const char *path)
{
    errno = ENOMEM;
    return buffer_reserve(&game->made, strlen(path) + 1) != NULL;
}

static bool make_folders_above(new_game *game, char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        struct stat status;
        if (stat(path, &status) != 0) {
            if (!reserve_made(game, path) || mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) != 0) {
                return false;
            }
            buffer_append(&game->made, path, strlen(path) + 1);
        }
        *slash = '/';
    }
    return true;
}

static void write_with_name(FILE *out, const embedded_file *file, const char *name)
{
    const char *at = file->begin;
    for (const char *found; (found = strstr(at, placeholder)); at = found + strlen(placeholder)) {
        fwrite(at, 1, (size_t)(found - at), out);
        fputs(name, out);
    }
    fwrite(at, 1, (size_t)(file->end - at), out);
}

static bool make_file(new_game *game, char *path, const embedded_file *file)
{
    bool can_make = make_folders_above(game, path) && reserve_made(game, path);
    FILE *out = can_make ? fopen(path, "wxe") : NULL;
    if (!out) {
        return false;
    }
    buffer_append(&game->made, path, strlen(path) + 1);
    write_with_name(out, file, game->name.data ? game->name.data : placeholder);
    bool is_written = !ferror(out);
    return fclose(out) == 0 && is_written;
}

static void remove_what_was_made(buffer *made)
{
    while (made->size > 0) {
        const char *before = memrchr(made->data, '\0', made->size - 1);
        made->size = before ? (size_t)(before + 1 - made->data) : 0;
        remove(made->data + made->size);
    }
}

static exit_code make_files(new_game *game)
{
    const char *separator = game->folder[strlen(game->folder) - 1] == '/' ? "" : "/";
    buffer path = {0};
    exit_code code = EXIT_OK;
    for (const embedded_file *file = embedded_files; file->path && code == EXIT_OK; file++) {
        const char *place = place_of(game, file);
        if (!place) {
            continue;
        }
        buffer_clear(&path);
        buffer_printf(&path, "%s%s%s", game->folder, separator, place);
        if (path.failed) {
            code = cli_fail("out of memory");
        } else if (!make_file(game, path.data, file)) {
            code = errno == EEXIST
                       ? cli_fail("%s exists already, so nothing was written", path.data)
                       : cli_fail("cannot write %s: %s", path.data, strerror(errno));
        }
    }
    if (code != EXIT_OK) {
        remove_what_was_made(&game->made);
    }
    buffer_free(&path);
    return code;
}

/* Appends the folder as one word of a shell, which no command takes for a flag. */
static void append_shell_path(buffer *out, const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    const char *quote = path[strspn(path, plain)] ? "'" : "";
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/') {
        size--;
    }
    buffer_printf(out, "%s%s", quote, path[0] == '-' ? "./" : "");
    for (size_t i = 0; i < size; i++) {
        buffer_printf(out, path[i] == '\'' ? "'\\%c'" : "%c", path[i]);
    }
    buffer_append_text(out, quote);
}

static void print_next_steps(const new_game *game)
{
    buffer folder = {0};
    append_shell_path(&folder, game->folder);
    const char *word = folder.failed ? game->folder : folder.data;
    cli_print(stdout, "Wrote the game \"%s\". To record a run and verify it:", game->name.data);
    cli_print(stdout, "  make -C %s run", word);
    cli_print(stdout, "  runproof verify --games %s %s/run.demo.json", word, word);
    buffer_free(&folder);
}

static exit_code init_game(new_game *game, const cli_arguments *arguments)
{
    const char *kit = cli_text(arguments, "kit");
    if (!kit) {
        return cli_fail("init needs --kit c, --kit csharp or --kit js");
    }
    buffer_printf(&game->prefix, "init/%s/", kit);
    if (game->prefix.failed || strchr(kit, '/') || !has_files(game)) {
        return cli_fail(
            "--kit: there is no kit \"%s\"; the kits are c (also for C++), csharp and js", kit);
    }
    if (game->folder[0] == '\0') {
        return cli_fail("init needs the name of a folder");
    }
    if (game->is_kit_only) {
        return make_files(game);
    }
    exit_code code = choose_name(game, cli_text(arguments, "name"));
    if (code == EXIT_OK) {
        code = make_files(game);
    }
    if (code == EXIT_OK) {
        print_next_steps(game);
    }
    return code;
}

static exit_code run_init(const cli_arguments *arguments)
{
    new_game game = {cli_operand(arguments, 0), cli_flag(arguments, "kit-only")};
    exit_code code = init_game(&game, arguments);
    buffer_free(&game.prefix);
    buffer_free(&game.name);
    buffer_free(&game.made);
    return code;
}

static const cli_option options[] = {
    {"kit", "KIT", "the game's language: c (also for C++), csharp or js"},
    {"name", "NAME", "what demos call the game; the folder's name by default"},
    {"kit-only", NULL, "write only DIR/runproof/, for a game that exists already"},
    {0}};

const cli_command init_command = {
    .name = "init",
    .operands = "DIR",
    .summary = "Write a small working game on a kit, to replace with your own",
    .details = "DIR gets the kit in runproof/, a simulation, a client, a runner, game.json, the\n"
               "level \"first\" and a Makefile. If any of these exists, nothing is written.\n\n"
               "  runproof init --kit c game\n"
               "  make -C game run\n"
               "  runproof verify --games game game/run.demo.json\n",
    .options = {options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_init};
