/* A progress bar on stderr, drawn only if that is a terminal. */
#ifndef SERVER_TOOLS_ARCHIVE_PROGRESS_H
#define SERVER_TOOLS_ARCHIVE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct progress {
    bool enabled;
    bool visible;
    size_t done;
    int64_t started_ms;
    int64_t drawn_ms;
} progress;

progress progress_start(void);

/* Counts one more file of `total`, which is 0 if unknown, and draws the bar if it is time to. */
void progress_advance(progress *bar, size_t total);

/* Takes the bar off the screen, so that something else can be printed. */
void progress_hide(progress *bar);

#endif
