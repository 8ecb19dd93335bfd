/* The sketches of runs' inputs, and an index from some of their hashes to the runs. A scope is the
 * set of runs that are compared with each other. */
#ifndef SERVER_STORE_SKETCHES_H
#define SERVER_STORE_SKETCHES_H

#include "server/store/sql.h"

/* Its text and bytes live as the transaction's rows do. */
typedef struct stored_sketch {
    int64_t run;
    const char *player;
    bytes hashes;   /* 32 bits each, little-endian, in rising order; at least 15 */
    bool is_hidden; /* its run's standing */
    bool is_listed; /* its player has an entry, and so is not banned */
} stored_sketch;

typedef struct sketch_list {
    stored_sketch *sketches;
    size_t count;
} sketch_list;

/* Keeps the run's first sketch if it has one already. */
void sketches_add(sql *db, uint32_t scope, const stored_sketch *added);

void sketches_forget(sql *db, int64_t run);

/* The earlier runs that are indexed under any of this one's first hashes, oldest first. */
sketch_list sketches_near(sql *db, uint32_t scope, const stored_sketch *sought);

/* The same for each run in the first column of `runs`. */
void sketches_forget_all(sql *db, sql_rows runs);

#endif
