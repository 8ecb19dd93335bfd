/* The PostgreSQL driver. Values travel in binary, and advisory locks keep writers apart. */
#include "server/store/driver.h"
#include "server/store/libpq.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Built-in types keep their numbers in every release; their header is the server's, not libpq's. */
enum {
    BYTEA_OID = 17,
    INT8_OID = 20,
    INT2_OID = 21,
    INT4_OID = 23,
    TEXT_OID = 25
};

enum {
    BINARY_FORMAT = 1,
    NUMBER_SIZE = 24,
    READS_PER_TLS_RECORD = 2,
    SILENCE_MS = 10000,     /* longer than the wait for a lock */
    LOCK_SPACE = 0x52554E50 /* "RUNP"; other users of the database take other locks */
};

/* A commit must be on disk, whatever the server's default. A replica that hangs must not keep its
 * locks. Every query has an index to walk, and a plan is kept while its table grows from empty. */
#define SETTINGS(SCOPE, IS_LOCAL)                                                \
    "SELECT set_config('synchronous_commit', 'on', " IS_LOCAL ")"                \
    " WHERE current_setting('synchronous_commit') = 'off';"                      \
    "SET " SCOPE " idle_in_transaction_session_timeout = '10s'; SET " SCOPE      \
    " lock_timeout = '8s';"                                                      \
    "SET " SCOPE " enable_seqscan = off; SET " SCOPE " enable_bitmapscan = off;" \
    "SET " SCOPE " jit = off; SET " SCOPE " client_min_messages = error;"

static const char session_settings[] = SETTINGS("SESSION", "false");
static const char transaction_settings[] = SETTINGS("LOCAL", "true");

/* Returns the result if it is a success; otherwise frees it and fails. */
static PGresult *checked(sql *db, PGresult *result)
{
    ExecStatusType status = pq.resultStatus(result); /* an error, for NULL */
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
        return result;
    }
    const char *message = pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    sql_fail(db, "%s", message ? message : pq.errorMessage(db->handle));
    pq.clear(result);
    return NULL;
}

/* Waits until the server has sent more, or can take more. OpenSSL may hold bytes that it has
 * decrypted and libpq has not taken, of which the socket shows nothing; each read takes at least
 * 8 kB of a record's 16 kB, so a few more reads leave none behind. */
static bool await_server(sql *db, bool is_sending)
{
    PGconn *connection = db->handle;
    for (int i = 0; pq.sslInUse(connection) && i < READS_PER_TLS_RECORD; i++) {
        if (!pq.consumeInput(connection)) {
            return false;
        }
        if (!is_sending && !pq.isBusy(connection)) {
            return true;
        }
    }
    struct pollfd socket = {pq.socket(connection), is_sending ? POLLIN | POLLOUT : POLLIN};
    if (poll(&socket, 1, db->is_patient ? -1 : SILENCE_MS) == 0) {
        sql_fail(db, "PostgreSQL has not answered for %d ms", SILENCE_MS);
        return false;
    }
    return pq.consumeInput(connection);
}

/* The last result of what was sent, as from PQexec; but that would wait for ever on a server that
 * has stopped answering or reading. */
static PGresult *await_result(sql *db, int was_sent)
{
    PGconn *connection = db->handle;
    PGresult *last = NULL;
    for (int unsent; was_sent && (unsent = pq.flush(connection)) >= 0;) {
        if (!unsent && !pq.isBusy(connection)) {
            PGresult *next = pq.getResult(connection);
            if (!next) {
                return checked(db, last);
            }
            pq.clear(last);
            last = next;
            continue;
        }
        was_sent = await_server(db, unsent);
    }
    pq.clear(last);
    return checked(db, NULL);
}

/* With no limit on its time, since it may be a migration. */
static void postgres_script(sql *db, const char *text)
{
    pq.clear(checked(db, pq.exec(db->handle, text)));
}

/* libpq would print these on stderr, in the middle of the log. */
static void ignore_notice(void *unused, const char *message)
{
    (void)unused;
    (void)message;
}

/* libpq ends the password at its first "@" or "/", takes the rest for a host or a port, and quotes
 * that in its messages. It quotes the whole of a URL that it cannot read. */
static bool is_sound_url(const char *url)
{
    const char *authority = strstr(url, "://") + strlen("://");
    const char *rest = authority + strcspn(authority, "@/");
    rest += *rest == '@';
    PQconninfoOption *parsed = pq.conninfoParse(url, NULL);
    bool is_sound = parsed && rest[strcspn(rest, "@?")] != '@';
    pq.conninfoFree(parsed);
    return is_sound;
}

static void postgres_connect(sql *db, const char *url, bool create)
{
    (void)create;
    reason why;
    if (!libpq_load(&why)) {
        sql_fail(db, "%s", why.message);
        return;
    }
    if (!is_sound_url(url)) {
        sql_fail(db, "this is not a PostgreSQL URL; percent-encode its special characters");
        return;
    }

    /* Later entries win, so the URL overrides all but the encoding. Of several hosts, standbys are
     * passed over. */
    const char *const names[] = {
        "connect_timeout",  "keepalives_idle",      "keepalives_interval",
        "tcp_user_timeout", "target_session_attrs", "fallback_application_name",
        "dbname",           "client_encoding",      NULL};
    const char *const values[] = {"3",        "5", "2",    "10000", "read-write",
                                  "runproof", url, "UTF8", NULL};
    db->handle = pq.connectdbParams(names, values, true);
    if (pq.status(db->handle) != CONNECTION_OK) {
        sql_fail(db, "%s", db->handle ? pq.errorMessage(db->handle) : "out of memory");
        return;
    }
    /* Another encoding would work until the first name that it cannot hold. */
    const char *encoding = pq.parameterStatus(db->handle, "server_encoding");
    if (encoding && strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0) {
        sql_fail(db, "this database's encoding is %s; create one with ENCODING 'UTF8'", encoding);
        return;
    }
    pq.setNoticeProcessor(db->handle, ignore_notice, NULL);
    /* Otherwise sending a demo waits for as long as the server takes to read it. */
    bool was_sent = pq.setnonblocking(db->handle, true) == 0 &&
                    pq.sendQuery(db->handle, "SELECT pg_backend_pid()");
    /* A pooler makes up the process id that it greets with. Behind one, nothing may be left on a
     * server connection: neither settings nor prepared statements. */
    PGresult *backend = await_result(db, was_sent);
    db->is_pooled =
        backend && strtol(pq.getvalue(backend, 0, 0), NULL, 10) != pq.backendPID(db->handle);
    pq.clear(backend);
    if (!db->failed && !db->is_pooled) {
        pq.clear(await_result(db, pq.sendQuery(db->handle, session_settings)));
    }
}

static void postgres_disconnect(sql *db)
{
    pq.finish(db->handle);
}

static void append_locks(buffer *text, const char *scope)
{
    if (!scope) {
        buffer_printf(text, "SELECT pg_advisory_xact_lock(%d);", LOCK_SPACE);
        return;
    }
    uint32_t hash = XXH32(scope, strlen(scope), 0) & INT32_MAX;
    buffer_printf(text,
                  "SELECT pg_advisory_xact_lock_shared(%d);"
                  "SELECT pg_advisory_xact_lock(%d, %" PRIu32 ");",
                  LOCK_SPACE, LOCK_SPACE, hash);
}

static void postgres_begin(sql *db, const char *scope)
{
    buffer text = {0};
    /* A writer reads committed rows, not a snapshot, which would date from before it got its lock.
     */
    buffer_printf(&text, "BEGIN ISOLATION LEVEL %s;%s",
                  db->access == SQL_WRITE ? "READ COMMITTED" : "REPEATABLE READ READ ONLY",
                  db->is_pooled ? transaction_settings : "");
    if (db->access == SQL_WRITE) {
        append_locks(&text, scope);
    }
    buffer_append_text(&text, "SELECT (date_part('epoch', clock_timestamp()) * 1000)::bigint,"
                              " (date_part('epoch', now()) * 1000)::bigint");
    db->asked_ns = uv_hrtime();
    PGresult *result = await_result(db, pq.sendQuery(db->handle, sql_buffer(db, &text).data));
    if (result && !db->failed) {
        db->now_ms = strtoll(pq.getvalue(result, 0, 0), NULL, 10);
        db->asked_ms = strtoll(pq.getvalue(result, 0, 1), NULL, 10);
    }
    pq.clear(result);
    buffer_free(&text);
}

static sql_value read_cell(sql *db, const PGresult *result, int row, int column)
{
    if (pq.getisnull(result, row, column)) {
        return sql_null();
    }
    const unsigned char *data = (const unsigned char *)pq.getvalue(result, row, column);
    size_t size = (size_t)pq.getlength(result, row, column);
    Oid type = pq.ftype(result, column);
    if (type == INT8_OID || type == INT4_OID || type == INT2_OID) {
        uint64_t bits = data[0] > INT8_MAX ? UINT64_MAX : 0; /* big-endian, and signed */
        for (size_t i = 0; i < size; i++) {
            bits = bits << CHAR_BIT | data[i];
        }
        return sql_integer((int64_t)bits);
    }
    if (type != TEXT_OID && type != BYTEA_OID) {
        sql_fail(db, "column %s is not an integer, text or bytes", pq.fname(result, column));
    }
    return sql_copy_cell(db, type == TEXT_OID ? SQL_TEXT : SQL_BLOB, data, size);
}

static sql_rows read_rows(sql *db, const PGresult *result)
{
    sql_rows rows = {.count = (size_t)pq.ntuples(result), .columns = (size_t)pq.nfields(result)};
    rows.cells = sql_allocate(db, rows.count * rows.columns * sizeof(sql_value));
    for (size_t i = 0; rows.cells && i < rows.count * rows.columns; i++) {
        rows.cells[i] = read_cell(db, result, (int)(i / rows.columns), (int)(i % rows.columns));
    }
    return rows;
}

static sql_rows postgres_query(sql *db, sql_statement *statement, const sql_value *values,
                               size_t count)
{
    char name[NUMBER_SIZE];
    snprintf(name, sizeof name, "s%d", statement->number);
    if (!statement->prepared && !db->is_pooled) {
        pq.clear(await_result(db, pq.sendPrepare(db->handle, name, statement->text, 0, NULL)));
        if (db->failed) {
            return (sql_rows){0};
        }
        statement->prepared = statement; /* the server holds it; any mark will do */
    }

    /* The server infers each parameter's width, so integers go as text, which fits any. */
    char numbers[SQL_MAX_PARAMETERS][NUMBER_SIZE];
    const char *data[SQL_MAX_PARAMETERS] = {0};
    int sizes[SQL_MAX_PARAMETERS] = {0};
    int formats[SQL_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (values[i].size > INT_MAX) {
            sql_fail(db, "a value of %zu bytes is too large", values[i].size);
            return (sql_rows){0};
        }
        if (values[i].type == SQL_INTEGER) {
            snprintf(numbers[i], NUMBER_SIZE, "%" PRId64, values[i].integer);
            data[i] = numbers[i];
        } else {
            data[i] = values[i].data;
            sizes[i] = (int)values[i].size;
            formats[i] = BINARY_FORMAT;
        }
    }
    int was_sent = db->is_pooled ? pq.sendQueryParams(db->handle, statement->text, (int)count, NULL,
                                                      data, sizes, formats, BINARY_FORMAT)
                                 : pq.sendQueryPrepared(db->handle, name, (int)count, data, sizes,
                                                        formats, BINARY_FORMAT);
    PGresult *result = await_result(db, was_sent);
    sql_rows rows = result ? read_rows(db, result) : (sql_rows){0};
    pq.clear(result);
    return rows;
}

static int postgres_read_version(sql *db)
{
    /* A look-up by name could answer from a cache that is older than this transaction's lock. */
    const char *exists = "SELECT count(*) FROM pg_tables"
                         " WHERE tablename = 'schema_version' AND schemaname = current_schema()";
    if (sql_number(sql_query(db, exists, NULL, 0)) == 0) {
        return 0;
    }
    return (int)sql_number(sql_query(db, "SELECT version FROM schema_version", NULL, 0));
}

static void postgres_write_version(sql *db, int version)
{
    sql_script(db, "CREATE TABLE IF NOT EXISTS schema_version (version INTEGER PRIMARY KEY);"
                   "DELETE FROM schema_version");
    SQL(db, "INSERT INTO schema_version VALUES ($1)", sql_integer(version));
}

const sql_driver postgres_driver = {
    .bytes_type = "BYTEA",
    .serial_type = "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY",
    .clustered = "",
    .connect = postgres_connect,
    .disconnect = postgres_disconnect,
    .begin = postgres_begin,
    .script = postgres_script,
    .query = postgres_query,
    .read_version = postgres_read_version,
    .write_version = postgres_write_version,
};
