/* Making, changing and removing a board or a series. What writes needs the scope STORE_EVERYTHING.
 */
#ifndef SERVER_BOARDS_DEFINITIONS_H
#define SERVER_BOARDS_DEFINITIONS_H

#include "server/boards/board.h"
#include "server/verify/verifier.h"

typedef struct definition {
    const char *name;
    bool is_series;
    bool is_patch; /* `json` holds only the settings that change */
    bytes json;

    /* What definition_check finds. */
    board settings;
    bool exists;
    board existing;
    buffer merged; /* which `settings` may borrow from; the caller frees it */
} definition;

/* Decides, without writing, whether the definition can be stored. */
bool definition_check(sql *db, verifier *catalog, definition *asked, reason *why);

void definition_store(sql *db, const definition *asked, int64_t ticket_lifetime_ms);

/* Removes it with its runs. Refuses with `not_found`. */
bool definition_remove(sql *db, const char *name, bool is_series, reason *why);

#endif
