/* The table of what diverged clients say their state was. A row goes when its run's demo does. */
#ifndef SERVER_STORE_SNAPSHOTS_H
#define SERVER_STORE_SNAPSHOTS_H

#include "server/store/sql.h"

/* Only how a snapshot differs from the replay is kept, and not the snapshot. */
typedef struct stored_snapshot {
    bytes hash;
    const char *comparison; /* a JSON object, whose members join the verdict's `divergence` */
    const char *field;      /* the first that differs, with its indices folded; NULL if none does */
    const char *kind;
} stored_snapshot;

/* The transaction's scope must be EXPIRY_SCOPE. Returns false if the run's demo has gone. */
bool snapshots_insert(sql *db, int64_t run, const stored_snapshot *added);

/* Returns false if the run has none. */
bool snapshots_find(sql *db, int64_t run, stored_snapshot *out);

/* Runs that diverged alike. Text that their demos leave out is NULL. */
typedef struct desync_group {
    const char *game;
    const char *game_version;
    const char *field; /* NULL without a snapshot, or if it equals the replay's */
    const char *kind;
    const char *platform;
    const char *build_stamp;
    bool has_snapshot;
    int64_t runs;
    int64_t players;
    int64_t latest_run;
} desync_group;

typedef struct desync_list {
    desync_group *groups;
    size_t count;
} desync_list;

/* Groups the diverged runs whose demos are kept, the largest first. `game` is NULL for all. */
desync_list snapshots_group(sql *db, const char *game, int64_t limit);

#endif
