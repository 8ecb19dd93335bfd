/* Reads level files from the binary or the disk. */
#include "server/catalog/level_files.h"

#include "server/catalog/builtin.h"
#include "server/support/embedded.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static rp_read_result read_file(void *context, const char *path, char **data, size_t *size,
                                rp_error *error)
{
    bytes content;
    if (strncmp(path, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) != 0) {
        return rp_read_from_disk(context, path, data, size, error);
    }
    if (!embedded_find(path + strlen(BUILTIN_PREFIX), &content)) {
        return RP_READ_MISSING;
    }
    *data = malloc(content.size + 1);
    if (!*data) {
        rp_fail_out_of_memory(error);
        return RP_READ_FAILED;
    }
    memcpy(*data, content.data, content.size);
    *size = content.size;
    return RP_READ_OK;
}

const rp_files level_files = {.read = read_file};

/* LEVEL for the game's "games/GAME/levels/LEVEL.json"; absent for any other file. */
static bytes level_name_of(const rp_game *game, const char *path)
{
    const char *const folder[] = {"games/", game->name, "/levels/"};
    for (size_t i = 0; i < sizeof folder / sizeof *folder; i++) {
        if (strncmp(path, folder[i], strlen(folder[i])) != 0) {
            return (bytes){0};
        }
        path += strlen(folder[i]);
    }
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".json") == 0 ? (bytes){path, (size_t)(dot - path)} : (bytes){0};
}

bool level_files_find(const rp_game *game, const char *name_or_file, buffer *path, rp_error *error)
{
    buffer names = {0};
    buffer_clear(path);
    for (const embedded_file *file = embedded_files; file->path; file++) {
        bytes name = level_name_of(game, file->path);
        if (name.data && bytes_equal(name, name_or_file)) {
            buffer_printf(path, BUILTIN_PREFIX "%s", file->path);
        } else if (name.data) {
            buffer_printf(&names, "%s%.*s", names.size > 0 ? ", " : "", (int)name.size, name.data);
        }
    }
    struct stat status;
    if (path->size == 0 && (stat(name_or_file, &status) == 0 || strcmp(name_or_file, "-") == 0)) {
        buffer_append_text(path, name_or_file);
    }
    bool is_found = path->size > 0 && !path->failed;
    if (path->failed) {
        rp_fail_out_of_memory(error);
    } else if (!is_found) {
        rp_fail(error, "%s is neither a file nor a level of %s, which has %s", name_or_file,
                game->name, names.size > 0 ? names.data : "none");
    }
    buffer_free(&names);
    return is_found;
}
