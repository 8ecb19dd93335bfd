/* Reads entries a page at a time, with their ranks. ranking.c explains the spans. */
#include "server/store/ranking.h"

#include "server/store/rank_sql.h"

#include <string.h>

ranking_page ranking_after(sql *db, const char *board, const place *after, size_t limit)
{
    sql_rows rows = SQL(db,
                        "SELECT player, place FROM entries WHERE board = $1 AND place > $2"
                        " ORDER BY place LIMIT $3",
                        sql_text(board), sql_place(after ? after : &(place){{0}}),
                        sql_integer((int64_t)limit + 1));
    ranking_page page = {.has_more = rows.count > limit};
    size_t count = page.has_more ? limit : rows.count;
    if (count == 0 || !(page.entries = sql_allocate(db, count * sizeof *page.entries))) {
        return page;
    }
    for (; page.count < count; page.count++) {
        const sql_value *row = sql_row(rows, page.count);
        page.entries[page.count].player = row[0].data;
        place_from_cell(&row[1], &page.entries[page.count].place);
    }
    int64_t first_rank = after ? ranking_rank(db, board, &page.entries[0].place) : 1;
    for (size_t i = 0; i < page.count; i++) {
        page.entries[i].rank = first_rank + (int64_t)i;
    }
    return page;
}

/* Up to `limit` entries, of which `above` come before that place if there are so many. */
static ranking_page page_from_above(sql *db, const char *board, const place *at, int64_t above,
                                    size_t limit)
{
    const sql_value *row = SQL_ROW(db,
                                   "SELECT place FROM entries WHERE board = $1 AND place < $2"
                                   " ORDER BY place DESC LIMIT 1 OFFSET $3",
                                   sql_text(board), sql_place(at), sql_integer(above));
    place after;
    return ranking_after(db, board, row && place_from_cell(row, &after) ? &after : NULL, limit);
}

ranking_page ranking_around(sql *db, const char *board, const place *middle, size_t limit)
{
    int64_t others = (int64_t)limit - 1;
    int64_t below = ranking_size(db, board) - ranking_rank(db, board, middle);
    int64_t above = others - below > others / 2 ? others - below : others / 2;
    return page_from_above(db, board, middle, above, limit);
}

ranking_page ranking_before(sql *db, const char *board, const place *before, size_t limit)
{
    ranking_page page = page_from_above(db, board, before, (int64_t)limit, limit);
    while (page.count > 0 && place_compare(&page.entries[page.count - 1].place, before) >= 0) {
        page.count--;
        page.has_more = true;
    }
    return page;
}

/* clang-format off */
#define RANKS_WITHIN_SPANS \
    ", found AS MATERIALIZED (SELECT item," \
    " (SELECT place FROM entries WHERE player = item AND board = $2) AS own FROM list)," \
    " held AS MATERIALIZED (SELECT item, own, " \
    SPAN_HOLDING("$2", 0, "own") " AS near, " \
    SPAN_HOLDING("$2", 1, "own") " AS middle FROM found WHERE own IS NOT NULL ORDER BY own)" \
    " SELECT item, own, middle, " ENTRIES_JUST_BEFORE("$2", "own", "near", "middle") \
    " FROM held ORDER BY own"
/* clang-format on */

/* One statement ranks every entry within its span of tier 1, and that tier is read once for all. */
ranking_page ranking_among(sql *db, const char *board, const char *players)
{
    const char *text = SQL_WITH_LIST(db, RANKS_WITHIN_SPANS);
    sql_rows rows = SQL(db, text, sql_text(players), sql_text(board));
    sql_rows tier = SQL(db,
                        "SELECT first_place, entries FROM spans WHERE board = $1 AND tier = 1"
                        " ORDER BY first_place",
                        sql_text(board));
    ranking_page page = {sql_allocate_items(db, &rows, sizeof *page.entries)};
    size_t spans_passed = 0;
    int64_t entries_passed = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        while (spans_passed < tier.count &&
               memcmp(sql_row(tier, spans_passed)->data, row[2].data, PLACE_SIZE) < 0) {
            entries_passed += sql_row(tier, spans_passed++)[1].integer;
        }
        ranking_entry entry = {row[0].data, .rank = 1 + entries_passed + row[3].integer};
        place_from_cell(&row[1], &entry.place);
        if (page.count == 0 || page.entries[page.count - 1].rank != entry.rank) {
            page.entries[page.count++] = entry;
        }
    }
    return page;
}

text_list ranking_boards_of(sql *db, const char *player, const char *after, int64_t limit)
{
    return sql_texts(db, SQL(db,
                             "SELECT board FROM entries WHERE player = $1 AND board > $2"
                             " ORDER BY board LIMIT $3",
                             sql_text(player), sql_text(after), sql_integer(limit)));
}
