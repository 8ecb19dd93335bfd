/* The options --poke and --state of `runproof record`. */
#include "server/tools/workbench/recording.h"

#include "proto/base/file.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "server/support/overwrite.h"

#include <stdlib.h>
#include <string.h>

static const char *option_of(bool is_poke)
{
    return is_poke ? "poke" : "state";
}

static bool read_stop(bool is_poke, const char *text, record_stop *stop)
{
    char *colon;
    unsigned long long step = strtoull(text, &colon, 10);
    bool has_step = text[0] >= '0' && text[0] <= '9' && step <= UINT32_MAX && colon[0] == ':';
    if (!has_step || colon[1] == '\0' || (is_poke && strchr(colon, '=') == NULL)) {
        cli_fail("--%s %s: expected %s", option_of(is_poke), text,
                 is_poke ? "STEP:PATH=VALUE, such as 300:random.state=5"
                         : "STEP:FILE, such as 300:client.json");
        return false;
    }
    *stop = (record_stop){is_poke, (uint32_t)step, colon + 1};
    return true;
}

static bool read_stops(recording_job *job, bool is_poke)
{
    const char *text;
    for (int i = 0; (text = cli_text_at(job->arguments, option_of(is_poke), i)) != NULL; i++) {
        record_stop *stop = RP_LIST_ADD(job->stops);
        if (stop == NULL) {
            cli_fail("--poke and --state may be given at most %d times", MAX_RECORD_STOPS);
            return false;
        }
        if (!read_stop(is_poke, text, stop)) {
            return false;
        }
    }
    return true;
}

bool record_stops_read(recording_job *job)
{
    return read_stops(job, true) && read_stops(job, false);
}

bool record_stops_check_reached(const recording_job *job, uint32_t last_step, reason *why)
{
    for (uint32_t i = 0; i < job->stops.count; i++) {
        const record_stop *stop = &job->stops.items[i];
        if (stop->step > last_step) {
            return refuse(why, REASON_MALFORMED, "--%s at step %u: the run has only %u steps",
                          option_of(stop->is_poke), stop->step, last_step);
        }
    }
    return true;
}

bool record_state_save(const record_stop *state, bytes snapshot, reason *why)
{
    return overwrite_check_snapshot(state->rest, snapshot, why) &&
           file_write(state->rest, snapshot, why);
}

/* A value that is not JSON is taken for text, which saves quoting the name of an enum's value. */
void record_poke_split(const record_stop *poke, buffer *path, buffer *value)
{
    const char *typed = strchr(poke->rest, '=') + 1;
    bytes root;
    reason why;
    buffer_printf(path, "%.*s", (int)(typed - 1 - poke->rest), poke->rest);
    if (json_scan(bytes_of(typed), JSON_DEFAULT_DEPTH, &root, &why)) {
        json_write_raw(value, NULL, root);
    } else {
        json_write_text(value, NULL, typed);
    }
}
