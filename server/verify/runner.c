/* Writing, reading and draining stderr share one poll, so no pipe can fill and stall the others. */
#include "server/verify/runner.h"

#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "server/support/timestamp.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PROTOCOL_VERSION = 1,
    CHUNK_SIZE = 64 * 1024,
    TICK_MS = 25,
    LONGEST_TICK_MS = 1000,
    ANY_ANSWER_SIZE = 16 << 20,
    LOG_BYTES_PER_STEP = 256,
    ANSWER_DEPTH = 256,
    OUTGOING_PARTS = REQUEST_PARTS + 2
};

typedef enum line_state {
    AT_LINE_START,
    IN_LOG_LINE,
    IN_ANSWER
} line_state;

struct runner {
    const runner_spec *spec;
    char label[RUNNER_LABEL_SIZE];
    process process;
    int interrupt;
    int64_t last_id;
    line_state line;
    bool usable;
    bool demoted;
    bool abandoned;
    runner_answer greeting;
    char chunk[CHUNK_SIZE]; /* on its way to the runner */
};

/* One wait for one line. */
typedef struct exchange {
    const char *awaited; /* for messages */
    bytes parts[OUTGOING_PARTS];
    int next_part;
    bytes unsent; /* within the runner's chunk */
    bool sent;
    double timeout_ms;
    size_t answer_limit;
    uint64_t output_left; /* the answer and all other lines */
    buffer *answer;
    bool answered;
    runner_caller caller;
    int64_t starved_before_ms;
} exchange;

static bool fail_with(runner *child, reason *why, reason_code code, const char *format,
                      va_list values)
{
    char what[REASON_MESSAGE_SIZE];
    vsnprintf(what, sizeof what, format, values);
    child->usable = false;
    return refuse(why, code, "the runner of %s %s", child->label, what);
}

__attribute__((format(printf, 4, 5))) static bool fail(runner *child, reason *why, reason_code code,
                                                       const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fail_with(child, why, code, format, values);
    va_end(values);
    return false;
}

bool runner_protocol_error(runner *child, reason *why, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fail_with(child, why, REASON_RUNNER_PROTOCOL, format, values);
    va_end(values);
    return false;
}

static void drain_errors(runner *child)
{
    char text[CHUNK_SIZE];
    ssize_t size = read(child->process.errors, text, sizeof text);
    if (size > 0) {
        runner_log(LOG_WARNING, child->label, (bytes){text, (size_t)size});
    } else if (size == 0) {
        close_descriptor(&child->process.errors);
    }
}

static bool crashed(runner *child, const exchange *pending, reason *why)
{
    drain_errors(child);
    int status = process_end(&child->process);
    bool may_lack_a_file = child->spec->is_confined && child->greeting.root.data == NULL;
    const char *advice = may_lack_a_file ? "; it is confined, so list what it reads outside its "
                                           "folder under \"readable\" in game.json"
                                         : "";
    if (WIFEXITED(status)) {
        return fail(child, why, REASON_RUNNER_CRASHED, "exited with status %d before its %s%s",
                    WEXITSTATUS(status), pending->awaited, advice);
    }
    if (WTERMSIG(status) == SIGKILL) {
        return fail(child, why, REASON_RUNNER_CRASHED,
                    "was killed, or closed its output, before its %s", pending->awaited);
    }
    return fail(child, why, REASON_RUNNER_CRASHED, "died of signal %d (%s) before its %s%s",
                WTERMSIG(status), strsignal(WTERMSIG(status)), pending->awaited, advice);
}

static void blank(char *text, size_t size, char unwanted)
{
    char *end = text + size;
    while ((text = memchr(text, unwanted, (size_t)(end - text))) != NULL) {
        *text = ' ';
    }
}

/* Fills the chunk with what comes next: the parts with their line breaks blanked, then a line end.
 */
static void fill_chunk(runner *child, exchange *pending)
{
    size_t size = 0;
    while (pending->next_part < OUTGOING_PARTS && size < CHUNK_SIZE - 1) {
        bytes *part = &pending->parts[pending->next_part];
        size_t taken = part->size < CHUNK_SIZE - 1 - size ? part->size : CHUNK_SIZE - 1 - size;
        if (taken > 0) {
            memcpy(child->chunk + size, part->data, taken);
            *part = (bytes){part->data + taken, part->size - taken};
            size += taken;
        }
        pending->next_part += part->size == 0;
    }
    blank(child->chunk, size, '\n');
    blank(child->chunk, size, '\r');
    if (pending->next_part == OUTGOING_PARTS) {
        child->chunk[size++] = '\n';
    }
    pending->unsent = (bytes){child->chunk, size};
}

static void send_some(runner *child, exchange *pending)
{
    if (pending->unsent.size == 0) {
        fill_chunk(child, pending);
    }
    ssize_t size = write(child->process.input, pending->unsent.data, pending->unsent.size);
    if (size >= 0) {
        pending->unsent = (bytes){pending->unsent.data + size, pending->unsent.size - (size_t)size};
        pending->sent = pending->unsent.size == 0 && pending->next_part == OUTGOING_PARTS;
    } else if (errno == EPIPE) {
        /* Whether it has crashed or merely stopped listening shows on its output. */
        close_descriptor(&child->process.input);
    }
}

/* Sorts output, which was read into the room after the answer so far, into the answer and lines for
 * the log. */
static bool sort_output(runner *child, exchange *pending, char *at, const char *end, reason *why)
{
    while (at < end) {
        if (child->line == AT_LINE_START) {
            child->line = *at == '{' ? IN_ANSWER : IN_LOG_LINE;
        }
        char *line_end = memchr(at, '\n', (size_t)(end - at));
        size_t size = (size_t)((line_end != NULL ? line_end : end) - at);
        if (child->line == IN_LOG_LINE) {
            runner_log(LOG_INFO, child->label, (bytes){at, size});
        } else if (pending->answered) {
            return runner_protocol_error(child, why, "wrote a line of JSON that nobody asked for");
        } else {
            memmove(pending->answer->data + pending->answer->size, at, size);
            pending->answer->size += size;
            pending->answered = line_end != NULL;
        }
        child->line = line_end != NULL ? AT_LINE_START : child->line;
        at += size + (line_end != NULL);
    }
    return true;
}

static bool receive_some(runner *child, exchange *pending, reason *why)
{
    char *room = buffer_reserve(pending->answer, CHUNK_SIZE);
    if (room == NULL) {
        child->usable = false;
        return refuse_out_of_memory(why);
    }
    ssize_t size = read(child->process.output, room, CHUNK_SIZE);
    if (size <= 0) {
        return (size < 0 && (errno == EAGAIN || errno == EINTR)) || crashed(child, pending, why);
    }
    if ((uint64_t)size > pending->output_left || pending->answer->size > pending->answer_limit) {
        return runner_protocol_error(child, why, "flooded its output instead of giving its %s",
                                     pending->awaited);
    }
    pending->output_left -= (uint64_t)size;
    return sort_output(child, pending, room, room + size, why);
}

/* Waits up to `wait_ms` for any pipe and serves those that are ready. */
static bool serve_pipes(runner *child, exchange *pending, int wait_ms, reason *why)
{
    enum {
        INPUT,
        OUTPUT,
        ERRORS,
        INTERRUPT,
        COUNT
    };
    struct pollfd watched[COUNT] = {[INPUT] = {pending->sent ? -1 : child->process.input, POLLOUT},
                                    [OUTPUT] = {child->process.output, POLLIN},
                                    [ERRORS] = {child->process.errors, POLLIN},
                                    [INTERRUPT] = {child->interrupt, POLLIN}};
    int ready = poll(watched, COUNT, wait_ms);
    if (watched[INTERRUPT].revents != 0) {
        return fail(child, why, REASON_BUSY, "was interrupted, as runproof is stopping");
    }
    if (watched[ERRORS].revents != 0) {
        drain_errors(child);
    }
    if (watched[INPUT].revents != 0) {
        send_some(child, pending);
    }
    if (watched[OUTPUT].revents != 0) {
        return receive_some(child, pending, why);
    }
    /* A process that the runner started can keep the output open after the runner has gone. */
    if (ready == 0 && wait_ms > 0 && process_has_exited(&child->process) &&
        poll(&watched[OUTPUT], 1, 0) == 0) {
        return crashed(child, pending, why);
    }
    return true;
}

static bool abandon(runner *child, reason *why, const char *cause)
{
    child->abandoned = true;
    return fail(child, why, REASON_BUSY, "was stopped, as %s", cause);
}

static bool serve_caller(runner *child, const runner_caller *caller, int64_t now, reason *why)
{
    if (caller->abandoned != NULL && atomic_load(caller->abandoned)) {
        return abandon(child, why, "nobody waits for its answer");
    }
    if (!child->demoted && caller->yield_until_ms != NULL &&
        now < atomic_load(caller->yield_until_ms)) {
        process_demote(&child->process);
        child->demoted = true;
    }
    return true;
}

static bool time_out(runner *child, const exchange *pending, reason *why)
{
    int64_t starved_ms = process_starved_ms(&child->process) - pending->starved_before_ms;
    if (child->demoted && (double)starved_ms > pending->timeout_ms / 2) {
        return abandon(child, why, "other work has left it no time; try again later");
    }
    return fail(child, why, REASON_RUNNER_TIMEOUT, "%s %s within %.0f ms",
                pending->sent ? "gave no" : "did not read its input or give an", pending->awaited,
                pending->timeout_ms);
}

static bool await_line(runner *child, exchange *pending, runner_answer *answer, reason *why)
{
    pending->answer = &answer->line;
    buffer_clear(pending->answer);
    int64_t spent_ms = 0;
    for (int64_t before = monotonic_ms(); !pending->answered;) {
        if ((double)spent_ms > pending->timeout_ms) {
            return time_out(child, pending, why);
        }
        if (!serve_caller(child, &pending->caller, before, why) ||
            !serve_pipes(child, pending, TICK_MS, why)) {
            return false;
        }
        /* Time for which we were suspended is not held against the runner. */
        int64_t now = monotonic_ms();
        spent_ms += now - before < LONGEST_TICK_MS ? now - before : LONGEST_TICK_MS;
        before = now;
    }
    if (!pending->sent) {
        return runner_protocol_error(child, why, "answered before it had read the request");
    }
    reason json_error;
    if (json_scan(buffer_bytes(pending->answer), ANSWER_DEPTH, &answer->root, &json_error)) {
        return true;
    }
    return json_error.code == REASON_BUSY
               ? refuse_out_of_memory(why)
               : runner_protocol_error(child, why, "wrote bad JSON as its %s: %s", pending->awaited,
                                       json_error.message);
}

static bool await_greeting(runner *child, reason *why)
{
    exchange pending = {.awaited = "greeting",
                        .sent = true,
                        .timeout_ms = child->spec->startup_timeout_ms,
                        .answer_limit = ANY_ANSWER_SIZE,
                        .output_left = ANY_ANSWER_SIZE};
    if (!await_line(child, &pending, &child->greeting, why)) {
        return false;
    }
    bytes protocol = json_member(child->greeting.root, "protocol");
    int64_t version = 0;
    return json_read_integer(protocol, PROTOCOL_VERSION, PROTOCOL_VERSION, &version) ||
           runner_protocol_error(child, why, "did not begin with {\"protocol\": %d}",
                                 PROTOCOL_VERSION);
}

runner *runner_start(const runner_spec *spec, int interrupt, reason *why)
{
    runner *child = calloc(1, sizeof *child);
    if (child == NULL) {
        refuse_out_of_memory(why);
        return NULL;
    }
    child->spec = spec;
    child->interrupt = interrupt;
    child->usable = true;
    memcpy(child->label, spec->label, sizeof child->label);
    int failure = process_start(spec, &child->process);
    if (failure != 0) {
        fail(child, why, REASON_RUNNER_CRASHED, "cannot start%s: %s: %s",
             spec->is_confined ? " confined" : "", spec->arguments[0], strerror(failure));
    }
    if (failure != 0 || !await_greeting(child, why)) {
        runner_stop(child, 0);
        return NULL;
    }
    return child;
}

bool runner_ask(runner *child, const runner_request *request, runner_answer *answer, reason *why)
{
    char opening[sizeof "{\"id\":-9223372036854775807,"];
    snprintf(opening, sizeof opening, "{\"id\":%" PRId64 ",", ++child->last_id);
    size_t limit = ANY_ANSWER_SIZE + request->answer_size;
    exchange pending = {.awaited = "answer",
                        .parts = {[0] = bytes_of(opening), [OUTGOING_PARTS - 1] = bytes_of("}")},
                        .timeout_ms = child->spec->replay_timeout_ms +
                                      child->spec->step_timeout_ms * request->steps,
                        .answer_limit = limit,
                        .output_left = limit + (uint64_t)request->steps * LOG_BYTES_PER_STEP,
                        .caller = request->caller,
                        .starved_before_ms =
                            child->demoted ? process_starved_ms(&child->process) : 0};
    memcpy(pending.parts + 1, request->parts, sizeof request->parts);
    send_some(child, &pending);
    if (!await_line(child, &pending, answer, why)) {
        return false;
    }
    static const char *const keys[] = {"id", "error"};
    bytes member[2];
    json_members(answer->root, keys, member, 2);
    answer->error = json_is_set(member[1]) ? member[1] : (bytes){0};
    int64_t id = 0;
    return json_read_integer(member[0], child->last_id, child->last_id, &id) ||
           runner_protocol_error(child, why,
                                 "answered request %" PRId64 " with the wrong id, or none",
                                 child->last_id);
}

bytes runner_greeting(const runner *child)
{
    return child->greeting.root;
}

bool runner_is_demoted(const runner *child)
{
    return child->demoted;
}

bool runner_was_abandoned(const runner *child)
{
    return child->abandoned;
}

bool runner_is_usable(const runner *child)
{
    return child->usable;
}

bool runner_drain(runner *child)
{
    buffer room = {0};
    exchange pending = {.awaited = "next request",
                        .sent = true,
                        .output_left = CHUNK_SIZE,
                        .answer = &room,
                        .answered = true};
    reason why;
    if (child->usable && !serve_pipes(child, &pending, 0, &why) && why.code != REASON_BUSY) {
        runner_log(LOG_WARNING, child->label, bytes_of(why.message));
    }
    buffer_free(&room);
    return child->usable;
}

/* A runner's stderr closes when it exits, which spares us a timer in the usual case. */
static bool await_exit(runner *child, int wait_ms)
{
    int64_t deadline = monotonic_ms() + wait_ms;
    while (!process_has_exited(&child->process)) {
        if (monotonic_ms() >= deadline) {
            return false;
        }
        struct pollfd watched[] = {{child->process.errors, POLLIN}, {child->process.output, 0}};
        poll(watched, 2, 1);
        drain_errors(child);
        if (child->process.errors < 0 && watched[1].revents != 0) {
            break;
        }
    }
    return true;
}

bool runner_stop(runner *child, int wait_ms)
{
    close_descriptor(&child->process.input);
    bool exited = child->usable && await_exit(child, wait_ms);
    drain_errors(child);
    process_end(&child->process);
    buffer_free(&child->greeting.line);
    free(child);
    return exited;
}
