/* The statements on the tables of keys. */
#include "server/store/keys.h"

#define SELECT_API_KEYS "SELECT id, role, name, created_at, revoked_at, hash FROM api_keys"

static key_list read_keys(sql *db, sql_rows rows)
{
    stored_key *keys = sql_allocate_items(db, &rows, sizeof *keys);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        keys[i] = (stored_key){row[0].data,    row[1].data,    row[2].data,
                               row[3].integer, row[4].integer, row[5]};
    }
    return (key_list){keys, rows.count};
}

key_list api_keys_list(sql *db)
{
    return read_keys(db, sql_query(db, SELECT_API_KEYS " ORDER BY created_at, id", NULL, 0));
}

key_list signing_keys_list(sql *db)
{
    const char *text = "SELECT id, 'signing', CASE WHEN secret_key IS NULL THEN 'earlier'"
                       " ELSE 'current' END, created_at, revoked_at, public_key"
                       " FROM signing_keys ORDER BY number";
    return read_keys(db, sql_query(db, text, NULL, 0));
}

void api_keys_insert(sql *db, const char *id, const secret_hash *hash, const char *role_name,
                     const char *name)
{
    SQL_DO(db, "INSERT INTO api_keys VALUES ($1, $2, $3, $4, $5, NULL)", sql_text(id),
           sql_hash(hash), sql_text(role_name), sql_text(name), sql_integer(sql_now_ms(db)));
}

const stored_key *api_keys_find(sql *db, const char *id)
{
    sql_rows rows = SQL(db, SELECT_API_KEYS " WHERE id = $1 AND revoked_at IS NULL", sql_text(id));
    return read_keys(db, rows).keys;
}

void signing_keys_insert(sql *db, const char *id, bytes public_key, bytes secret_key)
{
    sql_query(db, "UPDATE signing_keys SET secret_key = NULL", NULL, 0);
    SQL_DO(
        db,
        "INSERT INTO signing_keys (id, public_key, secret_key, created_at) VALUES ($1, $2, $3, $4)",
        sql_text(id), sql_blob(public_key.data, public_key.size),
        sql_blob(secret_key.data, secret_key.size), sql_integer(sql_now_ms(db)));
}

const char *signing_keys_current(sql *db, bytes *secret_key)
{
    const char *newest = "SELECT id, secret_key FROM signing_keys ORDER BY number DESC LIMIT 1";
    const sql_value *row = sql_row(sql_query(db, newest, NULL, 0), 0);
    if (row && secret_key) {
        *secret_key = (bytes){row[1].data, row[1].size};
    }
    return row ? row[0].data : NULL;
}

bool keys_revoke(sql *db, const char *id)
{
    sql_value now = sql_integer(sql_now_ms(db));
    if (SQL_ROW(db,
                "UPDATE api_keys SET revoked_at = coalesce(revoked_at, $2) WHERE id = $1"
                " RETURNING id",
                sql_text(id), now)) {
        return true;
    }
    return SQL_ROW(db,
                   "UPDATE signing_keys SET revoked_at = coalesce(revoked_at, $2)"
                   " WHERE id = $1 AND secret_key IS NULL RETURNING id",
                   sql_text(id), now) != NULL;
}
