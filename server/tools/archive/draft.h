/* A file that is written under a hidden name, and takes its place only when it is whole. */
#ifndef SERVER_TOOLS_ARCHIVE_DRAFT_H
#define SERVER_TOOLS_ARCHIVE_DRAFT_H

#include "proto/base/reason.h"

#include <stdio.h>

typedef struct draft {
    FILE *file;
    char *target;
    buffer path;
} draft;

/* `target` is a regular file, a link to one, or nothing yet. Call draft_close only on success. */
bool draft_open(draft *pending, const char *target, reason *why);

/* Puts the draft in the target's place, or with `is_whole` false deletes it. */
bool draft_close(draft *pending, bool is_whole, reason *why);

#endif
