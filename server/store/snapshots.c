/* The statements on the table of snapshots. */
#include "server/store/snapshots.h"

bool snapshots_insert(sql *db, int64_t run, const stored_snapshot *added)
{
    if (!SQL_ROW(db, "SELECT run FROM demos WHERE run = $1", sql_integer(run))) {
        return false;
    }
    SQL(db,
        "INSERT INTO snapshots (run, hash, comparison, game, game_version, field, kind)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7)",
        sql_integer(run), sql_blob(added->hash.data, added->hash.size), sql_text(added->comparison),
        sql_text(added->game), sql_text(added->game_version), sql_text(added->field),
        sql_text(added->kind));
    return true;
}

bool snapshots_find(sql *db, int64_t run, stored_snapshot *out)
{
    const sql_value *row = SQL_ROW(
        db,
        "SELECT hash, comparison, game, game_version, field, kind FROM snapshots WHERE run = $1",
        sql_integer(run));
    if (row) {
        *out = (stored_snapshot){{row[0].data, row[0].size},
                                 row[1].data,
                                 row[2].data,
                                 row[3].data,
                                 row[4].data,
                                 row[5].data};
    }
    return row != NULL;
}

desync_list snapshots_group(sql *db, const char *game, int64_t limit)
{
    sql_rows rows = SQL(db,
                        "SELECT s.game, s.game_version, s.field, s.kind, NULLIF(r.platform, ''),"
                        " NULLIF(r.build_stamp, ''), COUNT(*), COUNT(DISTINCT r.player), MAX(r.id)"
                        " FROM snapshots s JOIN runs r ON r.id = s.run WHERE $1 = '' OR s.game = $1"
                        " GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 7 DESC, 9 DESC LIMIT $2",
                        sql_text(game ? game : ""), sql_integer(limit));
    desync_group *groups = sql_allocate_items(db, &rows, sizeof *groups);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        groups[i] =
            (desync_group){row[0].data, row[1].data,    row[2].data,    row[3].data,   row[4].data,
                           row[5].data, row[6].integer, row[7].integer, row[8].integer};
    }
    return (desync_list){groups, rows.count};
}
