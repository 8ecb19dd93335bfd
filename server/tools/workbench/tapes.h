/* Tapes that the commands make themselves, to try a game that nobody is playing. */
#ifndef SERVER_TOOLS_WORKBENCH_TAPES_H
#define SERVER_TOOLS_WORKBENCH_TAPES_H

#include "proto/base/reason.h"

/* The range of one of a greeting's `inputs`. Returns false unless it is two whole numbers, in
 * order, that fit 32 bits. */
bool input_range_read(bytes range, int64_t *least, int64_t *most);

/* Writes tracks that set each of a greeting's `inputs` to random values in its range, for random
 * spells. A shorter tape from one seed is the beginning of a longer one. */
void tape_write_random(buffer *out, bytes inputs, uint32_t seed, uint32_t steps);

/* Copies a tape with another seed, unless that is negative, and another length, unless that is 0.
 * A longer tape goes on idle. Refuses to change the length of a game's own encoding. */
bool tape_write_adjusted(buffer *out, bytes tape, int64_t seed, uint32_t steps, reason *why);

/* The steps of a tape in any spelling. */
bool tape_count_steps(bytes tape, uint32_t *steps, reason *why);

#endif
