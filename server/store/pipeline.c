/* Values travel in binary. After any failure the connection is closed, so nothing here recovers. */
#include "server/store/pipeline.h"

#include "server/store/libpq.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/param.h>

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
    SILENCE_MS = 10000 /* longer than the wait for a lock */
};

/* `result` may be NULL, for a failure of the connection. */
static void fail(sql *db, const PGresult *result)
{
    const char *message = pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    sql_fail(db, "%s", message ? message : pq.errorMessage(db->handle));
}

static bool succeeded(const PGresult *result)
{
    ExecStatusType status = pq.resultStatus(result);
    return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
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

/* As PQgetResult, but that would wait for ever on a server that has stopped answering or reading.
 */
static PGresult *await_result(sql *db)
{
    for (int unsent; (unsent = pq.flush(db->handle)) >= 0;) {
        if (!unsent && !pq.isBusy(db->handle)) {
            return pq.getResult(db->handle);
        }
        if (!await_server(db, unsent)) {
            break;
        }
    }
    fail(db, NULL);
    return NULL;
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

static void flush(sql *db)
{
    if (db->awaits_clock) {
        db->asked_ms = monotonic_ms();
    }
    if (!db->is_flushed && !pq.pipelineSync(db->handle)) {
        fail(db, NULL);
    }
    db->is_flushed = true;
}

/* Each statement gives its result and then NULL. */
static void receive_one(sql *db, sql_rows *rows)
{
    PGresult *result = await_result(db);
    if (!succeeded(result)) {
        fail(db, result);
    } else if (rows) {
        *rows = read_rows(db, result);
    }
    pq.clear(result);
    if (!db->failed) {
        pq.clear(await_result(db));
    }
}

/* The server began after it was asked, and read its clock before its answer came. Either wait may
 * have been long, so the lead that is known already holds as far as those two bounds allow. */
static void read_clock(sql *db)
{
    db->now_ms = db->clock.cells[0].integer;
    int64_t least = db->now_ms - monotonic_ms();
    int64_t most = db->clock.cells[1].integer - db->asked_ms;
    int64_t known = *db->known_lead_ms;
    db->lead_ms = known == 0 ? most : MIN(MAX(known, least), most);
    *db->known_lead_ms = db->lead_ms;
}

void pipeline_receive(sql *db)
{
    if (db->awaited_count == 0 || db->failed) {
        return;
    }
    flush(db);
    for (size_t i = 0; i < db->awaited_count && !db->failed; i++) {
        receive_one(db, db->awaited[i]);
    }
    PGresult *end = db->failed ? NULL : await_result(db);
    if (pq.resultStatus(end) != PGRES_PIPELINE_SYNC) {
        fail(db, end);
    } else if (db->awaits_clock) {
        read_clock(db);
    }
    pq.clear(end);
    db->awaited_count = 0;
    db->is_flushed = false;
    db->awaits_clock = false;
}

/* A pooler must not get the next transaction before it has seen the end of this one. */
void pipeline_leave(sql *db)
{
    if (db->is_pooled || db->awaits_clock) {
        pipeline_receive(db);
    } else if (db->awaited_count > 0) {
        flush(db);
    }
}

void pipeline_check_idle(sql *db)
{
    pipeline_receive(db);
    if (!db->failed && poll(&(struct pollfd){pq.socket(db->handle), POLLIN}, 1, 0) > 0) {
        sql_fail(db, "PostgreSQL has closed the connection");
    }
}

static void expect(sql *db, int was_sent, sql_rows *rows)
{
    db->awaited[db->awaited_count++] = rows;
    if (!was_sent) {
        fail(db, NULL);
    }
}

void pipeline_send(sql *db, sql_statement *statement, const sql_value *values, size_t count,
                   sql_rows *rows)
{
    if (db->awaited_count + 2 > SQL_MOST_AWAITED) {
        pipeline_receive(db);
    }
    if (db->failed) {
        return;
    }
    /* The server infers each parameter's width, so integers go as text, which fits any. */
    char numbers[SQL_MAX_PARAMETERS][NUMBER_SIZE];
    const char *data[SQL_MAX_PARAMETERS] = {0};
    int sizes[SQL_MAX_PARAMETERS] = {0};
    int formats[SQL_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (values[i].size > INT_MAX) {
            sql_fail(db, "a value of %zu bytes is too large", values[i].size);
            return;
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
    if (db->is_pooled) {
        expect(db,
               pq.sendQueryParams(db->handle, statement->text, (int)count, NULL, data, sizes,
                                  formats, BINARY_FORMAT),
               rows);
        return;
    }
    char name[NUMBER_SIZE];
    snprintf(name, sizeof name, "s%d", statement->number);
    if (!statement->prepared) {
        expect(db, pq.sendPrepare(db->handle, name, statement->text, 0, NULL), NULL);
        statement->prepared = statement; /* the server holds it; any mark will do */
    }
    expect(db,
           pq.sendQueryPrepared(db->handle, name, (int)count, data, sizes, formats, BINARY_FORMAT),
           rows);
}

sql_rows pipeline_query(sql *db, sql_statement *statement, const sql_value *values, size_t count)
{
    sql_rows *rows = sql_allocate(db, sizeof *rows);
    pipeline_send(db, statement, values, count, rows);
    pipeline_receive(db);
    return db->failed ? (sql_rows){0} : *rows;
}

/* With no limit on its time, since it may be a migration. */
void pipeline_script(sql *db, const char *text)
{
    pipeline_receive(db);
    PGresult *result =
        !db->failed && pq.exitPipelineMode(db->handle) ? pq.exec(db->handle, text) : NULL;
    if (!succeeded(result) || !pq.enterPipelineMode(db->handle)) {
        fail(db, result);
    }
    pq.clear(result);
}
