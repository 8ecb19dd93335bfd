/* Runs statements: at once, with the next round trip, or ahead of when their rows are needed. */
#include "server/store/driver.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct sql_prefetched {
    const sql_statement *statement; /* NULL once it is used or out of date */
    XXH128_hash_t values;
    sql_rows rows;
    struct sql_prefetched *next;
} sql_prefetched;

sql_statement *sql_statement_of(sql *db, const char *text)
{
    if (db->failed) {
        return NULL;
    }
    size_t size = strlen(text);
    for (sql_statement *known = db->statements; known; known = known->next) {
        if (known->size == size && memcmp(known->text, text, size) == 0) {
            return known;
        }
    }
    sql_statement *statement = malloc(sizeof *statement);
    char *copy = strdup(text);
    if (!statement || !copy) {
        free(statement);
        free(copy);
        sql_fail(db, "out of memory");
        return NULL;
    }
    *statement = (sql_statement){
        .text = copy,
        .size = size,
        .number = db->statements ? db->statements->number + 1 : 1,
        .next = db->statements,
    };
    db->statements = statement;
    return statement;
}

static sql_statement *statement_for(sql *db, const char *text, size_t count)
{
    if (count > SQL_MAX_PARAMETERS) {
        sql_fail(db, "a statement has %zu parameters", count);
    }
    return sql_statement_of(db, text);
}

static XXH128_hash_t hash_values(const sql_value *values, size_t count)
{
    XXH128_hash_t parts[SQL_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < count; i++) {
        const sql_value *value = &values[i];
        parts[i] = value->data ? XXH3_128bits_withSeed(value->data, value->size, value->type)
                               : (XXH128_hash_t){(uint64_t)value->integer, value->type};
    }
    return XXH3_128bits(parts, count * sizeof *parts);
}

static void prefetch(sql *db, sql_statement *statement, const sql_value *values, size_t count)
{
    sql_prefetched *added = sql_allocate(db, sizeof *added);
    if (added) {
        *added = (sql_prefetched){statement, hash_values(values, count), .next = db->prefetched};
        db->prefetched = added;
        db->driver->send(db, statement, values, count, &added->rows);
    }
}

static sql_prefetched *find_prefetched(const sql *db, const sql_statement *statement,
                                       const sql_value *values, size_t count)
{
    for (sql_prefetched *known = db->prefetched; known; known = known->next) {
        if (known->statement == statement &&
            XXH128_isEqual(known->values, hash_values(values, count))) {
            return known;
        }
    }
    return NULL;
}

/* Forgets the prefetched queries that name the table which the statement writes, if it writes one.
 */
static void forget_outdated(sql *db, const char *text)
{
    static const char *const openings[] = {"INSERT INTO ", "UPDATE ", "DELETE FROM "};
    for (size_t i = 0; db->prefetched && i < sizeof openings / sizeof *openings; i++) {
        if (strncmp(text, openings[i], strlen(openings[i])) != 0) {
            continue;
        }
        const char *table = text + strlen(openings[i]);
        for (sql_prefetched *known = db->prefetched; known; known = known->next) {
            const char *query = known->statement ? known->statement->text : "";
            if (memmem(query, strlen(query), table, strcspn(table, " "))) {
                known->statement = NULL;
            }
        }
    }
}

sql_rows sql_query(sql *db, const char *text, const sql_value *values, size_t count)
{
    sql_statement *statement = statement_for(db, text, count);
    if (!statement) {
        return (sql_rows){0};
    }
    if (db->is_prefetching) {
        prefetch(db, statement, values, count);
        return (sql_rows){0};
    }
    forget_outdated(db, text);
    sql_prefetched *known = find_prefetched(db, statement, values, count);
    if (known) {
        known->statement = NULL;
    }
    sql_rows rows = known ? known->rows : db->driver->query(db, statement, values, count);
    return db->failed ? (sql_rows){0} : rows;
}

void sql_do(sql *db, const char *text, const sql_value *values, size_t count)
{
    bool is_void = db->is_prefetching || db->needs_whole_scope;
    sql_statement *statement = is_void ? NULL : statement_for(db, text, count);
    if (statement && db->driver->send) {
        forget_outdated(db, text);
        db->driver->send(db, statement, values, count, NULL);
    } else if (statement) {
        db->driver->query(db, statement, values, count);
    }
}

bool sql_begin_prefetch(sql *db)
{
    db->is_prefetching = !db->failed && db->driver->send;
    return db->is_prefetching;
}

void sql_end_prefetch(sql *db)
{
    db->is_prefetching = false;
    if (!db->failed) {
        db->driver->receive(db);
    }
}

void sql_end_prefetch_and_commit(sql *db)
{
    db->is_prefetching = false;
    db->is_committed = true;
    sql_do(db, "COMMIT", NULL, 0);
    sql_end_prefetch(db);
}

bool sql_is_prefetching(const sql *db)
{
    return db->is_prefetching;
}
