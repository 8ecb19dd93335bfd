/* The PostgreSQL driver: connections and transactions. Advisory locks keep writers apart. */
#include "server/store/libpq.h"
#include "server/store/pipeline.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    LOCK_SPACE = 0x52554E50, /* "RUNP"; other users of the database take other locks */
    PART_SPACE,
    TURN_SPACE
};

/* A commit must be on disk, whatever the server's default. A replica that hangs must not keep its
 * locks. Every query has an index to walk, and a plan is kept while its table grows from empty. */
static void send_settings(sql *db)
{
    SQL_DO(db,
           "SELECT set_config(name, value, $1 = 1) FROM (VALUES"
           " ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on')),"
           " ('idle_in_transaction_session_timeout', '10s'), ('lock_timeout', '8s'),"
           " ('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'), ('jit', 'off'),"
           " ('plan_cache_mode', 'force_generic_plan'), ('client_min_messages', 'error'))"
           " AS settings (name, value)",
           sql_integer(db->is_pooled));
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
    if (pq.setnonblocking(db->handle, true) != 0 || !pq.enterPipelineMode(db->handle)) {
        sql_fail(db, "%s", pq.errorMessage(db->handle));
        return;
    }
    /* A pooler makes up the process id that it greets with. Behind one, nothing may be left on a
     * server connection: neither settings nor prepared statements. */
    db->is_pooled = true;
    db->is_pooled =
        sql_number(sql_query(db, "SELECT pg_backend_pid()", NULL, 0)) != pq.backendPID(db->handle);
    if (!db->failed && !db->is_pooled) {
        send_settings(db);
        pipeline_receive(db);
    }
}

static void postgres_disconnect(sql *db)
{
    pq.finish(db->handle);
}

#define SELECT_CLOCK                                                 \
    "SELECT (date_part('epoch', clock_timestamp()) * 1000)::bigint," \
    " (date_part('epoch', now()) * 1000)::bigint"

static int64_t key_of(const char *name)
{
    return name ? XXH32(name, strlen(name), 0) & INT32_MAX : 0;
}

static int compare_keys(const void *left, const void *right)
{
    return (int)(((const sql_value *)left)->integer - ((const sql_value *)right)->integer);
}

/* In one order for all, so that no two wait for each other. A null key takes no lock. */
static void sort_parts(const char *const *parts, sql_value keys[SQL_SCOPE_PARTS])
{
    for (size_t i = 0; i < SQL_SCOPE_PARTS; i++) {
        keys[i] = parts[i] ? sql_integer(key_of(parts[i])) : sql_null();
    }
    qsort(keys, SQL_SCOPE_PARTS, sizeof *keys, compare_keys);
}

#define AFTER_LOCKS(locks) SELECT_CLOCK " FROM (SELECT " locks " OFFSET 0) AS locks"
#define NOT_EVERYTHING "pg_advisory_xact_lock_shared(CAST($1 AS INTEGER)), "

/* Takes the locks, and then reads the clock. */
static void send_locks(sql *db, const char *scope, const char *const *parts)
{
    db->scope_key = key_of(scope);
    db->is_sharing = parts != NULL;
    sql_value keys[3 + SQL_SCOPE_PARTS] = {sql_integer(LOCK_SPACE), sql_integer(db->scope_key),
                                           sql_integer(PART_SPACE)};
    const char *text = SELECT_CLOCK;
    size_t count = 0;
    if (parts) {
        sort_parts(parts, keys + 3);
        text = AFTER_LOCKS(NOT_EVERYTHING
                           "pg_advisory_xact_lock_shared($1, $2),"
                           " pg_advisory_xact_lock($3, $4), pg_advisory_xact_lock($3, $5),"
                           " pg_advisory_xact_lock($3, $6)");
        count = 3 + SQL_SCOPE_PARTS;
    } else if (db->access == SQL_WRITE && scope) {
        text = AFTER_LOCKS(NOT_EVERYTHING "pg_advisory_xact_lock($1, $2)");
        count = 2;
    } else if (db->access == SQL_WRITE) {
        text = AFTER_LOCKS("pg_advisory_xact_lock($1)");
        count = 1;
    }
    sql_statement *statement = sql_statement_of(db, text);
    if (statement) {
        pipeline_send(db, statement, keys, count, &db->clock);
        db->awaits_clock = true;
    }
}

/* Nothing is sent yet: it all goes with the transaction's first query. A writer reads committed
 * rows, not a snapshot, which would date from before it got its lock. */
static void postgres_begin(sql *db, const char *scope, const char *const *parts)
{
    pipeline_check_idle(db);
    sql_do(db,
           db->access == SQL_WRITE ? "BEGIN ISOLATION LEVEL READ COMMITTED"
                                   : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
           NULL, 0);
    if (db->is_pooled) {
        send_settings(db);
    }
    send_locks(db, scope, parts);
}

static void postgres_take_turn(sql *db)
{
    SQL_DO(db, "SELECT pg_advisory_xact_lock($1, $2)", sql_integer(TURN_SPACE),
           sql_integer(db->scope_key));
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
    SQL_DO(db, "INSERT INTO schema_version VALUES ($1)", sql_integer(version));
}

const sql_driver postgres_driver = {
    .bytes_type = "BYTEA",
    .serial_type = "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY",
    .clustered = "",
    .connect = postgres_connect,
    .disconnect = postgres_disconnect,
    .begin = postgres_begin,
    .take_turn = postgres_take_turn,
    .script = pipeline_script,
    .query = pipeline_query,
    .send = pipeline_send,
    .receive = pipeline_receive,
    .leave = pipeline_leave,
    .read_version = postgres_read_version,
    .write_version = postgres_write_version,
};
