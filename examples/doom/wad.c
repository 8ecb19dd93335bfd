/* A level is a WAD in levels/. An IWAD is a whole game. A PWAD is played over the first IWAD there,
 * by name, whose maps are named as its own are: E1M1 or MAP01. */
#include "doom.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char LEVELS[] = "levels/*.[wW][aA][dD]";

enum {
    HEADER_SIZE = 12,
    LUMP_ENTRY_SIZE = 16,
    LUMP_NAME_SIZE = 8,
    REMEMBERED_HASHES = 64
};

typedef struct wad {
    const uint8_t *data;
    struct stat status;
    const uint8_t *directory; /* for each lump, its offset, size and name */
    size_t lumps;
    bool is_iwad;
} wad;

static size_t read_u32(const uint8_t *at)
{
    return at[0] | (size_t)at[1] << 8 | (size_t)at[2] << 16 | (size_t)at[3] << 24;
}

static void wad_close(const wad *file)
{
    munmap((void *)file->data, (size_t)file->status.st_size);
}

static bool wad_open(const char *path, wad *file)
{
    *file = (wad){.data = MAP_FAILED};
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0) {
        return refuse("unreadable", "cannot read %s: %s", path, strerror(errno));
    }
    if (fstat(descriptor, &file->status) == 0 && file->status.st_size >= HEADER_SIZE) {
        file->data =
            mmap(NULL, (size_t)file->status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    }
    close(descriptor);
    if (file->data == MAP_FAILED) {
        return refuse("unknown_level", "%s is no WAD", path);
    }
    file->is_iwad = memcmp(file->data, "IWAD", 4) == 0;
    file->lumps = read_u32(file->data + 4);
    uint64_t end = read_u32(file->data + 8) + (uint64_t)file->lumps * LUMP_ENTRY_SIZE;
    if (memcmp(file->data + 1, "WAD", 3) != 0 || end > (uint64_t)file->status.st_size) {
        wad_close(file);
        return refuse("unknown_level", "%s is no WAD, or is cut short", path);
    }
    file->directory = file->data + read_u32(file->data + 8);
    return true;
}

/* Whether a lump's name begins with `name`, and its content is `content` unless that is NULL. */
static bool has_lump(const char *path, const char *name, const uint8_t *content, size_t size)
{
    wad file;
    if (path[0] == '\0' || !wad_open(path, &file)) {
        return false;
    }
    bool found = false;
    for (size_t index = 0; !found && index < file.lumps; index++) {
        const uint8_t *lump = file.directory + index * LUMP_ENTRY_SIZE;
        found = memcmp(lump + 8, name, strnlen(name, LUMP_NAME_SIZE)) == 0;
        if (found && content != NULL) {
            found = read_u32(lump + 4) == size &&
                    read_u32(lump) + size <= (size_t)file.status.st_size &&
                    memcmp(file.data + read_u32(lump), content, size) == 0;
        }
    }
    wad_close(&file);
    return found;
}

static bool has_episodes(const char *path)
{
    return !has_lump(path, "MAP0", NULL, 0) && !has_lump(path, "MAP1", NULL, 0) &&
           !has_lump(path, "MAP2", NULL, 0) && !has_lump(path, "MAP3", NULL, 0);
}

static bool read_kind(const char *path, bool *is_iwad)
{
    wad file;
    if (!wad_open(path, &file)) {
        return false;
    }
    *is_iwad = file.is_iwad;
    wad_close(&file);
    return true;
}

/* The engine runs in another folder, so the paths are made absolute. A link keeps its own name, as
 * the engine tells some games by that. */
static void make_absolute(const char *path, char out[PATH_MAX])
{
    char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    snprintf(out, PATH_MAX, "%s/%s", folder != NULL ? folder : "", path);
    free(folder);
}

bool level_open(const char *path, doom_level *level)
{
    bool is_iwad = false;
    level->iwad[0] = level->pwad[0] = '\0';
    if (!read_kind(path, &is_iwad)) {
        return false;
    }
    make_absolute(path, is_iwad ? level->iwad : level->pwad);
    if (is_iwad) {
        return true;
    }
    glob_t wads = {0};
    glob(LEVELS, 0, NULL, &wads);
    for (size_t index = 0; level->iwad[0] == '\0' && index < wads.gl_pathc; index++) {
        const char *other = wads.gl_pathv[index];
        if (read_kind(other, &is_iwad) && is_iwad && has_episodes(other) == has_episodes(path)) {
            make_absolute(other, level->iwad);
        }
    }
    globfree(&wads);
    return level->iwad[0] != '\0' ||
           refuse("unknown_level", "%s is a PWAD, and levels/ has no IWAD for its maps", path);
}

/* Each replay checks its level's hash, so a file that has not changed is not read again. */
static bool wad_hash(const char *path, uint64_t *hash)
{
    static struct {
        uint64_t stamp, hash;
    } known[REMEMBERED_HASHES];
    wad file;
    if (!wad_open(path, &file)) {
        return false;
    }
    const struct stat *status = &file.status;
    uint64_t facts[] = {status->st_dev, status->st_ino, (uint64_t)status->st_size,
                        (uint64_t)status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec};
    uint64_t stamp = XXH3_64bits(facts, sizeof facts);
    size_t slot = XXH3_64bits(path, strlen(path)) % REMEMBERED_HASHES;
    if (known[slot].stamp != stamp) {
        known[slot].stamp = stamp;
        known[slot].hash = XXH3_64bits(file.data, (size_t)status->st_size);
    }
    *hash = known[slot].hash;
    wad_close(&file);
    return true;
}

bool level_hash(const doom_level *level, uint64_t *hash)
{
    uint64_t added = 0;
    if (!wad_hash(level->iwad, hash) ||
        (level->pwad[0] != '\0' && !wad_hash(level->pwad, &added))) {
        return false;
    }
    *hash ^= added;
    return true;
}

bool level_has_map(const doom_level *level, const doom_demo *demo)
{
    char name[sizeof "E-2147483648M-2147483648"];
    if (has_episodes(level->iwad)) {
        snprintf(name, sizeof name, "E%dM%d", demo->episode, demo->map);
    } else if (demo->episode <= 1) {
        snprintf(name, sizeof name, "MAP%02d", demo->map);
    } else {
        return false;
    }
    return has_lump(level->iwad, name, NULL, 0) || has_lump(level->pwad, name, NULL, 0);
}

bool level_find_for(const doom_demo *demo, const uint8_t *lmp, size_t size, char name[NAME_MAX])
{
    glob_t wads = {0};
    glob(LEVELS, 0, NULL, &wads);
    size_t fitting = 0;
    bool holds_demo = false;
    for (size_t index = 0; !holds_demo && index < wads.gl_pathc; index++) {
        const char *path = wads.gl_pathv[index];
        doom_level level;
        if (level_open(path, &level) && level_has_map(&level, demo)) {
            const char *file = strrchr(path, '/') + 1;
            snprintf(name, NAME_MAX, "%.*s", (int)(strlen(file) - strlen(".wad")), file);
            holds_demo = has_lump(path, "DEMO", lmp, size);
            fitting++;
        }
    }
    globfree(&wads);
    return holds_demo || fitting == 1;
}
