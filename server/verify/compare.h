/* Compares what a demo says with what its replay gave. */
#ifndef SERVER_VERIFY_COMPARE_H
#define SERVER_VERIFY_COMPARE_H

#include "server/verify/trace.h"

/* Sets `checked_through`, and makes the verdict `verified` or `diverged`. Returns false, leaving
 * its kind alone, if out of memory. */
bool compare_digests(const demo *recording, const trace *computed, verdict *outcome);

/* Whether two JSON values mean the same, however they are spelled. Absent is the same as null. */
bool same_value(bytes left, bytes right);

/* Finds the first member of the JSON object `expected` whose value `result` does not share. A
 * member that is absent counts as null. Returns false if there is none. */
bool find_unmet_member(bytes expected, bytes result, bytes *key, bytes *wanted, bytes *found);

#endif
