/* The statements on the table of leases. */
#include "server/store/leases.h"

void leases_insert(sql *db, const lease *added)
{
    SQL_DO(db, "INSERT INTO leases VALUES ($1, $2, 0, 0, $3, $4)", sql_integer(added->run),
           sql_integer(added->ends_at_ms), sql_text(added->game), sql_integer(added->vouched));
}

void leases_renew(sql *db, int64_t run, int64_t ends_at_ms)
{
    SQL_DO(db, "UPDATE leases SET ends_at = $2 WHERE run = $1", sql_integer(run),
           sql_integer(ends_at_ms));
}

bool leases_include(sql *db, int64_t run)
{
    return SQL_ROW(db, "SELECT 1 FROM leases WHERE run = $1", sql_integer(run)) != NULL;
}

void leases_delete(sql *db, int64_t run)
{
    SQL_DO(db, "DELETE FROM leases WHERE run = $1", sql_integer(run));
}

int64_t leases_take_over(sql *db, int64_t run, int64_t ends_at_ms)
{
    return SQL_NUMBER(db,
                      "UPDATE leases SET ends_at = $2, takeovers = takeovers + 1"
                      " WHERE run = $1 RETURNING takeovers",
                      sql_integer(run), sql_integer(ends_at_ms));
}

int64_t leases_count_failure(sql *db, int64_t run)
{
    return SQL_NUMBER(db,
                      "UPDATE leases SET failures = failures + 1 WHERE run = $1 RETURNING failures",
                      sql_integer(run));
}

lease_list leases_ending_before(sql *db, int64_t moment_ms)
{
    sql_rows rows = SQL(db,
                        "SELECT run, ends_at, game, vouched FROM leases"
                        " WHERE ends_at < $1 ORDER BY run",
                        sql_integer(moment_ms));
    lease *leases = sql_allocate_items(db, &rows, sizeof *leases);
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        leases[i] = (lease){row[0].integer, row[1].integer, row[2].data, row[3].integer != 0};
    }
    return (lease_list){leases, rows.count};
}

int64_t leases_count(sql *db)
{
    return sql_number(sql_query(db, "SELECT count(*) FROM leases", NULL, 0));
}
