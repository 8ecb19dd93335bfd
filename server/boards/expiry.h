/* Deletes what is kept only for a time: unused tickets, and the demos of runs that do not rank. */
#ifndef SERVER_BOARDS_EXPIRY_H
#define SERVER_BOARDS_EXPIRY_H

#include "server/api/boards/state.h"

/* Deletes a bounded number of each, so that other writers never wait long. */
bool expiry_sweep(const boards_state *boards, reason *why);

#endif
