/* A number of the state in its three forms: the game's variable, the bits of its words, and JSON.
 */
#ifndef KITS_C_NUMBER_H
#define KITS_C_NUMBER_H

#include "kits/c/runproof_kit.h"
#include "proto/base/bytes.h"

size_t number_size(rpk_type type); /* of the variable; 0 if there is no such type */
size_t number_word_count(rpk_type type);

uint64_t number_load(rpk_type type, const void *variable);
void number_store(rpk_type type, void *variable, uint64_t bits);

bool number_is_nan(rpk_type type, uint64_t bits);
bool number_is_finite(double value);
bool number_is_within(rpk_type type, uint64_t bits, double min, double max);

void number_write(buffer *out, const char *key, rpk_type type, uint64_t bits);
bool number_read(bytes value, rpk_type type, uint64_t *bits);

/* What number_read takes, for a message: "true or false". */
const char *number_spelling(rpk_type type);

#endif
