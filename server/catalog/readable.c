/* What a confined runner may read: its game, the software that runs it, and little else. It is a
 * list of what is allowed, so that a secret is safe without anyone having thought of it. */
#include "server/catalog/catalog.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The rest of /etc and /proc is left out: it holds passwords and other processes' arguments. */
static const char *const system_patterns[] = {
    "/dev/{null,zero,random,urandom}",
    "/etc/{ld.so.*,localtime,timezone,locale.alias,passwd,group,nsswitch.conf,os-release}",
    "/etc/{ssl/openssl.cnf,fonts,mono,dotnet,python*,java*}",
    "/proc/{cpuinfo,meminfo,stat,filesystems,sys/vm}",
    "/sys/{devices/system/cpu,devices/system/node,fs/cgroup,kernel/mm}",
    "/nix/store"};

static const char *const system_prefixes[] = {"", "/usr", "/usr/local"};

/* Where installed software keeps its parts, beside its bin/. */
static const char *const installation_parts[] = {
    "bin", "sbin", "games", "lib", "lib32", "lib64", "libexec", "share", "etc/mono", "pyvenv.cfg"};

static bool is_within(const char *path, const char *folder)
{
    size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, size) == 0 && (path[size] == '\0' || path[size] == '/');
}

static const char *find_holder(const path_list *readable, const char *real_path)
{
    for (size_t index = 0; index < path_list_count(readable); index++) {
        if (is_within(real_path, path_list_at(readable, index))) {
            return path_list_at(readable, index);
        }
    }
    return NULL;
}

static bool join(char whole[PATH_MAX], const char *folder, const char *path)
{
    bool is_absolute = path[0] == '/';
    return snprintf(whole, PATH_MAX, "%s%s%s", is_absolute ? "" : folder, is_absolute ? "" : "/",
                    path) < PATH_MAX;
}

/* Adds `path`, from `folder`, with its links resolved. Returns whether it exists. */
static bool add(path_list *readable, const char *folder, const char *path)
{
    char whole[PATH_MAX];
    char real[PATH_MAX];
    if (!join(whole, folder, path) || realpath(whole, real) == NULL) {
        return false;
    }
    if (find_holder(readable, real) == NULL) {
        path_list_add(readable, bytes_of(real));
    }
    return true;
}

static void add_installation(path_list *readable, const char *prefix)
{
    for (size_t index = 0; index < sizeof installation_parts / sizeof *installation_parts;
         index++) {
        const char *part = installation_parts[index];
        /* ~/.local/share holds a user's own data, and ~/games is no software either. */
        bool is_personal = (strcmp(part, "share") == 0 && path_ends_with(prefix, "/.local")) ||
                           (strcmp(part, "games") == 0 && strncmp(prefix, "/usr", 4) != 0);
        if (!is_personal) {
            add(readable, prefix, part);
        }
    }
}

/* A folder of programs stands for the installation around it. "shims" is that of a version manager
 * such as pyenv, whose versions lie beside it. */
static void add_program_folder(path_list *readable, bytes folder)
{
    char prefix[PATH_MAX];
    snprintf(prefix, sizeof prefix, "%.*s", (int)folder.size, folder.data);
    char *slash = strrchr(prefix, '/');
    if (prefix[0] != '/' || slash == NULL) {
        return;
    }
    *slash = '\0';
    if (strcmp(slash + 1, "shims") == 0) {
        add(readable, "", prefix);
    } else if (strcmp(slash + 1, "bin") == 0) {
        add_installation(readable, prefix);
    }
}

static void add_program(path_list *readable, const char *folder, const char *program)
{
    char whole[PATH_MAX];
    char real[PATH_MAX];
    if (!join(whole, folder, program) || realpath(whole, real) == NULL) {
        return;
    }
    add_program_folder(readable, (bytes){whole, (size_t)(path_file_name(whole) - 1 - whole)});
    bytes real_folder = {real, (size_t)(path_file_name(real) - 1 - real)};
    add_program_folder(readable, real_folder);
    add(readable, "", real);
    if (strcmp(path_file_name(real), "dotnet") == 0) { /* its runtime lies beside it */
        real[real_folder.size] = '\0';
        add(readable, "", real);
    }
}

static const char *variable(const runner_spec *spec, const char *name)
{
    for (char **each = spec->environment; *each != NULL; each++) {
        if (strncmp(*each, name, strlen(name)) == 0 && (*each)[strlen(name)] == '=') {
            return *each + strlen(name) + 1;
        }
    }
    return NULL;
}

static void add_program_in(path_list *readable, const runner_spec *spec, bytes folder,
                           const char *name)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%.*s/%s", (int)folder.size, folder.data, name);
    if (access(program, X_OK) == 0 && !path_is_folder(program)) {
        add_program(readable, spec->folder, program);
    }
}

/* Every folder of PATH counts, as a script may start any program that it finds there. */
static void add_search_path(path_list *readable, const runner_spec *spec)
{
    const char *search = variable(spec, "PATH");
    for (const char *at = search; at != NULL && *at != '\0'; at += *at == ':') {
        bytes folder = {at, strcspn(at, ":")};
        add_program_folder(readable, folder);
        if (strchr(spec->program, '/') == NULL) {
            add_program_in(readable, spec, folder, spec->program);
        }
        add_program_in(readable, spec, folder, "dotnet"); /* which is installed in no bin/ */
        at += folder.size;
    }
}

static void add_system(path_list *readable)
{
    for (size_t index = 0; index < sizeof system_prefixes / sizeof *system_prefixes; index++) {
        add_installation(readable, system_prefixes[index]);
    }
    for (size_t index = 0; index < sizeof system_patterns / sizeof *system_patterns; index++) {
        glob_t found = {0};
        readable->text.failed |=
            glob(system_patterns[index], GLOB_BRACE, NULL, &found) == GLOB_NOSPACE;
        for (size_t match = 0; match < found.gl_pathc; match++) {
            add(readable, "", found.gl_pathv[match]);
        }
        globfree(&found);
    }
}

static void add_command(path_list *readable, const runner_spec *spec)
{
    add_search_path(readable, spec);
    if (strchr(spec->program, '/') != NULL) {
        add_program(readable, spec->folder, spec->program);
    }
    if (variable(spec, "DOTNET_ROOT") != NULL) {
        add(readable, spec->folder, variable(spec, "DOTNET_ROOT"));
    }
    /* A script or an assembly that lies outside the game's folder. */
    for (char **argument = spec->arguments + 1; *argument != NULL; argument++) {
        char whole[PATH_MAX];
        if (join(whole, spec->folder, *argument) && !path_is_folder(whole)) {
            add(readable, spec->folder, *argument);
        }
    }
}

bool catalog_list_readable(const catalog_game *game, runner_spec *spec, bytes more,
                           const char *level_file, reason *why)
{
    path_list *readable = &spec->readable;
    add(readable, spec->folder, ".");
    add_system(readable);
    add_command(readable, spec);
    if (level_file != NULL && !path_is_folder(level_file)) {
        add(readable, ".", level_file);
    }

    path_list asked = {0};
    add_strings(&asked, more);
    bool all_exist = true;
    for (size_t index = 0; all_exist && index < path_list_count(&asked); index++) {
        const char *path = path_list_at(&asked, index);
        all_exist = add(readable, spec->folder, path) ||
                    refuse(why, REASON_UNREADABLE, "%s/game.json: readable: there is no %s",
                           spec->folder, path);
    }
    readable->text.failed |= path_list_failed(&asked);
    path_list_free(&asked);

    for (size_t level = 0; level < path_list_count(&game->levels); level++) {
        add(readable, spec->folder, path_list_at(&game->levels, level));
    }
    return all_exist && (!path_list_failed(readable) || refuse_out_of_memory(why));
}

/* A file that is still to be made is known by its folder. */
static bool resolve(const char *path, char real[PATH_MAX])
{
    if (realpath(path, real) != NULL) {
        return true;
    }
    char folder[PATH_MAX];
    char real_folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(path_file_name(path) - path), path);
    return realpath(folder, real_folder) != NULL && join(real, real_folder, path_file_name(path));
}

bool catalog_check_private(const catalog *games, const char *path, reason *why)
{
    char real[PATH_MAX];
    if (!resolve(path, real)) {
        return true;
    }
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            const char *holder = find_holder(&each->runner.readable, real);
            if (holder != NULL) {
                return refuse(why, REASON_UNREADABLE,
                              "%s must stay private, but the confined runner of %s may read %s; "
                              "keep it outside of that",
                              path, each->runner.label, holder);
            }
        }
    }
    return true;
}
