/* The table of reason codes, and filling in a reason. */
#include "proto/base/reason.h"

#include "proto/base/utf8.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_SERVER_STATUS = 500
};

static const struct {
    const char *name;
    int status;
} reasons[REASON_COUNT] = {{"none", 200},
#define REASON_ROW(name, code, status) {code, status},
                           REASONS(REASON_ROW)
#undef REASON_ROW
};

bool refuse(reason *why, reason_code code, const char *format, ...)
{
    /* Formatted apart, so that the old message may be an argument of the new one. */
    char text[REASON_MESSAGE_SIZE + UTF8_LONGEST] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    size_t size = utf8_cut(bytes_of(text), REASON_MESSAGE_SIZE - 1).size;
    memcpy(why->message, text, size);
    why->message[size] = '\0';
    why->code = code;
    return false;
}

bool refuse_out_of_memory(reason *why)
{
    return refuse(why, REASON_BUSY, "out of memory");
}

const char *reason_name(reason_code code)
{
    return reasons[code].name;
}

reason_code reason_named(bytes name)
{
    for (int code = REASON_NONE + 1; code < REASON_COUNT; code++) {
        if (bytes_equal(name, reasons[code].name)) {
            return (reason_code)code;
        }
    }
    return REASON_NONE;
}

int reason_http_status(reason_code code)
{
    return reasons[code].status;
}

bool reason_is_error(reason_code code)
{
    return reasons[code].status >= FIRST_SERVER_STATUS;
}
