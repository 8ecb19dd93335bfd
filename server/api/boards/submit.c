/* Takes a run in. What is refused here is not stored and spends nothing; what is stored is on disk
 * before anything is answered, and pending.c sees it to its verdict.
 *
 * The sender is identified on the store queue, the demo is read on the decode queue, where it may
 * wait for memory that slow replays hold, and the run is stored on the store queue again. */
#include "server/api/boards/handlers.h"

#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/api/boards/pending.h"
#include "server/api/boards/waiting.h"
#include "server/boards/players.h"
#include "server/support/timestamp.h"
#include "server/verify/verifier.h"

#include <stdio.h>
#include <string.h>

typedef struct submission {
    const char *ticket_text; /* NULL if a backend vouches for the player */
    char player[PLAYER_NAME_SIZE];
    char demo_hash[VERDICT_HASH_SIZE];
    board board;
    ticket ticket;
    int64_t arrived_ms; /* by the store's clock, before it waited in any queue */
    int64_t run;
    bool is_repeat;
} submission;

/* A run that is turned away counts in the metrics as one that is stored does. */
static bool turn_away(exchange *call, const reason *why)
{
    verdict refused = {0};
    verdict_refuse(&refused, why);
    if (!call->db || !sql_failed(call->db)) {
        service_count_verdict(call->service, &refused);
    }
    json_begin_object(&call->answer, NULL);
    call->status = service_write_verdict(&call->answer, &refused);
    json_end_object(&call->answer);
    return false;
}

static bool find_ticket(sql *db, submission *sent, reason *why)
{
    if (!ticket_find(db, sent->ticket_text, &sent->ticket)) {
        return refuse(why, REASON_BAD_TICKET, "this ticket was never issued, or has expired");
    }
    return strcmp(sent->ticket.board, sent->board.name) == 0 ||
           refuse(why, REASON_BAD_TICKET, "this ticket is for board %s", sent->ticket.board);
}

static bool identify_by_key(exchange *call, submission *sent)
{
    const char *player = http_query(call->request, "player");
    if (!player) {
        return exchange_refuse(call, REASON_MALFORMED,
                               "a run that is sent with a key needs ?player=");
    }
    snprintf(sent->player, sizeof sent->player, "%s", player);
    return exchange_player(call, player) && exchange_board(call, &sent->board);
}

static bool identify_by_ticket(exchange *call, submission *sent)
{
    sent->ticket_text = http_bearer(call->request);
    bool meant_a_key = !sent->ticket_text ||
                       (http_query(call->request, "player") &&
                        strncmp(sent->ticket_text, TICKET_PREFIX, strlen(TICKET_PREFIX)) != 0);
    if (meant_a_key) {
        return exchange_needs_key(call, "a run needs a ticket, or a backend key and ?player=");
    }
    reason why;
    if (!exchange_board(call, &sent->board)) {
        return false;
    }
    if (!find_ticket(call->db, sent, &why)) {
        return turn_away(call, &why);
    }
    snprintf(sent->player, sizeof sent->player, "%s", sent->ticket.player);
    return true;
}

static bool identify(exchange *call, submission *sent)
{
    int64_t waited_ms = http_waited_ms(call->request);
    sent->arrived_ms = sql_now_ms(exchange_read(call)) - waited_ms;
    (exchange_has_key(call) ? identify_by_key : identify_by_ticket)(call, sent);
    return exchange_commit(call);
}

/* A repeat is known by its content, however it is compressed; and an upload that was cut short
 * should not cost its ticket. */
static bool read_upload(exchange *call, submission *sent)
{
    const demo_limits *limits = &verifier_settings_of(call->service->verifier)->limits;
    demo read = {0};
    reason why;
    bool is_demo =
        demo_read(http_body(call->request), limits, &read, &why) || turn_away(call, &why);
    if (is_demo) {
        demo_hash(&read, sent->demo_hash);
    }
    demo_free(&read);
    return is_demo;
}

static int64_t find_earlier_run(sql *db, const submission *sent)
{
    run_list earlier = runs_with_demo(db, sent->board.name, sent->player, sent->demo_hash);
    return earlier.count > 0 ? earlier.runs[0].id : 0;
}

/* A run that is sent again after our error counts from when it first came, so that it is not late
 * through our fault. */
static int64_t arrival_ms(sql *db, const submission *sent)
{
    run_list earlier = sent->ticket_text ? runs_with_ticket(db, &sent->ticket.hash) : (run_list){0};
    for (size_t i = 0; i < earlier.count; i++) {
        if (strcmp(earlier.runs[i].demo_hash, sent->demo_hash) == 0) {
            return earlier.runs[i].received_at_ms;
        }
    }
    return sent->arrived_ms;
}

static bool spend_ticket(sql *db, const ticket *held, int64_t arrived_ms, reason *why)
{
    char moment[TIMESTAMP_SIZE];
    if (held->spent) {
        return refuse(why, REASON_BAD_TICKET, "this ticket was used for another run");
    }
    if (arrived_ms >= held->expires_at_ms) {
        return refuse(why, REASON_BAD_TICKET, "this ticket expired at %s",
                      timestamp_format(held->expires_at_ms, moment));
    }
    tickets_set_spent(db, &held->hash, true);
    return true;
}

static bool pay_for_run(sql *db, const submission *sent, int64_t arrived_ms, reason *why)
{
    if (sent->ticket_text) {
        return spend_ticket(db, &sent->ticket, arrived_ms, why);
    }
    if (sent->board.tickets == TICKETS_REQUIRED) {
        return refuse(why, REASON_BAD_TICKET, "board %s takes only runs that have a ticket",
                      sent->board.name);
    }
    return attempt_take(db, &sent->board, sent->player, why);
}

static bool add_run(exchange *call, submission *sent, reason *why)
{
    sql *db = call->db;
    stored_run added = {
        .board = sent->board.name,
        .player = sent->player,
        .demo_hash = sent->demo_hash,
        .received_at_ms = arrival_ms(db, sent),
        .has_ticket = sent->ticket_text != NULL,
        .ticket = sent->ticket.hash,
        .ticket_seed = sent->ticket.seed,
        .ticket_issued_at_ms = sent->ticket.issued_at_ms,
    };
    if (!work_queue_has_room(call->service->queues[ON_REPLAY], WORK_HIGH)) {
        return refuse(why, REASON_BUSY, "too many runs are waiting; send this one again");
    }
    if (!board_is_open(&sent->board, added.received_at_ms, why) ||
        !pay_for_run(db, sent, added.received_at_ms, why)) {
        return false;
    }
    sent->run = runs_insert(db, &added, http_body(call->request));
    pending_lease(call->service->pending, db, sent->run);
    return true;
}

/* The board and the ticket are read again, since only now is the player's lock held. A
 * verdict needs no such lock, and an `error` gives its ticket back: so the ticket is read after the
 * earlier run, or it could look spent on a run that no longer counts. */
static bool admit(exchange *call, submission *sent, reason *why)
{
    sql *db = call->db;
    board_load(db, http_parameter(call->request, "board"), &sent->board);
    sent->run = find_earlier_run(db, sent);
    sent->is_repeat = sent->run != 0;
    if ((sent->ticket_text && !find_ticket(db, sent, why)) ||
        !player_is_welcome(db, sent->player, why)) {
        return false;
    }
    return sent->is_repeat || add_run(call, sent, why);
}

static submission *submission_of(const exchange *call)
{
    return exchange_scratch(call, sizeof(submission));
}

static void store_run(exchange *call)
{
    submission *sent = submission_of(call);
    reason why;
    exchange_write(call, sent->player);
    if (!admit(call, sent, &why)) {
        turn_away(call, &why);
    }
    if (!exchange_commit(call)) {
        return;
    }
    if (sent->is_repeat) {
        waiting_answer(call, sent->run);
    } else {
        pending_start(call, sent->run, sent->board.name, sent->board.game);
    }
}

static void decode_run(exchange *call)
{
    if (read_upload(call, submission_of(call))) {
        exchange_move(call, ON_STORE, store_run);
    }
}

void handle_submit_run(exchange *call)
{
    submission *sent = submission_of(call);
    reason why;
    if (!sent) {
        refuse_out_of_memory(&why);
        turn_away(call, &why);
    } else if (identify(call, sent)) {
        exchange_move(call, ON_DECODE, decode_run);
    }
}
