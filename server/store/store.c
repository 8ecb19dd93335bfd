/* Opens a store, lends its connections out as transactions, and replaces those that fail. */
#include "server/store/store.h"

#include "server/store/driver.h"
#include "server/store/schema.h"
#include "server/support/timestamp.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_IN_GROUP = 32,
    /* While writes overlap, a commit waits this long for a group of this size. */
    GATHERING_NS = 2000000,
    ENOUGH_IN_GROUP = 4
};

/* A writer that has done its work, and waits for another's commit to take it to disk. */
typedef struct group_member {
    bool is_done;
    bool worked;
    reason *why;
    struct group_member *next;
} group_member;

struct store {
    const sql_driver *driver;
    char *location;
    pthread_mutex_t idle_lock;
    sql *idle; /* the pool grows to the number of threads that use it at once */

    /* Where the database has one writer at a time, they take turns on one connection, whose cache
     * so stays warm. While more are waiting, each leaves the transaction open, and the last commits
     * for all: one sync serves the group, and one failure fails it. */
    pthread_mutex_t writing;
    sql *writer;
    atomic_int writers_waiting;
    group_member *group;
    int group_size;
    bool writes_overlap; /* the last commit served more than one */
    pthread_cond_t committed;

    atomic_bool write_failed;
    atomic_bool needs_scrub;
    _Atomic int64_t known_lead_ms;
    int64_t clock_offset_ms;
};

/* What a caller gets when there is no memory for a connection. Nothing writes to a failed `sql`. */
static _Thread_local sql no_connection = {.failed = true, .failure = "out of memory"};

static sql *take_connection(store *from)
{
    pthread_mutex_lock(&from->idle_lock);
    sql *db = from->idle;
    if (db) {
        from->idle = db->next_idle;
    }
    pthread_mutex_unlock(&from->idle_lock);
    if (!db && (db = calloc(1, sizeof *db))) {
        db->driver = from->driver;
        db->store = from;
        db->known_lead_ms = &from->known_lead_ms;
    }
    return db;
}

/* A connection that could not be set up is never lent out. */
static void connect_to(sql *db, bool create)
{
    db->driver->connect(db, db->store->location, create);
    if (db->failed) {
        sql_disconnect(db);
    }
}

/* Closing is the rollback that works whatever state a failure has left the connection in. */
static bool clean_up(sql *db, reason *why)
{
    bool worked = !db->failed;
    if (!worked) {
        refuse(why, REASON_BUSY, "%s", db->failure);
        if (db->handle && !(db->driver->recover && db->driver->recover(db))) {
            sql_disconnect(db);
        }
    }
    if (db->store) {
        sql_reset(db);
    }
    return worked;
}

static bool give_back(sql *db, reason *why)
{
    bool worked = clean_up(db, why);
    store *to = db->store;
    if (to) {
        pthread_mutex_lock(&to->idle_lock);
        db->next_idle = to->idle;
        to->idle = db;
        pthread_mutex_unlock(&to->idle_lock);
    }
    return worked;
}

static sql *take_writer(store *in)
{
    in->writers_waiting++;
    pthread_mutex_lock(&in->writing);
    in->writers_waiting--;
    if (!in->writer) {
        in->writer = take_connection(in);
    }
    sql *db = in->writer;
    if (!db) {
        pthread_mutex_unlock(&in->writing);
    }
    return db;
}

static sql *begin(store *in, sql_access access, const char *scope, const char *const *parts)
{
    sql *db = access == SQL_WRITE && in->driver->one_writer ? take_writer(in) : take_connection(in);
    if (!db) {
        return &no_connection;
    }
    db->access = access;
    db->clock_offset_ms = in->clock_offset_ms;
    if (db->handle) {
        db->driver->begin(db, scope, parts);
        if (!db->failed || in->driver->recover) {
            return db;
        }
        /* The server may have restarted while this connection was idle. */
        sql_disconnect(db);
        sql_reset(db);
    }
    connect_to(db, false);
    if (!db->failed) {
        db->driver->begin(db, scope, parts);
    }
    return db;
}

bool store_set_clock(store *in, int64_t now_ms, reason *why)
{
    sql *db = begin(in, SQL_READ, NULL, NULL);
    in->clock_offset_ms += now_ms - sql_now_ms(db);
    return store_end(db, why);
}

sql *store_read(store *from)
{
    return begin(from, SQL_READ, NULL, NULL);
}

sql *store_write(store *to, const char *scope)
{
    return begin(to, SQL_WRITE, scope, NULL);
}

sql *store_share(store *to, const char *scope, const char *const parts[SQL_SCOPE_PARTS])
{
    return begin(to, SQL_WRITE, scope, parts);
}

/* Waiting for the whole scope while holding a share of it could be waiting for each other. */
bool store_begin_again(sql *db, const char *scope)
{
    if (!db->needs_whole_scope || db->failed) {
        return false;
    }
    db->needs_whole_scope = false;
    db->prefetched = NULL;
    sql_do(db, "ROLLBACK", NULL, 0);
    db->driver->begin(db, scope, NULL);
    return true;
}

/* With the lock on writing held. */
static void commit_group(store *in)
{
    reason why;
    sql_do(in->writer, "COMMIT", NULL, 0);
    bool worked = clean_up(in->writer, &why);
    for (group_member *member = in->group; member; member = member->next) {
        member->is_done = true;
        member->worked = worked;
        if (!worked) {
            *member->why = why;
        }
    }
    in->writes_overlap = in->group_size > 1;
    in->group = NULL;
    in->group_size = 0;
    in->write_failed = !worked;
    pthread_cond_broadcast(&in->committed);
}

static bool expects_company(const store *in)
{
    if (in->writers_waiting > 0) {
        return in->group_size < MOST_IN_GROUP;
    }
    return in->writes_overlap && in->group_size < ENOUGH_IN_GROUP;
}

static void await_commit(store *in, const group_member *own)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + GATHERING_NS) / NS_PER_SECOND;
    until.tv_nsec = (until.tv_nsec + GATHERING_NS) % NS_PER_SECOND;
    while (!own->is_done && pthread_cond_timedwait(&in->committed, &in->writing, &until) == 0) {
    }
}

static bool end_in_group(store *in, reason *why)
{
    group_member own = {.why = why, .next = in->group};
    in->group = &own;
    in->group_size++;
    if (!in->writer->failed && expects_company(in)) {
        sql_reset(in->writer);
        await_commit(in, &own);
    }
    if (!own.is_done) {
        commit_group(in);
    }
    pthread_mutex_unlock(&in->writing);
    return own.worked; /* NOLINT(clang-analyzer-core.StackAddressEscape): the commit unlinked it */
}

bool store_end(sql *db, reason *why)
{
    store *in = db->store;
    bool wrote = in && db->access == SQL_WRITE;
    if (wrote && in->driver->one_writer) {
        return end_in_group(in, why);
    }
    if (db->needs_whole_scope) {
        sql_fail(db, "this transaction needed its scope to itself");
    }
    if (!db->is_committed) {
        sql_do(db, "COMMIT", NULL, 0);
    }
    /* A reader has no need to wait for its commit. */
    if (!db->failed && db->driver->send) {
        (wrote ? db->driver->receive : db->driver->leave)(db);
    }
    bool worked = give_back(db, why);
    if (wrote) {
        in->write_failed = !worked;
    }
    return worked;
}

bool store_is_ready(store *to, reason *why)
{
    if (!to->write_failed) {
        sql *db = store_read(to);
        SQL(db, "SELECT value FROM counters WHERE name = $1", sql_text("probes"));
        return store_end(db, why);
    }
    sql *db = store_write(to, "probes");
    SQL_DO(db, "UPDATE counters SET value = value + 1 WHERE name = $1", sql_text("probes"));
    return store_end(db, why);
}

/* Runs one of the driver's optional functions that must be outside a transaction. */
static bool maintain(store *in, void (*work)(sql *db), reason *why)
{
    if (!work) {
        return true;
    }
    sql *db = take_connection(in);
    if (!db) {
        return refuse_out_of_memory(why);
    }
    pthread_mutex_lock(&in->writing);
    if (in->group) {
        commit_group(in);
    }
    if (!db->handle) {
        connect_to(db, false);
    }
    if (!db->failed) {
        work(db);
    }
    pthread_mutex_unlock(&in->writing);
    return give_back(db, why);
}

void store_scrub(store *in)
{
    in->needs_scrub = true;
    store_tidy(in);
}

void store_tidy(store *in)
{
    reason ignored; /* there is a next time */
    if (!atomic_exchange(&in->needs_scrub, false)) {
        maintain(in, in->driver->tidy, &ignored);
    } else if (!maintain(in, in->driver->scrub, &ignored)) {
        in->needs_scrub = true;
    }
}

static bool connect_first(store *to, bool create, reason *why)
{
    sql *db = take_connection(to);
    if (!db) {
        return refuse_out_of_memory(why);
    }
    connect_to(db, create);
    return give_back(db, why);
}

/* The first look takes no lock, so that starting a replica does not stall the others, and a
 * database that is refused is never written to. */
static bool migrate(store *in, bool create, const char *const *migrations, reason *why)
{
    sql *db = store_read(in);
    bool is_current = schema_is_current(db, migrations, create);
    if (!store_end(db, why) || !maintain(in, in->driver->adopt, why)) {
        return false;
    }
    if (is_current) {
        return true;
    }
    db = store_write(in, STORE_EVERYTHING);
    schema_migrate(db, migrations);
    return store_end(db, why);
}

static bool is_postgres(const char *location)
{
    return strstr(location, "postgres://") == location ||
           strstr(location, "postgresql://") == location;
}

/* Reads and changes nothing in the database. */
static store *connect_store(const char *location, bool create, reason *why)
{
    /* libpq's other spelling would otherwise name a new SQLite file, one for each replica. */
    if (!is_postgres(location) &&
        (strstr(location, "://") || strstr(location, "host=") || strstr(location, "dbname="))) {
        refuse(why, REASON_UNREADABLE, "a store is a file's path or a postgres:// URL");
        return NULL;
    }
    store *opened = calloc(1, sizeof *opened);
    if (!opened || !(opened->location = strdup(location))) {
        free(opened);
        refuse_out_of_memory(why);
        return NULL;
    }
    opened->driver = is_postgres(location) ? &postgres_driver : &sqlite_driver;
    pthread_mutex_init(&opened->idle_lock, NULL);
    pthread_mutex_init(&opened->writing, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&opened->committed, &steady);
    pthread_condattr_destroy(&steady);
    if (!connect_first(opened, create, why)) {
        store_close(opened);
        return NULL;
    }
    return opened;
}

store *store_open_schema(const char *location, bool create, const char *const *migrations,
                         reason *why)
{
    store *opened = connect_store(location, create, why);
    if (opened && !migrate(opened, create, migrations, why)) {
        store_close(opened);
        return NULL;
    }
    return opened;
}

static bool copy_store(store *from, const char *path, reason *why)
{
    sql *db = store_read(from);
    schema_is_current(db, schema_migrations, false);
    if (!store_end(db, why)) {
        return false;
    }
    db = take_connection(from); /* the one that was just given back */
    from->driver->copy(db, path);
    return give_back(db, why);
}

bool store_copy(const char *location, const char *path, reason *why)
{
    if (is_postgres(location)) {
        return refuse(why, REASON_UNREADABLE, "a PostgreSQL store is backed up with pg_dump");
    }
    store *from = connect_store(location, false, why);
    bool worked = from && copy_store(from, path, why);
    store_close(from);
    return worked;
}

store *store_open(const char *location, bool create, reason *why)
{
    return store_open_schema(location, create, schema_migrations, why);
}

void store_close(store *from)
{
    if (!from) {
        return;
    }
    reason none;
    if (from->writer) {
        give_back(from->writer, &none);
    }
    while (from->idle) {
        sql *db = from->idle;
        from->idle = db->next_idle;
        sql_disconnect(db);
        free(db);
    }
    pthread_mutex_destroy(&from->idle_lock);
    pthread_mutex_destroy(&from->writing);
    pthread_cond_destroy(&from->committed);
    free(from->location);
    free(from);
}
