/* An outage of the whole service has an empty `ticket`. */
#include "server/store/outages.h"

static sql_value whole_service(void)
{
    return sql_blob("", 0);
}

outage_list outages_since(sql *db, const secret_hash *ticket_hash, int64_t moment_ms)
{
    sql_rows rows = SQL(db,
                        "SELECT starts_at, ends_at, grace FROM outages"
                        " WHERE ticket IN ($1, $2) AND ends_at >= $3 ORDER BY starts_at",
                        whole_service(), sql_hash(ticket_hash), sql_integer(moment_ms));
    outage *outages = sql_allocate_items(db, &rows, sizeof *outages);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        outages[i] = (outage){row[0].integer, row[1].integer, row[2].integer};
    }
    return (outage_list){outages, rows.count};
}

void outages_add_silence(sql *db, int64_t grace_ms)
{
    int64_t alive_at_ms =
        SQL_NUMBER(db, "SELECT value FROM counters WHERE name = $1", sql_text("alive_at"));
    SQL_DO(db, "INSERT INTO outages VALUES ($1, $2, $3, $4)", whole_service(),
           sql_integer(alive_at_ms), sql_integer(sql_now_ms(db)), sql_integer(grace_ms));
}

void outages_delete_after(sql *db, int64_t moment_ms)
{
    SQL_DO(db, "DELETE FROM outages WHERE ticket = $1 AND ends_at > $2", whole_service(),
           sql_integer(moment_ms));
}

void outages_add_for_ticket(sql *db, const secret_hash *ticket_hash, const outage *added)
{
    sql_value hash = sql_hash(ticket_hash);
    sql_value starts_at = sql_integer(added->starts_at_ms);
    sql_value ends_at = sql_integer(added->ends_at_ms);
    if (!SQL_ROW(db, "SELECT 1 FROM tickets WHERE hash = $1 AND spent <> 1", hash)) {
        return;
    }
    if (!SQL_ROW(db,
                 "UPDATE outages SET ends_at = $3 WHERE ticket = $1 AND ends_at <= $3"
                 " AND $2 BETWEEN starts_at AND ends_at + grace RETURNING 1",
                 hash, starts_at, ends_at)) {
        SQL_DO(db, "INSERT INTO outages VALUES ($1, $2, $3, $4)", hash, starts_at, ends_at,
               sql_integer(added->grace_ms));
    }
}

bool outages_matter(sql *db)
{
    const char *text = "SELECT 1 FROM counters WHERE name = 'alive_at' AND"
                       " (value < (SELECT value FROM counters WHERE name = 'last_close')"
                       " OR (SELECT min(expires_at) FROM tickets WHERE spent = 0) IS NOT NULL)";
    return sql_query(db, text, NULL, 0).count > 0;
}

static void raise_counter(sql *db, const char *name, int64_t value)
{
    SQL_DO(db, "UPDATE counters SET value = $2 WHERE name = $1 AND value < $2", sql_text(name),
           sql_integer(value));
}

void outages_note_close(sql *db, int64_t closes_at_ms)
{
    if (closes_at_ms > sql_now_ms(db)) {
        raise_counter(db, "last_close", closes_at_ms);
    }
}

void outages_note_alive(sql *db)
{
    raise_counter(db, "alive_at", sql_now_ms(db));
}
