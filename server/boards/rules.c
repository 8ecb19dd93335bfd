/* The rules, in the order in which a run is held to them. */
#include "server/boards/rules.h"

#include "proto/base/suggest.h"
#include "proto/json/read.h"
#include "server/boards/excuses.h"
#include "server/boards/moderation.h"
#include "server/store/players.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* A client's clock may run a little fast, and its first step may be taken at once. */
#define CLOCK_TOLERANCE 0.01

/* The board's level was in the catalog when the board was made. If it is not now, that is the
 * operator's mistake, and must not cost a player a ticket or a rank. */
static bool catalog_is_complete(const board *settings, const verdict *replayed, reason *why)
{
    const demo_labels *labels = &replayed->labels;
    reason_code code = replayed->kind == VERDICT_REJECTED ? replayed->reason.code : REASON_NONE;
    bool is_unknown = code == REASON_UNKNOWN_GAME || code == REASON_UNKNOWN_GAME_VERSION ||
                      code == REASON_UNKNOWN_LEVEL;
    bool is_for_board =
        strcasecmp(labels->level_hash, settings->level_hash) == 0 &&
        (!labels->game[0] || strcmp(labels->game, settings->game) == 0) &&
        (!labels->game_version[0] || name_list_has(&settings->game_versions, labels->game_version));
    return !is_unknown || !is_for_board ||
           refuse(why, REASON_UNREADABLE, "this server lacks what board %s needs: %s",
                  settings->name, replayed->reason.message);
}

static bool is_for_board(const board *settings, const stored_run *run, const verdict *replayed,
                         reason *why)
{
    const demo_labels *labels = &replayed->labels;
    if (strcmp(labels->game, settings->game) != 0) {
        return refuse(why, REASON_WRONG_BOARD, "this is a run of %s, and the board is for %s",
                      labels->game, settings->game);
    }
    if (!replayed->as_version[0] &&
        !name_list_has(&settings->game_versions, labels->game_version)) {
        return refuse(why, REASON_WRONG_BOARD, "the board does not rank version %s of %s",
                      labels->game_version, labels->game);
    }
    if (!replayed->as_version[0] && strcasecmp(labels->level_hash, settings->level_hash) != 0) {
        return refuse(why, REASON_WRONG_BOARD, "this is a run of level %s, and the board is for %s",
                      labels->level_hash, settings->level_hash);
    }
    if (!replayed->has_seed && (settings->seed != BOARD_UNSET || run->has_ticket)) {
        return refuse(why, REASON_WRONG_BOARD,
                      "this run's seed is not the board's or the ticket's, which is a whole number "
                      "from 0 to 4294967295");
    }
    if (settings->seed != BOARD_UNSET && replayed->seed != settings->seed) {
        return refuse(why, REASON_WRONG_BOARD, "seed %" PRIu32 " is not the board's",
                      replayed->seed);
    }
    if (settings->seed == BOARD_UNSET && run->has_ticket && replayed->seed != run->ticket_seed) {
        return refuse(why, REASON_WRONG_BOARD,
                      "this run has seed %" PRIu32 ", and its ticket has %" PRIu32, replayed->seed,
                      run->ticket_seed);
    }
    return true;
}

static bool is_whole_run(const board *settings, const verdict *replayed, reason *why)
{
    if (!replayed->fresh) {
        return refuse(why, REASON_NOT_FRESH, "this run does not begin at a new game");
    }
    if (replayed->result.unranked) {
        return refuse(why, REASON_UNRANKED, "this run used a command that the game does not rank");
    }
    if (!name_list_has(&settings->end_states, replayed->result.state)) {
        return refuse(why, REASON_NOT_FINISHED,
                      "this run ends in the state \"%s\", which the board does not rank",
                      replayed->result.state);
    }
    return true;
}

static bool find_value(const board *settings, const verdict *replayed, double *value, reason *why)
{
    if (json_read_double(json_member(buffer_bytes(&replayed->result.json), settings->rank_by),
                         value)) {
        return true;
    }
    if (strcmp(settings->rank_by, "endStep") == 0) {
        return refuse(why, REASON_NOT_FINISHED,
                      "this run has no endStep, which the board ranks by");
    }
    return refuse(why, REASON_UNRANKED,
                  "the board ranks by \"%s\", and this result has no such number",
                  settings->rank_by);
}

/* Steps after the end are not counted, or padding a tape would excuse slow motion. */
static double seconds_played(const verdict *replayed)
{
    int64_t end_step = replayed->result.end_step;
    double steps = end_step == VERDICT_NO_END ? replayed->steps : (double)end_step;
    return steps / replayed->steps_per_second;
}

static double fewest_seconds(const verdict *replayed)
{
    return (seconds_played(replayed) - 1 / replayed->steps_per_second) * (1 - CLOCK_TOLERANCE);
}

/* What was excused once stays so, whatever becomes of the outages. */
static int64_t find_excused_ms(sql *db, const stored_run *run, const verdict *replayed)
{
    if (!run->has_ticket || replayed->kind != VERDICT_VERIFIED) {
        return run->excused_ms;
    }
    int64_t earliest_end_ms =
        run->ticket_issued_at_ms + (int64_t)(fewest_seconds(replayed) * MS_PER_SECOND);
    int64_t found = excuses_find(db, &run->ticket, earliest_end_ms, run->received_at_ms);
    return MAX(found, run->excused_ms);
}

/* The run was stored before its length was known, and so with the most that could be excused. */
static bool meets_deadline(const board *settings, const stored_run *run, int64_t excused_ms,
                           reason *why)
{
    char moment[TIMESTAMP_SIZE];
    if (run->deadline_ms == 0 || run->received_at_ms - excused_ms < run->deadline_ms) {
        return true;
    }
    timestamp_format(run->deadline_ms, moment);
    if (run->deadline_ms == settings->closes_at_ms) {
        return refuse(why, REASON_BOARD_CLOSED, "board %s closed at %s", settings->name, moment);
    }
    return refuse(why, REASON_BAD_TICKET, "this ticket expired at %s", moment);
}

static bool is_on_time(const board *settings, const stored_run *run, const verdict *replayed,
                       int64_t excused_ms, reason *why)
{
    if (!run->has_ticket) {
        return true;
    }
    double played = seconds_played(replayed);
    double elapsed = (double)(run->received_at_ms - run->ticket_issued_at_ms) / MS_PER_SECOND;
    double allowed = settings->clock_slack_seconds + (double)excused_ms / MS_PER_SECOND;
    if (elapsed < fewest_seconds(replayed)) {
        return refuse(why, REASON_BAD_TIMING,
                      "this run takes %.2f s to play, but came back %.2f s after its ticket",
                      played, elapsed);
    }
    if (elapsed > played + allowed) {
        return refuse(why, REASON_BAD_TIMING,
                      "this run takes %.2f s to play, but came back %.2f s after its ticket; the "
                      "board allows %g s more",
                      played, elapsed, allowed);
    }
    return meets_deadline(settings, run, excused_ms, why);
}

/* A copy stays one when its original is removed or erased. */
static bool is_original(sql *db, const board *settings, const stored_run *run,
                        const verdict *replayed, copy_findings *copies, reason *why)
{
    run_fingerprints fingerprints = copies_fingerprints(replayed);
    *copies = copies_find(db, settings, run, &fingerprints, buffer_bytes(&replayed->result.json));
    bool is_copy = copies->has_original || copies->lost_original;
    return settings->allow_duplicates || !is_copy || refuse(why, REASON_DUPLICATE, COPY_MESSAGE);
}

static bool keeps_rules(const board *settings, const stored_run *run, const verdict *replayed,
                        int64_t excused_ms, double *value, reason *why)
{
    if (replayed->kind != VERDICT_VERIFIED) {
        return catalog_is_complete(settings, replayed, why);
    }
    return is_for_board(settings, run, replayed, why) && is_whole_run(settings, replayed, why) &&
           find_value(settings, replayed, value, why) &&
           is_on_time(settings, run, replayed, excused_ms, why);
}

static bool is_nearly_ranked_state(const board *settings, const char *state)
{
    if (name_list_has(&settings->end_states, state)) {
        return false;
    }
    for (int i = 0; i < settings->end_states.count; i++) {
        suggestion hint = {.typed = bytes_of(settings->end_states.names[i])};
        suggest(&hint, state);
        if (hint.nearest) {
            return true;
        }
    }
    return false;
}

/* Whether a refusal shows a setting that was mistyped, or changed after the ticket was issued. */
static bool is_operators_fault(const board *settings, const stored_run *run,
                               const verdict *replayed, reason_code code)
{
    switch (code) {
    case REASON_UNRANKED:
        return !replayed->result.unranked;
    case REASON_NOT_FINISHED:
        return is_nearly_ranked_state(settings, replayed->result.state);
    case REASON_WRONG_BOARD:
        return run->has_ticket && settings->seed != BOARD_UNSET &&
               run->ticket_seed != settings->seed;
    default:
        return false;
    }
}

decision rules_apply(sql *db, const board *settings, const stored_run *run, verdict *replayed,
                     buffer *json, copy_findings *copies)
{
    *copies = (copy_findings){0};
    int64_t excused_ms = find_excused_ms(db, run, replayed);
    double value = 0;
    reason why = {0};
    bool passes = keeps_rules(settings, run, replayed, excused_ms, &value, &why);
    if (passes && replayed->kind == VERDICT_VERIFIED) {
        copies_see_through_padding(db, replayed);
        passes = is_original(db, settings, run, replayed, copies, &why);
    }
    if (!passes) {
        verdict_refuse(replayed, &why);
    }
    verdict_write(json, NULL, replayed);
    return (decision){
        .verdict = sql_buffer(db, json).data,
        .fingerprints = copies_fingerprints(replayed),
        .excused_ms = excused_ms,
        .refunds = replayed->kind == VERDICT_ERROR ||
                   is_operators_fault(settings, run, replayed, why.code),
        .ranks = replayed->kind == VERDICT_VERIFIED,
        .place = place_of(value, settings->order == ORDER_DESCENDING, run->id),
        .review = run->review,
    };
}

void rules_enforce(sql *db, const board *settings, const stored_run *run, decision *decided,
                   const copy_findings *copies)
{
    if (decided->ranks && !settings->allow_duplicates) {
        copies_refuse_later(db, run, copies);
    }
    if (decided->ranks && !run->ranks && !run->lost_rank) {
        moderation_review(db, settings, run, copies, decided);
    }
    run_decide(db, run, decided);
}

void rules_prefetch(sql *db, const board *settings, const stored_run *run, const run_boards *on,
                    const verdict *replayed)
{
    double value = 0;
    reason why;
    runs_boards(db, run);
    find_excused_ms(db, run, replayed);
    if (replayed->kind != VERDICT_VERIFIED || !find_value(settings, replayed, &value, &why)) {
        return;
    }
    if (replayed->beginnings.size > 0) {
        runs_first_with_effects(db, &replayed->beginnings);
    }
    is_original(db, settings, run, replayed, &(copy_findings){0}, &why);
    moderation_note_similar(db, settings, run, replayed, &(run_review){0});
    bans_include(db, run->player);
    place at = place_of(value, settings->order == ORDER_DESCENDING, run->id);
    moderation_review(db, settings, run, &(copy_findings){0}, &(decision){.place = at});
    for (size_t i = 0; i < on->count; i++) {
        ranking_consider(db, on->boards[i].name, run->player, &at);
    }
}
