/* Turns an untrusted packed tape back into frames. */
#include "runproof/tape.h"

#include "inline.h"
#include "tape_format.h"

#include <string.h>

const float rp__compass[TAPE_COMPASS_POINTS][2] = {{0, 0},
                                                   {1, 0},
                                                   {RP_DIAGONAL, RP_DIAGONAL},
                                                   {0, 1},
                                                   {-RP_DIAGONAL, RP_DIAGONAL},
                                                   {-1, 0},
                                                   {-RP_DIAGONAL, -RP_DIAGONAL},
                                                   {0, -1},
                                                   {RP_DIAGONAL, -RP_DIAGONAL}};

static bool read_bytes(rp_tape_reader *reader, uint32_t size, const uint8_t **data)
{
    if (size > (size_t)(reader->end - reader->at)) {
        return false;
    }
    *data = reader->at;
    reader->at += size;
    return true;
}

static inline bool read_varint(rp_tape_reader *reader, uint32_t *value)
{
    if (reader->at < reader->end && *reader->at < 0x80) {
        *value = *reader->at++;
        return true;
    }
    uint64_t wide = 0;
    for (uint32_t shift = 0; shift < 35 && reader->at < reader->end; shift += 7) {
        uint8_t byte = *reader->at++;
        wide |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *value = (uint32_t)wide;
            return wide <= UINT32_MAX;
        }
    }
    return false;
}

static int32_t from_zigzag(uint32_t value)
{
    return (value & 1) != 0 ? -(int32_t)(value >> 1) - 1 : (int32_t)(value >> 1);
}

static RP__ALWAYS_INLINE bool read_number(rp_tape_reader *reader, float *number)
{
    uint32_t code;
    const uint8_t *raw;
    if (!read_varint(reader, &code)) {
        return false;
    }
    if ((code & 1) == 0) {
        *number = (float)from_zigzag(code >> 1) * (1.0f / RP_INPUT_STEPS);
        return true;
    }
    if (code != TAPE_RAW_NUMBER || !read_bytes(reader, sizeof *number, &raw)) {
        return false;
    }
    memcpy(number, raw, sizeof *number);
    *number += 0.0f; /* Negative zero means zero, as it does when spelled as frames. */
    return rp_abs(*number) <= FLT_MAX;
}

static bool read_names(rp_tape_reader *reader, const char **names, uint32_t most, uint32_t *count)
{
    if (!read_varint(reader, count) || *count > most) {
        return false;
    }
    for (uint32_t i = 0; i < *count; i++) {
        const uint8_t *nul = memchr(reader->at, 0, (size_t)(reader->end - reader->at));
        if (nul == NULL || nul == reader->at || nul - reader->at > RP_MAX_NAME) {
            return false;
        }
        names[i] = (const char *)reader->at;
        reader->at = nul + 1;
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(names[earlier], names[i]) == 0) {
                return false;
            }
        }
    }
    return true;
}

uint32_t rp_action_find(const rp_game *game, const char *name)
{
    for (uint32_t i = 0; game->actions != NULL && game->actions[i].name != NULL; i++) {
        if (strcmp(game->actions[i].name, name) == 0) {
            return i;
        }
    }
    return RP_NOWHERE;
}

uint32_t rp_command_find(const rp_game *game, const char *name)
{
    for (uint32_t i = 0; game->commands != NULL && game->commands[i].name != NULL; i++) {
        if (strcmp(game->commands[i].name, name) == 0) {
            return i;
        }
    }
    return RP_NOWHERE;
}

bool rp_tape_open(rp_tape_reader *reader, const rp_tape *tape, const rp_game *game, rp_error *error)
{
    if (tape->size == 0) {
        return rp_fail(error, "the packed tape is empty");
    }
    if (tape->packed[0] != TAPE_VERSION) {
        return rp_fail(error, "the packed tape is of version %d; this build reads version %d",
                       tape->packed[0], TAPE_VERSION);
    }
    *reader = (rp_tape_reader){
        .at = tape->packed + 1, .end = tape->packed + tape->size, .steps = tape->steps};
    if (!read_names(reader, reader->action_names, RP_MAX_ACTIONS, &reader->action_count) ||
        !read_names(reader, reader->command_names, RP_MAX_COMMANDS, &reader->command_count)) {
        return rp_fail(error, "the packed tape's names are damaged");
    }
    for (uint32_t i = 0; i < reader->action_count; i++) {
        reader->actions[i] = game != NULL ? rp_action_find(game, reader->action_names[i]) : i;
    }
    for (uint32_t i = 0; i < reader->command_count; i++) {
        reader->commands[i] = game != NULL ? rp_command_find(game, reader->command_names[i]) : i;
    }
    return true;
}

static bool read_action(rp_tape_reader *reader, tape_operation operation, uint32_t argument)
{
    rp_frame *frame = &reader->frame;
    float value = 0;
    if (argument >= reader->action_count ||
        (operation == TAPE_VALUE && !read_number(reader, &value))) {
        return false;
    }
    uint32_t action = reader->actions[argument];
    if (action == RP_NOWHERE) {
        return true;
    }
    if (operation == TAPE_PRESS) {
        frame->pressed |= 1u << action;
    } else if (operation == TAPE_RELEASE) {
        frame->released |= 1u << action;
    } else {
        frame->valued |= 1u << action;
        frame->values[action] = value;
    }
    return true;
}

static bool read_move(rp_tape_reader *reader, uint32_t argument)
{
    rp_frame *frame = &reader->frame;
    if (argument < TAPE_COMPASS_POINTS) {
        frame->move_x = rp__compass[argument][0];
        frame->move_y = rp__compass[argument][1];
        return true;
    }
    return argument == TAPE_COMPASS_POINTS && read_number(reader, &frame->move_x) &&
           read_number(reader, &frame->move_y);
}

static bool read_call(rp_tape_reader *reader, rp_call *call)
{
    return read_varint(reader, &call->command) && call->command < reader->command_count &&
           read_varint(reader, &call->size) && call->size <= RP_MAX_COMMAND_SIZE &&
           read_bytes(reader, call->size, &call->data);
}

static bool read_change(rp_tape_reader *reader, tape_operation operation, uint32_t argument)
{
    rp_frame *frame = &reader->frame;
    uint32_t slot = 0;
    switch (operation) {
    case TAPE_WAIT:
        reader->wait = argument;
        /* A wait leads to a change, and that must lie within the tape. */
        return (argument != 0 || read_varint(reader, &reader->wait)) && reader->wait != 0 &&
               reader->wait <= reader->steps - reader->step;
    case TAPE_MOVE:
        return read_move(reader, argument);
    case TAPE_LOOK:
        return argument == 0 && read_number(reader, &frame->look_x) &&
               read_number(reader, &frame->look_y);
    case TAPE_SLOT:
        frame->has_slot = argument == 0 && read_varint(reader, &slot);
        frame->slot = from_zigzag(slot);
        return frame->has_slot;
    case TAPE_CALL:
        return argument == 0 && frame->call_count < RP_MAX_FRAME_CALLS &&
               read_call(reader, &frame->calls[frame->call_count++]);
    default:
        return read_action(reader, operation, argument);
    }
}

static RP__NEVER_INLINE bool read_changes(rp_tape_reader *reader, rp_error *error)
{
    rp_frame *frame = &reader->frame;
    while (reader->wait == 0 && reader->at < reader->end) {
        uint8_t byte = *reader->at++;
        if (!read_change(reader, byte >> TAPE_ARGUMENT_BITS, byte & TAPE_MAX_ARGUMENT)) {
            return rp_fail(error, "the packed tape is damaged, or longer than its %u steps",
                           reader->steps);
        }
    }
    for (rp_call *call = frame->calls; call < frame->calls + frame->call_count; call++) {
        if (reader->commands[call->command] == RP_NOWHERE) {
            return rp_fail(error, "the game has no command \"%s\"",
                           reader->command_names[call->command]);
        }
        call->command = reader->commands[call->command];
    }
    return true;
}

const rp_frame *rp_tape_next(rp_tape_reader *reader, rp_error *error)
{
    rp_frame *frame = &reader->frame;
    if (reader->step == reader->steps) {
        rp_fail(error, "the tape has only %u steps", reader->steps);
        return NULL;
    }
    reader->step++;
    if (reader->changed) {
        frame->pressed = frame->released = frame->valued = frame->call_count = 0;
        frame->look_x = frame->look_y = 0;
        frame->has_slot = false;
        frame->slot = 0;
    }
    reader->wait -= reader->wait > 0;
    reader->changed = reader->wait == 0;
    return !reader->changed || read_changes(reader, error) ? frame : NULL;
}
