/* Any JSON as a tape whose input changes are read, and as tracks for a game on the C core. Changes
 * must come in rising steps, and tracks must keep theirs when they become a packed tape. */
#include "proto/demo/inputs.h"

#include "games/climb/climb.h"
#include "proto/demo/tape.h"
#include "proto/json/scan.h"
#include "tests/fuzz/support/target.h"

enum {
    STEPS = 300
};

typedef struct seen {
    uint32_t step;
    uint32_t steps_with_changes;
} seen;

static void check_change(void *context, const input_change *change)
{
    seen *so_far = context;
    require(change->step >= 1 && change->step >= so_far->step && change->step <= STEPS);
    so_far->steps_with_changes += change->step != so_far->step;
    so_far->step = change->step;
}

static void compare_with_packed(bytes tape, seen expected)
{
    parsed_tape parsed = {0};
    buffer packed = {0};
    reason why;
    if (tape_read(tape, &climb_game, &parsed, &why)) {
        require(tape_write(&packed, NULL, &parsed.tape, false, &why));
        seen found = {0};
        require(tape_read_changes(buffer_bytes(&packed), STEPS, check_change, &found) ==
                INPUTS_READ);
        require(found.step == expected.step);
        require(found.steps_with_changes == expected.steps_with_changes);
    }
    buffer_free(&packed);
    parsed_tape_free(&parsed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes tape;
    reason why;
    if (!json_scan((bytes){(const char *)data, size}, JSON_DEFAULT_DEPTH, &tape, &why)) {
        return 0;
    }
    seen changes = {0};
    tape_read_changes(tape, STEPS, check_change, &changes);
    tape_members members = tape_members_of(tape);
    if (tape_spelling_of(&members) == TAPE_TRACKS && members.steps <= STEPS &&
        !json_is_set(members.frames)) {
        compare_with_packed(tape, changes);
    }
    return 0;
}
