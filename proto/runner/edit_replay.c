/* Plays a tape with edits, and holds each step to what the client's demo says of its digest. */
#include "proto/runner/edits.h"

#include "proto/demo/checkpoints.h"
#include "runproof/state.h"

enum {
    TRAIL_BITS = 16,
    DIGEST_BITS = 64,
    /* Trying this many draws at a step spends that many of the bits that then agree. */
    REPEATED_DRAWS = 16,
    REPEATED_DRAW_BITS = 4
};

/* The client's whole digest of the current step, or NULL if that is no checkpoint. */
static const uint64_t *checkpoint_digest(const edited_replay *replay)
{
    const demo *client = replay->client;
    uint32_t index = (replay->reader.step - 1) / client->checkpoints.every;
    bool is_checkpoint = index < client->checkpoints.count &&
                         demo_checkpoint_step(client, index) == replay->reader.step;
    return is_checkpoint ? &replay->digests[index] : NULL;
}

uint32_t edited_replay_known_bits(const edited_replay *replay)
{
    if (checkpoint_digest(replay) != NULL) {
        return DIGEST_BITS;
    }
    return replay->client->checkpoints.trail.size > 0 ? TRAIL_BITS : 0;
}

static bool agrees(const edited_replay *replay)
{
    uint64_t digest = rp_state_digest(replay->world, NULL);
    const buffer *trail = &replay->client->checkpoints.trail;
    if (trail->size > 0) {
        const uint8_t *low =
            (uint8_t *)trail->data + (size_t)(replay->reader.step - 1) * TRAIL_BYTES;
        if ((uint16_t)digest != (low[0] | low[1] << 8)) {
            return false;
        }
    }
    const uint64_t *whole = checkpoint_digest(replay);
    return whole == NULL || *whole == digest;
}

/* Writes behind the game's back, which is safe for a digest but not for a step. */
static uint32_t exchange_word(rp_world *world, const state_word *word, uint32_t value)
{
    uint32_t *place = (uint32_t *)rp_state_data(world) + word->offset / sizeof value;
    uint32_t before = *place;
    *place = value;
    rp_world_touch(world, place);
    return before;
}

bool edited_replay_would_agree(const edited_replay *replay, const state_word *word, uint32_t value)
{
    uint32_t before = exchange_word(replay->world, word, value);
    bool would_agree = agrees(replay);
    exchange_word(replay->world, word, before);
    return would_agree;
}

bool edited_replay_write(const edited_replay *replay, const state_word *word, uint32_t value)
{
    uint32_t before = exchange_word(replay->world, word, value);
    if (rp_state_restore(replay->world, rp_state_data(replay->world), NULL)) {
        return true;
    }
    exchange_word(replay->world, word, before);
    return false;
}

void edited_replay_step(edited_replay *replay)
{
    /* The tape has been played once already, so no frame is refused. */
    rp_world_step(replay->world, rp_tape_next(&replay->reader, NULL), NULL);
}

bool edit_is_miscomputed(const edit *made)
{
    return !made->word.is_generator && made->replay != made->previous &&
           made->client != made->previous;
}

static bool write_if_agrees(const edited_replay *replay, const state_word *word, uint32_t value)
{
    return edited_replay_would_agree(replay, word, value) &&
           edited_replay_write(replay, word, value);
}

/* A frozen value is written again and again, and a renderer draws again and again. */
static bool repeat(edited_replay *replay, edit *earlier, uint32_t previous)
{
    edit again = *earlier;
    again.previous = previous;
    again.replay = state_word_value(&again.word, rp_state_data(replay->world));
    bool is_repeated = write_if_agrees(replay, &again.word, again.client);
    rp_random random = {again.replay};
    for (int draws = 0; again.word.is_generator && !is_repeated && draws < REPEATED_DRAWS;
         draws++) {
        is_repeated = write_if_agrees(replay, &again.word, rp_random_next(&random));
        replay->agreed_bits -= is_repeated ? REPEATED_DRAW_BITS : 0;
    }
    if (is_repeated) {
        earlier->repeats++;
        earlier->miscomputed += edit_is_miscomputed(&again);
    }
    return is_repeated;
}

bool edited_replay_follow(edited_replay *replay)
{
    uint32_t previous[MOST_EDITS] = {0};
    for (uint32_t index = 0; index < replay->edit_count; index++) {
        previous[index] =
            state_word_value(&replay->edits[index].word, rp_state_data(replay->world));
    }
    edited_replay_step(replay);
    uint32_t known_bits = edited_replay_known_bits(replay);
    replay->agreed_bits += known_bits;
    if (known_bits == 0 || agrees(replay)) {
        return true;
    }
    for (uint32_t index = replay->edit_count; index-- > 0;) {
        if (repeat(replay, &replay->edits[index], previous[index])) {
            return true;
        }
    }
    return false;
}
