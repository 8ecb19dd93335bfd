/* The C library knows the calendar: timegm carries a day or a month over, and %G-W%V is ISO's week.
 */
#include "server/boards/period.h"

#include "server/support/timestamp.h"

#include <string.h>
#include <time.h>

enum {
    DAYS_PER_WEEK = 7,
    DAY_ALWAYS_IN_FIRST_WEEK = 4
};

const char *const period_words[] = {"all", "month", "week", "day", NULL};

static const char *const label_formats[] = {"all", "%Y-%m", "%G-W%V", "%Y-%m-%d"};

static int64_t midnight_ms(int year, int month, int day)
{
    return (int64_t)timegm(&(struct tm){.tm_year = year, .tm_mon = month, .tm_mday = day}) *
           MS_PER_SECOND;
}

period period_at(period_kind kind, int64_t moment_ms)
{
    time_t seconds = (time_t)(moment_ms / MS_PER_SECOND);
    struct tm date = {0};
    gmtime_r(&seconds, &date);
    period found = {kind, 0, INT64_MAX};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(found.label, sizeof found.label, label_formats[kind], &date);
#pragma GCC diagnostic pop
    if (kind == PERIOD_MONTH) {
        found.starts_at_ms = midnight_ms(date.tm_year, date.tm_mon, 1);
        found.ends_at_ms = midnight_ms(date.tm_year, date.tm_mon + 1, 1);
    } else if (kind != PERIOD_ALL) {
        int days = kind == PERIOD_WEEK ? DAYS_PER_WEEK : 1;
        int first_day = date.tm_mday - (date.tm_wday + DAYS_PER_WEEK - 1) % days;
        found.starts_at_ms = midnight_ms(date.tm_year, date.tm_mon, first_day);
        found.ends_at_ms = midnight_ms(date.tm_year, date.tm_mon, first_day + days);
    }
    return found;
}

/* A moment in the period that `text` would name if it is a label of that kind. */
static int64_t guess_moment(period_kind kind, const char *text)
{
    struct tm date = {.tm_mday = 1};
    if (kind == PERIOD_WEEK) {
        strptime(text, "%Y-W%j", &date); /* the week's number, as if it were a day's */
        return midnight_ms(date.tm_year, 0,
                           DAY_ALWAYS_IN_FIRST_WEEK + date.tm_yday * DAYS_PER_WEEK);
    }
    strptime(text, "%Y-%m-%d", &date);
    return midnight_ms(date.tm_year, date.tm_mon, date.tm_mday);
}

bool period_read(const char *text, int64_t now_ms, period *out)
{
    for (period_kind kind = 0; kind < PERIOD_KIND_COUNT; kind++) {
        bool is_word = strcmp(text, period_words[kind]) == 0;
        *out = period_at(kind, is_word ? now_ms : guess_moment(kind, text));
        if (is_word || (out->starts_at_ms >= 0 && strcmp(text, out->label) == 0)) {
            return true;
        }
    }
    return false;
}
