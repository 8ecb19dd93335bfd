/* Any bytes as a packed tape, and any JSON as a tape in either spelling. One that can be read must
 * survive being respelled: from the second time round, it gives the same text. */
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "tests/fuzz/support/target.h"

enum {
    STEPS = 300
};

static void respell(bytes json)
{
    buffer texts[5] = {0};
    reason why;
    bool readable = tape_respell(&texts[0], NULL, json, false, true, &why) &&
                    tape_respell(&texts[1], NULL, buffer_bytes(&texts[0]), true, true, &why);
    for (size_t i = 2; readable && i < 5; i++) {
        require(tape_respell(&texts[i], NULL, buffer_bytes(&texts[i - 1]), i % 2 == 1, true, &why));
    }
    require(bytes_same(buffer_bytes(&texts[2]), buffer_bytes(&texts[4])));
    for (size_t i = 0; i < 5; i++) {
        buffer_free(&texts[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer json = {0};
    bytes root;
    reason why;
    int64_t steps = 0;
    if (json_scan((bytes){(const char *)data, size}, JSON_DEFAULT_DEPTH, &root, &why)) {
        json_read_integer(json_member(root, "steps"), 0, INT64_MAX, &steps);
    } else {
        require(tape_write(&json, NULL, &(rp_tape){1, STEPS, data, size}, false, &why));
        root = buffer_bytes(&json);
    }
    /* The demo's reader has applied its limit on steps before a tape is respelled. */
    if (steps <= STEPS &&
        json_is_set(json_member(root, "packed")) != json_is_set(json_member(root, "frames"))) {
        respell(root);
    }
    buffer_free(&json);
    return 0;
}
