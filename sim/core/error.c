/* Error messages. */
#include "format.h"

#include <string.h>

static void set_message(rp_error *error, const char *ending, const char *format, va_list arguments)
{
    char message[sizeof error->message] = {0};
    rp__text out = {message, message + sizeof message - 1};
    rp__text_format(&out, format, arguments);
    rp__text_put(&out, ending);
    memcpy(error->message, message, sizeof message);
}

bool rp__fail_list(rp_error *error, const char *format, va_list arguments)
{
    if (error != NULL) {
        set_message(error, "", format, arguments);
        error->out_of_memory = false;
    }
    return false;
}

bool rp_fail(rp_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rp__fail_list(error, format, arguments);
    va_end(arguments);
    return false;
}

bool rp_fail_within(rp_error *error, const char *format, ...)
{
    if (error != NULL) {
        va_list arguments;
        va_start(arguments, format);
        set_message(error, error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool rp_fail_out_of_memory(rp_error *error)
{
    if (error != NULL) {
        *error = (rp_error){"out of memory", true};
    }
    return false;
}
