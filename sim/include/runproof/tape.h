/* A tape is a seed and the frames of a run, packed as their changes. It carries the names of its
 * actions and commands, so it outlives any order that a game gives them. */
#ifndef RUNPROOF_TAPE_H
#define RUNPROOF_TAPE_H

#include "runproof/game.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_tape {
    uint32_t seed;
    uint32_t steps;
    const uint8_t *packed;
    size_t size;
} rp_tape;

typedef struct rp_tape_writer rp_tape_writer;

/* Uses only the names of the game's actions and commands. Returns NULL if memory runs out. */
RP_API rp_tape_writer *rp_tape_writer_create(const rp_game *game, uint32_t seed);
RP_API void rp_tape_writer_destroy(rp_tape_writer *writer);

/* Adds a step. Returns false if memory has run out, now or earlier: the tape is then useless. */
RP_API bool rp_tape_write(rp_tape_writer *writer, const rp_frame *frame);

/* Keeps only the first `steps`. */
RP_API void rp_tape_cut(rp_tape_writer *writer, uint32_t steps);

/* The tape so far, good until the writer is next changed. */
RP_API rp_tape rp_tape_written(const rp_tape_writer *writer);

/* A place in a tape. Copy it to come back to that place. */
typedef struct rp_tape_reader {
    uint32_t step; /* frames read so far */
    uint32_t steps;
    bool changed; /* false if the frame holds nothing but the move axis of the one before */
    uint32_t action_count;
    uint32_t command_count;
    const char *action_names[RP_MAX_ACTIONS];
    const char *command_names[RP_MAX_COMMANDS];

    /* The rest is the reader's own. */
    const uint8_t *at;
    const uint8_t *end;
    uint32_t wait;
    rp_frame frame;
    uint32_t actions[RP_MAX_ACTIONS];
    uint32_t commands[RP_MAX_COMMANDS];
} rp_tape_reader;

/* Frames will number actions and commands as `game` does, leaving out actions that it lacks; with
 * no game, as the tape does. The tape's bytes must outlive the reader. */
RP_API bool rp_tape_open(rp_tape_reader *reader, const rp_tape *tape, const rp_game *game,
                         rp_error *error);

/* The next frame, good until the next call. NULL past the end, or if the tape is damaged. */
RP_API const rp_frame *rp_tape_next(rp_tape_reader *reader, rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
