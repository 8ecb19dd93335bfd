/* A run keeps its place while it is held or hidden, so approving it restores its turn in a tie. */
#include "server/boards/moderation.h"

#include "server/boards/resemblance.h"

const char *const hold_reason_names[HOLD_REASON_COUNT] = {"top", "similar", "hidden_match",
                                                          "moderator"};

bool moderation_note_similar(sql *db, const board *settings, const stored_run *run,
                             const verdict *replayed, run_review *review)
{
    resemblance nearest = resemblance_note(db, run, settings->game, settings->level_hash,
                                           buffer_bytes(&replayed->sketch));
    review->similar_run = nearest.run;
    review->similar_thousandths = (int64_t)(nearest.share * THOUSANDTHS);
    return nearest.matches_hidden || (nearest.matches_own_hidden && settings->review.similar);
}

/* In a series this goes by the run's own board, which is that of the longest period. */
static bool would_enter_top(sql *db, const stored_run *run, const place *at, int64_t top)
{
    place entry;
    if (top <= 0 ||
        (ranking_find(db, run->board, run->player, &entry) && place_compare(&entry, at) < 0)) {
        return false;
    }
    return ranking_rank(db, run->board, at) <= top;
}

void moderation_review(sql *db, const board *settings, const stored_run *run,
                       const copy_findings *copies, decision *decided)
{
    run_review *review = &decided->review;
    if (copies->was_hidden) {
        review->standing = STANDING_HIDDEN;
        return;
    }
    const bool reasons[HOLD_REASON_COUNT] = {
        [HOLD_TOP] = would_enter_top(db, run, &decided->place, settings->review.top),
        [HOLD_SIMILAR] = settings->review.similar && review->similar_run != 0,
        [HOLD_HIDDEN_MATCH] = copies->matches_hidden,
    };
    for (int i = 0; i < HOLD_REASON_COUNT; i++) {
        review->held_for |= (unsigned)reasons[i] << i;
    }
    review->standing = review->held_for != 0 ? STANDING_HELD : STANDING_RANKED;
}

bool moderation_set_standing(sql *db, const stored_run *run, run_standing standing,
                             const audit_author *author, reason *why)
{
    static const char *const actions[STANDING_COUNT] = {"approve", "hold", "hide"};
    if (!run->ranks) {
        return refuse(why, REASON_CONFLICT,
                      "only a verified run has a standing, and this one is %s", run->outcome);
    }
    decision decided = {run->verdict,  run->fingerprints,   run->excused_ms,
                        .ranks = true, .place = run->place, .review = run->review};
    decided.review.standing = standing;
    decided.review.note = author->note;
    if (standing == STANDING_HELD && decided.review.held_for == 0) {
        decided.review.held_for = 1U << HOLD_MODERATOR;
    }
    if (standing != run->review.standing) {
        run_decide(db, run, &decided);
    } else if (author->note) {
        runs_set_review(db, run->id, &decided.review);
    } else {
        return true;
    }
    audit_insert(db, &(audit_action){actions[standing], *author, run->id, run->board, run->player});
    return true;
}
