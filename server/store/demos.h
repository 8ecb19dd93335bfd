/* The table of demos, and the marks on runs by which their demos expire. */
#ifndef SERVER_STORE_DEMOS_H
#define SERVER_STORE_DEMOS_H

#include "server/store/sql.h"

/* Does nothing if the run still has its demo. */
void demos_insert(sql *db, int64_t run, bytes upload);

/* The bytes that were submitted, or absent if they have expired. */
bytes demos_find(sql *db, int64_t run);

/* The runs that have been unranked, or beaten by their own player, since before that moment. */
id_list demos_unranked_before(sql *db, int64_t moment_ms, int64_t limit);
id_list demos_beaten_before(sql *db, int64_t moment_ms, int64_t limit);

/* Deletes a demo, unless its run has come to rank or is pending again. */
void demos_expire_unranked(sql *db, int64_t run);

void demos_set_beaten(sql *db, int64_t run, bool beaten);
void demos_delete(sql *db, int64_t run);

/* The scope of the transaction in which demos expire. */
#define EXPIRY_SCOPE "/expiry"

#endif
