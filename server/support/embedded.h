/* Files compiled into the binary: the reference games' levels, the page and the API description.
 * The build lists them in EMBEDDED. */
#ifndef SERVER_SUPPORT_EMBEDDED_H
#define SERVER_SUPPORT_EMBEDDED_H

#include "proto/base/bytes.h"

typedef struct embedded_file {
    const char *path; /* as in the repository, such as "games/climb/levels/tower.json" */
    const char *begin;
    const char *end;
} embedded_file;

/* Ends with a row of zeros. */
extern const embedded_file embedded_files[];

/* Returns false if no file has that path. */
bool embedded_find(const char *path, bytes *content);

#endif
