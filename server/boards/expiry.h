/* Deletes what is kept only for a time: unused tickets, and the demos of runs that do not rank or
 * that their own player has beaten. */
#ifndef SERVER_BOARDS_EXPIRY_H
#define SERVER_BOARDS_EXPIRY_H

#include "server/store/store.h"

typedef struct expiry_settings {
    int64_t ticket_lifetime_ms;
    int64_t keep_unranked_ms;
    int64_t keep_beaten_ms; /* negative for ever */
} expiry_settings;

/* Deletes a bounded number of each, so that other writers never wait long. */
bool expiry_sweep(store *from, const expiry_settings *settings, reason *why);

#endif
