/* The store: a SQLite file or a PostgreSQL database, and transactions on it from any thread.
 *
 *     sql *db = store_write(store, board);
 *     ... queries ...
 *     if (!store_end(db, &why)) ...
 *
 * A thread has at most one transaction open. */
#ifndef SERVER_STORE_STORE_H
#define SERVER_STORE_STORE_H

#include "proto/base/reason.h"
#include "server/store/sql.h"

typedef struct store store;

/* Opens a file's path or a postgres:// URL, and brings its schema up to date. Only with `create`
 * is a new store made. Returns NULL on failure; the message never holds the URL's password. */
store *store_open(const char *location, bool create, reason *why);

/* As store_open, for another schema: migrations[i] takes version i to i + 1. Ends with NULL. */
store *store_open_schema(const char *location, bool create, const char *const *migrations,
                         reason *why);

/* After every transaction has ended. NULL is allowed. */
void store_close(store *from);

/* Begins a transaction that sees one moment of the store. It is never NULL: if the database cannot
 * be reached, the transaction has failed already. */
sql *store_read(store *from);

/* Begins a transaction that writes. On every replica, it waits for those with the same `scope`,
 * such as a board's name; STORE_EVERYTHING waits for all others, and they for it. The wait may come
 * with its first query or look at the clock. */
sql *store_write(store *to, const char *scope);

#define STORE_EVERYTHING NULL

/* As store_write, but transactions that share a scope go on side by side, unless they name the same
 * part of it. Parts may be NULL. See sql_take_turn and sql_claim_scope. */
sql *store_share(store *to, const char *scope, const char *const parts[SQL_SCOPE_PARTS]);

/* If sql_claim_scope has failed, takes back all that the transaction did, begins it again as
 * store_write would, and returns true. */
bool store_begin_again(sql *db, const char *scope);

/* Commits, or rolls back and refuses with `busy` if anything failed. What was written is on disk
 * when this returns true. */
bool store_end(sql *db, reason *why);

/* Whether the store can be read and, if the last write failed, written again. */
bool store_is_ready(store *to, reason *why);

/* Drops the copies of deleted rows that the database lets it drop. If a reader is in the way,
 * store_tidy tries again until it is done. */
void store_scrub(store *in);

/* Upkeep that the database does not do under steady load. Call it about once a second. */
void store_tidy(store *in);

/* For tests: makes the store's clock read `now_ms` at this moment, and run on from there. Call it
 * before other threads use the store. */
bool store_set_clock(store *in, int64_t now_ms, reason *why);

/* Copies one moment of a SQLite store, which may be in use, into the empty file at `path`. The
 * store is not migrated, so the copy is of the same version. */
bool store_copy(const char *location, const char *path, reason *why);

#endif
