/* Ranks come from a counted tree that is kept in the table `spans`.
 *
 * Each tier cuts a board's places into spans and counts the entries in each. A span reaches from
 * its first place to the next span's, and every cut of a tier is also a cut of those below it. The
 * top tier is one span, the whole board. So the entries before a place are, tier by tier, those in
 * the earlier spans of its parent, and at last a few that are counted one by one. */
#include "server/store/ranking.h"

#include "server/store/rank_sql.h"

enum {
    TOP_TIER = RANKING_TOP_TIER,
    SPARSE_FRACTION = 8, /* a span this much under its capacity joins the one before it */
    MOST_PARTS = 1024,   /* that are read to find a span's middle */
    RUNS_PER_RESHAPER = 8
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

typedef ranking_span span;

static void insert_span(sql *db, const char *board, const span *added)
{
    SQL_DO(db, "INSERT INTO spans VALUES ($1, $2, $3, $4)", sql_text(board),
           sql_integer(added->tier), sql_place(&added->first), sql_integer(added->entries));
}

/* Adds to the count of the span that holds a place, and returns that span. */
static span add_to_span(sql *db, const char *board, int64_t tier, const place *at, int64_t change)
{
    const sql_value *row =
        SQL_ROW(db,
                "UPDATE spans SET entries = entries + $4 WHERE board = $1 AND tier = $2"
                " AND first_place = (SELECT first_place FROM spans WHERE board = $1 AND tier = $2"
                " AND first_place <= $3 ORDER BY first_place DESC LIMIT 1)"
                " RETURNING first_place, entries",
                sql_text(board), sql_integer(tier), sql_place(at), sql_integer(change));
    span changed = {.tier = tier};
    if (row && place_from_cell(&row[0], &changed.first)) {
        changed.entries = row[1].integer;
    } else {
        sql_fail(db, "board %s has no ranking", board);
    }
    return changed;
}

static void add_to_known_span(sql *db, const char *board, int64_t tier, const place *first,
                              int64_t change)
{
    SQL_DO(db,
           "UPDATE spans SET entries = entries + $4"
           " WHERE board = $1 AND tier = $2 AND first_place = $3",
           sql_text(board), sql_integer(tier), sql_place(first), sql_integer(change));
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
            add_to_known_span(db, board, full->tier, &full->first, -second.entries);
            insert_span(db, board, &second);
            return;
        }
        second.entries -= part[1].integer;
    }
}

static void merge_span(sql *db, const char *board, const span *sparse)
{
    SQL_DO(db, "DELETE FROM spans WHERE board = $1 AND tier = $2 AND first_place = $3",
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

static void delete_entry(sql *db, const char *board, const place *at)
{
    SQL_DO(db, "DELETE FROM entries WHERE board = $1 AND place = $2", sql_text(board),
           sql_place(at));
}

static void insert_entry(sql *db, const char *board, const char *player, const place *at)
{
    SQL_DO(db, "INSERT INTO entries VALUES ($1, $2, $3)", sql_text(board), sql_place(at),
           sql_text(player));
}

void ranking_set(sql *db, const char *board, const char *player, const place *best)
{
    place old;
    if (ranking_find(db, board, player, &old)) {
        if (best && place_compare(&old, best) == 0) {
            return;
        }
        delete_entry(db, board, &old);
        count_entry(db, board, &old, -1);
    }
    if (best) {
        insert_entry(db, board, player, best);
        count_entry(db, board, best, 1);
    }
}

/* clang-format off */
static const char rank_query[] =
    "WITH held AS MATERIALIZED (SELECT "
    SPAN_HOLDING("$1", 0, "$2") " AS near, "
    SPAN_HOLDING("$1", 1, "$2") " AS middle, "
    SPAN_HOLDING("$1", 2, "$2") " AS far)"
    " SELECT " ENTRIES_BEFORE("$1", "$2", "near", "middle", "far") " FROM held";

#define PATH_STEP(tier, at) \
    "SELECT * FROM (SELECT tier, first_place, entries" FROM_SPAN_HOLDING("$1", tier, at) ") AS step"
#define PATH_TO(at) PATH_STEP(0, at) " UNION ALL " PATH_STEP(1, at) " UNION ALL " PATH_STEP(2, at)
/* clang-format on */

int64_t ranking_rank(sql *db, const char *board, const place *at)
{
    return 1 + SQL_NUMBER(db, rank_query, sql_text(board), sql_place(at));
}

static void read_path(sql_rows rows, span path[TOP_TIER])
{
    for (size_t i = 0; i < rows.count; i++) {
        const sql_value *row = sql_row(rows, i);
        span *step = &path[row[0].integer];
        *step = (span){row[0].integer, .entries = row[2].integer};
        place_from_cell(&row[1], &step->first);
    }
}

/* No statement here depends on the rows of another, so that all can be prefetched at once. */
ranking_offer ranking_consider(sql *db, const char *board, const char *player, const place *offered)
{
    ranking_offer offer = {board, player, *offered};
    offer.has_old = ranking_find(db, board, player, &offer.old);
    offer.is_better = !offer.has_old || place_compare(offered, &offer.old) < 0;
    if (offer.is_better) {
        read_path(SQL(db, PATH_TO("$2"), sql_text(board), sql_place(offered)), offer.new_path);
    }
    if (offer.has_old || sql_is_prefetching(db)) {
        read_path(SQL(db, PATH_TO("(SELECT place FROM entries WHERE player = $2 AND board = $1)"),
                      sql_text(board), sql_text(player)),
                  offer.old_path);
    }
    return offer;
}

static bool changes_span(const ranking_offer *offer, int tier)
{
    return !offer->has_old ||
           place_compare(&offer->old_path[tier].first, &offer->new_path[tier].first) != 0;
}

/* Whether a span that the player leaves should then be merged, as count_entry does it. */
static bool leaves_sparse_span(const ranking_offer *offer)
{
    for (int tier = 0; offer->has_old && tier < TOP_TIER && changes_span(offer, tier); tier++) {
        const span *left = &offer->old_path[tier];
        const place *parent = tier + 1 < TOP_TIER ? &offer->old_path[tier + 1].first : &before_all;
        if (left->entries - 1 < capacities[tier] / SPARSE_FRACTION &&
            place_compare(&left->first, parent) != 0) {
            return true;
        }
    }
    return false;
}

/* Cutting or merging a span needs the board to oneself. All who share it see that need at the same
 * moment, so only some of them take the work on, unless it is long overdue. */
static bool may_reshape(sql *db, const ranking_offer *offer, bool is_overdue)
{
    bool volunteers = is_overdue || place_run(&offer->offered) % RUNS_PER_RESHAPER == 0;
    return (volunteers || !sql_is_sharing(db)) && sql_claim_scope(db);
}

static void split_full_spans(sql *db, const ranking_offer *offer)
{
    for (int tier = 0; tier < TOP_TIER && changes_span(offer, tier); tier++) {
        span joined = offer->new_path[tier];
        joined.entries++;
        if (joined.entries > capacities[tier] &&
            may_reshape(db, offer, joined.entries > 2 * capacities[tier])) {
            split_span(db, offer->board, &joined);
        }
    }
}

void ranking_accept(sql *db, const ranking_offer *offer)
{
    if (!offer->is_better) {
        return;
    }
    if (leaves_sparse_span(offer) && may_reshape(db, offer, false)) {
        ranking_set(db, offer->board, offer->player, &offer->offered);
        return;
    }
    if (offer->has_old) {
        delete_entry(db, offer->board, &offer->old);
    } else {
        add_to_known_span(db, offer->board, TOP_TIER, &before_all, 1);
    }
    insert_entry(db, offer->board, offer->player, &offer->offered);
    for (int tier = 0; tier < TOP_TIER && changes_span(offer, tier); tier++) {
        add_to_known_span(db, offer->board, tier, &offer->new_path[tier].first, 1);
        if (offer->has_old) {
            add_to_known_span(db, offer->board, tier, &offer->old_path[tier].first, -1);
        }
    }
    split_full_spans(db, offer);
}

int64_t ranking_size(sql *db, const char *board)
{
    return SQL_NUMBER(db, "SELECT entries FROM spans WHERE board = $1 AND tier = $2",
                      sql_text(board), sql_integer(TOP_TIER));
}
