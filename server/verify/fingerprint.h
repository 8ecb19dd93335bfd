/* What the player did: the fingerprints by which a copied run is known, and how busy their hands
 * were. Boards store the fingerprints, so the way they are made is part of the format. */
#ifndef SERVER_VERIFY_FINGERPRINT_H
#define SERVER_VERIFY_FINGERPRINT_H

#include "server/verify/trace.h"

/* The verdict's end step, or the whole tape if the run has not ended. */
uint32_t steps_played(const demo *recording, const verdict *outcome);

/* Sets the verdict's input changes from the runner's word, or else from the tape through the
 * verdict's end step. Returns false if out of memory, as does the next. */
bool note_input_changes(const demo *recording, const trace *computed, verdict *outcome);

/* Sets the verdict's fingerprints, once it has its level hash and its result. */
bool note_fingerprints(const demo *recording, const trace *computed, verdict *outcome);

/* The fingerprint that release 1.0.0 stored: the runner's, or else a hash of the tape. */
void note_old_fingerprint(const demo *recording, const trace *computed, verdict *outcome);

#endif
