/* A place never moves back, so a replica that has lost its hold cannot undo another's work. */
#include "server/store/webhooks.h"

#include <string.h>

static sql_value key_of(const char *name)
{
    return sql_blob(name, strlen(name));
}

static int64_t newest_event(sql *db)
{
    return SQL_NUMBER(db, "SELECT value FROM counters WHERE name = $1", sql_text("events"));
}

void webhooks_insert(sql *db, const char *name)
{
    SQL(db,
        "INSERT INTO webhooks (endpoint, delivered, holder, held_until) VALUES ($1, $2, '', 0)"
        " ON CONFLICT DO NOTHING",
        key_of(name), sql_integer(newest_event(db)));
}

webhook_place webhooks_find(sql *db, const char *name, const char *holder)
{
    const sql_value *row = SQL_ROW(
        db, "SELECT delivered, holder, held_until FROM webhooks WHERE endpoint = $1", key_of(name));
    if (!row) {
        return (webhook_place){0};
    }
    return (webhook_place){
        .delivered = row[0].integer,
        .newest = newest_event(db),
        .is_held = strcmp(row[1].data, holder) != 0 && row[2].integer > sql_now_ms(db),
    };
}

bool webhooks_hold(sql *db, const char *name, const char *holder, int64_t delivered,
                   int64_t hold_ms)
{
    return SQL_ROW(db,
                   "UPDATE webhooks SET holder = $2, held_until = $4,"
                   " delivered = CASE WHEN delivered < $3 THEN $3 ELSE delivered END"
                   " WHERE endpoint = $1 AND (holder = $2 OR held_until <= $5) RETURNING delivered",
                   key_of(name), sql_text(holder), sql_integer(delivered),
                   sql_integer(sql_now_ms(db) + hold_ms), sql_integer(sql_now_ms(db))) != NULL;
}
