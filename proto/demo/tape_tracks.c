/* Tells a tape's spellings apart, and walks the one called tracks. */
#include "proto/demo/tape.h"
#include "proto/json/read.h"

enum {
    LONGEST_QUOTED_NAME = 64
};

tape_members tape_members_of(bytes tape)
{
    static const char *const names[] = {"seed", "frames", "packed", "tracks", "steps"};
    bytes found[sizeof names / sizeof *names];
    json_members(tape, names, found, sizeof names / sizeof *names);
    int64_t steps = 0;
    json_read_integer(found[4], 0, UINT32_MAX, &steps);
    return (tape_members){found[0], found[1], found[2], found[3], found[4], (uint32_t)steps};
}

tape_spelling tape_spelling_of(const tape_members *members)
{
    if (json_type_of(members->frames) == JSON_ARRAY) {
        return TAPE_FRAMES;
    }
    if (json_is_set(members->packed)) {
        return TAPE_PACKED;
    }
    reason unused;
    bool has_tracks = json_is_set(members->tracks);
    return has_tracks && tracks_check(members->tracks, members->steps, &unused) ? TAPE_TRACKS
                                                                                : TAPE_CUSTOM;
}

static bool is_track(bytes list, uint32_t steps)
{
    json_cursor cursor = json_enter(list);
    int64_t step = 0;
    for (bytes wait, value; json_next_item(&cursor, &wait);) {
        int64_t waited = 0;
        int64_t unused = 0;
        if (!json_read_integer(wait, 1, steps - step, &waited) ||
            !json_next_item(&cursor, &value) ||
            !json_read_integer(value, INT32_MIN, INT32_MAX, &unused)) {
            return false;
        }
        step += waited;
    }
    return json_type_of(list) == JSON_ARRAY || json_is_empty(list);
}

bool tracks_check(bytes tracks, uint32_t steps, reason *why)
{
    if (json_type_of(tracks) != JSON_OBJECT && !json_is_empty(tracks)) {
        return refuse(why, REASON_BAD_INPUT, "tape.tracks: expected a list for each input");
    }
    json_cursor cursor = json_enter(tracks);
    size_t count = 0;
    for (bytes name, list; json_next_member(&cursor, &name, &list); count++) {
        if (count == MOST_TRACKS) {
            return refuse(why, REASON_BAD_INPUT, "tape.tracks: more than %d inputs", MOST_TRACKS);
        }
        if (!is_track(list, steps)) {
            int size = (int)(name.size < LONGEST_QUOTED_NAME ? name.size : LONGEST_QUOTED_NAME);
            return refuse(why, REASON_BAD_INPUT,
                          "tape.tracks: %.*s must be pairs of a wait from 1 and a 32-bit value, "
                          "within tape.steps",
                          size, name.data);
        }
    }
    return true;
}

int32_t track_advance(track *input)
{
    int32_t reached = input->next_value;
    bytes wait;
    bytes value;
    int64_t waited = 0;
    int64_t next = 0;
    if (json_next_item(&input->pairs, &wait) && json_next_item(&input->pairs, &value)) {
        json_read_integer(wait, 1, UINT32_MAX, &waited);
        json_read_integer(value, INT32_MIN, INT32_MAX, &next);
    }
    input->next_step = waited > 0 ? input->next_step + (uint64_t)waited : TRACK_ENDED;
    input->next_value = (int32_t)next;
    return reached;
}

size_t tracks_open(bytes tracks, track out[MOST_TRACKS])
{
    json_cursor cursor = json_enter(tracks);
    size_t count = 0;
    for (bytes name, list; json_next_member(&cursor, &name, &list); count++) {
        out[count] = (track){name, json_enter(list)};
        track_advance(&out[count]);
    }
    return count;
}
