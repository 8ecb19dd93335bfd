/* The table of leases. A run has one for as long as it has no verdict. */
#ifndef SERVER_STORE_LEASES_H
#define SERVER_STORE_LEASES_H

#include "server/store/sql.h"

typedef struct lease {
    int64_t run;
    int64_t ends_at_ms; /* 0 for a run that no replica has begun */
    const char *game;   /* this and the next say which queue the run waits for */
    bool vouched;
} lease;

typedef struct lease_list {
    lease *leases;
    size_t count;
} lease_list;

void leases_insert(sql *db, const lease *added);
void leases_renew(sql *db, int64_t run, int64_t ends_at_ms);

bool leases_include(sql *db, int64_t run);
void leases_delete(sql *db, int64_t run);

/* Each returns how often this has happened to the run now, or 0 if it has no lease. */
int64_t leases_take_over(sql *db, int64_t run, int64_t ends_at_ms);
int64_t leases_count_failure(sql *db, int64_t run);

/* Oldest run first. */
lease_list leases_ending_before(sql *db, int64_t moment_ms);

/* How many runs are pending. */
int64_t leases_count(sql *db);

#endif
