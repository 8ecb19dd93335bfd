/* A progress bar on stderr, drawn only if that is a terminal. */
#ifndef SERVER_TOOLS_ARCHIVE_PROGRESS_H
#define SERVER_TOOLS_ARCHIVE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct progress {
    bool enabled;
    bool visible;
    size_t total; /* 0 once a bundle has made it unknown */
    size_t done;
    int64_t started_ms;
    int64_t drawn_ms;
} progress;

/* `total` counts a bundle as one file. */
progress progress_start(size_t total);

/* Counts one more file, and draws the bar if it is time to. */
void progress_advance(progress *bar);

/* Takes the bar off the screen, so that something else can be printed. */
void progress_hide(progress *bar);

#endif
