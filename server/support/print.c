/* What commands print, and what happens when it cannot be written. */
#include "server/support/command.h"

#include "proto/base/utf8.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

/* The errno of the first write to stdout that failed. */
static atomic_int output_failure;

/* SIGPIPE is ignored for the sake of runners and sockets. A reader of stdout that has seen enough,
 * as `head` does, still ends the program the usual, silent way. */
static void note_output_failure(void)
{
    if (errno == EPIPE) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    int none = 0;
    atomic_compare_exchange_strong(&output_failure, &none, errno);
}

static bool write_line(FILE *stream, bytes text)
{
    flockfile(stream);
    bool written = (text.size == 0 || fwrite(text.data, 1, text.size, stream) == text.size) &&
                   putc('\n', stream) != EOF;
    funlockfile(stream);
    if (!written && stream == stdout) {
        note_output_failure();
    }
    return written;
}

static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    buffer text = {0};
    buffer line = {0};
    buffer_vprintf(&text, format, arguments);
    buffer_append_text(&line, prefix);
    utf8_append_printable(&line, buffer_bytes(&text));
    if (stream == stderr && fflush(stdout) != 0) {
        note_output_failure();
    }
    if (text.failed || line.failed) {
        errno = ENOMEM;
        note_output_failure();
    } else {
        write_line(stream, buffer_bytes(&line));
    }
    buffer_free(&line);
    buffer_free(&text);
}

void cli_print(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stream, "", format, arguments);
    va_end(arguments);
}

exit_code cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "runproof: ", format, arguments);
    va_end(arguments);
    return EXIT_TROUBLE;
}

static bool begins_with_position(const char *message)
{
    size_t digits = strspn(message, "0123456789");
    return digits > 0 && message[digits] == ':';
}

exit_code cli_refuse(const char *place, const reason *why)
{
    /* FILE:LINE:COLUMN: with no space is what editors jump to. */
    const char *gap = place && begins_with_position(why->message) ? "" : " ";
    cli_print(stderr, "%s:%s%s", place ? place : "runproof", gap, why->message);
    return reason_is_error(why->code) ? EXIT_TROUBLE : EXIT_REFUSED;
}

exit_code cli_print_json(const buffer *json)
{
    if (json->failed) {
        return cli_fail("out of memory");
    }
    return write_line(stdout, buffer_bytes(json)) ? EXIT_OK : EXIT_TROUBLE;
}

exit_code cli_finish(exit_code code)
{
    if (fflush(stdout) != 0) {
        note_output_failure();
    }
    int failure = output_failure;
    if (failure != 0 || ferror(stdout)) {
        return cli_fail("cannot write standard output: %s", strerror(failure ? failure : EIO));
    }
    return code;
}
