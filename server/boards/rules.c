/* The rules, in the order in which a run is held to them. */
#include "server/boards/rules.h"

#include "proto/json/read.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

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
    if (settings->seed != BOARD_UNSET && replayed->seed != settings->seed) {
        return refuse(why, REASON_WRONG_BOARD, "seed %" PRIu32 " is not the board's",
                      replayed->seed);
    }
    if (run->has_ticket && replayed->seed != run->ticket_seed) {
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
static bool is_on_time(const board *settings, const stored_run *run, const verdict *replayed,
                       reason *why)
{
    if (!run->has_ticket) {
        return true;
    }
    int64_t end_step = replayed->result.end_step;
    double steps = end_step == VERDICT_NO_END ? replayed->steps : (double)end_step;
    double played = steps / replayed->steps_per_second;
    double elapsed = (double)(run->received_at_ms - run->ticket_issued_at_ms) / MS_PER_SECOND;
    if (elapsed < (steps - 1) / replayed->steps_per_second * (1 - CLOCK_TOLERANCE)) {
        return refuse(why, REASON_BAD_TIMING,
                      "this run takes %.2f s to play, but came back %.2f s after its ticket",
                      played, elapsed);
    }
    if (elapsed > played + settings->clock_slack_seconds) {
        return refuse(why, REASON_BAD_TIMING,
                      "this run takes %.2f s to play, but came back %.2f s after its ticket; the "
                      "board allows %g s more",
                      played, elapsed, settings->clock_slack_seconds);
    }
    return true;
}

bool rules_is_copy(sql *db, const board *settings, const stored_run *run, const char *fingerprint)
{
    if (settings->allow_duplicates || !fingerprint[0]) {
        return false;
    }
    /* A copy stays one when its original is removed or erased; and a run that ranks already was
     * there before any later copy of it. */
    return run_was_refused_as(run, REASON_DUPLICATE) ||
           runs_have_original(db, run, fingerprint, run->ranks ? run->id : INT64_MAX);
}

static bool is_original(sql *db, const board *settings, const stored_run *run,
                        const verdict *replayed, reason *why)
{
    return !rules_is_copy(db, settings, run, replayed->fingerprint) ||
           refuse(why, REASON_DUPLICATE, "another player has this run on the board already");
}

static bool keeps_rules(sql *db, const board *settings, const stored_run *run,
                        const verdict *replayed, double *value, reason *why)
{
    if (replayed->kind != VERDICT_VERIFIED) {
        return catalog_is_complete(settings, replayed, why);
    }
    return is_for_board(settings, run, replayed, why) && is_whole_run(settings, replayed, why) &&
           find_value(settings, replayed, value, why) && is_on_time(settings, run, replayed, why) &&
           is_original(db, settings, run, replayed, why);
}

decision rules_apply(sql *db, const board *settings, const stored_run *run, verdict *replayed,
                     buffer *json)
{
    double value = 0;
    reason why;
    if (!keeps_rules(db, settings, run, replayed, &value, &why)) {
        verdict_refuse(replayed, &why);
    }
    verdict_write(json, NULL, replayed);
    return (decision){
        .verdict = sql_buffer(db, json).data,
        .fingerprint = replayed->fingerprint,
        .ranks = replayed->kind == VERDICT_VERIFIED,
        .place = place_of(value, settings->order == ORDER_DESCENDING, run->id),
    };
}
