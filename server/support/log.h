/* The log: one JSON object a line on stderr, from any thread. Everything in it is escaped. */
#ifndef SERVER_SUPPORT_LOG_H
#define SERVER_SUPPORT_LOG_H

#include "proto/base/bytes.h"

typedef enum log_level {
    LOG_DEBUG,
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR
} log_level;

/* Returns false unless `name` is a level as the log spells it. */
bool log_level_named(const char *name, log_level *level);

/* Call before other threads start. Until then the log takes warnings and errors, as the plain
 * "runproof: ..." lines that suit a command. */
void log_configure(log_level least, bool as_json);

void log_message(log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A line with members of its own, added through proto/json/write.h between the two calls.
 * log_begin returns false if the level is not logged; log_end frees the buffer. */
bool log_begin(buffer *line, log_level level, const char *message);
void log_end(buffer *line);

#endif
