/* Events are numbered from a row, not a sequence. A sequence lets 8 commit before 7, and a reader
 * who had seen 8 would never ask for 7; the row stays locked until 7 has committed. */
#include "server/store/events.h"

void events_insert(sql *db, const stored_event *event, const char *player)
{
    sql_do(db, "UPDATE counters SET value = value + 1 WHERE name = 'events'", NULL, 0);
    SQL_DO(db,
           "INSERT INTO events (id, player, body, former_holder)"
           " SELECT value, $1, '{\"id\":' || value || ',' || substr($2, 2), $3"
           " FROM counters WHERE name = 'events'",
           sql_text(player), sql_text(event->body), sql_text(event->former_holder));
}

event_list events_after(sql *db, int64_t after, int64_t limit)
{
    sql_rows rows =
        SQL(db, "SELECT id, body, former_holder FROM events WHERE id > $1 ORDER BY id LIMIT $2",
            sql_integer(after), sql_integer(limit));
    stored_event *events = sql_allocate_items(db, &rows, sizeof *events);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        events[i] = (stored_event){row[0].integer, row[1].data, row[2].data};
    }
    return (event_list){events, rows.count};
}
