/* The SQLite driver: a file in write-ahead mode, synced at every commit. */
#include "server/store/driver.h"
#include "server/store/libsqlite.h"
#include "server/support/timestamp.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x52554E50, /* "RUNP" */
    RETRY_MS = 20,
    LONG_LOG_SIZE = 32 << 20,
    TIDY_PATIENCE_MS = 100,
    BUSY_TIMEOUT_MS = 5000 /* for another process; this one's writers queue on a mutex */
};

static void fail(sql *db)
{
    sql_fail(db, "%s", sqlite.errmsg(db->handle));
}

static void sqlite_script(sql *db, const char *text)
{
    if (sqlite.exec(db->handle, text, NULL, NULL, NULL) != SQLITE_OK) {
        fail(db);
    }
}

/* The store holds the signing keys, and SQLite would let everyone read it. An existing file is not
 * opened here, because closing it would drop the locks of every connection in this process. */
static void create_private_file(sql *db, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0) {
        close(file);
    } else if (errno != EEXIST) {
        sql_fail(db, "%s", strerror(errno));
    }
}

static void configure_process(void)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a full disk, not the end */
    sqlite.config(SQLITE_CONFIG_MEMSTATUS, 0); /* counting takes a lock for each allocation */
}

static void sqlite_connect(sql *db, const char *path, bool create)
{
    reason why;
    if (!libsqlite_load(&why)) {
        sql_fail(db, "%s", why.message);
    } else if (path[0] == '\0' || strcmp(path, ":memory:") == 0 || strncmp(path, "file:", 5) == 0) {
        sql_fail(db, "a SQLite store is named by the path of its file");
    } else if (create) {
        create_private_file(db, path);
    } else if (access(path, F_OK) != 0) {
        sql_fail(db, "%s", strerror(errno));
    }
    if (db->failed) {
        return;
    }
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_process);
    sqlite3 *handle = NULL;
    int status = sqlite.open_v2(path, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    db->handle = handle; /* to be closed even after a failure */
    if (status != SQLITE_OK) {
        fail(db);
        return;
    }
    /* SQLite falls back to reading, and then lets even BEGIN IMMEDIATE succeed. */
    if (create && sqlite.db_readonly(handle, "main") == 1) {
        sql_fail(db, "this file cannot be written; check its owner and mode");
        return;
    }
    sqlite.busy_timeout(handle, BUSY_TIMEOUT_MS);
    sqlite_script(db, "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                      "PRAGMA temp_store = MEMORY");
}

static void sqlite_disconnect(sql *db)
{
    for (sql_statement *statement = db->statements; statement; statement = statement->next) {
        sqlite.finalize(statement->prepared);
    }
    sqlite.close(db->handle);
}

static void sqlite_begin(sql *db, const char *scope, const char *const *parts)
{
    (void)scope;
    (void)parts;
    /* A deferred transaction that goes on to write can fail at once, without waiting its turn. */
    if (sqlite.get_autocommit(db->handle)) {
        sql_query(db, db->access == SQL_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", NULL, 0);
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    db->now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    db->lead_ms = db->now_ms - monotonic_ms();
}

/* To SQLite, $2 is a name, numbered by its first appearance; ?2 is the second parameter. */
static void prepare(sql *db, sql_statement *statement)
{
    size_t size = strlen(statement->text);
    char *text = sql_allocate(db, size + 1);
    if (!text) {
        return;
    }
    memcpy(text, statement->text, size + 1);
    for (char *mark = strchr(text, '$'); mark; mark = strchr(mark + 1, '$')) {
        bool is_parameter = mark[1] >= '1' && mark[1] <= '9'; /* a JSON path begins with $ too */
        *mark = is_parameter ? '?' : '$';
    }
    sqlite3_stmt *prepared = NULL;
    if (sqlite.prepare_v3(db->handle, text, -1, SQLITE_PREPARE_PERSISTENT, &prepared, NULL) !=
        SQLITE_OK) {
        fail(db);
    }
    statement->prepared = prepared;
}

static int bind_value(sqlite3_stmt *prepared, int index, const sql_value *value)
{
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite.bind_int64(prepared, index, value->integer);
    case SQL_TEXT:
        return sqlite.bind_text64(prepared, index, value->data, value->size, SQLITE_STATIC,
                                  SQLITE_UTF8);
    case SQL_BLOB:
        return sqlite.bind_blob64(prepared, index, value->data, value->size, SQLITE_STATIC);
    default:
        return sqlite.bind_null(prepared, index);
    }
}

static sql_value read_cell(sql *db, sqlite3_stmt *prepared, int column)
{
    int type = sqlite.column_type(prepared, column);
    if (type == SQLITE_NULL) {
        return sql_null();
    }
    if (type == SQLITE_INTEGER) {
        return sql_integer(sqlite.column_int64(prepared, column));
    }
    /* NULL is an empty value, or a failed allocation that only the error code shows. */
    const void *data = sqlite.column_blob(prepared, column);
    if (!data && sqlite.errcode(db->handle) == SQLITE_NOMEM) {
        fail(db);
        return sql_null();
    }
    size_t size = data ? (size_t)sqlite.column_bytes(prepared, column) : 0;
    return sql_copy_cell(db, type == SQLITE_BLOB ? SQL_BLOB : SQL_TEXT, data, size);
}

static void append_row(sql *db, sqlite3_stmt *prepared, sql_rows *rows)
{
    size_t row_size = rows->columns * sizeof(sql_value);
    bool is_full = (rows->count & (rows->count - 1)) == 0; /* room comes in powers of two */
    if (is_full) {
        sql_value *cells = sql_allocate(db, (rows->count > 0 ? 2 * rows->count : 1) * row_size);
        if (!cells) {
            return;
        }
        if (rows->count > 0) {
            memcpy(cells, rows->cells, rows->count * row_size);
        }
        rows->cells = cells;
    }
    for (size_t column = 0; column < rows->columns; column++) {
        rows->cells[rows->count * rows->columns + column] = read_cell(db, prepared, (int)column);
    }
    rows->count++;
}

static sql_rows sqlite_query(sql *db, sql_statement *statement, const sql_value *values,
                             size_t count)
{
    if (!statement->prepared) {
        prepare(db, statement);
    }
    sqlite3_stmt *prepared = statement->prepared;
    if (!prepared) {
        return (sql_rows){0};
    }
    for (size_t i = 0; i < count && !db->failed; i++) {
        if (bind_value(prepared, (int)i + 1, &values[i]) != SQLITE_OK) {
            fail(db);
        }
    }
    sql_rows rows = {.columns = (size_t)sqlite.column_count(prepared)};
    int status = SQLITE_DONE;
    while (!db->failed && (status = sqlite.step(prepared)) == SQLITE_ROW) {
        append_row(db, prepared, &rows);
    }
    if (status != SQLITE_DONE) {
        fail(db);
    }
    /* A reset keeps the bindings, which point at the caller's memory. */
    sqlite.reset(prepared);
    sqlite.clear_bindings(prepared);
    return rows;
}

/* After a full disk SQLite may have rolled back by itself, and ROLLBACK is then a harmless error.
 * The connection is kept, since a new one might find no room for the log's index. */
static bool sqlite_recover(sql *db)
{
    sqlite.exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return sqlite.get_autocommit(db->handle) != 0;
}

static int sqlite_read_version(sql *db)
{
    int64_t application = sql_number(sql_query(db, "PRAGMA application_id", NULL, 0));
    int64_t version = sql_number(sql_query(db, "PRAGMA user_version", NULL, 0));
    int64_t tables = sql_number(sql_query(db, "SELECT count(*) FROM sqlite_master", NULL, 0));
    if (application != APPLICATION_ID && (tables > 0 || version != 0)) {
        sql_fail(db, "this database is not a runproof store");
    }
    return (int)version;
}

static void sqlite_write_version(sql *db, int version)
{
    char text[80];
    snprintf(text, sizeof text, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, version);
    sql_script(db, text);
}

/* This turns a read lock into a write lock, and so gets no wait if another process starts too. */
static void sqlite_adopt(sql *db)
{
    int status = SQLITE_BUSY;
    for (int waited = 0; status == SQLITE_BUSY && waited < BUSY_TIMEOUT_MS; waited += RETRY_MS) {
        sqlite.sleep(waited > 0 ? RETRY_MS : 0);
        status = sqlite.exec(db->handle, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    }
    if (status != SQLITE_OK) {
        fail(db);
    }
}

/* Empties the log. Writers wait for this, so it soon gives up on a long reader such as a backup. */
static bool empty_log(sql *db)
{
    sqlite.busy_timeout(db->handle, TIDY_PATIENCE_MS);
    sql_rows outcome = sql_query(db, "PRAGMA wal_checkpoint(TRUNCATE)", NULL, 0);
    sqlite.busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    return sql_number(outcome) == 0;
}

/* secure_delete zeroes a deleted row, but the log keeps the page as it was until it is emptied. */
static void sqlite_scrub(sql *db)
{
    if (!empty_log(db)) {
        sql_fail(db, "a reader is still using the log");
    }
}

/* SQLite starts its log afresh only at a moment with no reader, and under load there may be none.
 */
static void sqlite_tidy(sql *db)
{
    struct stat log;
    if (stat(sqlite.filename_wal(sqlite.db_filename(db->handle, "main")), &log) == 0 &&
        log.st_size > LONG_LOG_SIZE) {
        empty_log(db);
    }
}

/* This reads one moment of the store. SQLite's backup interface would start again at each write. */
static void sqlite_copy(sql *db, const char *path)
{
    SQL(db, "VACUUM INTO $1", sql_text(path));
}

const sql_driver sqlite_driver = {
    .one_writer = true,
    .bytes_type = "BLOB",
    .serial_type = "INTEGER PRIMARY KEY AUTOINCREMENT",
    .clustered = "WITHOUT ROWID",
    .connect = sqlite_connect,
    .disconnect = sqlite_disconnect,
    .begin = sqlite_begin,
    .script = sqlite_script,
    .query = sqlite_query,
    .recover = sqlite_recover,
    .read_version = sqlite_read_version,
    .write_version = sqlite_write_version,
    .adopt = sqlite_adopt,
    .scrub = sqlite_scrub,
    .tidy = sqlite_tidy,
    .copy = sqlite_copy,
};
