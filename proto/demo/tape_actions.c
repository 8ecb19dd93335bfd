/* Tracks for a game on the C core: each action is an input from 0 to 1, beside four axes. */
#include "proto/demo/tape.h"
#include "proto/json/write.h"

#include <inttypes.h>

typedef enum axis {
    MOVE_X,
    MOVE_Y,
    LOOK_X,
    LOOK_Y,
    AXIS_COUNT
} axis;

static const struct {
    const char *name;
    int32_t limit;
} axes[AXIS_COUNT] = {{"sx", 1}, {"sy", 1}, {"lx", 127}, {"ly", 127}};

/* A diagonal has length 1, as on a keyboard. */
static const float DIAGONAL = 0.70710678f;

/* Inputs are numbered with the axes first and then the actions. */
typedef struct track_player {
    track tracks[MOST_TRACKS];
    uint32_t inputs[MOST_TRACKS];
    size_t count;
    int32_t values[AXIS_COUNT + RP_MAX_ACTIONS];
} track_player;

static void write_range(buffer *out, const char *name, int32_t least, int32_t most)
{
    json_begin_array(out, name);
    json_write_integer(out, NULL, least);
    json_write_integer(out, NULL, most);
    json_end_array(out);
}

void tape_write_inputs(buffer *out, const char *key, const rp_game *game)
{
    json_begin_object(out, key);
    for (const rp_action *action = game->actions; action && action->name; action++) {
        write_range(out, action->name, 0, 1);
    }
    for (axis each = 0; each < AXIS_COUNT; each++) {
        if (rp_action_find(game, axes[each].name) == RP_NOWHERE) {
            write_range(out, axes[each].name, -axes[each].limit, axes[each].limit);
        }
    }
    json_end_object(out);
}

static bool find_input(const rp_game *game, bytes name, uint32_t *input, reason *why)
{
    char text[RP_MAX_NAME + 1];
    if (!json_read_text(name, text, sizeof text)) {
        return refuse(why, REASON_BAD_INPUT, "tape.tracks: a name is over %d bytes", RP_MAX_NAME);
    }
    uint32_t action = rp_action_find(game, text);
    if (action != RP_NOWHERE) {
        *input = AXIS_COUNT + action;
        return true;
    }
    for (*input = 0; *input < AXIS_COUNT; ++*input) {
        if (json_string_is(name, axes[*input].name)) {
            return true;
        }
    }
    return refuse(why, REASON_BAD_INPUT, "tape.tracks: the game has no input \"%s\"", text);
}

static bool apply_change(track_player *player, size_t index, rp_frame *frame, reason *why)
{
    track *changed = &player->tracks[index];
    uint32_t input = player->inputs[index];
    uint64_t step = changed->next_step;
    int32_t value = track_advance(changed);
    int32_t most = input < AXIS_COUNT ? axes[input].limit : 1;
    int32_t least = input < AXIS_COUNT ? -most : 0;
    if (value < least || value > most) {
        return refuse(why, REASON_BAD_INPUT,
                      "step %" PRIu64 ": %.*s is %" PRId32 ", outside %" PRId32 " to %" PRId32,
                      step, (int)changed->name.size, changed->name.data, value, least, most);
    }
    if (input >= AXIS_COUNT && value != player->values[input]) {
        *(value != 0 ? &frame->pressed : &frame->released) |= 1u << (input - AXIS_COUNT);
    }
    player->values[input] = value;
    return true;
}

static bool make_frame(track_player *player, uint32_t step, rp_frame *frame, reason *why)
{
    frame->pressed = 0;
    frame->released = 0;
    for (size_t index = 0; index < player->count; index++) {
        if (player->tracks[index].next_step == step && !apply_change(player, index, frame, why)) {
            return false;
        }
    }
    const int32_t *values = player->values;
    float length = values[MOVE_X] != 0 && values[MOVE_Y] != 0 ? DIAGONAL : 1;
    frame->move_x = (float)values[MOVE_X] * length;
    frame->move_y = (float)values[MOVE_Y] * length;
    frame->look_x = (float)values[LOOK_X];
    frame->look_y = (float)values[LOOK_Y];
    return true;
}

bool tracks_write_frames(bytes tracks, uint32_t steps, const rp_game *game, rp_tape_writer *out,
                         reason *why)
{
    if (!tracks_check(tracks, steps, why)) {
        return false;
    }
    track_player player = {0};
    player.count = tracks_open(tracks, player.tracks);
    for (size_t index = 0; index < player.count; index++) {
        if (!find_input(game, player.tracks[index].name, &player.inputs[index], why)) {
            return false;
        }
    }
    rp_frame frame = {0};
    for (uint32_t done = 0; done < steps; done++) {
        if (!make_frame(&player, done + 1, &frame, why)) {
            return false;
        }
        if (!rp_tape_write(out, &frame)) {
            return refuse_out_of_memory(why);
        }
    }
    return true;
}
