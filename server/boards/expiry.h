/* Deletes what is kept only for a time: unused tickets, and the demos of runs that do not rank. */
#ifndef SERVER_BOARDS_EXPIRY_H
#define SERVER_BOARDS_EXPIRY_H

#include "server/store/store.h"

/* Deletes a bounded number of each, so that other writers never wait long. */
bool expiry_sweep(store *from, int64_t keep_unranked_ms, reason *why);

#endif
