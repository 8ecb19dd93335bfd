/* One small SQL interface over SQLite and PostgreSQL, so that each query is written once.
 *
 * A `sql` is an open transaction on one thread. Its first failure sticks: later statements do
 * nothing and return no rows, and store_end reports it, so a caller checks once. Rows, and the text
 * in them, live until the transaction ends. */
#ifndef SERVER_STORE_SQL_H
#define SERVER_STORE_SQL_H

#include "proto/base/bytes.h"

typedef struct sql sql;

typedef enum sql_type {
    SQL_NULL,
    SQL_INTEGER,
    SQL_TEXT,
    SQL_BLOB
} sql_type;

/* A parameter or a cell. In a cell, `data` has a NUL after it, and is NULL unless text or a blob.
 */
typedef struct sql_value {
    sql_type type;
    int64_t integer;
    const char *data;
    size_t size;
} sql_value;

sql_value sql_null(void);
sql_value sql_integer(int64_t value);
sql_value sql_text(const char *text);              /* UTF-8; NULL gives null */
sql_value sql_blob(const void *data, size_t size); /* NULL gives null */

/* The characters in `text`, or -1 if it is not UTF-8, which PostgreSQL would fail on. */
int64_t sql_text_length(const char *text);

/* A buffer's text. One that is incomplete fails the transaction, and gives empty text. */
sql_value sql_buffer(sql *db, const buffer *text);

typedef struct sql_rows {
    size_t count;
    size_t columns;
    sql_value *cells;
} sql_rows;

/* The cells of a row, or NULL past the last. */
const sql_value *sql_row(sql_rows rows, size_t index);

enum {
    SQL_MAX_PARAMETERS = 25,
    SQL_SCOPE_PARTS = 3
};

/* Runs one statement, whose parameters are $1, $2 and so on. It is prepared once for each
 * connection and kept, so its text must never hold a value. */
sql_rows sql_query(sql *db, const char *text, const sql_value *values, size_t count);

#define SQL_VALUES(...) \
    (const sql_value[]){__VA_ARGS__}, sizeof((sql_value[]){__VA_ARGS__}) / sizeof(sql_value)

/* A statement with its parameters: all its rows; its first row or NULL; its first cell or 0. */
#define SQL(db, text, ...) sql_query(db, text, SQL_VALUES(__VA_ARGS__))
#define SQL_ROW(db, text, ...) sql_row(SQL(db, text, __VA_ARGS__), 0)
#define SQL_NUMBER(db, text, ...) sql_number(SQL(db, text, __VA_ARGS__))

int64_t sql_number(sql_rows rows);

/* Runs a statement that gives no rows. PostgreSQL gets it together with the next one whose rows are
 * needed, or with the commit, so it costs no round trip. */
void sql_do(sql *db, const char *text, const sql_value *values, size_t count);
#define SQL_DO(db, text, ...) sql_do(db, text, SQL_VALUES(__VA_ARGS__))

/* Saves round trips to PostgreSQL, and changes no result:
 *
 *     if (sql_begin_prefetch(db)) {
 *         ... call the functions that are about to be called in earnest ...
 *         sql_end_prefetch(db);
 *     }
 *
 * In between, queries give no rows and sql_do does nothing. The queries go to the database
 * together, and each answers the same query once, unless a table that it names is written first.
 * They must only read. On SQLite there is nothing to save, and sql_begin_prefetch returns false. */
bool sql_begin_prefetch(sql *db);
void sql_end_prefetch(sql *db);

/* Commits with the round trip that ends the prefetch, in its place. Nothing may be written after.
 */
void sql_end_prefetch_and_commit(sql *db);
bool sql_is_prefetching(const sql *db);

/* Whether other writers may be at work in the transaction's scope: see store_share. */
bool sql_is_sharing(const sql *db);

/* From here to the commit, those who share a scope go one at a time. It costs no round trip. */
void sql_take_turn(sql *db);

/* Returns true if the transaction has its scope to itself. If not, it cannot be committed, and the
 * caller leaves out the work that needed this: see store_begin_again. */
bool sql_claim_scope(sql *db);

/* A statement that can read `list (position, item)`: the items, as text, of the JSON array that is
 * its first parameter. `rest` begins with further tables of its WITH clause, or with its SELECT. */
#define SQL_WITH_LIST(db, rest)                                                      \
    (sql_is_postgres(db)                                                             \
         ? "WITH list (item, position) AS (SELECT * FROM"                            \
           " json_array_elements_text(CAST($1 AS TEXT)::json) WITH ORDINALITY)" rest \
         : "WITH list (item, position) AS (SELECT value, key FROM json_each($1))" rest)

bool sql_is_postgres(const sql *db);

/* The first column of a query's rows. Each list lives as the rows do. */
typedef struct id_list {
    int64_t *ids;
    size_t count;
} id_list;

typedef struct text_list {
    const char **texts;
    size_t count;
} text_list;

id_list sql_ids(sql *db, sql_rows rows);
text_list sql_texts(sql *db, sql_rows rows);

/* Room for one item of `size` bytes for each row. If there is none, the rows are dropped. */
void *sql_allocate_items(sql *db, sql_rows *rows, size_t size);

/* Runs statements that have neither parameters nor rows. */
void sql_script(sql *db, const char *text);

/* When the transaction began, in milliseconds since 1970, by the database's clock: replicas need
 * not agree on the time. */
int64_t sql_now_ms(sql *db);

/* What that clock read `waited_ms` ago, however long the transaction took to begin. */
int64_t sql_moment_ago(sql *db, int64_t waited_ms);

/* Lets the transaction's statements take as long as they need, for work on a whole board. */
void sql_be_patient(sql *db);

/* Zeroed memory that lives as long as the rows do. Returns NULL, and fails, if there is none. */
void *sql_allocate(sql *db, size_t size);

/* Fails the transaction, so that nothing of it is kept. */
void sql_fail(sql *db, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool sql_failed(const sql *db);

#endif
