/* An .lmp is a header, four bytes for each player in each tic, and an end mark. On a tape the
 * header is the member `doom`, and each of those bytes is a track, such as `p1_forward`. */
#include "doom.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    END_MARK = 0x80,
    /* Doom 1.4 to 1.9 begin with their version. Earlier ones begin with the skill, 0 to 4. */
    UNNUMBERED_VERSION = 102,
    FIRST_NUMBERED_VERSION = 104,
    LAST_VANILLA_VERSION = 109,
    HARDEST_SKILL = 4,
    LONGEST_HEADER = 13,
    MOST_TICS = 10000000,
    SPECIAL_BUTTON_MASK = 0x83,
    TRACK_NAME_SIZE = 32
};

/* A `forward` of -128 would be the end mark. */
static const struct {
    const char *name;
    int min, max;
} inputs[INPUTS] = {
    {"forward", -127, 127}, {"side", -128, 127}, {"turn", -128, 127}, {"buttons", 0, 255}};

/* In the order of the header's bytes. The unnumbered header has only skill, episode and map. */
static const struct {
    const char *name;
    size_t offset;
    int min, max, usual;
} settings[] = {
    {"version", offsetof(doom_demo, version), UNNUMBERED_VERSION, LAST_VANILLA_VERSION, 109},
    {"skill", offsetof(doom_demo, skill), 0, HARDEST_SKILL, 2},
    {"episode", offsetof(doom_demo, episode), 0, 9, 1},
    {"map", offsetof(doom_demo, map), 1, 99, 1},
    {"deathmatch", offsetof(doom_demo, deathmatch), 0, 255, 0},
    {"respawn", offsetof(doom_demo, respawn), 0, 255, 0},
    {"fast", offsetof(doom_demo, fast), 0, 255, 0},
    {"noMonsters", offsetof(doom_demo, no_monsters), 0, 255, 0},
    {"viewpoint", offsetof(doom_demo, viewpoint), 0, MOST_PLAYERS - 1, 0},
    {"players", offsetof(doom_demo, players), 1, MOST_PLAYERS, MOST_PLAYERS}};

enum {
    SETTINGS = sizeof settings / sizeof *settings
};

static int *setting_of(const doom_demo *demo, size_t index)
{
    return (int *)(void *)((char *)demo + settings[index].offset);
}

static bool is_in_header(const doom_demo *demo, size_t index)
{
    return demo->version < FIRST_NUMBERED_VERSION ? index >= 1 && index <= 3 : index < SETTINGS - 1;
}

static size_t tic_size(const doom_demo *demo)
{
    return (size_t)demo->players * INPUTS;
}

/* `column` counts the bytes of a tic. */
static const char *track_name(size_t column, char name[TRACK_NAME_SIZE])
{
    snprintf(name, TRACK_NAME_SIZE, "p%d_%s", (int)(column / INPUTS) + 1,
             inputs[column % INPUTS].name);
    return name;
}

static bool check_settings(const doom_demo *demo, const char *code)
{
    for (size_t index = 0; index < SETTINGS; index++) {
        int value = *setting_of(demo, index);
        if (value < settings[index].min || value > settings[index].max) {
            return refuse(code, "%s is %d, and not from %d to %d", settings[index].name, value,
                          settings[index].min, settings[index].max);
        }
    }
    return demo->viewpoint < demo->players ||
           refuse(code, "the viewpoint is of player %d, who is not playing", demo->viewpoint + 1);
}

/* Returns the header's size, or 0. */
static size_t read_header(const uint8_t *lmp, size_t size, doom_demo *demo)
{
    if (size < LONGEST_HEADER) {
        return refuse("malformed", "the file is too short for a Doom demo");
    }
    if (lmp[0] > HARDEST_SKILL &&
        (lmp[0] < FIRST_NUMBERED_VERSION || lmp[0] > LAST_VANILLA_VERSION)) {
        return refuse("unsupported_feature",
                      "this is no vanilla Doom demo: its version is %d, and not 104 to 109",
                      lmp[0]);
    }
    *demo = (doom_demo){.version = lmp[0] <= HARDEST_SKILL ? UNNUMBERED_VERSION : lmp[0]};
    size_t at = 0;
    for (size_t index = 0; index < SETTINGS; index++) {
        if (is_in_header(demo, index)) {
            *setting_of(demo, index) = lmp[at++];
        }
    }
    for (int player = 0; player < MOST_PLAYERS; player++) {
        if (lmp[at++] != 0 && demo->players++ != player) {
            /* The engine's ghost file stops at the first who is absent. */
            return refuse("unsupported_feature", "player %d plays, but one before does not",
                          player + 1);
        }
    }
    return check_settings(demo, "malformed") ? at : 0;
}

/* What follows the end mark is a source port's own note, and is left out. */
bool demo_from_lmp(const uint8_t *lmp, size_t size, doom_demo *demo)
{
    size_t start = read_header(lmp, size, demo);
    if (start == 0) {
        return false;
    }
    size_t end = start;
    while (end < size && lmp[end] != END_MARK) {
        end += INPUTS;
    }
    if (end >= size) {
        return refuse("malformed", "the demo is cut short: it has no end mark");
    }
    demo->tics = (end - start) / tic_size(demo);
    if (demo->tics == 0) {
        return refuse("malformed", "the demo has no tics");
    }
    demo->inputs = allocate(demo->tics, tic_size(demo));
    memcpy(demo->inputs, lmp + start, demo->tics * tic_size(demo));
    return true;
}

/* The engine writes a tic's state only as it begins the next, and a paused tic changes nothing. */
uint8_t *demo_to_padded_lmp(const doom_demo *demo, size_t *size)
{
    size_t input_size = demo->tics * tic_size(demo);
    uint8_t *lmp = allocate(LONGEST_HEADER + input_size + tic_size(demo) + 1, 1);
    uint8_t *at = lmp;
    for (size_t index = 0; index < SETTINGS; index++) {
        if (is_in_header(demo, index)) {
            *at++ = (uint8_t)*setting_of(demo, index);
        }
    }
    for (int player = 0; player < MOST_PLAYERS; player++) {
        *at++ = player < demo->players;
    }
    bool is_paused = false;
    for (size_t index = BUTTONS; index < input_size; index += INPUTS) {
        is_paused ^= (demo->inputs[index] & SPECIAL_BUTTON_MASK) == PAUSE_BUTTON;
    }
    memcpy(at, demo->inputs, input_size);
    at += input_size;
    at[BUTTONS] = is_paused ? 0 : PAUSE_BUTTON;
    at += tic_size(demo);
    *at++ = END_MARK;
    *size = (size_t)(at - lmp);
    return lmp;
}

/* As text, because cJSON takes several times as long to print each number. */
static cJSON *write_track(const doom_demo *demo, size_t column)
{
    char *text = allocate(demo->tics + 1, sizeof "10000000,-128,");
    size_t size = 0;
    size_t changed_at = 0;
    int last = 0;
    text[size++] = '[';
    for (size_t step = 1; step <= demo->tics; step++) {
        uint8_t byte = demo->inputs[(step - 1) * tic_size(demo) + column];
        int value = column % INPUTS == BUTTONS ? byte : (int8_t)byte;
        if (value != last) {
            size += (size_t)sprintf(text + size, "%s%zu,%d", size > 1 ? "," : "", step - changed_at,
                                    value);
            changed_at = step;
            last = value;
        }
    }
    text[size] = ']';
    cJSON *track = cJSON_CreateRaw(text);
    free(text);
    return track;
}

cJSON *demo_to_tape(const doom_demo *demo)
{
    cJSON *tape = cJSON_CreateObject();
    cJSON_AddNumberToObject(tape, "seed", 0);
    cJSON_AddNumberToObject(tape, "steps", (double)demo->tics);
    cJSON *header = cJSON_AddObjectToObject(tape, "doom");
    for (size_t index = 0; index < SETTINGS; index++) {
        cJSON_AddNumberToObject(header, settings[index].name, *setting_of(demo, index));
    }
    cJSON *tracks = cJSON_AddObjectToObject(tape, "tracks");
    for (size_t column = 0; column < tic_size(demo); column++) {
        char name[TRACK_NAME_SIZE];
        cJSON_AddItemToObject(tracks, track_name(column, name), write_track(demo, column));
    }
    return tape;
}

static bool is_between(const cJSON *value, double min, double max)
{
    return cJSON_IsNumber(value) && value->valuedouble >= min && value->valuedouble <= max &&
           value->valuedouble == value->valueint;
}

static bool read_settings(const cJSON *header, doom_demo *demo)
{
    for (size_t index = 0; index < SETTINGS; index++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(header, settings[index].name);
        if (value != NULL && !is_between(value, 0, UINT8_MAX)) {
            return refuse("bad_input", "tape.doom.%s is not a byte", settings[index].name);
        }
        *setting_of(demo, index) = value != NULL ? value->valueint : settings[index].usual;
    }
    return check_settings(demo, "bad_input");
}

static bool read_track(const cJSON *track, doom_demo *demo)
{
    char name[TRACK_NAME_SIZE];
    size_t column = 0;
    while (column < tic_size(demo) && strcmp(track->string, track_name(column, name)) != 0) {
        column++;
    }
    if (column == tic_size(demo) || !cJSON_IsArray(track)) {
        return refuse("bad_input", "tape.tracks.%.40s is no track of a player in this demo",
                      track->string);
    }
    size_t step = 0;
    uint8_t held = 0;
    uint8_t *byte = demo->inputs + column;
    for (const cJSON *wait = track->child; wait != NULL; wait = wait->next->next) {
        if (!is_between(wait, 1, (double)(demo->tics - step)) ||
            !is_between(wait->next, inputs[column % INPUTS].min, inputs[column % INPUTS].max)) {
            return refuse("bad_input", "tape.tracks.%s: the change after step %zu is out of range",
                          name, step);
        }
        for (size_t change = step + (size_t)wait->valueint; step + 1 < change; step++) {
            byte[step * tic_size(demo)] = held;
        }
        held = (uint8_t)wait->next->valueint;
        byte[step++ * tic_size(demo)] = held;
    }
    for (; step < demo->tics; step++) {
        byte[step * tic_size(demo)] = held;
    }
    return true;
}

bool demo_from_tape(const cJSON *tape, doom_demo *demo)
{
    const cJSON *steps = cJSON_GetObjectItemCaseSensitive(tape, "steps");
    const cJSON *tracks = cJSON_GetObjectItemCaseSensitive(tape, "tracks");
    if (!is_between(steps, 1, MOST_TICS) || !cJSON_IsObject(tracks)) {
        return refuse("bad_input", "the tape needs tracks, and 1 to %d steps", MOST_TICS);
    }
    if (!read_settings(cJSON_GetObjectItemCaseSensitive(tape, "doom"), demo)) {
        return false;
    }
    demo->tics = (size_t)steps->valueint;
    demo->inputs = allocate(demo->tics, tic_size(demo));
    for (const cJSON *track = tracks->child; track != NULL; track = track->next) {
        if (!read_track(track, demo)) {
            return false;
        }
    }
    return true;
}

cJSON *declare_inputs(void)
{
    cJSON *declared = cJSON_CreateObject();
    for (size_t column = 0; column < (size_t)MOST_PLAYERS * INPUTS; column++) {
        char name[TRACK_NAME_SIZE];
        int range[] = {inputs[column % INPUTS].min, inputs[column % INPUTS].max};
        cJSON_AddItemToObject(declared, track_name(column, name), cJSON_CreateIntArray(range, 2));
    }
    return declared;
}
