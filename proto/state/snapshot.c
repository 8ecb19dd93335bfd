/* A whole world to and from JSON. */
#include "runproof/snapshot.h"

#include "proto/base/public_error.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/state/state.h"

#include <stdlib.h>

char *rp_snapshot_to_json(const rp_world *world, size_t *size)
{
    buffer text = {0};
    state_write(&text, NULL, rp_state_sections(world), rp_state_data(world));
    return buffer_take_text(&text, size, NULL);
}

/* Reads `json` into a copy of the state at `path`, or into an empty one with no path. */
static bool restore_with(rp_world *world, const char *path, bytes json, rp_error *error)
{
    reason why;
    bytes value;
    if (!json_scan(json, JSON_DEFAULT_DEPTH, &value, &why)) {
        return error_from_reason(error, &why);
    }
    void *snapshot = calloc(1, rp_state_size(world));
    if (snapshot == NULL) {
        return rp_fail_out_of_memory(error);
    }
    const rp_field *sections = rp_state_sections(world);
    bool read;
    if (path == NULL) {
        read = state_read(value, sections, snapshot, error);
    } else {
        rp_state_save(world, snapshot);
        read = state_read_at(path, value, sections, snapshot, error) ||
               rp_fail_within(error, "%s", path);
    }
    bool restored = read && rp_state_restore(world, snapshot, error);
    free(snapshot);
    return restored;
}

bool rp_snapshot_from_json(rp_world *world, const char *json, size_t size, rp_error *error)
{
    return restore_with(world, NULL, (bytes){json, size}, error);
}

bool rp_snapshot_poke(rp_world *world, const char *path, const char *json, rp_error *error)
{
    return restore_with(world, path, bytes_of(json), error);
}
