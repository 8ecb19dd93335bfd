/* Events are numbered from a row, not a sequence. A sequence lets 8 commit before 7, and a reader
 * who had seen 8 would never ask for 7; the row stays locked until 7 has committed. */
#include "server/store/events.h"

#include <string.h>

#define NUMBERED_BODY "'{\"id\":' || value || ',' || $2"

/* Takes the next number, and returns the body without its braces. */
static sql_value begin_event(sql *db, const char *body)
{
    size_t size = strlen(body);
    sql_do(db, "UPDATE counters SET value = value + 1 WHERE name = 'events'", NULL, 0);
    return size < 2 ? sql_null() : (sql_value){SQL_TEXT, .data = body + 1, .size = size - 2};
}

void events_insert(sql *db, const char *body, const char *player)
{
    sql_value members = begin_event(db, body);
    SQL_DO(db,
           "INSERT INTO events (id, player, body) SELECT value, $1, " NUMBERED_BODY " || '}'"
           " FROM counters WHERE name = 'events'",
           sql_text(player), members);
}

void events_insert_ranked(sql *db, const char *body, const ranking_offer *offer, bool was_first)
{
    sql_value members = begin_event(db, body);
    sql_value record_rank = sql_integer(offer->is_better && !was_first ? 1 : 0);
    SQL_DO(db,
           "INSERT INTO events (id, player, body, former_holder) SELECT value, $1, " NUMBERED_BODY
           " || ',\"rank\":' || first_rank || ',\"best\":' || $3 || ',\"record\":'"
           " || CASE WHEN first_rank = $4 THEN 'true}' ELSE 'false}' END,"
           " CASE WHEN first_rank = $4"
           " THEN (SELECT player FROM entries WHERE board = $5 ORDER BY place LIMIT 1) END"
           " FROM counters, (SELECT first_rank FROM runs WHERE id = $6 AND board || '' = $5"
           " UNION ALL SELECT first_rank FROM further_boards WHERE run = $6 AND board || '' = $5)"
           " AS ranked WHERE name = 'events'",
           sql_text(offer->player), members, sql_text(offer->is_better ? "true" : "false"),
           record_rank, sql_text(offer->board), sql_integer(place_run(&offer->offered)));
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
