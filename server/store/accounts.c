/* Erasing a player deletes their rows here too; see players.c. */
#include "server/store/accounts.h"

bool accounts_find(sql *db, const char *player, account *out)
{
    const sql_value *row = SQL_ROW(
        db, "SELECT player, name, created_at FROM accounts WHERE player = $1", sql_text(player));
    if (row) {
        *out = (account){row[0].data, row[1].data, row[2].integer};
    }
    return row != NULL;
}

void accounts_insert(sql *db, const char *player, const char *name)
{
    SQL(db, "INSERT INTO accounts (player, name, created_at) VALUES ($1, $2, $3)", sql_text(player),
        sql_text(name), sql_integer(sql_now_ms(db)));
}

void accounts_rename(sql *db, const char *player, const char *name)
{
    SQL(db, "UPDATE accounts SET name = $2 WHERE player = $1", sql_text(player), sql_text(name));
}

void account_secrets_insert(sql *db, const char *player, const secret_hash *hash, int64_t most)
{
    SQL(db,
        "DELETE FROM account_secrets WHERE player = $1 AND hash NOT IN (SELECT hash"
        " FROM account_secrets WHERE player = $1 ORDER BY created_at DESC LIMIT $2)",
        sql_text(player), sql_integer(most - 1));
    SQL(db, "INSERT INTO account_secrets (hash, player, created_at) VALUES ($1, $2, $3)",
        sql_hash(hash), sql_text(player), sql_integer(sql_now_ms(db)));
}

const char *account_secrets_find(sql *db, const secret_hash *hash)
{
    const sql_value *row =
        SQL_ROW(db, "SELECT player FROM account_secrets WHERE hash = $1", sql_hash(hash));
    return row ? row->data : NULL;
}
