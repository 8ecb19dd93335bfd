/* A bucket of lines: deep enough for a stack trace, and slow to refill. */
#include "server/verify/runner.h"

#include "server/support/timestamp.h"

#include <pthread.h>
#include <string.h>

enum {
    BURST_LINES = 50,
    MS_PER_LINE = 200,
    LONGEST_LINE = 400
};

static struct {
    pthread_mutex_t lock;
    int64_t full_at_ms; /* when the bucket will be full again */
    bool dropped;
} bucket = {PTHREAD_MUTEX_INITIALIZER};

static bool take_line(bool *after_gap)
{
    int64_t now = monotonic_ms();
    pthread_mutex_lock(&bucket.lock);
    int64_t full_at = bucket.full_at_ms > now ? bucket.full_at_ms : now;
    bool allowed = full_at - now < BURST_LINES * MS_PER_LINE;
    bucket.full_at_ms = full_at + (allowed ? MS_PER_LINE : 0);
    *after_gap = bucket.dropped;
    bucket.dropped = !allowed;
    pthread_mutex_unlock(&bucket.lock);
    return allowed;
}

void runner_log(log_level level, const char *label, bytes text)
{
    const char *end = text.data + text.size;
    for (const char *line = text.data; line < end;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        size_t size = (size_t)((line_end != NULL ? line_end : end) - line);
        bool after_gap = false;
        if (size > 0) {
            if (!take_line(&after_gap)) {
                return;
            }
            log_message(level, "runner %s%s: %.*s", label, after_gap ? " (lines left out)" : "",
                        (int)(size < LONGEST_LINE ? size : LONGEST_LINE), line);
        }
        line = line_end != NULL ? line_end + 1 : end;
    }
}
