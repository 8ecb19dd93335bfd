/* What `runproof record` does after chosen steps: --poke edits a field, --state saves a snapshot.
 */
#ifndef SERVER_TOOLS_WORKBENCH_RECORD_STOPS_H
#define SERVER_TOOLS_WORKBENCH_RECORD_STOPS_H

#include "runproof/world.h"
#include "server/support/command.h"

enum {
    MAX_RECORD_STOPS = 64
};

typedef struct record_stop {
    const struct stop_kind *kind;
    uint32_t step;
    const char *rest; /* what follows "STEP:" */
} record_stop;

/* Pokes come first, so that a saved state shows them. */
typedef RP_LIST(record_stop, MAX_RECORD_STOPS) record_stops;

/* Prints what is wrong before it returns false. */
bool record_stops_read(const cli_arguments *arguments, record_stops *stops);

bool record_stops_make(const record_stops *stops, rp_world *world, uint32_t step, rp_error *error);

/* Fails if a stop lies beyond the run's last step. */
bool record_stops_check_reached(const record_stops *stops, uint32_t last_step, rp_error *error);

#endif
