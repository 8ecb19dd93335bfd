/* The statements on the table of boards. */
#include "server/store/boards.h"

#include "server/store/ranking.h"

const char *boards_find(sql *db, const char *name)
{
    const sql_value *row =
        SQL_ROW(db, "SELECT settings FROM boards WHERE name = $1", sql_text(name));
    return row ? row->data : NULL;
}

void boards_put(sql *db, const char *name, const char *settings)
{
    if (!SQL_ROW(db, "UPDATE boards SET settings = $2 WHERE name = $1 RETURNING name",
                 sql_text(name), sql_text(settings))) {
        SQL(db, "INSERT INTO boards VALUES ($1, $2)", sql_text(name), sql_text(settings));
        ranking_create(db, name);
    }
}

text_list boards_after(sql *db, const char *after, int64_t limit)
{
    return sql_texts(db, SQL(db, "SELECT name FROM boards WHERE name > $1 ORDER BY name LIMIT $2",
                             sql_text(after), sql_integer(limit)));
}
