/* A run that is sent again is the same run: it keeps its id, and so its place in a tie and among
 * copies, and the time at which it first arrived. */
#include "server/boards/submission.h"

#include "proto/json/read.h"
#include "server/boards/copies.h"
#include "server/boards/excuses.h"
#include "server/boards/players.h"
#include "server/boards/series.h"
#include "server/support/timestamp.h"

#include <string.h>
#include <sys/param.h>

static bool find_series(sql *db, const char *name, board *series, reason *why)
{
    return board_load_series(db, name, series) ||
           refuse(why, REASON_NOT_FOUND, "there is no series %s", name);
}

static bool find_named_board(sql *db, verifier *catalog, const char *name, board *out, reason *why)
{
    return series_resolve_board(db, catalog, name, out) ||
           refuse(why, REASON_NOT_FOUND, "there is no board %s", name);
}

bool destination_find(sql *db, verifier *catalog, const destination *to, int64_t moment_ms,
                      board *out, reason *why)
{
    board series;
    if (!to->board) {
        return find_series(db, to->series, &series, why) &&
               series_find_board(db, catalog, &series, to->level, to->level_hash, moment_ms, out,
                                 why);
    }
    if (!find_named_board(db, catalog, to->board, out, why)) {
        return false;
    }
    if (!out->series[0]) {
        return true;
    }
    board named = *out;
    if (!find_series(db, named.series, &series, why) ||
        !series_find_board(db, catalog, &series, named.level, NULL, moment_ms, out, why)) {
        return false;
    }
    run_boards on = series_boards_of_run(db, out, moment_ms, false);
    for (size_t i = 0; i < on.count; i++) {
        if (strcmp(on.boards[i].name, named.name) == 0) {
            return true;
        }
    }
    return refuse(why, REASON_BOARD_CLOSED,
                  "board %s is not one of the current boards of series %s", named.name,
                  named.series);
}

/* A ticket of a series may be sent to the series, or to any board of its level. */
static bool find_board_of_ticket(sql *db, verifier *catalog, submission *sent, reason *why)
{
    const destination *to = &sent->to;
    if (!ticket_find(db, sent->ticket_text, &sent->ticket) ||
        !board_load(db, sent->ticket.board, &sent->board)) {
        return refuse(why, REASON_BAD_TICKET, "this ticket was never issued, or has expired");
    }
    const board *own = &sent->board;
    if (to->board ? strcmp(to->board, own->name) == 0 : strcmp(to->series, own->series) == 0) {
        return true;
    }
    board named;
    if (!(to->board ? find_named_board(db, catalog, to->board, &named, why)
                    : find_series(db, to->series, &named, why))) {
        return false;
    }
    if (own->series[0] && strcmp(own->series, named.series) == 0 &&
        strcmp(own->level, named.level) == 0) {
        return true;
    }
    return refuse(why, REASON_BAD_TICKET, "this ticket is for board %s", own->name);
}

/* Whether the demo now comes with a ticket that is unused, or with a key in place of a ticket. */
static bool is_new_try(const stored_run *run, const submission *sent)
{
    if (!sent->ticket_text) {
        return run->has_ticket;
    }
    bool is_same_ticket = memcmp(&run->ticket, &sent->ticket.hash, sizeof run->ticket) == 0;
    return !is_same_ticket && sent->ticket.state != TICKET_SPENT;
}

/* Whether the run's refusal may no longer hold: it was refunded, or its original no longer stands.
 */
static bool deserves_new_verdict(sql *db, const board *settings, const stored_run *run)
{
    if (!run_was_refused_as(run, REASON_DUPLICATE)) {
        return run->refunded;
    }
    bytes result = json_member(bytes_of(run->verdict), "result");
    return settings->allow_duplicates ||
           !copies_find(db, settings, run, &run->fingerprints, result).has_original;
}

/* A demo that was refused is judged afresh if it comes with another ticket, as the refusal may have
 * been the ticket's. */
static void find_earlier_run(sql *db, submission *sent)
{
    run_list earlier = runs_with_demo(db, sent->board.name, sent->player, sent->demo_hash);
    for (size_t i = 0; i < earlier.count; i++) {
        const stored_run *run = &earlier.runs[i];
        bool was_refused = run_ended_in_error(run) ||
                           strcmp(run->outcome, verdict_kind_name(VERDICT_REJECTED)) == 0;
        if (!was_refused || !is_new_try(run, sent)) {
            sent->earlier = *run;
            sent->is_repeat = !was_refused || !deserves_new_verdict(db, &sent->board, run);
        }
        if (!was_refused) {
            return;
        }
    }
}

/* How long the run is will be known only after its replay, so here it could have ended as soon as
 * its ticket was issued. One that a backend sends is taken to have ended a grace before the close.
 */
static bool check_time(sql *db, submission *sent, reason *why)
{
    const board *settings = &sent->board;
    const ticket *held = sent->ticket_text ? &sent->ticket : NULL;
    int64_t deadline_ms =
        settings->closes_at_ms == BOARD_UNSET ? INT64_MAX : settings->closes_at_ms;
    if (held && held->expires_at_ms < deadline_ms) {
        deadline_ms = held->expires_at_ms;
    }
    int64_t counted_ms = sent->arrived_ms;
    if (counted_ms >= deadline_ms) {
        int64_t earliest_end_ms = held ? held->issued_at_ms : deadline_ms - sent->grace_ms;
        counted_ms -= excuses_find(db, held ? &held->hash : NULL, earliest_end_ms, counted_ms);
        sent->deadline_ms = deadline_ms;
    }
    bool is_early = sent->arrived_ms < settings->opens_at_ms;
    if (!board_is_open(settings,
                       is_early ? sent->arrived_ms : MAX(counted_ms, settings->opens_at_ms), why)) {
        return false;
    }
    char moment[TIMESTAMP_SIZE];
    return counted_ms < deadline_ms || refuse(why, REASON_BAD_TICKET, "this ticket expired at %s",
                                              timestamp_format(deadline_ms, moment));
}

static bool refuse_spent_ticket(reason *why)
{
    return refuse(why, REASON_BAD_TICKET, "this ticket was used for another run");
}

void submission_prefetch(sql *db, const submission *sent, bool vouched)
{
    reason why;
    board settings;
    if (sent->ticket_text) {
        ticket_find(db, sent->ticket_text, &(ticket){0});
    }
    if (sent->to.board) {
        board_load(db, sent->to.board, &settings);
        runs_with_demo(db, sent->to.board, sent->player, sent->demo_hash);
    }
    player_is_welcome(db, sent->player, vouched, &why);
    runs_take_id(db);
}

bool submission_check(sql *db, verifier *catalog, submission *sent, reason *why)
{
    bool found = sent->ticket_text ? find_board_of_ticket(db, catalog, sent, why)
                                   : destination_find(db, catalog, &sent->to, sent->arrived_ms,
                                                      &sent->board, why);
    if (!found) {
        return false;
    }
    sent->vouched = !sent->ticket_text || sent->ticket.vouched;
    if (!player_is_welcome(db, sent->player, sent->vouched, why)) {
        return false;
    }
    find_earlier_run(db, sent);
    if (sent->earlier.id != 0) {
        return sent->is_repeat || submission_can_reopen(db, &sent->earlier) ||
               refuse_spent_ticket(why);
    }
    if (!check_time(db, sent, why)) {
        return false;
    }
    if (sent->ticket_text) {
        return sent->ticket.state != TICKET_SPENT || refuse_spent_ticket(why);
    }
    return sent->board.tickets != TICKETS_REQUIRED ||
           refuse(why, REASON_BAD_TICKET, "board %s takes only runs that have a ticket",
                  sent->board.name);
}

static int64_t store_new_run(sql *db, submission *sent, reason *why)
{
    if (sent->ticket_text) {
        tickets_set_state(db, &sent->ticket.hash, TICKET_SPENT);
    } else if (attempt_take(db, &sent->board, sent->player, why)) {
        series_keep_board(db, &sent->board);
    } else {
        return 0;
    }
    stored_run added = {
        .board = sent->board.name,
        .series = sent->board.series[0] ? sent->board.series : NULL,
        .player = sent->player,
        .demo_hash = sent->demo_hash,
        .received_at_ms = sent->arrived_ms,
        .vouched = sent->vouched,
        .has_ticket = sent->ticket_text != NULL,
        .ticket = sent->ticket.hash,
        .ticket_seed = sent->ticket.seed,
        .ticket_issued_at_ms = sent->ticket.issued_at_ms,
        .deadline_ms = sent->deadline_ms,
    };
    int64_t began_ms = added.has_ticket ? added.ticket_issued_at_ms : added.received_at_ms;
    run_boards on = series_boards_of_run(db, &sent->board, began_ms, true);
    return runs_insert(db, &added, &on);
}

int64_t submission_store(sql *db, submission *sent, reason *why)
{
    int64_t id = sent->earlier.id;
    if (id == 0) {
        id = store_new_run(db, sent, why);
    } else if (submission_charge_again(db, &sent->board, &sent->earlier, why)) {
        runs_reopen(db, id);
    } else {
        return 0;
    }
    if (id != 0) {
        demos_insert(db, id, sent->upload);
    }
    return id;
}

void submission_refund(sql *db, const stored_run *run, bool is_error)
{
    if (is_error && run->has_ticket) {
        tickets_set_state(db, &run->ticket, TICKET_RETURNED);
    } else {
        attempts_give_back(db, run->board, run->player);
    }
}

static bool had_ticket_returned(const stored_run *run)
{
    return run->has_ticket && run_ended_in_error(run);
}

bool submission_can_reopen(sql *db, const stored_run *run)
{
    ticket held;
    return !had_ticket_returned(run) || !tickets_find(db, &run->ticket, &held) ||
           held.state != TICKET_SPENT;
}

bool submission_charge_again(sql *db, const board *settings, const stored_run *run, reason *why)
{
    if (had_ticket_returned(run)) {
        tickets_set_state(db, &run->ticket, TICKET_SPENT);
        return true;
    }
    return !run->refunded || attempt_take(db, settings, run->player, why);
}
