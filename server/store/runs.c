/* The statements on the table of runs. */
#include "server/store/runs.h"

#include "proto/json/write.h"
#include "server/store/rank_sql.h"
#include "server/store/sketches.h"

#include <string.h>

#define RUN_COLUMNS                                                                               \
    "id, runs.board, runs.player, demo_hash, received_at, ticket, ticket_seed, ticket_issued_at," \
    " outcome, verdict, place, runs.first_rank, runs.first_best, series, vouched, deadline_at,"   \
    " inputs_fingerprint, effects_fingerprint, fingerprint, excused, refunded, lost_rank,"        \
    " standing, held_for, note, similar_run, similar_thousandths,"                                \
    " (SELECT name FROM accounts WHERE accounts.player = runs.player)"
#define SELECT_RUNS "SELECT " RUN_COLUMNS " FROM runs"

const char *const standing_names[STANDING_COUNT] = {"ranked", "held", "hidden"};

static run_standing read_standing(const char *name)
{
    if (!name) {
        return STANDING_RANKED;
    }
    return strcmp(name, standing_names[STANDING_HELD]) == 0 ? STANDING_HELD : STANDING_HIDDEN;
}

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
        .series = row[13].data,
        .vouched = row[14].integer != 0,
        .deadline_ms = row[15].integer,
        .fingerprints = {row[16].data, row[17].data, row[18].data},
        .excused_ms = row[19].integer,
        .refunded = row[20].integer != 0,
        .lost_rank = row[21].integer != 0,
        .review = {read_standing(row[22].data), (unsigned)row[23].integer, row[24].data,
                   row[25].integer, row[26].integer},
        .name = row[27].data,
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

/* SQLite has one writer, so the number after the highest that was ever used is free. */
int64_t runs_take_id(sql *db)
{
    const char *text =
        sql_is_postgres(db)
            ? "SELECT nextval('runs_id_seq')"
            : "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'runs'";
    return sql_number(sql_query(db, text, NULL, 0));
}

int64_t runs_insert(sql *db, const stored_run *added, const run_boards *on)
{
    int64_t id = runs_take_id(db);
    SQL_DO(db,
           "INSERT INTO runs (id, board, series, player, demo_hash, received_at, vouched, ticket,"
           " ticket_seed, ticket_issued_at, deadline_at, outcome)"
           " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'pending')",
           sql_integer(id), sql_text(added->board), sql_text(added->series),
           sql_text(added->player), sql_text(added->demo_hash), sql_integer(added->received_at_ms),
           sql_integer(added->vouched), sql_hash(added->has_ticket ? &added->ticket : NULL),
           sql_integer(added->ticket_seed), sql_integer(added->ticket_issued_at_ms),
           sql_integer(added->deadline_ms));
    for (size_t i = 1; i < on->count; i++) {
        SQL_DO(db,
               "INSERT INTO further_boards (run, position, board, player) VALUES ($1, $2, $3, $4)",
               sql_integer(id), sql_integer((int64_t)i), sql_text(on->boards[i].name),
               sql_text(added->player));
    }
    return id;
}

#define OWN_RANK OFFER_RANK("$20", "$21", "$22", "$23", "$24", "$25")
#define FURTHER_RANK OFFER_RANK("$4", "$5", "$6", "$7", "$8", "$9")

void runs_set_verdict(sql *db, const stored_run *run, const stored_verdict *given)
{
    const ranking_offer *offers = given->offers;
    const run_review *review = given->review;
    sql_value id = sql_integer(run->id);
    sql_value now = sql_integer(sql_now_ms(db));
    SQL_DO(db,
           "UPDATE runs SET outcome = $2, verdict = $3, platform = $4, build_stamp = $5,"
           " inputs_fingerprint = $6, effects_fingerprint = $7, excused = $8, refunded = $9,"
           " lost_rank = $10, place = $11, unranked_at = $12, beaten_at = $13, first_best = $14,"
           " standing = $15, held_for = $16, note = $17, similar_run = $18,"
           " similar_thousandths = $19, first_rank = " OWN_RANK " WHERE id = $1",
           id, sql_text(given->outcome), sql_text(given->json), sql_text(given->platform),
           sql_text(given->build_stamp), sql_text(given->fingerprints.inputs),
           sql_text(given->fingerprints.effects), sql_integer(given->excused_ms),
           sql_integer(given->refunded), sql_integer(given->lost_rank), sql_place(given->place),
           given->place || given->lost_rank ? sql_null() : now,
           given->place && !offers[0].is_better ? now : sql_null(),
           sql_integer(offers[0].is_better),
           sql_text(review->standing == STANDING_RANKED ? NULL : standing_names[review->standing]),
           sql_integer(review->held_for), sql_text(review->note), sql_integer(review->similar_run),
           sql_integer(review->similar_thousandths), OFFER_VALUES(&offers[0]));
    for (size_t i = 1; i < given->boards->count; i++) {
        SQL_DO(db,
               "UPDATE further_boards SET first_best = $3, first_rank = " FURTHER_RANK
               " WHERE run = $1 AND board || '' = $2",
               id, sql_text(given->boards->boards[i].name), sql_integer(offers[i].is_better),
               OFFER_VALUES(&offers[i]));
    }
    if (run->verdict) {
        SQL_DO(db, "DELETE FROM snapshots WHERE run = $1", id);
    }
}

void runs_set_fingerprints(sql *db, int64_t id, const run_fingerprints *fingerprints)
{
    SQL_DO(db, "UPDATE runs SET inputs_fingerprint = $2, effects_fingerprint = $3 WHERE id = $1",
           sql_integer(id), sql_text(fingerprints->inputs), sql_text(fingerprints->effects));
}

void runs_set_review(sql *db, int64_t id, const run_review *review)
{
    SQL_DO(db,
           "UPDATE runs SET note = $2, similar_run = $3, similar_thousandths = $4 WHERE id = $1",
           sql_integer(id), sql_text(review->note), sql_integer(review->similar_run),
           sql_integer(review->similar_thousandths));
}

void runs_reopen(sql *db, int64_t id)
{
    SQL_DO(db,
           "UPDATE runs SET outcome = 'pending', verdict = NULL, unranked_at = NULL, refunded = 0"
           " WHERE id = $1",
           sql_integer(id));
}

void runs_delete(sql *db, int64_t id)
{
    static const char *const deletions[] = {
        "DELETE FROM leases WHERE run = $1",         "DELETE FROM runs WHERE id = $1",
        "DELETE FROM further_boards WHERE run = $1", "DELETE FROM demos WHERE run = $1",
        "DELETE FROM snapshots WHERE run = $1",
    };
    for (size_t i = 0; i < sizeof deletions / sizeof *deletions; i++) {
        SQL_DO(db, deletions[i], sql_integer(id));
    }
    sketches_forget(db, id);
}

bool runs_find(sql *db, int64_t id, stored_run *out)
{
    const sql_value *row = SQL_ROW(db, SELECT_RUNS " WHERE id = $1", sql_integer(id));
    if (row) {
        *out = read_run(row);
    }
    return row != NULL;
}

run_boards runs_boards(sql *db, const stored_run *run)
{
    run_boards on = {1, {{run->board, run->first_rank, run->first_best}}};
    if (!run->series) {
        return on;
    }
    sql_rows rows = SQL(db,
                        "SELECT board, first_rank, first_best FROM further_boards"
                        " WHERE run = $1 ORDER BY position",
                        sql_integer(run->id));
    for (size_t i = 0; i < rows.count && on.count < RUN_MOST_BOARDS; i++) {
        const sql_value *row = sql_row(rows, i);
        on.boards[on.count++] =
            (struct run_board){row[0].data, row[1].integer, row[2].integer != 0};
    }
    return on;
}

/* The filter that leaves the fewest runs to look through. Most runs are verified. */
static const char *const *leading_filter(const run_filter *filter)
{
    if (filter->player) {
        return &filter->player;
    }
    if (filter->standing && strcmp(filter->standing, standing_names[STANDING_RANKED]) != 0) {
        return &filter->standing;
    }
    return filter->outcome && strcmp(filter->outcome, "verified") != 0 ? &filter->outcome
                                                                       : &filter->board;
}

/* Appends a query for the runs that pass, by their own board or by their further ones, and sets
 * its parameters from the third on. Returns how many parameters there are.
 *
 * Left to choose, a planner walks a whole board in order to find one player's runs. So only the
 * leading filter names a bare column; the others are expressions, which no index serves. */
static size_t append_listing(buffer *text, const run_filter *filter, bool by_further_board,
                             sql_value *values)
{
    const char *const *leader = leading_filter(filter);
    const struct {
        const char *column;
        const char *const *value;
    } conditions[] = {
        {by_further_board ? "further_boards.board" : "board", &filter->board},
        {"runs.player", &filter->player},
        {"outcome", &filter->outcome},
        {"platform", &filter->platform},
        {"build_stamp", &filter->build_stamp},
        {leader == &filter->standing ? "standing" : "coalesce(standing, 'ranked')",
         &filter->standing},
    };
    const char *id = by_further_board && leader == &filter->board ? "run" : "id";
    const char *unindexed = filter->player ? " + 0" : "";
    size_t count = 2;
    buffer_printf(text, "SELECT * FROM (" SELECT_RUNS "%s WHERE %s%s %s $1",
                  by_further_board ? " JOIN further_boards ON run = id" : "", id, unindexed,
                  filter->newest_first ? "<" : ">");
    for (size_t i = 0; i < sizeof conditions / sizeof *conditions; i++) {
        if (*conditions[i].value) {
            values[count++] = sql_text(*conditions[i].value);
            buffer_printf(text, " AND %s%s = $%zu", conditions[i].column,
                          conditions[i].value == leader ? "" : " || ''", count);
        }
    }
    buffer_append_text(text, filter->standing ? " AND place IS NOT NULL" : "");
    buffer_printf(text, " ORDER BY %s%s%s LIMIT $2) AS listed", id, unindexed,
                  filter->newest_first ? " DESC" : "");
    return count;
}

run_list runs_list(sql *db, const run_filter *filter, int64_t after, int64_t limit)
{
    after = filter->newest_first && after == 0 ? INT64_MAX : after;
    sql_value values[SQL_MAX_PARAMETERS] = {sql_integer(after), sql_integer(limit)};
    buffer text = {0};
    size_t count = append_listing(&text, filter, false, values);
    if (filter->board) {
        buffer_append_text(&text, " UNION ALL ");
        append_listing(&text, filter, true, values);
    }
    buffer_printf(&text, " ORDER BY 1%s LIMIT $2", filter->newest_first ? " DESC" : "");
    sql_rows rows = sql_query(db, sql_buffer(db, &text).data, values, count);
    buffer_free(&text);
    return read_runs(db, rows);
}

run_list runs_with_demo(sql *db, const char *board_name, const char *player, const char *demo_hash)
{
    return read_runs(db, SQL(db,
                             SELECT_RUNS " WHERE demo_hash = $1 AND board || '' = $2"
                                         " AND player || '' = $3 ORDER BY id + 0",
                             sql_text(demo_hash), sql_text(board_name), sql_text(player)));
}

/* clang-format off */
#define SELECT_ALIKE \
    "SELECT " RUN_COLUMNS ", (SELECT 1 FROM entries WHERE entries.player = runs.player LIMIT 1)" \
    " FROM runs WHERE "
#define RIVAL_RUNS(condition) \
    "SELECT * FROM (" SELECT_ALIKE "place IS NOT NULL AND player <> $1 AND " condition \
    " LIMIT $5) AS rivals UNION "

static const char alike_query[] =
    RIVAL_RUNS("inputs_fingerprint = $2 AND inputs_fingerprint <> ''")
    RIVAL_RUNS("effects_fingerprint = $3 AND effects_fingerprint <> ''")
    RIVAL_RUNS("fingerprint = $4")
    SELECT_ALIKE "player = $1 AND standing = 'hidden'";
/* clang-format on */

run_list runs_alike(sql *db, const stored_run *run, const run_fingerprints *fingerprints,
                    int64_t limit)
{
    sql_rows rows =
        SQL(db, alike_query, sql_text(run->player), sql_text(fingerprints->inputs),
            sql_text(fingerprints->effects), sql_text(fingerprints->old), sql_integer(limit));
    run_list alike = read_runs(db, rows);
    for (size_t i = 0; i < alike.count; i++) {
        alike.runs[i].is_listed = sql_row(rows, i)[rows.columns - 1].integer != 0;
    }
    return alike;
}

const char *runs_first_with_effects(sql *db, const buffer *fingerprints)
{
    const char *text = SQL_WITH_LIST(
        db, " SELECT item FROM (SELECT item, (SELECT min(id) FROM runs WHERE place IS NOT NULL"
            " AND effects_fingerprint = item AND effects_fingerprint <> '') AS run FROM list)"
            " AS found WHERE run IS NOT NULL ORDER BY run LIMIT 1");
    const sql_value *row = SQL_ROW(db, text, sql_buffer(db, fingerprints));
    return row ? row[0].data : NULL;
}

int64_t runs_next_to_fingerprint(sql *db, int64_t after)
{
    return SQL_NUMBER(db,
                      "SELECT id FROM runs WHERE place IS NOT NULL AND inputs_fingerprint IS NULL"
                      " AND id > $1 ORDER BY id LIMIT 1",
                      sql_integer(after));
}

#define COUNTS "place IS NOT NULL AND standing IS NULL"

place_list runs_best_places(sql *db, const char *board_name, const char *player, size_t limit)
{
    sql_rows rows =
        SQL(db,
            "SELECT place FROM runs WHERE player = $1 AND board = $2 AND " COUNTS
            " UNION ALL SELECT place FROM further_boards AS further JOIN runs ON id = run"
            " WHERE further.player = $1 AND further.board = $2 AND " COUNTS " ORDER BY 1 LIMIT $3",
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
                   "SELECT 1 WHERE EXISTS (SELECT 1 FROM runs WHERE board = $1"
                   " AND (place IS NOT NULL OR verdict IS NULL))",
                   sql_text(board_name)) != NULL;
}

const entry_details *runs_entry_details(sql *db, const ranking_page *page)
{
    buffer ids = {0};
    json_begin_array(&ids, NULL);
    for (size_t i = 0; i < page->count; i++) {
        json_write_integer(&ids, NULL, place_run(&page->entries[i].place));
    }
    json_end_array(&ids);
    const char *text = SQL_WITH_LIST(
        db, " SELECT received_at, (SELECT name FROM accounts WHERE accounts.player = runs.player)"
            " FROM list LEFT JOIN runs ON id = CAST(item AS BIGINT) ORDER BY position");
    sql_rows rows = SQL(db, text, sql_buffer(db, &ids));
    buffer_free(&ids);
    entry_details *details = sql_allocate_items(db, &rows, sizeof *details);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        details[i] = (entry_details){row[0].integer, row[1].data};
    }
    return details;
}
