/* The statements on the audit trail. */
#include "server/store/audit.h"

#define SELECT_ACTIONS "SELECT action, done_by, note, run, board, player, id, done_at FROM audit"

void audit_insert(sql *db, const audit_action *done)
{
    SQL_DO(db,
           "INSERT INTO audit (done_at, done_by, action, run, board, player, note)"
           " VALUES ($1, $2, $3, $4, $5, $6, $7)",
           sql_integer(sql_now_ms(db)), sql_text(done->author.by), sql_text(done->action),
           sql_integer(done->run), sql_text(done->board), sql_text(done->player),
           sql_text(done->author.note));
}

audit_list audit_after(sql *db, int64_t after, bool newest_first, int64_t limit)
{
    sql_rows rows =
        SQL(db,
            newest_first ? SELECT_ACTIONS " WHERE id < $1 ORDER BY id DESC LIMIT $2"
                         : SELECT_ACTIONS " WHERE id > $1 ORDER BY id LIMIT $2",
            sql_integer(newest_first && after == 0 ? INT64_MAX : after), sql_integer(limit));
    audit_action *actions = sql_allocate_items(db, &rows, sizeof *actions);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        actions[i] = (audit_action){row[0].data,    {row[1].data, row[2].data},
                                    row[3].integer, row[4].data,
                                    row[5].data,    row[6].integer,
                                    row[7].integer};
    }
    return (audit_list){actions, rows.count};
}
