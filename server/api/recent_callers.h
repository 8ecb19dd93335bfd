/* The keys and tickets that this replica has lately seen or issued. That is enough to admit the
 * upload of a run without asking the store, since the transaction that stores the run reads its key
 * or ticket again. All of it is for any thread. */
#ifndef SERVER_API_RECENT_CALLERS_H
#define SERVER_API_RECENT_CALLERS_H

#include "server/api/caller.h"

typedef struct recent_callers recent_callers;

/* Returns NULL if out of memory. It is freed with free. */
recent_callers *recent_callers_create(void);

/* Notes what the store has just said of a token, which may push out another. Only a ticket or a key
 * that may send runs is kept; for any other caller the token is forgotten. */
void recent_callers_note(recent_callers *recent, const char *token, const api_caller *caller);

/* A ticket is found once, as it is about to be spent. */
bool recent_callers_find(recent_callers *recent, const char *token, api_caller *caller);

#endif
