/* What the player did: a fingerprint by which a copied run is known, and how busy their hands were.
 */
#ifndef SERVER_VERIFY_FINGERPRINT_H
#define SERVER_VERIFY_FINGERPRINT_H

#include "server/verify/trace.h"

/* Sets the verdict's fingerprint and input changes from the runner's word, or else from the tape
 * through the verdict's end step. */
void fingerprint_run(const demo *recording, const trace *computed, verdict *outcome);

#endif
