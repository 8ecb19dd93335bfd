/* The statements that concern one player. */
#include "server/store/players.h"

#include "server/store/sketches.h"

#include <string.h>

bool bans_include(sql *db, const char *player)
{
    secret_hash hash = secret_hash_of(player);
    return SQL_ROW(db, "SELECT 1 FROM bans WHERE player_hash = $1", sql_hash(&hash)) != NULL;
}

void bans_delete(sql *db, const char *player)
{
    secret_hash hash = secret_hash_of(player);
    SQL_DO(db, "DELETE FROM bans WHERE player_hash = $1", sql_hash(&hash));
}

void bans_put(sql *db, const char *player, const char *normal_form, const audit_author *author)
{
    secret_hash hash = secret_hash_of(player);
    secret_hash normal_hash = secret_hash_of(normal_form);
    bans_delete(db, player);
    SQL_DO(db,
           "INSERT INTO bans (player_hash, normal_hash, player, banned_at, banned_by, note)"
           " VALUES ($1, $2, $3, $4, $5, $6)",
           sql_hash(&hash), sql_hash(&normal_hash), sql_text(player),
           sql_integer(author ? sql_now_ms(db) : 0), sql_text(author ? author->by : NULL),
           sql_text(author ? author->note : NULL));
}

ban_list bans_after(sql *db, const secret_hash *after, int64_t limit)
{
    sql_rows rows = SQL(db,
                        "SELECT player_hash, player, banned_at, banned_by, note FROM bans"
                        " WHERE player_hash > $1 ORDER BY player_hash LIMIT $2",
                        sql_hash(after), sql_integer(limit));
    ban *bans = sql_allocate_items(db, &rows, sizeof *bans);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        bans[i] = (ban){
            .player = row[1].data, .at_ms = row[2].integer, .author = {row[3].data, row[4].data}};
        memcpy(bans[i].hash.bytes, row[0].data, SECRET_HASH_SIZE);
    }
    return (ban_list){bans, rows.count};
}

text_list bans_take_candidates(sql *db)
{
    if (sql_query(db, "UPDATE bans SET banned_at = 0 WHERE banned_at IS NULL RETURNING 1", NULL, 0)
            .count == 0) {
        return (text_list){0};
    }
    const char *text =
        "SELECT DISTINCT player FROM runs"
        " WHERE NOT EXISTS (SELECT 1 FROM entries WHERE entries.player = runs.player)";
    sql_be_patient(db);
    return sql_texts(db, sql_query(db, text, NULL, 0));
}

/* A ban from release 1.0.0 has no `normal_hash`, but most names are in normal form as they are. */
bool bans_include_form(sql *db, const char *normal_form)
{
    secret_hash hash = secret_hash_of(normal_form);
    return SQL_ROW(db,
                   "SELECT 1 FROM bans WHERE normal_hash = $1"
                   " UNION ALL SELECT 1 FROM bans WHERE player_hash = $1",
                   sql_hash(&hash)) != NULL;
}

text_list players_boards(sql *db, const char *player)
{
    return sql_texts(db, SQL(db,
                             "SELECT board FROM runs WHERE player = $1"
                             " UNION SELECT board FROM further_boards WHERE player = $1",
                             sql_text(player)));
}

#define NOTE_WITHOUT_NAMES                   \
    "replace(replace(note, $1, '[erased]')," \
    " coalesce((SELECT name FROM accounts WHERE accounts.player = $1), ''), '[erased]')"

void players_delete(sql *db, const char *player)
{
    static const char *const deletions[] = {
        "DELETE FROM demos WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM leases WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM snapshots WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM further_boards WHERE player = $1",
        "DELETE FROM runs WHERE player = $1",
        "DELETE FROM outages WHERE ticket IN (SELECT hash FROM tickets WHERE player = $1)",
        "DELETE FROM tickets WHERE player = $1",
        "DELETE FROM events WHERE player = $1",
        "UPDATE events SET former_holder = NULL WHERE former_holder = $1",
        ("UPDATE bans SET player = NULL, note = " NOTE_WITHOUT_NAMES " WHERE player = $1"),
        ("UPDATE audit SET player = NULL, note = " NOTE_WITHOUT_NAMES " WHERE player = $1"),
        "DELETE FROM account_secrets WHERE player = $1",
        "DELETE FROM accounts WHERE player = $1",
    };
    sketches_forget_all(db, SQL(db, "SELECT id FROM runs WHERE player = $1", sql_text(player)));
    for (size_t i = 0; i < sizeof deletions / sizeof *deletions; i++) {
        SQL_DO(db, deletions[i], sql_text(player));
    }
}

text_list players_named(sql *db, const char *name, int64_t limit)
{
    return sql_texts(db, SQL(db, "SELECT player FROM accounts WHERE name = $1 LIMIT $2",
                             sql_text(name), sql_integer(limit)));
}

const char *players_display_name(sql *db, const char *player)
{
    const sql_value *row =
        SQL_ROW(db, "SELECT name FROM accounts WHERE player = $1", sql_text(player));
    return row ? row->data : NULL;
}
