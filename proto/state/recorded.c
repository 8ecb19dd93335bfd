/* A past step of a recording, as JSON. */
#include "runproof/snapshot.h"

#include "proto/base/public_error.h"
#include "proto/state/state.h"

#include <stdlib.h>

char *rp_recorder_snapshot_to_json(const rp_recorder *recorder, uint32_t step, bool *replayed,
                                   size_t *size, rp_error *error)
{
    rp_recording recording;
    rp_recorder_read(recorder, &recording);
    void *snapshot = malloc(rp_state_size(recording.world));
    if (snapshot == NULL) {
        rp_fail_out_of_memory(error);
        return NULL;
    }
    char *json = NULL;
    if (rp_recorder_snapshot(recorder, step, snapshot, replayed, error)) {
        /* No world is restored to it, since a state that was tampered with might be refused. */
        buffer text = {0};
        state_write(&text, NULL, rp_state_sections(recording.world), snapshot);
        json = buffer_take_text(&text, size, error);
    }
    free(snapshot);
    return json;
}
