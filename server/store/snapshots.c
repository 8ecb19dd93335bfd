/* The statements on the table of snapshots. */
#include "server/store/snapshots.h"

bool snapshots_insert(sql *db, int64_t run, const stored_snapshot *added)
{
    if (!SQL_ROW(db, "SELECT run FROM demos WHERE run = $1", sql_integer(run))) {
        return false;
    }
    SQL(db,
        "INSERT INTO snapshots (run, hash, comparison, field, kind) VALUES ($1, $2, $3, $4, $5)",
        sql_integer(run), sql_blob(added->hash.data, added->hash.size), sql_text(added->comparison),
        sql_text(added->field), sql_text(added->kind));
    return true;
}

bool snapshots_find(sql *db, int64_t run, stored_snapshot *out)
{
    const sql_value *row = SQL_ROW(
        db, "SELECT hash, comparison, field, kind FROM snapshots WHERE run = $1", sql_integer(run));
    if (row) {
        *out = (stored_snapshot){{row[0].data, row[0].size}, row[1].data, row[2].data, row[3].data};
    }
    return row != NULL;
}

/* A run's game and version are only in its verdict. PostgreSQL refuses all of a JSON text for one
 * \u0000, which a game's result may hold, so there only the wanted string is parsed. */
#define SQLITE_LABEL(key) "json_extract(verdict, '$." key "')"
#define POSTGRES_LABEL(key) \
    "(substring(verdict FROM $$\"" key "\":(\"(?:[^\"\\\\]|\\\\.)*\")$$)::json #>> '{}')"

/* The condition on the runs is that of the index runs_by_divergence, word for word. */
#define GROUP_DESYNCS(game, version)                                                      \
    "SELECT " game ", " version ", field, coalesce(kind, 'other'), NULLIF(platform, '')," \
    " NULLIF(build_stamp, ''), CASE WHEN run > 0 THEN 1 ELSE 0 END, COUNT(*),"            \
    " COUNT(DISTINCT player), MAX(id) FROM runs LEFT JOIN snapshots ON run = id"          \
    " WHERE outcome = 'diverged' AND (unranked_at IS NOT NULL OR lost_rank = 1)"          \
    " AND ($1 = '' OR " game " = $1)"                                                     \
    " GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 8 DESC, 10 DESC LIMIT $2"

desync_list snapshots_group(sql *db, const char *game, int64_t limit)
{
    const char *query = sql_is_postgres(db)
                            ? GROUP_DESYNCS(POSTGRES_LABEL("game"), POSTGRES_LABEL("gameVersion"))
                            : GROUP_DESYNCS(SQLITE_LABEL("game"), SQLITE_LABEL("gameVersion"));
    sql_rows rows = SQL(db, query, sql_text(game ? game : ""), sql_integer(limit));
    desync_group *groups = sql_allocate_items(db, &rows, sizeof *groups);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        groups[i] = (desync_group){.game = row[0].data,
                                   .game_version = row[1].data,
                                   .field = row[2].data,
                                   .kind = row[3].data,
                                   .platform = row[4].data,
                                   .build_stamp = row[5].data,
                                   .has_snapshot = row[6].integer != 0,
                                   .runs = row[7].integer,
                                   .players = row[8].integer,
                                   .latest_run = row[9].integer};
    }
    return (desync_list){groups, rows.count};
}
