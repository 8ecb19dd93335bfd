/* The C runner's process: its checks at start-up, and lines in and out. */
#include "runproof/runner.h"

#include "proto/runner/request.h"
#include "runproof/self_test.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * 1024,
    /* Memory that a long demo took is given back, so an idle runner stays small. */
    KEPT_SIZE = 1024 * 1024,
    /* Warm levels get a quarter of the memory that the process may have. */
    LEVEL_MEMORY_DIVISOR = 4,
    LEVEL_MEMORY_WITHOUT_LIMIT = 512 << 20,
    EXIT_TROUBLE = 2
};

/* A sanitizer's runtime needs much that confinement forbids. This is NULL without one. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern void __sanitizer_print_stack_trace(void) __attribute__((weak));

static bool write_all(bytes text)
{
    while (text.size > 0) {
        ssize_t written = write(STDOUT_FILENO, text.data, text.size);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        size_t done = written > 0 ? (size_t)written : 0;
        text = (bytes){text.data + done, text.size - done};
    }
    return true;
}

/* Reads until `input` holds a whole line, and returns its size with the line end; 0 at the end. */
static size_t read_line(buffer *input)
{
    for (size_t searched = 0;;) {
        const char *end = input->size > searched
                              ? memchr(input->data + searched, '\n', input->size - searched)
                              : NULL;
        if (end != NULL) {
            return (size_t)(end + 1 - input->data);
        }
        searched = input->size;
        char *room = buffer_reserve(input, READ_SIZE);
        ssize_t got = room != NULL ? read(STDIN_FILENO, room, READ_SIZE) : 0;
        if (got > 0) {
            buffer_commit(input, (size_t)got);
        } else if (got == 0 || errno != EINTR) {
            return input->failed ? 0 : input->size;
        }
    }
}

static void drop_line(buffer *input, size_t size)
{
    memmove(input->data, input->data + size, input->size - size);
    input->size -= size;
    if (input->size == 0 && input->capacity > KEPT_SIZE) {
        buffer_free(input);
    }
}

static bool is_blank(bytes line)
{
    return strspn(line.data, " \t\r\n") >= line.size;
}

static bool serve(warm_levels *levels)
{
    buffer input = {0};
    buffer reply = {0};
    write_greeting(levels->game, &reply);
    bool working = !reply.failed && write_all(buffer_bytes(&reply));
    for (size_t size; working && (size = read_line(&input)) > 0; drop_line(&input, size)) {
        bytes line = {input.data, size};
        if (is_blank(line)) {
            continue;
        }
        answer_line(levels, line, &reply);
        working = !reply.failed && write_all(buffer_bytes(&reply));
        if (reply.capacity > KEPT_SIZE) {
            buffer_free(&reply);
        }
    }
    if (input.failed || reply.failed) {
        fputs("the runner is out of memory\n", stderr);
        working = false;
    }
    buffer_free(&input);
    buffer_free(&reply);
    return working;
}

static size_t memory_for_levels(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return LEVEL_MEMORY_WITHOUT_LIMIT;
    }
    return limit.rlim_cur / LEVEL_MEMORY_DIVISOR;
}

int rp_runner_run(const rp_game *game, const rp_runner_options *options)
{
    rp_runner_options given = options != NULL ? *options : (rp_runner_options){0};
    rp_error error;
    if (!rp_self_test(&error) || !rp_game_check(game, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_TROUBLE;
    }
    warm_levels levels = {game, given.files, memory_for_levels()};
    if (!given.unconfined && __sanitizer_print_stack_trace == NULL && !confine_process()) {
        fputs("seccomp is not available here, so this runner is not confined\n", stderr);
    }
    bool served = serve(&levels);
    warm_levels_free(&levels);
    return served ? 0 : EXIT_TROUBLE;
}

int rp_runner_main(const rp_game *game)
{
    return rp_runner_run(game, NULL);
}
