/* Records, spells, reads and plays tracks. */
#include "kits/c/src/tracks.h"

#include "kits/c/src/game.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

enum {
    LONGEST_KEY_QUOTED = 80
};

static const track_change *changes_of(const track_tape *tape, size_t input, size_t *count)
{
    *count = tape->changes[input].size / sizeof(track_change);
    return (const void *)tape->changes[input].data;
}

static track_change last_change(const track_tape *tape, size_t input)
{
    size_t count;
    const track_change *changes = changes_of(tape, input, &count);
    return count > 0 ? changes[count - 1] : (track_change){0};
}

void tracks_begin(track_tape *tape, const rpk_game *game, uint32_t seed)
{
    *tape = (track_tape){game, game_input_count(game), seed};
}

void tracks_free(track_tape *tape)
{
    for (size_t i = 0; i < tape->input_count; i++) {
        buffer_free(&tape->changes[i]);
    }
}

/* Does nothing if the input has that value already. */
static bool add_change(track_tape *tape, size_t input, track_change change, reason *why)
{
    if (change.value != last_change(tape, input).value) {
        buffer_append(&tape->changes[input], &change, sizeof change);
    }
    return !tape->changes[input].failed || refuse_out_of_memory(why);
}

bool tracks_add(track_tape *tape, const int32_t *input, reason *why)
{
    if (tape->steps == RPK_MAX_STEPS) {
        return refuse(why, REASON_TOO_LARGE, "a tape holds at most %d steps", RPK_MAX_STEPS);
    }
    uint32_t step = tape->steps + 1;
    for (size_t i = 0; i < tape->input_count; i++) {
        if (!game_check_input(&tape->game->inputs[i], input[i], step, why) ||
            !add_change(tape, i, (track_change){step, input[i]}, why)) {
            tracks_cut(tape, tape->steps);
            return false;
        }
    }
    tape->steps = step;
    return true;
}

void tracks_cut(track_tape *tape, uint32_t steps)
{
    for (size_t i = 0; i < tape->input_count; i++) {
        while (last_change(tape, i).step > steps) {
            tape->changes[i].size -= sizeof(track_change);
        }
        tape->changes[i].failed = false;
    }
    tape->steps = steps;
}

void tracks_write(const track_tape *tape, bool lists_idle_inputs, buffer *out)
{
    json_begin_object(out, "tape");
    json_write_integer(out, "seed", tape->seed);
    json_write_integer(out, "steps", tape->steps);
    json_begin_object(out, "tracks");
    for (size_t input = 0; input < tape->input_count; input++) {
        size_t count;
        const track_change *changes = changes_of(tape, input, &count);
        if (count == 0 && !lists_idle_inputs) {
            continue;
        }
        json_begin_array(out, tape->game->inputs[input].name);
        for (size_t i = 0; i < count; i++) {
            json_write_integer(out, NULL, changes[i].step - (i > 0 ? changes[i - 1].step : 0));
            json_write_integer(out, NULL, changes[i].value);
        }
        json_end_array(out);
    }
    json_end_object(out);
    json_end_object(out);
}

static bool read_track(track_tape *tape, size_t input, bytes list, reason *why)
{
    const rpk_input *declared = &tape->game->inputs[input];
    if (json_type_of(list) != JSON_ARRAY) {
        return refuse(why, REASON_BAD_INPUT, "tape.tracks.%s: expected an array", declared->name);
    }
    json_cursor cursor = json_enter(list);
    uint32_t step = 0;
    size_t index = 0;
    for (bytes item; json_next_item(&cursor, &item); index += 2) {
        int64_t wait = 0;
        int64_t value = 0;
        if (!json_read_integer(item, 1, tape->steps - step, &wait)) {
            return refuse(why, REASON_BAD_INPUT,
                          "tape.tracks.%s[%zu]: expected a wait of at least 1 step that ends "
                          "within the tape's %lu",
                          declared->name, index, (unsigned long)tape->steps);
        }
        step += (uint32_t)wait;
        if (!json_next_item(&cursor, &item) ||
            !json_read_integer(item, INT64_MIN, INT64_MAX, &value)) {
            return refuse(why, REASON_BAD_INPUT, "tape.tracks.%s[%zu]: expected a whole number",
                          declared->name, index + 1);
        }
        if (!game_check_input(declared, value, step, why) ||
            !add_change(tape, input, (track_change){step, (int32_t)value}, why)) {
            return false;
        }
    }
    return true;
}

static bool read_named_track(track_tape *tape, bytes key, bytes list, reason *why)
{
    for (size_t input = 0; input < tape->input_count; input++) {
        if (json_string_is(key, tape->game->inputs[input].name)) {
            return read_track(tape, input, list, why);
        }
    }
    int shown = key.size < LONGEST_KEY_QUOTED ? (int)key.size : LONGEST_KEY_QUOTED;
    return refuse(why, REASON_BAD_INPUT, "tape.tracks: %s has no input %.*s", tape->game->name,
                  shown, key.data);
}

bool tracks_read(track_tape *tape, bytes json, reason *why)
{
    enum {
        SEED,
        STEPS,
        TRACKS,
        FRAMES,
        PACKED,
        KEY_COUNT
    };
    static const char *const keys[KEY_COUNT] = {"seed", "steps", "tracks", "frames", "packed"};
    bytes members[KEY_COUNT];
    json_members(json, keys, members, KEY_COUNT);
    if (json_type_of(members[TRACKS]) != JSON_OBJECT || json_is_set(members[FRAMES]) ||
        json_is_set(members[PACKED])) {
        return refuse(why, REASON_BAD_INPUT, "tape: %s reads only a tape of \"tracks\"",
                      tape->game->name);
    }
    int64_t seed = 0;
    int64_t steps = 0;
    if (!json_read_integer(members[SEED], 0, UINT32_MAX, &seed)) {
        return refuse(why, REASON_BAD_INPUT, "tape.seed: expected 0 to 4294967295");
    }
    if (!json_read_integer(members[STEPS], 1, RPK_MAX_STEPS, &steps)) {
        return refuse(why, REASON_BAD_INPUT, "tape.steps: expected 1 to %d", RPK_MAX_STEPS);
    }
    tape->seed = (uint32_t)seed;
    tape->steps = (uint32_t)steps;
    json_cursor cursor = json_enter(members[TRACKS]);
    for (bytes key, list; json_next_member(&cursor, &key, &list);) {
        if (!read_named_track(tape, key, list, why)) {
            return false;
        }
    }
    return true;
}

const int32_t *tracks_next(track_player *player)
{
    player->step++;
    player->has_changed = false;
    for (size_t input = 0; input < player->tape->input_count; input++) {
        size_t count;
        const track_change *changes = changes_of(player->tape, input, &count);
        size_t next = player->played[input];
        if (next < count && changes[next].step == player->step) {
            player->input[input] = changes[next].value;
            player->played[input]++;
            player->has_changed = true;
        }
    }
    return player->input;
}
