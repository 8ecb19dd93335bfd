/* The statements on the tables of runs and demos. */
#include "server/store/runs.h"

#include <string.h>

#define SELECT_RUNS                                                                            \
    "SELECT id, board, player, demo_hash, received_at, ticket, ticket_seed, ticket_issued_at," \
    " outcome, verdict, place, first_rank, first_best FROM runs"

static stored_run read_run(const sql_value *row)
{
    stored_run run = {
        .id = row[0].integer,
        .board = row[1].data,
        .player = row[2].data,
        .demo_hash = row[3].data,
        .received_at_ms = row[4].integer,
        .has_ticket = row[5].size == SECRET_HASH_SIZE,
        .ticket_seed = (uint32_t)row[6].integer,
        .ticket_issued_at_ms = row[7].integer,
        .outcome = row[8].data,
        .verdict = row[9].data,
        .first_rank = row[11].integer,
        .first_best = row[12].integer != 0,
    };
    if (run.has_ticket) {
        memcpy(run.ticket.bytes, row[5].data, SECRET_HASH_SIZE);
    }
    run.ranks = place_from_cell(&row[10], &run.place);
    return run;
}

static run_list read_runs(sql *db, sql_rows rows)
{
    stored_run *runs = sql_allocate_items(db, &rows, sizeof *runs);
    for (size_t i = 0; i < rows.count; i++) {
        runs[i] = read_run(sql_row(rows, i));
    }
    return (run_list){runs, rows.count};
}

int64_t runs_insert(sql *db, const stored_run *added, bytes upload)
{
    int64_t id = SQL_NUMBER(
        db,
        "INSERT INTO runs (board, player, demo_hash, received_at, ticket, ticket_seed,"
        " ticket_issued_at, outcome) VALUES ($1, $2, $3, $4, $5, $6, $7, 'pending') RETURNING id",
        sql_text(added->board), sql_text(added->player), sql_text(added->demo_hash),
        sql_integer(added->received_at_ms), sql_hash(added->has_ticket ? &added->ticket : NULL),
        sql_integer(added->ticket_seed), sql_integer(added->ticket_issued_at_ms));
    SQL(db, "INSERT INTO demos VALUES ($1, $2)", sql_integer(id),
        sql_blob(upload.data, upload.size));
    return id;
}

void runs_set_verdict(sql *db, int64_t id, const stored_verdict *given)
{
    SQL(db,
        "UPDATE runs SET outcome = $2, verdict = $3, platform = $4, build_stamp = $5,"
        " fingerprint = $6, place = $7, unranked_at = $8, first_rank = NULL WHERE id = $1",
        sql_integer(id), sql_text(given->outcome), sql_text(given->json), sql_text(given->platform),
        sql_text(given->build_stamp), sql_text(given->fingerprint), sql_place(given->place),
        given->place ? sql_null() : sql_integer(sql_now_ms(db)));
}

void runs_set_first_rank(sql *db, int64_t id, int64_t rank, bool best)
{
    SQL(db, "UPDATE runs SET first_rank = $2, first_best = $3 WHERE id = $1", sql_integer(id),
        sql_integer(rank), sql_integer(best));
}

void runs_delete(sql *db, int64_t id)
{
    SQL(db, "DELETE FROM leases WHERE run = $1", sql_integer(id));
    SQL(db, "DELETE FROM runs WHERE id = $1", sql_integer(id));
    SQL(db, "DELETE FROM demos WHERE run = $1", sql_integer(id));
}

bool runs_find(sql *db, int64_t id, stored_run *out)
{
    const sql_value *row = SQL_ROW(db, SELECT_RUNS " WHERE id = $1", sql_integer(id));
    if (row) {
        *out = read_run(row);
    }
    return row != NULL;
}

/* The column that leaves the fewest runs to look through. Most runs are verified. */
static const char *leading_column(const run_filter *filter)
{
    if (filter->player) {
        return "player";
    }
    return filter->outcome && strcmp(filter->outcome, "verified") != 0 ? "outcome" : "board";
}

/* Left to choose, a planner walks a whole board in order to find one player's runs. So only the
 * leading filter names a bare column; the others are expressions, which no index serves. */
run_list runs_list(sql *db, const run_filter *filter, int64_t after, int64_t limit)
{
    const struct {
        const char *column;
        const char *value;
    } conditions[] = {
        {"board", filter->board},
        {"player", filter->player},
        {"outcome", filter->outcome},
        {"platform", filter->platform},
        {"build_stamp", filter->build_stamp},
    };
    const char *leader = leading_column(filter);
    const char *id = filter->player ? "id + 0" : "id";
    sql_value values[SQL_MAX_PARAMETERS] = {sql_integer(after), sql_integer(limit)};
    size_t count = 2;
    buffer text = {0};
    buffer_printf(&text, SELECT_RUNS " WHERE %s > $1", id);
    for (size_t i = 0; i < sizeof conditions / sizeof *conditions; i++) {
        if (conditions[i].value) {
            values[count++] = sql_text(conditions[i].value);
            buffer_printf(&text, " AND %s%s = $%zu", conditions[i].column,
                          strcmp(conditions[i].column, leader) == 0 ? "" : " || ''", count);
        }
    }
    buffer_printf(&text, " ORDER BY %s LIMIT $2", id);
    sql_rows rows = sql_query(db, sql_buffer(db, &text).data, values, count);
    buffer_free(&text);
    return read_runs(db, rows);
}

run_list runs_with_demo(sql *db, const char *board_name, const char *player, const char *demo_hash)
{
    return read_runs(db, SQL(db,
                             SELECT_RUNS " WHERE demo_hash = $1 AND board = $2 AND player = $3"
                                         " AND outcome <> 'error'",
                             sql_text(demo_hash), sql_text(board_name), sql_text(player)));
}

run_list runs_with_ticket(sql *db, const secret_hash *ticket_hash)
{
    return read_runs(db, SQL(db, SELECT_RUNS " WHERE ticket = $1", sql_hash(ticket_hash)));
}

bool runs_have_original(sql *db, const stored_run *run, const char *fingerprint, int64_t before)
{
    return SQL_ROW(db,
                   "SELECT 1 FROM runs WHERE fingerprint = $1 AND board = $2"
                   " AND place IS NOT NULL AND player <> $3 AND id + 0 < $4 LIMIT 1",
                   sql_text(fingerprint), sql_text(run->board), sql_text(run->player),
                   sql_integer(before)) != NULL;
}

place_list runs_best_places(sql *db, const char *board_name, const char *player, size_t limit)
{
    sql_rows rows =
        SQL(db,
            "SELECT place FROM runs WHERE player = $1 AND board = $2 AND place IS NOT NULL"
            " ORDER BY place LIMIT $3",
            sql_text(player), sql_text(board_name), sql_integer((int64_t)limit));
    place *places = sql_allocate_items(db, &rows, sizeof *places);
    for (size_t i = 0; i < rows.count; i++) {
        place_from_cell(sql_row(rows, i), &places[i]);
    }
    return (place_list){places, rows.count};
}

bool runs_hold_board(sql *db, const char *board_name)
{
    return SQL_ROW(db,
                   "SELECT 1 FROM runs WHERE board = $1"
                   " AND (place IS NOT NULL OR verdict IS NULL) ORDER BY id LIMIT 1",
                   sql_text(board_name)) != NULL;
}

bytes demos_find(sql *db, int64_t run)
{
    const sql_value *row = SQL_ROW(db, "SELECT body FROM demos WHERE run = $1", sql_integer(run));
    return row ? (bytes){row->data, row->size} : (bytes){0};
}

id_list demos_expired(sql *db, int64_t before_ms, int64_t limit)
{
    return sql_ids(
        db, SQL(db, "SELECT id FROM runs WHERE unranked_at < $1 ORDER BY unranked_at LIMIT $2",
                sql_integer(before_ms), sql_integer(limit)));
}

void demos_expire(sql *db, int64_t run)
{
    if (SQL_ROW(db,
                "UPDATE runs SET unranked_at = NULL WHERE id = $1 AND place IS NULL RETURNING id",
                sql_integer(run))) {
        SQL(db, "DELETE FROM demos WHERE run = $1", sql_integer(run));
    }
}
