/* Cooking turns a level's JSON and .glb files into the block that rp_level_open reads. A client
 * cooks when it is built and ships the block; a runner cooks when it is first asked for a level. */
#ifndef RUNPROOF_COOK_H
#define RUNPROOF_COOK_H

#include "runproof/game.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rp_read_result {
    RP_READ_OK,
    RP_READ_MISSING, /* there is no such file, which is fine for a scene's .glb */
    RP_READ_FAILED   /* `error` says why */
} rp_read_result;

/* Where a level's files come from; NULL stands for the disk. A linked file's path is joined to the
 * folder of the file that names it, with "." and ".." taken out. */
typedef struct rp_files {
    /* On success `*data` comes from malloc, and the cooker frees it. */
    rp_read_result (*read)(void *context, const char *path, char **data, size_t *size,
                           rp_error *error);
    void *context;
} rp_files;

/* The `read` of the disk, for a reader that falls back on it. */
RP_API rp_read_result rp_read_from_disk(void *context, const char *path, char **data, size_t *size,
                                        rp_error *error);

/* Cooks and opens a level in one call. Returns NULL with its first error, place included. What the
 * files hold and the level leaves out is printed on stderr as warnings; rp_cook prints nothing. */
RP_API rp_level *rp_level_load(const rp_game *game, const char *path, const rp_files *files,
                               rp_error *error);

typedef struct rp_finding {
    bool is_error;
    const char *file;
    uint32_t line, column; /* from 1; 0 when it concerns the file as a whole */
    const char *path;      /* in the JSON, such as "entities[3].target"; "" for the whole */
    const char *message;
    const char *text; /* all of the above as one line */
} rp_finding;

typedef struct rp_cooked {
    rp_finding *findings; /* by file, then by place */
    size_t finding_count;
    size_t error_count;

    /* NULL if there is an error. */
    void *block;
    size_t block_size;
    rp_level *level; /* the block, opened */
} rp_cooked;

/* Cooks a level and gathers all its findings. Returns false only if the work could not be done:
 * the file at `path` is unreadable, the game's tables are wrong, or memory ran out. */
RP_API bool rp_cook(const rp_game *game, const char *path, const rp_files *files, rp_cooked *cooked,
                    rp_error *error);
RP_API void rp_cooked_free(rp_cooked *cooked);

#ifdef __cplusplus
}
#endif

#endif
