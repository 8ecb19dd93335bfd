/* Diverged runs with what their clients' snapshots showed. That is the client's word, so it informs
 * a person and decides nothing. */
#ifndef SERVER_BOARDS_DESYNCS_H
#define SERVER_BOARDS_DESYNCS_H

#include "server/boards/runs.h"
#include "server/store/snapshots.h"

/* Adds the members of a run's verdict to an open object. If its client has sent a snapshot, the
 * `divergence` has the fields too. */
void desync_write_verdict(sql *db, buffer *json, const stored_run *run);

/* Writes {"desyncs": [...]}. */
void desyncs_write(buffer *json, desync_list list);

#endif
