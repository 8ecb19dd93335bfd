/* The parts of the C runner: its levels, its requests and its confinement.
 * docs/reference/runners.md is the protocol. */
#ifndef PROTO_RUNNER_REQUEST_H
#define PROTO_RUNNER_REQUEST_H

#include "proto/base/reason.h"
#include "runproof/cook.h"
#include "runproof/tape.h"
#include "runproof/world.h"

enum {
    MOST_WARM_LEVELS = 1024
};

typedef struct warm_level {
    rp_level *level;
    rp_world *world;                        /* made for the first replay */
    char hash[sizeof((rp_level *)0)->hash]; /* here, so that a search reads only this list */
} warm_level;

/* Starts as {game, files, memory_size}. */
typedef struct warm_levels {
    const rp_game *game;
    const rp_files *files;
    size_t memory_size; /* a new level displaces old ones while the heap is larger */
    size_t count;
    warm_level recent[MOST_WARM_LEVELS]; /* the most recent first */
} warm_levels;

/* Reads the file as it is now. The level is good until the next call. */
const rp_level *warm_levels_load(warm_levels *levels, const char *path, reason *why);

/* A world on the level with that hash, which is read from `path` if it is not warm. Any level will
 * do if `hash` is NULL. */
rp_world *warm_levels_world(warm_levels *levels, const char *path, const char *hash, reason *why);

void warm_levels_free(warm_levels *levels);

#define REQUEST_MEMBERS(X)        \
    X(ID, "id")                   \
    X(OP, "op")                   \
    X(PATH, "path")               \
    X(LEVEL_HASH, "levelHash")    \
    X(START, "start")             \
    X(TAPE, "tape")               \
    X(DIGESTS_AT, "digestsAt")    \
    X(TRAIL, "trail")             \
    X(SECTIONS, "sections")       \
    X(STATES_AT, "statesAt")      \
    X(EVENTS, "events")           \
    X(CHECKPOINTS, "checkpoints") \
    X(POKES, "pokes")             \
    X(SYNCTEST, "synctest")

/* A request is an array of its members' values. */
typedef enum request_member {
#define REQUEST_ENUM(name, key) REQUEST_##name,
    REQUEST_MEMBERS(REQUEST_ENUM)
#undef REQUEST_ENUM
    REQUEST_MEMBER_COUNT
} request_member;

/* Sets `reply` to the first line that the runner writes, with its line end. */
void write_greeting(const rp_game *game, buffer *reply);

/* Sets `reply` to the answer to one line, with its line end. */
void answer_line(warm_levels *levels, bytes line, buffer *reply);

/* Reads a request's `start` into a snapshot that the caller frees, or NULL for a new game. */
bool request_read_start(const rp_world *world, bytes start, void **snapshot, reason *why);

/* Each adds its members to the reply's open object. */
bool answer_replay(rp_world *world, const bytes *request, buffer *reply, reason *why);
bool answer_synctest(rp_world *world, const rp_tape *tape, const void *start, buffer *reply,
                     reason *why);

/* For good: the process may read files, use the descriptors it has and manage its memory, and any
 * other system call fails with EPERM. Returns false if the kernel has no seccomp. */
bool confine_process(void);

#endif
