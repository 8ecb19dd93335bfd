/* The schema, written once for both databases: each driver says what BYTES, SERIAL (a key that
 * counts up and is never used again) and CLUSTERED (stored in its key's order) stand for. Times are
 * milliseconds since 1970. */
#include "server/store/schema.h"

#include "server/store/driver.h"

#include <string.h>

static const char version_1[] =
    "CREATE TABLE boards (name TEXT PRIMARY KEY, settings TEXT NOT NULL);"

    /* `outcome` is the verdict's name or 'pending', and `verdict` its JSON. Only a run that ranks
     * has a `place`; one that does not has `unranked_at` for as long as its demo is kept. */
    "CREATE TABLE runs (id SERIAL, board TEXT NOT NULL, player TEXT NOT NULL,"
    " demo_hash TEXT NOT NULL, received_at BIGINT NOT NULL,"
    " ticket BYTES, ticket_seed BIGINT, ticket_issued_at BIGINT,"
    " outcome TEXT NOT NULL, verdict TEXT, platform TEXT, build_stamp TEXT, fingerprint TEXT,"
    " place BYTES, first_rank BIGINT, first_best BIGINT, unranked_at BIGINT);"
    "CREATE INDEX runs_by_board ON runs (board, id);"
    "CREATE INDEX runs_by_outcome ON runs (outcome, id);"
    "CREATE INDEX runs_by_player ON runs (player, board, place);"
    "CREATE UNIQUE INDEX runs_by_demo ON runs (demo_hash, board, player) WHERE outcome <> 'error';"
    "CREATE INDEX runs_by_ticket ON runs (ticket) WHERE ticket IS NOT NULL;"
    "CREATE INDEX runs_by_fingerprint ON runs (fingerprint, board) WHERE place IS NOT NULL;"
    "CREATE INDEX runs_by_expiry ON runs (unranked_at) WHERE unranked_at IS NOT NULL;"

    "CREATE TABLE demos (run SERIAL, body BYTES NOT NULL);"

    /* The runs that have no verdict yet. */
    "CREATE TABLE leases (run BIGINT PRIMARY KEY, ends_at BIGINT NOT NULL,"
    " failures BIGINT NOT NULL, takeovers BIGINT NOT NULL) CLUSTERED;"

    /* Each player's best run on each board, and the counts over them: see ranking.c. */
    "CREATE TABLE entries (board TEXT NOT NULL, place BYTES NOT NULL, player TEXT NOT NULL,"
    " PRIMARY KEY (board, place)) CLUSTERED;"
    "CREATE UNIQUE INDEX entries_by_player ON entries (player, board);"
    "CREATE TABLE spans (board TEXT NOT NULL, tier BIGINT NOT NULL, first_place BYTES NOT NULL,"
    " entries BIGINT NOT NULL, PRIMARY KEY (board, tier, first_place)) CLUSTERED;"

    "CREATE TABLE tickets (hash BYTES PRIMARY KEY, board TEXT NOT NULL, player TEXT NOT NULL,"
    " seed BIGINT NOT NULL, issued_at BIGINT NOT NULL, expires_at BIGINT NOT NULL,"
    " spent BIGINT NOT NULL) CLUSTERED;"
    "CREATE INDEX tickets_by_player ON tickets (player);"
    "CREATE INDEX tickets_by_expiry ON tickets (expires_at) WHERE spent = 0;"
    "CREATE TABLE attempts (player TEXT NOT NULL, board TEXT NOT NULL, used BIGINT NOT NULL,"
    " PRIMARY KEY (player, board)) CLUSTERED;"

    /* By the hash of a name, so that a ban outlasts the erasure of its player. */
    "CREATE TABLE bans (player_hash BYTES PRIMARY KEY) CLUSTERED;"

    "CREATE TABLE events (id SERIAL, player TEXT, body TEXT NOT NULL);"
    "CREATE INDEX events_by_player ON events (player);"
    "CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL) CLUSTERED;"
    "INSERT INTO counters VALUES ('events', 0), ('probes', 0);"

    "CREATE TABLE api_keys (id TEXT PRIMARY KEY, hash BYTES NOT NULL, role TEXT NOT NULL,"
    " name TEXT NOT NULL, created_at BIGINT NOT NULL, revoked_at BIGINT);"
    "CREATE TABLE signing_keys (number SERIAL, id TEXT NOT NULL UNIQUE, public_key BYTES NOT NULL,"
    " secret_key BYTES, created_at BIGINT NOT NULL, revoked_at BIGINT);";

static const char version_2[] =
    /* `fingerprint` is now only on the runs that release 1.0.0 judged. The two that replace it are
     * null until they are known, and empty for a run with too little play. */
    "ALTER TABLE runs ADD COLUMN inputs_fingerprint TEXT;"
    "ALTER TABLE runs ADD COLUMN effects_fingerprint TEXT;"
    "DROP INDEX runs_by_fingerprint;"
    "CREATE INDEX runs_by_fingerprint ON runs (fingerprint)"
    " WHERE place IS NOT NULL AND fingerprint IS NOT NULL;"
    "CREATE INDEX runs_by_inputs ON runs (inputs_fingerprint)"
    " WHERE place IS NOT NULL AND inputs_fingerprint <> '';"
    "CREATE INDEX runs_by_effects ON runs (effects_fingerprint)"
    " WHERE place IS NOT NULL AND effects_fingerprint <> '';"
    "CREATE INDEX runs_to_fingerprint ON runs (id)"
    " WHERE place IS NOT NULL AND inputs_fingerprint IS NULL;"

    /* A demo that was refused may be sent again with another ticket. */
    "DROP INDEX runs_by_demo;"
    "CREATE INDEX runs_by_demo ON runs (demo_hash);"
    "DROP INDEX runs_by_ticket;"

    /* See stored_run. A run has `beaten_at` from when a better one came until its demo expires. */
    "ALTER TABLE runs ADD COLUMN series TEXT;"
    "ALTER TABLE runs ADD COLUMN vouched BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE runs ADD COLUMN deadline_at BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE runs ADD COLUMN excused BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE runs ADD COLUMN refunded BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE runs ADD COLUMN lost_rank BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE runs ADD COLUMN beaten_at BIGINT;"
    "UPDATE runs SET refunded = 1 WHERE outcome = 'error';"
    "UPDATE runs SET beaten_at = received_at WHERE place IS NOT NULL AND NOT EXISTS"
    " (SELECT 1 FROM entries WHERE entries.board = runs.board AND entries.place = runs.place);"
    "CREATE INDEX runs_by_beating ON runs (beaten_at) WHERE beaten_at IS NOT NULL;"

    "ALTER TABLE leases ADD COLUMN game TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE leases ADD COLUMN vouched BIGINT NOT NULL DEFAULT 0;"

    /* `spent` is now a ticket_state. */
    "ALTER TABLE tickets ADD COLUMN vouched BIGINT NOT NULL DEFAULT 0;"
    "UPDATE tickets SET spent = 2 WHERE spent = 0"
    " AND hash IN (SELECT ticket FROM runs WHERE outcome = 'error');"

    /* When no run could be taken, or that of one ticket was turned away. */
    "CREATE TABLE outages (ticket BYTES NOT NULL, starts_at BIGINT NOT NULL,"
    " ends_at BIGINT NOT NULL, grace BIGINT NOT NULL);"
    "CREATE INDEX outages_by_end ON outages (ticket, ends_at);"
    "INSERT INTO counters VALUES ('alive_at', 0), ('last_close', 0);"

    "ALTER TABLE bans ADD COLUMN normal_hash BYTES;"
    "CREATE INDEX bans_by_normal_hash ON bans (normal_hash);"
    "ALTER TABLE events ADD COLUMN former_holder TEXT;"
    "CREATE INDEX events_by_former_holder ON events (former_holder)"
    " WHERE former_holder IS NOT NULL;";

static const char version_3[] =
    /* A series, and the edition of each level that it has met. */
    "CREATE TABLE series (name TEXT PRIMARY KEY, settings TEXT NOT NULL);"
    "CREATE TABLE series_levels (series TEXT NOT NULL, slug TEXT NOT NULL, level TEXT NOT NULL,"
    " level_hash TEXT NOT NULL, edition BIGINT NOT NULL, PRIMARY KEY (series, slug)) CLUSTERED;"
    "ALTER TABLE boards ADD COLUMN series TEXT;"
    "CREATE INDEX boards_by_series ON boards (series, name);"

    /* A run of a series is on the board of its longest period, and on these. */
    "CREATE TABLE further_boards (run BIGINT NOT NULL, position BIGINT NOT NULL,"
    " board TEXT NOT NULL, player TEXT NOT NULL, first_rank BIGINT, first_best BIGINT,"
    " PRIMARY KEY (run, position)) CLUSTERED;"
    "CREATE INDEX further_boards_by_board ON further_boards (board, run);"
    "CREATE INDEX further_boards_by_player ON further_boards (player, board);"

    /* For removing and renaming a board. */
    "CREATE INDEX tickets_by_board ON tickets (board);"
    "CREATE INDEX attempts_by_board ON attempts (board);"

    "CREATE TABLE accounts (player TEXT PRIMARY KEY, name TEXT NOT NULL,"
    " created_at BIGINT NOT NULL) CLUSTERED;"
    "CREATE INDEX accounts_by_name ON accounts (name);"
    "CREATE TABLE account_secrets (hash BYTES PRIMARY KEY, player TEXT NOT NULL,"
    " created_at BIGINT NOT NULL) CLUSTERED;"
    "CREATE INDEX account_secrets_by_player ON account_secrets (player);"

    /* Moderation. A verified run with no `standing` is ranked. */
    "ALTER TABLE runs ADD COLUMN standing TEXT;"
    "ALTER TABLE runs ADD COLUMN held_for BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE runs ADD COLUMN note TEXT;"
    "ALTER TABLE runs ADD COLUMN similar_run BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE runs ADD COLUMN similar_thousandths BIGINT NOT NULL DEFAULT 0;"
    "CREATE INDEX runs_by_standing ON runs (standing, id) WHERE standing IS NOT NULL;"
    "CREATE INDEX hidden_runs_by_player ON runs (player) WHERE standing = 'hidden';"
    "ALTER TABLE bans ADD COLUMN player TEXT;"
    "ALTER TABLE bans ADD COLUMN banned_at BIGINT;"
    "ALTER TABLE bans ADD COLUMN banned_by TEXT;"
    "ALTER TABLE bans ADD COLUMN note TEXT;"
    "CREATE INDEX bans_by_player ON bans (player);"
    "CREATE TABLE audit (id SERIAL, done_at BIGINT NOT NULL, done_by TEXT NOT NULL,"
    " action TEXT NOT NULL, run BIGINT NOT NULL, board TEXT, player TEXT, note TEXT);"
    "CREATE INDEX audit_by_player ON audit (player);"

    /* Which runs share stretches of input: see sketches.c. */
    "CREATE TABLE sketches (run BIGINT PRIMARY KEY, scope BIGINT NOT NULL, player TEXT NOT NULL,"
    " hashes BYTES NOT NULL);"
    "CREATE TABLE sketch_index (key BIGINT NOT NULL, run BIGINT NOT NULL, PRIMARY KEY (key, run))"
    " CLUSTERED;"

    /* How far along the events each endpoint is, and which replica is sending to it. */
    "CREATE TABLE webhooks (endpoint BYTES PRIMARY KEY, delivered BIGINT NOT NULL,"
    " holder TEXT NOT NULL, held_until BIGINT NOT NULL) CLUSTERED;"

    /* What a diverged run's client says its state was: how that differs from the replay's, and the
     * first such field. */
    "CREATE TABLE snapshots (run BIGINT PRIMARY KEY, hash BYTES NOT NULL, comparison TEXT NOT NULL,"
    " field TEXT, kind TEXT) CLUSTERED;"

    /* The diverged runs whose demos are kept. */
    "CREATE INDEX runs_by_divergence ON runs (outcome)"
    " WHERE outcome = 'diverged' AND (unranked_at IS NOT NULL OR lost_rank = 1);";

const char *const schema_migrations[] = {version_1, version_2, version_3, NULL};

static int latest_version(const char *const *migrations)
{
    int count = 0;
    while (migrations[count]) {
        count++;
    }
    return count;
}

static int checked_version(sql *db, const char *const *migrations)
{
    int version = sql_failed(db) ? 0 : db->driver->read_version(db);
    if (version < 0 || version > latest_version(migrations)) {
        sql_fail(db,
                 "its schema is version %d, which is newer than this runproof's version %d; "
                 "nothing was changed. Upgrade runproof, or restore a backup",
                 version, latest_version(migrations));
    }
    return version;
}

bool schema_is_current(sql *db, const char *const *migrations, bool may_be_empty)
{
    int version = checked_version(db, migrations);
    if (version == 0 && !may_be_empty) {
        sql_fail(db, "this database holds no runproof store");
    }
    return version == latest_version(migrations);
}

static void run_in_dialect(sql *db, const char *migration)
{
    const struct {
        const char *word;
        const char *meaning;
    } words[] = {
        {"BYTES", db->driver->bytes_type},
        {"SERIAL", db->driver->serial_type},
        {"CLUSTERED", db->driver->clustered},
    };
    buffer text = {0};
    for (const char *at = migration; *at;) {
        bytes word = {at, strcspn(at + 1, " ,;()") + 1};
        buffer_append(&text, at, 1);
        bytes rest = {at + 1, word.size - 1};
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            if (bytes_equal(rest, words[i].word)) {
                rest = bytes_of(words[i].meaning);
            }
        }
        buffer_append(&text, rest.data, rest.size);
        at += word.size;
    }
    if (text.failed) {
        sql_fail(db, "out of memory");
    }
    sql_script(db, text.data);
    buffer_free(&text);
}

void schema_migrate(sql *db, const char *const *migrations)
{
    int version = checked_version(db, migrations);
    while (!sql_failed(db) && migrations[version]) {
        run_in_dialect(db, migrations[version]);
        version++;
        db->driver->write_version(db, version);
    }
}
