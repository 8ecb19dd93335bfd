/* The statements on the tables of boards and series. */
#include "server/store/boards.h"

#include "server/store/ranking.h"
#include "server/store/sketches.h"

bool boards_find(sql *db, const char *name, stored_board *out)
{
    const sql_value *row =
        SQL_ROW(db,
                "SELECT settings, series, (SELECT settings FROM series WHERE name = boards.series)"
                " FROM boards WHERE name = $1",
                sql_text(name));
    if (row) {
        *out = (stored_board){row[0].data, row[1].data, row[2].data};
    }
    return row != NULL;
}

bool boards_insert(sql *db, const char *name, const char *series, const char *settings)
{
    bool is_new =
        SQL_ROW(db, "INSERT INTO boards VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING 1",
                sql_text(name), sql_text(settings), sql_text(series)) != NULL;
    if (is_new) {
        ranking_create(db, name);
    }
    return is_new;
}

void boards_update(sql *db, const char *name, const char *settings)
{
    SQL_DO(db, "UPDATE boards SET settings = $2 WHERE name = $1", sql_text(name),
           sql_text(settings));
}

text_list boards_after(sql *db, const char *after, int64_t limit)
{
    return sql_texts(db, SQL(db, "SELECT name FROM boards WHERE name > $1 ORDER BY name LIMIT $2",
                             sql_text(after), sql_integer(limit)));
}

text_list boards_of_series(sql *db, const char *series)
{
    if (!series) {
        return sql_texts(
            db,
            sql_query(db, "SELECT name FROM boards WHERE series IS NULL ORDER BY name", NULL, 0));
    }
    return sql_texts(
        db, SQL(db, "SELECT name FROM boards WHERE series = $1 ORDER BY name", sql_text(series)));
}

void boards_rename(sql *db, const char *name, const char *new_name)
{
    static const char *const changes[] = {
        "UPDATE boards SET name = $2 WHERE name = $1",
        "UPDATE runs SET board = $2 WHERE board = $1",
        "UPDATE further_boards SET board = $2 WHERE board = $1",
        "UPDATE entries SET board = $2 WHERE board = $1",
        "UPDATE spans SET board = $2 WHERE board = $1",
        "UPDATE tickets SET board = $2 WHERE board = $1",
        "UPDATE attempts SET board = $2 WHERE board = $1",
    };
    sql_be_patient(db);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        SQL_DO(db, changes[i], sql_text(name), sql_text(new_name));
    }
}

#define ITS_RUNS "(SELECT id FROM runs WHERE board = $1)"

void boards_delete(sql *db, const char *name)
{
    static const char *const changes[] = {
        "DELETE FROM further_boards WHERE board = $1",
        /* A run's next board becomes its own. Position 0 marks that row until it is deleted. */
        "UPDATE further_boards SET position = 0 WHERE run IN " ITS_RUNS " AND position ="
        " (SELECT min(position) FROM further_boards AS own WHERE own.run = further_boards.run)",
        "UPDATE runs SET (board, first_rank, first_best) = (SELECT board, first_rank, first_best"
        " FROM further_boards WHERE run = id AND position = 0)"
        " WHERE board = $1 AND EXISTS (SELECT 1 FROM further_boards WHERE run = id)",
        "DELETE FROM further_boards WHERE position = 0 AND board IN (SELECT name FROM boards"
        " WHERE series = (SELECT series FROM boards WHERE name = $1))",
        "DELETE FROM leases WHERE run IN " ITS_RUNS,
        "DELETE FROM demos WHERE run IN " ITS_RUNS,
        "DELETE FROM snapshots WHERE run IN " ITS_RUNS,
        "DELETE FROM runs WHERE board = $1",
        "DELETE FROM entries WHERE board = $1",
        "DELETE FROM spans WHERE board = $1",
        "DELETE FROM outages WHERE ticket IN (SELECT hash FROM tickets WHERE board = $1)",
        "DELETE FROM tickets WHERE board = $1",
        "DELETE FROM attempts WHERE board = $1",
        "DELETE FROM boards WHERE name = $1",
    };
    sql_be_patient(db);
    sketches_forget_all(
        db, SQL(db,
                "SELECT run FROM sketches WHERE run IN " ITS_RUNS " AND NOT EXISTS"
                " (SELECT 1 FROM further_boards WHERE further_boards.run = sketches.run)",
                sql_text(name)));
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        SQL_DO(db, changes[i], sql_text(name));
    }
}

const char *series_find(sql *db, const char *name)
{
    const sql_value *row =
        SQL_ROW(db, "SELECT settings FROM series WHERE name = $1", sql_text(name));
    return row ? row->data : NULL;
}

void series_put(sql *db, const char *name, const char *settings)
{
    SQL_DO(db, "INSERT INTO series VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET settings = $2",
           sql_text(name), sql_text(settings));
}

text_list series_after(sql *db, const char *after, int64_t limit)
{
    return sql_texts(db, SQL(db, "SELECT name FROM series WHERE name > $1 ORDER BY name LIMIT $2",
                             sql_text(after), sql_integer(limit)));
}

void series_delete(sql *db, const char *name)
{
    sql_be_patient(db);
    SQL_DO(db,
           "DELETE FROM further_boards WHERE board IN (SELECT name FROM boards WHERE series = $1)",
           sql_text(name));
    SQL_DO(db, "UPDATE boards SET series = NULL WHERE series = $1", sql_text(name));
    SQL_DO(db, "DELETE FROM series_levels WHERE series = $1", sql_text(name));
    SQL_DO(db, "DELETE FROM series WHERE name = $1", sql_text(name));
}

#define SELECT_LEVELS "SELECT slug, level, level_hash, edition FROM series_levels WHERE series = $1"

static series_level_list read_levels(sql *db, sql_rows rows)
{
    series_level *levels = sql_allocate_items(db, &rows, sizeof *levels);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        levels[i] = (series_level){row[0].data, row[1].data, row[2].data, row[3].integer};
    }
    return (series_level_list){levels, rows.count};
}

series_level_list series_levels_list(sql *db, const char *series)
{
    return read_levels(db, SQL(db, SELECT_LEVELS " ORDER BY slug", sql_text(series)));
}

const series_level *series_levels_find(sql *db, const char *series, const char *slug)
{
    return read_levels(db,
                       SQL(db, SELECT_LEVELS " AND slug = $2", sql_text(series), sql_text(slug)))
        .levels;
}

void series_levels_put(sql *db, const char *series, const series_level *pinned)
{
    SQL_DO(db,
           "INSERT INTO series_levels VALUES ($1, $2, $3, $4, $5) ON CONFLICT (series, slug)"
           " DO UPDATE SET level_hash = $4, edition = $5 WHERE series_levels.edition < $5",
           sql_text(series), sql_text(pinned->slug), sql_text(pinned->level),
           sql_text(pinned->level_hash), sql_integer(pinned->edition));
}
