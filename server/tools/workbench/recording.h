/* `runproof record`: a built-in game is played here, and any other by its runner. */
#ifndef SERVER_TOOLS_WORKBENCH_RECORDING_H
#define SERVER_TOOLS_WORKBENCH_RECORDING_H

#include "runproof/world.h"
#include "server/support/command.h"

enum {
    MAX_RECORD_STOPS = 64
};

/* What is done after a chosen step: --poke edits a field, and --state saves a snapshot. */
typedef struct record_stop {
    bool is_poke;
    uint32_t step;
    const char *rest; /* what follows "STEP:" */
} record_stop;

typedef struct recording_job {
    const cli_arguments *arguments;
    int64_t seed;  /* negative unless --seed is given */
    int64_t steps; /* 0 for as long as the run or the tape goes on */
    bytes tape;    /* the JSON that --tape gives, or absent */
    /* Pokes come first, so that a saved state shows them. */
    RP_LIST(record_stop, MAX_RECORD_STOPS) stops;

    buffer demo; /* the outcome, as JSON */
} recording_job;

/* Each fills the job's `demo`, or prints what is wrong. */
exit_code record_builtin(recording_job *job);
exit_code record_through_runner(recording_job *job);

/* Reads --poke and --state. Prints what is wrong before it returns false. */
bool record_stops_read(recording_job *job);

/* Fails if a stop lies beyond the run's last step. */
bool record_stops_check_reached(const recording_job *job, uint32_t last_step, reason *why);

/* Writes the file that a --state names, unless that would destroy something else. */
bool record_state_save(const record_stop *state, bytes snapshot, reason *why);

/* Appends a poke's path, and its value as JSON. */
void record_poke_split(const record_stop *poke, buffer *path, buffer *value);

#endif
