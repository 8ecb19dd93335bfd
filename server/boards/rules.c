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
static bool catalog_is_complete(const board *settings, const verdict *judged, reason *why)
{
    const demo_labels *labels = &judged->labels;
    reason_code code = judged->kind == VERDICT_REJECTED ? judged->reason.code : REASON_NONE;
    bool is_unknown = code == REASON_UNKNOWN_GAME || code == REASON_UNKNOWN_GAME_VERSION ||
                      code == REASON_UNKNOWN_LEVEL;
    bool is_for_board =
        strcasecmp(labels->level_hash, settings->level_hash) == 0 &&
        (!labels->game[0] || strcmp(labels->game, settings->game) == 0) &&
        (!labels->game_version[0] || name_list_has(&settings->game_versions, labels->game_version));
    return !is_unknown || !is_for_board ||
           refuse(why, REASON_UNREADABLE, "this server lacks what board %s needs: %s",
                  settings->name, judged->reason.message);
}

static bool is_for_board(const board *settings, const stored_run *run, const verdict *judged,
                         reason *why)
{
    const demo_labels *labels = &judged->labels;
    if (strcmp(labels->game, settings->game) != 0) {
        return refuse(why, REASON_WRONG_BOARD, "this is a run of %s, and the board is for %s",
                      labels->game, settings->game);
    }
    if (!judged->as_version[0] && !name_list_has(&settings->game_versions, labels->game_version)) {
        return refuse(why, REASON_WRONG_BOARD, "the board does not rank version %s of %s",
                      labels->game_version, labels->game);
    }
    if (!judged->as_version[0] && strcasecmp(labels->level_hash, settings->level_hash) != 0) {
        return refuse(why, REASON_WRONG_BOARD, "this is a run of level %s, and the board is for %s",
                      labels->level_hash, settings->level_hash);
    }
    if (settings->seed != BOARD_UNSET && judged->seed != settings->seed) {
        return refuse(why, REASON_WRONG_BOARD, "seed %" PRIu32 " is not the board's", judged->seed);
    }
    if (run->has_ticket && judged->seed != run->ticket_seed) {
        return refuse(why, REASON_WRONG_BOARD,
                      "this run has seed %" PRIu32 ", and its ticket has %" PRIu32, judged->seed,
                      run->ticket_seed);
    }
    return true;
}

static bool is_whole_run(const board *settings, const verdict *judged, reason *why)
{
    if (!judged->fresh) {
        return refuse(why, REASON_NOT_FRESH, "this run does not begin at a new game");
    }
    if (judged->result.unranked) {
        return refuse(why, REASON_UNRANKED, "this run used a command that the game does not rank");
    }
    if (!name_list_has(&settings->end_states, judged->result.state)) {
        return refuse(why, REASON_NOT_FINISHED,
                      "this run ends in the state \"%s\", which the board does not rank",
                      judged->result.state);
    }
    return true;
}

static bool find_value(const board *settings, const verdict *judged, double *value, reason *why)
{
    if (json_read_double(json_member(buffer_bytes(&judged->result.json), settings->rank_by),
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
static bool is_on_time(const board *settings, const stored_run *run, const verdict *judged,
                       reason *why)
{
    if (!run->has_ticket) {
        return true;
    }
    int64_t end_step = judged->result.end_step;
    double steps = end_step == VERDICT_NO_END ? judged->steps : (double)end_step;
    double played = steps / judged->steps_per_second;
    double elapsed = (double)(run->received_at_ms - run->ticket_issued_at_ms) / MS_PER_SECOND;
    if (elapsed < (steps - 1) / judged->steps_per_second * (1 - CLOCK_TOLERANCE)) {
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
           SQL_ROW(db,
                   "SELECT 1 FROM runs WHERE fingerprint = $1 AND board = $2"
                   " AND place IS NOT NULL AND player <> $3 AND id + 0 < $4 LIMIT 1",
                   sql_text(fingerprint), sql_text(run->board), sql_text(run->player),
                   sql_integer(run->ranks ? run->id : INT64_MAX));
}

static bool is_original(sql *db, const board *settings, const stored_run *run,
                        const verdict *judged, reason *why)
{
    return !rules_is_copy(db, settings, run, judged->fingerprint) ||
           refuse(why, REASON_DUPLICATE, "another player has this run on the board already");
}

static bool keeps_rules(sql *db, const board *settings, const stored_run *run,
                        const verdict *judged, double *value, reason *why)
{
    if (judged->kind != VERDICT_VERIFIED) {
        return catalog_is_complete(settings, judged, why);
    }
    return is_for_board(settings, run, judged, why) && is_whole_run(settings, judged, why) &&
           find_value(settings, judged, value, why) && is_on_time(settings, run, judged, why) &&
           is_original(db, settings, run, judged, why);
}

decision rules_apply(sql *db, const board *settings, const stored_run *run, verdict *judged,
                     buffer *json)
{
    double value = 0;
    reason why;
    if (!keeps_rules(db, settings, run, judged, &value, &why)) {
        verdict_refuse(judged, &why);
    }
    verdict_write(json, NULL, judged);
    return (decision){
        .verdict = sql_buffer(db, json).data,
        .fingerprint = judged->fingerprint,
        .ranks = judged->kind == VERDICT_VERIFIED,
        .place = place_of(value, settings->order == ORDER_DESCENDING, run->id),
    };
}
