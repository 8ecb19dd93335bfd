/* The recorder's insides, which the self-check and the board client also read. */
#ifndef KITS_C_RECORDER_H
#define KITS_C_RECORDER_H

#include "kits/c/src/history.h"
#include "kits/c/src/level.h"
#include "kits/c/src/play.h"

struct rpk_recorder {
    int owners; /* the game, and each submission that may yet need a snapshot */
    hashed_level level;
    buffer labels; /* members of the demo, as JSON */
    uint32_t every;

    world_play live;
    bool has_stopped; /* the world is no longer at the tape's last step */
    track_tape tape;
    buffer digests;      /* uint64_t, from step 0 */
    buffer section_rows; /* at each multiple of `every` */
    capture last;        /* of the tape's last step */
    state_history history;
};

/* Lets go of a recording, which its last owner frees. Takes NULL too. */
void recorder_release(rpk_recorder *recorder);

uint64_t recorder_digest_at(const rpk_recorder *recorder, uint32_t step);

/* A second play of the same game, level and seed, which has not begun. */
world_play recorder_new_play(const rpk_recorder *recorder);

#endif
