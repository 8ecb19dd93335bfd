/* Ranks come from a counted tree that is kept in the table `spans`.
 *
 * Each tier cuts a board's places into spans and counts the entries in each. A span reaches from
 * its first place to the next span's, and every cut of a tier is also a cut of those below it. The
 * top tier is one span, the whole board. So the entries before a place are, tier by tier, those in
 * the earlier spans of its parent, and at last a few that are counted one by one. */
#include "server/store/ranking.h"

enum {
    TOP_TIER = RANKING_TOP_TIER,
    SPARSE_FRACTION = 8, /* a span this much under its capacity joins the one before it */
    MOST_PARTS = 1024    /* that are read to find a span's middle */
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

#define SPAN_HOLDING                                                                     \
    "SELECT first_place FROM spans WHERE board = $1 AND tier = $2 AND first_place <= $3" \
    " ORDER BY first_place DESC LIMIT 1"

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

#define SPAN_OF_OWN(tier)                                               \
    "(SELECT first_place FROM spans WHERE board = $1 AND tier = " #tier \
    " AND first_place <= own ORDER BY first_place DESC LIMIT 1)"
#define ENTRIES_BETWEEN(tier, condition)                                                          \
    "coalesce((SELECT CAST(sum(entries) AS BIGINT) FROM spans WHERE board = $1 AND tier = " #tier \
    " AND " condition "), 0)"

/* The rank of a place, or of the player's entry if that is better. `player` may be NULL. */
static int64_t rank_of_better(sql *db, const char *board, const place *at, const char *player)
{
    return 1 +
           SQL_NUMBER(
               db,
               "WITH held AS MATERIALIZED (SELECT own, " SPAN_OF_OWN(0) " AS near, " SPAN_OF_OWN(1) " AS middle, " SPAN_OF_OWN(
                   2) " AS far FROM (SELECT coalesce((SELECT CASE WHEN place < $2 THEN place END"
                      " FROM entries WHERE player = $3 AND board = $1), $2) AS own LIMIT 1) AS "
                      "better)"
                      " SELECT " ENTRIES_BETWEEN(2, "first_place < far") " + " ENTRIES_BETWEEN(
                          1,
                          "first_place >= far AND first_place < middle") " + " ENTRIES_BETWEEN(0,
                                                                                               "fir"
                                                                                               "st_"
                                                                                               "pla"
                                                                                               "ce "
                                                                                               ">= "
                                                                                               "mid"
                                                                                               "dle"
                                                                                               " AN"
                                                                                               "D "
                                                                                               "fir"
                                                                                               "st_"
                                                                                               "pla"
                                                                                               "ce "
                                                                                               "< "
                                                                                               "nea"
                                                                                               "r") " + (SELECT count(*) FROM entries WHERE board = $1 AND place >= near AND place < own)"
                                                                                                    " FROM held",
               sql_text(board), sql_place(at), sql_text(player));
}

int64_t ranking_rank(sql *db, const char *board, const place *at)
{
    return rank_of_better(db, board, at, NULL);
}

#define PATH_STEP(tier, own)                                                                 \
    "SELECT * FROM (SELECT tier, first_place, entries FROM spans WHERE board = $1 AND tier " \
    "= " #tier " AND first_place <= " own " ORDER BY first_place DESC LIMIT 1) AS step"
#define PATH_TO(own) \
    PATH_STEP(0, own) " UNION ALL " PATH_STEP(1, own) " UNION ALL " PATH_STEP(2, own)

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
    offer.rank = rank_of_better(db, board, offered, player);
    if (!offer.is_better) {
        return offer;
    }
    read_path(SQL(db, PATH_TO("$2"), sql_text(board), sql_place(offered)), offer.new_path);
    if (offer.has_old || sql_is_prefetching(db)) {
        read_path(SQL(db, PATH_TO("(SELECT place FROM entries WHERE player = $2 AND board = $1)"),
                      sql_text(board), sql_text(player)),
                  offer.old_path);
    }
    const ranking_entry *first = offer.rank == 1 ? ranking_after(db, board, NULL, 1).entries : NULL;
    offer.leader = first ? first->player : NULL;
    return offer;
}

static bool changes_span(const ranking_offer *offer, int tier)
{
    return !offer->has_old ||
           place_compare(&offer->old_path[tier].first, &offer->new_path[tier].first) != 0;
}

/* Whether a span would have to be cut or merged, as count_entry does it. */
static bool needs_reshaping(const ranking_offer *offer)
{
    for (int tier = 0; tier < TOP_TIER && changes_span(offer, tier); tier++) {
        const span *left = &offer->old_path[tier];
        const place *parent = tier + 1 < TOP_TIER ? &offer->old_path[tier + 1].first : &before_all;
        bool is_sparse = offer->has_old && left->entries - 1 < capacities[tier] / SPARSE_FRACTION;
        if (offer->new_path[tier].entries >= capacities[tier] ||
            (is_sparse && place_compare(&left->first, parent) != 0)) {
            return true;
        }
    }
    return false;
}

static void add_to_known_span(sql *db, const char *board, int tier, const place *first,
                              int64_t change)
{
    SQL_DO(db,
           "UPDATE spans SET entries = entries + $4 WHERE board = $1 AND tier = $2 AND first_place "
           "= $3",
           sql_text(board), sql_integer(tier), sql_place(first), sql_integer(change));
}

void ranking_accept(sql *db, const ranking_offer *offer)
{
    if (!offer->is_better) {
        return;
    }
    if (needs_reshaping(offer)) {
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
}

int64_t ranking_size(sql *db, const char *board)
{
    return SQL_NUMBER(db, "SELECT entries FROM spans WHERE board = $1 AND tier = $2",
                      sql_text(board), sql_integer(TOP_TIER));
}
