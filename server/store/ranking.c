/* Ranks come from a counted tree that is kept in the table `spans`.
 *
 * Each tier cuts a board's places into spans and counts the entries in each. A span reaches from
 * its first place to the next span's, and every cut of a tier is also a cut of those below it. The
 * top tier is one span, the whole board. So the entries before a place are, tier by tier, those in
 * the earlier spans of its parent, and at last a few that are counted one by one. */
#include "server/store/ranking.h"

#include <limits.h>
#include <string.h>

enum {
    TOP_TIER = 3,
    SPARSE_FRACTION = 8, /* a span this much under its capacity joins the one before it */
    MOST_PARTS = 1024,   /* that are read to find a span's middle */
    WORD_SIZE = 8,
    VALUE_OFFSET = 1,
    RUN_OFFSET = VALUE_OFFSET + WORD_SIZE
};

/* A span that holds more is cut in two. Any sizes give the same ranks, so a test makes them tiny.
 */
#ifndef RANKING_CAPACITIES
#define RANKING_CAPACITIES \
    {                      \
        128, 8192, 524288  \
    }
#endif
static const int64_t capacities[TOP_TIER] = RANKING_CAPACITIES;

static const place before_all = {{0}};

#define SIGN_BIT (UINT64_C(1) << 63)

static void put_word(unsigned char *out, uint64_t word)
{
    for (int i = 0; i < WORD_SIZE; i++) {
        out[i] = (unsigned char)(word >> (CHAR_BIT * (WORD_SIZE - 1 - i)));
    }
}

static uint64_t get_word(const unsigned char *in)
{
    uint64_t word = 0;
    for (int i = 0; i < WORD_SIZE; i++) {
        word = word << CHAR_BIT | in[i];
    }
    return word;
}

/* A double's bits sort as it does once a negative one is inverted and a positive one's sign is set.
 * The first byte keeps the direction, so that the value can be read back. */
place place_of(double value, bool descending, int64_t run)
{
    double key = (descending ? -value : value) + 0.0; /* -0 ties with 0 */
    uint64_t bits;
    memcpy(&bits, &key, sizeof bits);
    place at = {{descending}};
    put_word(at.bytes + VALUE_OFFSET, bits & SIGN_BIT ? ~bits : bits | SIGN_BIT);
    put_word(at.bytes + RUN_OFFSET, (uint64_t)run);
    return at;
}

double place_value(const place *at)
{
    uint64_t word = get_word(at->bytes + VALUE_OFFSET);
    uint64_t bits = word & SIGN_BIT ? word & ~SIGN_BIT : ~word;
    double key;
    memcpy(&key, &bits, sizeof key);
    return (at->bytes[0] ? -key : key) + 0.0;
}

int64_t place_run(const place *at)
{
    return (int64_t)get_word(at->bytes + RUN_OFFSET);
}

int place_compare(const place *left, const place *right)
{
    return memcmp(left->bytes, right->bytes, PLACE_SIZE);
}

sql_value sql_place(const place *at)
{
    return sql_blob(at, PLACE_SIZE);
}

bool place_from_cell(const sql_value *cell, place *at)
{
    if (cell->size != PLACE_SIZE) {
        return false;
    }
    memcpy(at->bytes, cell->data, PLACE_SIZE);
    return true;
}

typedef struct span {
    int64_t tier;
    place first;
    int64_t entries;
} span;

#define SPAN_HOLDING                                                                     \
    "SELECT first_place FROM spans WHERE board = $1 AND tier = $2 AND first_place <= $3" \
    " ORDER BY first_place DESC LIMIT 1"

static void insert_span(sql *db, const char *board, const span *added)
{
    SQL(db, "INSERT INTO spans VALUES ($1, $2, $3, $4)", sql_text(board), sql_integer(added->tier),
        sql_place(&added->first), sql_integer(added->entries));
}

/* Adds to the count of the span that holds a place, and returns that span. */
static span add_to_span(sql *db, const char *board, int64_t tier, const place *at, int64_t change)
{
    const sql_value *row =
        SQL_ROW(db,
                "UPDATE spans SET entries = entries + $4 WHERE board = $1 AND tier = $2"
                " AND first_place = (" SPAN_HOLDING ") RETURNING first_place, entries",
                sql_text(board), sql_integer(tier), sql_place(at), sql_integer(change));
    span changed = {.tier = tier};
    if (row && place_from_cell(&row[0], &changed.first)) {
        changed.entries = row[1].integer;
    } else {
        sql_fail(db, "board %s has no ranking", board);
    }
    return changed;
}

/* Cuts a span at the first of its parts, entries or lower spans, that lies past its middle. */
static void split_span(sql *db, const char *board, const span *full)
{
    sql_rows parts =
        full->tier == 0
            ? SQL(db,
                  "SELECT place, 1 FROM entries WHERE board = $1 AND place >= $2"
                  " ORDER BY place LIMIT $3",
                  sql_text(board), sql_place(&full->first), sql_integer(full->entries))
            : SQL(db,
                  "SELECT first_place, entries FROM spans WHERE board = $1 AND tier = $2"
                  " AND first_place >= $3 ORDER BY first_place LIMIT $4",
                  sql_text(board), sql_integer(full->tier - 1), sql_place(&full->first),
                  sql_integer(MOST_PARTS));
    span second = *full;
    for (size_t i = 0; i < parts.count; i++) {
        const sql_value *part = sql_row(parts, i);
        if (second.entries <= full->entries / 2 || i == parts.count - 1) {
            place_from_cell(&part[0], &second.first);
            add_to_span(db, board, full->tier, &full->first, -second.entries);
            insert_span(db, board, &second);
            return;
        }
        second.entries -= part[1].integer;
    }
}

static void merge_span(sql *db, const char *board, const span *sparse)
{
    SQL(db, "DELETE FROM spans WHERE board = $1 AND tier = $2 AND first_place = $3",
        sql_text(board), sql_integer(sparse->tier), sql_place(&sparse->first));
    span merged = add_to_span(db, board, sparse->tier, &sparse->first, sparse->entries);
    if (merged.entries > capacities[merged.tier]) {
        split_span(db, board, &merged);
    }
}

/* Counts an entry that was just added or removed. All tiers are counted before any is reshaped, as
 * a cut is worked out from the tier below. */
static void count_entry(sql *db, const char *board, const place *at, int64_t change)
{
    span path[TOP_TIER + 1];
    for (int tier = 0; tier <= TOP_TIER; tier++) {
        path[tier] = add_to_span(db, board, tier, at, change);
    }
    for (int tier = 0; tier < TOP_TIER; tier++) {
        const span *changed = &path[tier];
        bool starts_parent = place_compare(&changed->first, &path[tier + 1].first) == 0;
        if (change > 0 && changed->entries > capacities[tier]) {
            split_span(db, board, changed);
        } else if (change < 0 && changed->entries < capacities[tier] / SPARSE_FRACTION &&
                   !starts_parent) {
            merge_span(db, board, changed);
        }
    }
}

void ranking_create(sql *db, const char *board)
{
    for (int tier = 0; tier <= TOP_TIER; tier++) {
        insert_span(db, board, &(span){.tier = tier, .first = before_all});
    }
}

bool ranking_find(sql *db, const char *board, const char *player, place *at)
{
    const sql_value *row = SQL_ROW(db, "SELECT place FROM entries WHERE player = $1 AND board = $2",
                                   sql_text(player), sql_text(board));
    return row && place_from_cell(row, at);
}

void ranking_set(sql *db, const char *board, const char *player, const place *best)
{
    place old;
    ranking_replace(db, board, player, ranking_find(db, board, player, &old) ? &old : NULL, best);
}

void ranking_replace(sql *db, const char *board, const char *player, const place *old,
                     const place *best)
{
    if (old && best && place_compare(old, best) == 0) {
        return;
    }
    if (old) {
        SQL(db, "DELETE FROM entries WHERE board = $1 AND place = $2", sql_text(board),
            sql_place(old));
        count_entry(db, board, old, -1);
    }
    if (best) {
        SQL(db, "INSERT INTO entries VALUES ($1, $2, $3)", sql_text(board), sql_place(best),
            sql_text(player));
        count_entry(db, board, best, 1);
    }
}

int64_t ranking_rank(sql *db, const char *board, const place *at)
{
    int64_t rank = 1;
    place from = before_all;
    for (int tier = TOP_TIER - 1; tier >= 0; tier--) {
        const sql_value *row =
            SQL_ROW(db,
                    "SELECT first_place, (SELECT CAST(sum(entries) AS BIGINT) FROM spans"
                    " WHERE board = $1 AND tier = $2 AND first_place >= $4"
                    " AND first_place < holding.first_place) FROM (" SPAN_HOLDING ") AS holding",
                    sql_text(board), sql_integer(tier), sql_place(at), sql_place(&from));
        if (row && place_from_cell(&row[0], &from)) {
            rank += row[1].integer;
        }
    }
    return rank + SQL_NUMBER(db,
                             "SELECT count(*) FROM entries"
                             " WHERE board = $1 AND place >= $2 AND place < $3",
                             sql_text(board), sql_place(&from), sql_place(at));
}

int64_t ranking_size(sql *db, const char *board)
{
    return SQL_NUMBER(db, "SELECT entries FROM spans WHERE board = $1 AND tier = $2",
                      sql_text(board), sql_integer(TOP_TIER));
}

ranking_page ranking_after(sql *db, const char *board, const place *after, size_t limit)
{
    sql_rows rows = SQL(db,
                        "SELECT player, place FROM entries WHERE board = $1 AND place > $2"
                        " ORDER BY place LIMIT $3",
                        sql_text(board), sql_place(after ? after : &before_all),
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

#define FIRST_PLACE_OF_TIER(tier)                                       \
    "(SELECT first_place FROM spans WHERE board = $2 AND tier = " #tier \
    " AND first_place <= place ORDER BY first_place DESC LIMIT 1)"

/* One statement ranks every entry within its span of tier 1, and that tier is read once for all. */
ranking_page ranking_among(sql *db, const char *board, const char *players)
{
    const char *text =
        SQL_WITH_LIST(db, ", found AS MATERIALIZED (SELECT item,"
                          " (SELECT place FROM entries WHERE player = item AND board = $2) AS "
                          "place FROM list),"
                          " held AS MATERIALIZED (SELECT item, place AS "
                          "own, " FIRST_PLACE_OF_TIER(0) " AS near, " FIRST_PLACE_OF_TIER(
                              1) " AS far FROM found WHERE place IS NOT NULL ORDER BY place)"
                                 " SELECT item, own, far, (SELECT CAST(sum(entries) AS BIGINT) "
                                 "FROM spans WHERE board = $2"
                                 " AND tier = 0 AND first_place >= far AND first_place < near),"
                                 " (SELECT count(*) FROM entries WHERE board = $2 AND place >= "
                                 "near AND place < own)"
                                 " FROM held ORDER BY own");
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
        ranking_entry entry = {row[0].data,
                               .rank = 1 + entries_passed + row[3].integer + row[4].integer};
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
