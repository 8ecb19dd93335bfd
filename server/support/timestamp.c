/* Reads and writes RFC 3339 moments, and reads the monotonic clock. */
#include "server/support/timestamp.h"

#include "proto/json/read.h"
#include "proto/json/write.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

const char *timestamp_format(int64_t ms, char text[TIMESTAMP_SIZE])
{
    time_t seconds = (time_t)(ms / MS_PER_SECOND);
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    size_t size = strftime(text, TIMESTAMP_SIZE, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(text + size, TIMESTAMP_SIZE - size, ".%03dZ", (int)(ms % MS_PER_SECOND));
    return text;
}

void timestamp_write(buffer *json, const char *key, int64_t ms)
{
    char text[TIMESTAMP_SIZE];
    json_write_text(json, key, timestamp_format(ms, text));
}

/* Returns what follows the fraction of a second, if there is one. */
static const char *read_fraction(const char *at, int64_t *ms)
{
    if (*at != '.') {
        return at;
    }
    at++;
    for (int weight = MS_PER_SECOND / 10; isdigit((unsigned char)*at); weight /= 10) {
        *ms += (*at++ - '0') * weight;
    }
    return at;
}

static bool read_text(const char *text, int64_t *ms)
{
    struct tm parts = {0};
    struct tm zone = {0};
    int64_t fraction_ms = 0;
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    rest = rest && *rest && strchr("Tt ", *rest) ? strptime(rest + 1, "%H:%M:%S", &parts) : NULL;
    rest = rest ? strptime(read_fraction(rest, &fraction_ms), "%z", &zone) : NULL;
    if (!rest || *rest != '\0') {
        return false;
    }
    int day = parts.tm_mday;
    *ms = ((int64_t)timegm(&parts) - zone.tm_gmtoff) * MS_PER_SECOND + fraction_ms;
    return parts.tm_mday == day; /* timegm turns 31 April into 1 May */
}

bool timestamp_read(bytes value, int64_t *ms)
{
    char text[2 * TIMESTAMP_SIZE];
    double seconds = 0;
    if (json_read_double(value, &seconds)) {
        if (seconds < 0 || seconds * MS_PER_SECOND > (double)TIMESTAMP_LATEST) {
            return false;
        }
        *ms = (int64_t)(seconds * MS_PER_SECOND);
        return true;
    }
    return json_read_text(value, text, sizeof text) && read_text(text, ms) && *ms >= 0 &&
           *ms <= TIMESTAMP_LATEST;
}

int64_t monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
