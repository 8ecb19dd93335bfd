/* The bar is one line of under 80 columns, redrawn in place a few times a second. */
#include "server/tools/archive/progress.h"

#include "server/support/timestamp.h"
#include "server/verify/process.h"

#include <stdio.h>
#include <unistd.h>

enum {
    REDRAW_MS = 100,
    BAR_WIDTH = 24
};

static const char ERASE_LINE[] = "\r\x1b[K";

progress progress_start(void)
{
    return (progress){.enabled = isatty(STDERR_FILENO), .started_ms = monotonic_ms()};
}

void progress_advance(progress *bar, size_t total)
{
    bar->done++;
    int64_t now = bar->enabled ? monotonic_ms() : 0;
    if (!bar->enabled || total == 1 || now - bar->drawn_ms < REDRAW_MS) {
        return;
    }
    bar->visible = true;
    bar->drawn_ms = now;
    double rate = (double)bar->done * 1000 / (double)(now - bar->started_ms + 1);
    if (bar->done > total) {
        fprintf(stderr, "%s%zu files  %.0f/s", ERASE_LINE, bar->done, rate);
        return;
    }
    long seconds_left = (long)((double)(total - bar->done) / rate + 0.5);
    char cells[BAR_WIDTH + 1] = {0};
    for (size_t cell = 0; cell < BAR_WIDTH; cell++) {
        cells[cell] = cell < bar->done * BAR_WIDTH / total ? '#' : '.';
    }
    fprintf(stderr, "%s[%s] %3zu%%  %zu/%zu  %.0f/s  %ld:%02ld left", ERASE_LINE, cells,
            bar->done * 100 / total, bar->done, total, rate, seconds_left / 60, seconds_left % 60);
}

void progress_hide(progress *bar)
{
    if (bar->visible) {
        fputs(ERASE_LINE, stderr);
        bar->visible = false;
    }
}
