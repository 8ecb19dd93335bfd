/* The table of boards: each one's name, and its settings as JSON. */
#ifndef SERVER_STORE_BOARDS_H
#define SERVER_STORE_BOARDS_H

#include "server/store/sql.h"

/* NULL if there is no such board. */
const char *boards_find(sql *db, const char *name);

/* Creates the board, with an empty ranking, or replaces its settings. */
void boards_put(sql *db, const char *name, const char *settings);

/* Up to `limit` names that follow `after`, in order. */
text_list boards_after(sql *db, const char *after, int64_t limit);

#endif
