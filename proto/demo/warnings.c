/* Unknown keys are ignored, so one that was meant as a known key must not pass in silence. */
#include "proto/demo/demo.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

enum {
    KEY_SIZE = 32,
    CASE_BIT = 0x20
};

static const char *const demo_keys[] = {
    "format",     "version", "game", "gameVersion", "level", "levelHash", "platform",
    "buildStamp", "start",   "tape", "checkpoints", "claim", "sealed",    NULL};
static const char *const tape_keys[] = {"seed", "steps", "frames", "packed", "tracks", NULL};
static const char *const checkpoint_keys[] = {"every", "steps",    "digests",
                                              "trail", "sections", NULL};
static const char *const frame_keys[] = {"pressed", "released", "sx",   "sy",       "lx",
                                         "ly",      "values",   "slot", "commands", NULL};

/* Whether `key` is `known` but for case, underscores and hyphens. */
static bool resembles(const char *key, const char *known)
{
    for (; *key != '\0'; key++) {
        if (*key == '_' || *key == '-') {
            continue;
        }
        if (*known == '\0' || (*key | CASE_BIT) != (*known | CASE_BIT)) {
            return false;
        }
        known++;
    }
    return *known == '\0';
}

/* Returns a bit for each of `known` that has been warned of, starting from `warned`. */
static uint32_t check_keys(bytes object, const char *const *known, const char *path,
                           uint32_t warned, buffer *warnings)
{
    json_cursor cursor = json_enter(object);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        char text[KEY_SIZE];
        bool fits = json_read_text(key, text, sizeof text);
        for (uint32_t index = 0; fits && known[index] != NULL; index++) {
            bool is_new = (warned >> index & 1) == 0;
            if (is_new && resembles(text, known[index]) && !json_string_is(key, known[index])) {
                warnings_add(warnings, "%s%s is not read as %s; keys must be spelled exactly", path,
                             text, known[index]);
                warned |= 1u << index;
            }
        }
    }
    return warned;
}

/* Most tapes of frames have no capital letter at all, and are spared a second walk. */
static bool has_capital(bytes text)
{
    bool found = false;
    for (size_t index = 0; index < text.size; index++) {
        found |= text.data[index] >= 'A' && text.data[index] <= 'Z';
    }
    return found;
}

static void check_frames(bytes frames, buffer *warnings)
{
    uint32_t warned = 0;
    json_cursor cursor = json_enter(has_capital(frames) ? frames : (bytes){0});
    for (bytes frame; json_next_item(&cursor, &frame);) {
        warned = check_keys(frame, frame_keys, "tape.frames[].", warned, warnings);
    }
}

void demo_find_warnings(const demo *recording, buffer *warnings)
{
    check_keys(recording->root, demo_keys, "", 0, warnings);
    check_keys(recording->tape, tape_keys, "tape.", 0, warnings);
    check_keys(recording->checkpoints.json, checkpoint_keys, "checkpoints.", 0, warnings);
    check_frames(recording->frames, warnings);
}
