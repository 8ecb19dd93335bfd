/* A run is indexed under its first 8 hashes and sought by its first 15, so a copy that keeps half
 * of it is missed less than once in 200 times. A key, which is the scope and a hash, lists at most
 * the first 4 runs that had it. So a look-up reads as much on a million runs as on a thousand. */
#include "server/store/sketches.h"

#include <endian.h>
#include <string.h>

enum {
    INDEXED_HASHES = 8,
    SOUGHT_HASHES = 15
};

/* A statement's parameters: the run, and then its first keys. */
typedef struct key_values {
    sql_value values[1 + SOUGHT_HASHES];
    size_t count;
} key_values;

static key_values keys_of(uint32_t scope, const stored_sketch *sketch, size_t count)
{
    key_values keys = {{sql_integer(sketch->run)}, 1 + count};
    for (size_t index = 0; index < count; index++) {
        uint32_t hash;
        memcpy(&hash, sketch->hashes.data + index * sizeof hash, sizeof hash);
        keys.values[1 + index] = sql_integer((int64_t)((uint64_t)scope << 32 | le32toh(hash)));
    }
    return keys;
}

void sketches_add(sql *db, uint32_t scope, const stored_sketch *added)
{
    SQL_DO(db, "INSERT INTO sketches VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
           sql_integer(added->run), sql_integer(scope), sql_text(added->player),
           sql_blob(added->hashes.data, added->hashes.size));
    key_values keys = keys_of(scope, added, INDEXED_HASHES);
    sql_do(db,
           "INSERT INTO sketch_index SELECT column1, CAST($1 AS BIGINT)"
           " FROM (VALUES (CAST($2 AS BIGINT)), ($3),"
           " ($4), ($5), ($6), ($7), ($8), ($9)) AS added"
           " WHERE (SELECT count(*) FROM sketch_index WHERE key = column1) < 4"
           " ON CONFLICT DO NOTHING",
           keys.values, keys.count);
}

void sketches_forget(sql *db, int64_t run)
{
    const sql_value *row = SQL_ROW(
        db, "DELETE FROM sketches WHERE run = $1 RETURNING scope, hashes", sql_integer(run));
    if (row) {
        stored_sketch gone = {run, .hashes = {row[1].data, row[1].size}};
        key_values keys = keys_of((uint32_t)row[0].integer, &gone, INDEXED_HASHES);
        sql_do(db,
               "DELETE FROM sketch_index"
               " WHERE run = $1 AND key IN ($2, $3, $4, $5, $6, $7, $8, $9)",
               keys.values, keys.count);
    }
}

sketch_list sketches_near(sql *db, uint32_t scope, const stored_sketch *sought)
{
    key_values keys = keys_of(scope, sought, SOUGHT_HASHES);
    sql_rows rows = sql_query(
        db,
        "SELECT run, player, hashes,"
        " (SELECT 1 FROM runs WHERE id = run AND standing || '' = 'hidden'),"
        " (SELECT 1 FROM entries WHERE entries.player = sketches.player LIMIT 1)"
        " FROM sketches WHERE run IN"
        " (SELECT run FROM sketch_index WHERE run < $1 AND key IN"
        " ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)) ORDER BY run",
        keys.values, keys.count);
    stored_sketch *found = sql_allocate_items(db, &rows, sizeof *found);
    for (size_t index = 0; index < rows.count; index++) {
        const sql_value *row = sql_row(rows, index);
        found[index] = (stored_sketch){row[0].integer,
                                       row[1].data,
                                       {row[2].data, row[2].size},
                                       row[3].integer != 0,
                                       row[4].integer != 0};
    }
    return (sketch_list){found, rows.count};
}

void sketches_forget_all(sql *db, sql_rows runs)
{
    for (size_t index = 0; index < runs.count; index++) {
        sketches_forget(db, sql_row(runs, index)->integer);
    }
}
