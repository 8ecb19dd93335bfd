/* The parts of statements that work out a rank from the spans, which ranking.c explains. Each
 * argument but a tier is SQL: a parameter or a column. */
#ifndef SERVER_STORE_RANK_SQL_H
#define SERVER_STORE_RANK_SQL_H

#include "server/store/ranking.h"

/* clang-format off */

/* The span of a tier that holds a place. */
#define FROM_SPAN_HOLDING(board, tier, at) \
    " FROM spans WHERE board = " board " AND tier = " #tier " AND first_place <= " at \
    " ORDER BY first_place DESC LIMIT 1"

#define SPAN_HOLDING(board, tier, at) "(SELECT first_place" FROM_SPAN_HOLDING(board, tier, at) ")"

#define ENTRIES_IN_SPANS(board, tier, condition) \
    "coalesce((SELECT CAST(sum(entries) AS BIGINT) FROM spans" \
    " WHERE board = " board " AND tier = " #tier " AND " condition "), 0)"

/* The entries before `own`, from the start of its span of tier 1. `near`, `middle` and `far` are
 * the first places of its spans of tiers 0, 1 and 2. */
#define ENTRIES_JUST_BEFORE(board, own, near, middle) \
    ENTRIES_IN_SPANS(board, 0, "first_place >= " middle " AND first_place < " near) \
    " + (SELECT count(*) FROM entries" \
    " WHERE board = " board " AND place >= " near " AND place < " own ")"

#define ENTRIES_BEFORE(board, own, near, middle, far) \
    ENTRIES_IN_SPANS(board, 2, "first_place < " far) " + " \
    ENTRIES_IN_SPANS(board, 1, "first_place >= " far " AND first_place < " middle) " + " \
    ENTRIES_JUST_BEFORE(board, own, near, middle)

/* The rank that an offer gives its player, from the six parameters of OFFER_VALUES. */
#define OFFER_RANK(one, board, own, near, middle, far) \
    one " + " ENTRIES_BEFORE(board, own, near, middle, far)

/* clang-format on */

/* An offer that is all zeros gives the rank 0. */
#define OFFER_VALUES(offer)                                                                      \
    sql_integer((offer)->board != NULL), sql_text((offer)->board),                               \
        sql_place((offer)->is_better ? &(offer)->offered : &(offer)->old), offer_span(offer, 0), \
        offer_span(offer, 1), offer_span(offer, 2)

static inline sql_value offer_span(const ranking_offer *offer, int tier)
{
    return sql_place(offer->is_better ? &offer->new_path[tier].first
                                      : &offer->old_path[tier].first);
}

#endif
