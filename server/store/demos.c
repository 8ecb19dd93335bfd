/* The statements on the table of demos. */
#include "server/store/demos.h"

void demos_insert(sql *db, int64_t run, bytes upload)
{
    SQL_DO(db, "INSERT INTO demos VALUES ($1, $2) ON CONFLICT DO NOTHING", sql_integer(run),
           sql_blob(upload.data, upload.size));
}

bytes demos_find(sql *db, int64_t run)
{
    const sql_value *row = SQL_ROW(db, "SELECT body FROM demos WHERE run = $1", sql_integer(run));
    return row ? (bytes){row->data, row->size} : (bytes){0};
}

id_list demos_unranked_before(sql *db, int64_t moment_ms, int64_t limit)
{
    return sql_ids(
        db, SQL(db, "SELECT id FROM runs WHERE unranked_at < $1 ORDER BY unranked_at LIMIT $2",
                sql_integer(moment_ms), sql_integer(limit)));
}

id_list demos_beaten_before(sql *db, int64_t moment_ms, int64_t limit)
{
    return sql_ids(db,
                   SQL(db, "SELECT id FROM runs WHERE beaten_at < $1 ORDER BY beaten_at LIMIT $2",
                       sql_integer(moment_ms), sql_integer(limit)));
}

void demos_expire_unranked(sql *db, int64_t run)
{
    if (SQL_ROW(db,
                "UPDATE runs SET unranked_at = NULL WHERE id = $1 AND unranked_at + 0 >= 0 "
                "RETURNING id",
                sql_integer(run))) {
        demos_delete(db, run);
    }
}

void demos_set_beaten(sql *db, int64_t run, bool beaten)
{
    SQL_DO(db, "UPDATE runs SET beaten_at = $2 WHERE id = $1", sql_integer(run),
           beaten ? sql_integer(sql_now_ms(db)) : sql_null());
}

void demos_delete(sql *db, int64_t run)
{
    SQL_DO(db, "DELETE FROM demos WHERE run = $1", sql_integer(run));
    SQL_DO(db, "DELETE FROM snapshots WHERE run = $1", sql_integer(run));
}
