/* What differs between the databases. Only server/store/ includes this. */
#ifndef SERVER_STORE_DRIVER_H
#define SERVER_STORE_DRIVER_H

#include "proto/base/reason.h"
#include "server/store/sql.h"

typedef struct sql_driver sql_driver;

typedef struct sql_statement {
    char *text;
    size_t size;
    void *prepared; /* the driver's, and NULL until it has prepared the statement */
    int number;     /* unique on its connection */
    struct sql_statement *next;
} sql_statement;

enum {
    SQL_MOST_AWAITED = 256
};

typedef enum sql_access {
    SQL_READ,
    SQL_WRITE
} sql_access;

/* A connection, and the transaction that is open on it. */
struct sql {
    const sql_driver *driver;
    void *handle; /* the driver's, and NULL while not connected */
    sql_statement *statements;
    struct sql_block *memory;
    sql_access access;
    int64_t clock_offset_ms;
    int64_t now_ms;
    int64_t lead_ms; /* of the database's clock over monotonic_ms */
    bool is_pooled;  /* a pooler may give each transaction another server connection */
    bool is_patient;
    bool is_committed; /* by sql_end_prefetch_and_commit */
    bool is_sharing;
    bool needs_whole_scope;
    int64_t scope_key; /* the driver's */

    /* For a driver that can `send`: where the rows of each statement in flight go. */
    sql_rows *awaited[SQL_MOST_AWAITED];
    size_t awaited_count;
    bool is_flushed;                /* they have all left, and only their results are to come */
    bool awaits_clock;              /* the two times are not known until they are in */
    int64_t asked_ms;               /* by monotonic_ms, when the clock's statement left */
    _Atomic int64_t *known_lead_ms; /* the last on any of the store's connections, or 0 */
    sql_rows clock;
    bool is_prefetching;
    struct sql_prefetched *prefetched;
    bool failed;
    char failure[REASON_MESSAGE_SIZE];
    struct store *store;
    sql *next_idle;
};

/* Each function reports a failure through sql_fail. */
struct sql_driver {
    bool one_writer; /* whatever their scopes, no two transactions write at once */

    /* What BYTES, SERIAL and CLUSTERED stand for in the schema. */
    const char *bytes_type;
    const char *serial_type;
    const char *clustered;

    /* Sets `handle`, and changes nothing in the database. */
    void (*connect)(sql *db, const char *location, bool create);
    void (*disconnect)(sql *db);

    /* Opens a transaction with `access`, as store.h describes it, and sets its two times. With
     * `one_writer`, it goes on in the transaction that is open already, if there is one.
     * With `parts` it may share its scope, and then sets `is_sharing`. */
    void (*begin)(sql *db, const char *scope, const char *const *parts);
    void (*take_turn)(sql *db); /* only while it is sharing */
    void (*script)(sql *db, const char *text);
    sql_rows (*query)(sql *db, sql_statement *statement, const sql_value *values, size_t count);

    /* Optional, together. `send` queues a statement; `rows`, unless that is NULL, gets its rows at
     * the next `receive`. `leave` sends what is queued, and the next `begin` takes the results. */
    void (*send)(sql *db, sql_statement *statement, const sql_value *values, size_t count,
                 sql_rows *rows);
    void (*receive)(sql *db);
    void (*leave)(sql *db);

    /* Optional. Rolls back, and returns whether the connection is fit to be used again. */
    bool (*recover)(sql *db);

    /* The schema's version, which is 0 in an empty database. */
    int (*read_version)(sql *db);
    void (*write_version)(sql *db, int version);

    /* Optional, and outside any transaction: makes the lasting settings of a database that is known
     * to be ours; drops the copies of deleted rows, or fails if a reader is in the way; as
     * store_tidy. */
    void (*adopt)(sql *db);
    void (*scrub)(sql *db);
    void (*tidy)(sql *db);

    /* Optional, and outside any transaction: copies the database into an empty file. */
    void (*copy)(sql *db, const char *path);
};

extern const sql_driver sqlite_driver;
extern const sql_driver postgres_driver;

/* The connection's statement with that text. Returns NULL if the transaction has failed. */
sql_statement *sql_statement_of(sql *db, const char *text);

/* A text or blob cell that holds a copy of `data`. */
sql_value sql_copy_cell(sql *db, sql_type type, const void *data, size_t size);

/* Frees the transaction's rows and forgets its failure. */
void sql_reset(sql *db);

/* Closes the connection, which rolls back what is open, and forgets its statements. */
void sql_disconnect(sql *db);

#endif
