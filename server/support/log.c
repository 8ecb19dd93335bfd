/* The log. A line is built whole and written in one call, so threads do not interleave. */
#include "server/support/log.h"

#include "proto/base/utf8.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    NANOSECONDS_PER_MILLISECOND = 1000000
};

static const char *const level_names[] = {"debug", "info", "warning", "error"};

static log_level least_logged = LOG_WARNING;
static bool logs_json;

bool log_level_named(const char *name, log_level *level)
{
    for (log_level each = LOG_DEBUG; each <= LOG_ERROR; each++) {
        if (strcmp(name, level_names[each]) == 0) {
            *level = each;
            return true;
        }
    }
    return false;
}

void log_configure(log_level least, bool as_json)
{
    least_logged = least;
    logs_json = as_json;
}

static void write_time(buffer *line)
{
    struct timespec now;
    struct tm calendar;
    char text[sizeof "2000-01-01T00:00:00.000Z"];
    clock_gettime(CLOCK_REALTIME, &now);
    size_t size = strftime(text, sizeof text, "%FT%T", gmtime_r(&now.tv_sec, &calendar));
    snprintf(text + size, sizeof text - size, ".%03uZ",
             (unsigned)(now.tv_nsec / NANOSECONDS_PER_MILLISECOND) % 1000);
    json_write_text(line, "time", text);
}

bool log_begin(buffer *line, log_level level, const char *message)
{
    *line = (buffer){0};
    if (level < least_logged) {
        return false;
    }
    json_begin_object(line, NULL);
    if (logs_json) {
        write_time(line);
        json_write_text(line, "level", level_names[level]);
    }
    json_write_text(line, "message", message);
    return true;
}

/* "runproof: MESSAGE key=value ..." */
static void append_plain(buffer *out, bytes object)
{
    buffer text = {0};
    buffer_append_text(&text, "runproof: ");
    json_cursor cursor = json_enter(object);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (json_string_is(key, "message")) {
            json_read_string(value, &text);
        } else {
            buffer_append_text(&text, " ");
            json_read_string(key, &text);
            buffer_printf(&text, "=%.*s", (int)value.size, value.data);
        }
    }
    utf8_append_printable(out, buffer_bytes(&text));
    buffer_free(&text);
}

void log_end(buffer *line)
{
    buffer plain = {0};
    buffer *shown = line;
    json_end_object(line);
    if (!logs_json && !line->failed) {
        append_plain(&plain, buffer_bytes(line));
        shown = &plain;
    }
    buffer_append_text(shown, "\n");
    if (!shown->failed) {
        fwrite(shown->data, 1, shown->size, stderr);
    }
    buffer_free(&plain);
    buffer_free(line);
}

void log_message(log_level level, const char *format, ...)
{
    if (level < least_logged) {
        return;
    }
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);

    buffer line;
    if (log_begin(&line, level, message.failed ? format : message.data)) {
        log_end(&line);
    }
    buffer_free(&message);
}
