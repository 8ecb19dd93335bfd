/* The options --poke and --state of `runproof record`. */
#include "server/tools/workbench/record_stops.h"

#include "proto/base/file.h"
#include "proto/base/public_error.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "runproof/snapshot.h"

#include <stdlib.h>
#include <string.h>

/* A value that is not JSON is taken for the name of an enum's value, which saves quoting it. */
static bool poke(rp_world *world, const char *assignment, rp_error *error)
{
    const char *typed = strchr(assignment, '=') + 1;
    buffer path = {0};
    buffer value = {0};
    bytes root;
    reason why;
    buffer_printf(&path, "%.*s", (int)(typed - 1 - assignment), assignment);
    if (json_scan(bytes_of(typed), JSON_DEFAULT_DEPTH, &root, &why)) {
        buffer_append_text(&value, typed);
    } else {
        json_write_text(&value, NULL, typed);
    }
    bool poked = path.failed || value.failed
                     ? rp_fail_out_of_memory(error)
                     : rp_snapshot_poke(world, path.data, value.data, error);
    buffer_free(&path);
    buffer_free(&value);
    return poked;
}

static bool save_state(rp_world *world, const char *path, rp_error *error)
{
    size_t size;
    char *json = rp_snapshot_to_json(world, &size);
    if (json == NULL) {
        return rp_fail_out_of_memory(error);
    }
    reason why;
    bool saved = file_write(path, (bytes){json, size}, &why) || error_from_reason(error, &why);
    free(json);
    return saved;
}

static const struct stop_kind {
    const char *option;
    const char *must_contain;
    const char *expected;
    bool (*make)(rp_world *world, const char *rest, rp_error *error);
} kinds[] = {
    {"poke", "=", "STEP:PATH=VALUE, such as 300:random.state=5", poke},
    {"state", "", "STEP:FILE, such as 300:client.json", save_state},
    {0},
};

static bool read_stop(const struct stop_kind *kind, const char *text, record_stop *stop)
{
    char *colon;
    unsigned long long step = strtoull(text, &colon, 10);
    if (text[0] < '0' || text[0] > '9' || step > UINT32_MAX || colon[0] != ':' ||
        colon[1] == '\0' || strstr(colon, kind->must_contain) == NULL) {
        cli_fail("--%s %s: expected %s", kind->option, text, kind->expected);
        return false;
    }
    *stop = (record_stop){kind, (uint32_t)step, colon + 1};
    return true;
}

bool record_stops_read(const cli_arguments *arguments, record_stops *stops)
{
    for (const struct stop_kind *kind = kinds; kind->option != NULL; kind++) {
        const char *text;
        for (int i = 0; (text = cli_text_at(arguments, kind->option, i)) != NULL; i++) {
            record_stop *stop = RP_LIST_ADD(*stops);
            if (stop == NULL) {
                cli_fail("--poke and --state may be given at most %d times", MAX_RECORD_STOPS);
            }
            if (stop == NULL || !read_stop(kind, text, stop)) {
                return false;
            }
        }
    }
    return true;
}

bool record_stops_make(const record_stops *stops, rp_world *world, uint32_t step, rp_error *error)
{
    for (const record_stop *stop = stops->items; stop < stops->items + stops->count; stop++) {
        if (stop->step == step && !stop->kind->make(world, stop->rest, error)) {
            return rp_fail_within(error, "--%s at step %u: ", stop->kind->option, step);
        }
    }
    return true;
}

bool record_stops_check_reached(const record_stops *stops, uint32_t last_step, rp_error *error)
{
    for (const record_stop *stop = stops->items; stop < stops->items + stops->count; stop++) {
        if (stop->step > last_step) {
            return rp_fail(error, "--%s at step %u: the run has only %u steps", stop->kind->option,
                           stop->step, last_step);
        }
    }
    return true;
}
