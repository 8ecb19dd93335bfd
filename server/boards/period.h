/* The periods of a series: all time, and the months, ISO weeks and days of UTC. */
#ifndef SERVER_BOARDS_PERIOD_H
#define SERVER_BOARDS_PERIOD_H

#include <stdbool.h>
#include <stdint.h>

/* Longest first, and in the order of period_words. */
typedef enum period_kind {
    PERIOD_ALL,
    PERIOD_MONTH,
    PERIOD_WEEK,
    PERIOD_DAY,
    PERIOD_KIND_COUNT
} period_kind;

/* "all", "month", "week", "day" and NULL. */
extern const char *const period_words[];

typedef struct period {
    period_kind kind;
    int64_t starts_at_ms; /* 0 and INT64_MAX for all time */
    int64_t ends_at_ms;
    char label[sizeof "2026-12-25"]; /* or "all", "2026-12" or "2026-W52" */
} period;

/* The period of that kind which holds the moment. */
period period_at(period_kind kind, int64_t moment_ms);

/* Reads a label, or one of period_words for the period that holds `now_ms`. */
bool period_read(const char *text, int64_t now_ms, period *out);

#endif
