/* Takes a run in. What is refused here is not stored and spends nothing; what is stored is on disk
 * before anything is answered, and pending.c sees it to its verdict.
 *
 * The sender is identified on the loop, the demo is read on the decode queue, where it may wait for
 * memory that slow replays hold, and the run is stored on the store queue. */
#include "server/api/boards/handlers.h"

#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/api/boards/pending.h"
#include "server/api/boards/uptime.h"
#include "server/api/boards/waiting.h"
#include "server/api/recent_callers.h"
#include "server/boards/players.h"
#include "server/http/request.h"
#include "server/verify/verifier.h"

#include <stdio.h>
#include <string.h>

#define NEEDS_CREDENTIAL "a run needs a ticket, or a backend key and ?player="

/* What each step leaves for the next. */
typedef struct upload {
    const char *ticket_text; /* NULL if a backend vouches for the player */
    char player[PLAYER_NAME_SIZE];
    char demo_hash[VERDICT_HASH_SIZE];
    char level_hash[DEMO_NAME_SIZE];
} upload;

static upload *upload_of(const exchange *call)
{
    return exchange_scratch(call, sizeof(upload));
}

static void decode_run(exchange *call);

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

static bool identify_by_key(exchange *call, upload *sent)
{
    const char *player = http_query(call->request, "player");
    if (!player) {
        return exchange_refuse(call, REASON_MALFORMED,
                               "a run that is sent with a key needs ?player=");
    }
    snprintf(sent->player, sizeof sent->player, "%s", player);
    return exchange_player(call, player);
}

/* A ticket that is spent or past its life gives its bearer no role, but may still be good for a
 * repeat, or be excused. */
static void look_up_ticket(exchange *call)
{
    upload *sent = upload_of(call);
    ticket held;
    reason why;
    if (ticket_find(exchange_read(call), sent->ticket_text, &held)) {
        snprintf(sent->player, sizeof sent->player, "%s", held.player);
    } else {
        refuse(&why, REASON_BAD_TICKET, "this ticket was never issued, or has expired");
        turn_away(call, &why);
    }
    if (exchange_commit(call)) {
        exchange_move(call, ON_DECODE, decode_run);
    }
}

/* Returns false if the request is refused, or has gone on to the store queue. */
static bool identify_by_ticket(exchange *call, upload *sent)
{
    sent->ticket_text = http_bearer(call->request);
    if (call->caller->role == ROLE_TICKET) {
        memcpy(sent->player, call->caller->player, sizeof sent->player);
        return true;
    }
    if (call->caller->role == ROLE_ACCOUNT) {
        reason why;
        refuse(&why, REASON_BAD_TICKET, "a run is sent with its ticket, not the account's secret");
        return turn_away(call, &why);
    }
    bool meant_a_key = !sent->ticket_text ||
                       (http_query(call->request, "player") &&
                        strncmp(sent->ticket_text, TICKET_PREFIX, strlen(TICKET_PREFIX)) != 0);
    if (meant_a_key) {
        return exchange_needs_key(call, NEEDS_CREDENTIAL);
    }
    exchange_move(call, ON_STORE, look_up_ticket);
    return false;
}

/* A repeat is known by its content, however it is compressed; and an upload that was cut short
 * should not cost its ticket. */
static bool read_upload(exchange *call, upload *sent)
{
    const demo_limits *limits = &verifier_settings_of(call->service->verifier)->limits;
    demo read = {0};
    reason why;
    bool is_demo = demo_read(http_body(call->request), limits, &read, &why);
    if (is_demo) {
        demo_hash(&read, sent->demo_hash);
        memcpy(sent->level_hash, read.labels.level_hash, sizeof sent->level_hash);
    } else {
        char text[DECLARED_SIZE];
        const char *declared =
            why.code == REASON_MALFORMED && !read.root.data ? exchange_declared(call, text) : NULL;
        reason cause = why;
        if (declared) {
            refuse(&why, cause.code, "%s. The request declared %s", cause.message, declared);
        }
        turn_away(call, &why);
    }
    demo_free(&read);
    return is_demo;
}

/* The upload may have been admitted as that of a recent caller, whose key was revoked since. */
static bool key_still_holds(const exchange *call)
{
    if (!call->caller->key[0] || !exchange_has_key(call)) {
        return true;
    }
    api_caller found = {0};
    caller_read_key(call->db, http_bearer(call->request), &found);
    if (!sql_is_prefetching(call->db)) {
        recent_callers_note(call->service->recent_callers, http_bearer(call->request), &found);
    }
    return found.role >= ROLE_BACKEND;
}

/* Returns the run's id, or 0 once it has refused the request. */
static int64_t take_in(exchange *call, submission *sent, bool *starts_now)
{
    reason why;
    if (!key_still_holds(call)) {
        return exchange_refuse(call, REASON_UNAUTHORIZED, NEEDS_CREDENTIAL);
    }
    if (!submission_check(call->db, call->service->verifier, sent, &why)) {
        return why.code == REASON_NOT_FOUND ? exchange_refuse_for(call, &why)
                                            : turn_away(call, &why);
    }
    if (sent->is_repeat) {
        return sent->earlier.id;
    }
    *starts_now = pending_can_start(call, sent);
    if (!pending_has_room(call, sent, &why)) {
        call->request->filled_own_share = pending_is_filled_by(call, sent);
        return turn_away(call, &why);
    }
    int64_t run = submission_store(call->db, sent, &why);
    if (run == 0) {
        return turn_away(call, &why);
    }
    pending_lease(call, sent, run, *starts_now);
    return run;
}

static void store_run(exchange *call)
{
    const upload *read = upload_of(call);
    reason why;
    if (!uptime_catch_up(call->service->uptime, &why)) {
        http_note(call->request, "store", why.message);
        exchange_refuse(call, REASON_BUSY,
                        "the store is not available; send the same request again");
        return;
    }
    sql *db = exchange_write(call, read->player);
    submission sent = {
        .to = {http_parameter(call->request, "board"), http_parameter(call->request, "series"),
               .level_hash = read->level_hash},
        .player = read->player,
        .ticket_text = read->ticket_text,
        .demo_hash = read->demo_hash,
        .upload = http_body(call->request),
        .grace_ms = call->service->settings.resend_grace_ms,
    };
    if (sql_begin_prefetch(db)) {
        sent.vouched = call->caller->vouched;
        key_still_holds(call);
        submission_prefetch(db, &sent, sent.vouched);
        pending_has_room(call, &sent, &why);
        sql_end_prefetch(db);
    }
    sent.arrived_ms = sql_moment_ago(db, http_waited_ms(call->request));
    bool starts_now = false;
    int64_t run = take_in(call, &sent, &starts_now);
    if (!exchange_commit(call)) {
        return;
    }
    /* A stored run keeps its time of arrival, so whatever is answered now needs no excuse.
     * Otherwise a tape that crashes the runner would buy its ticket time. */
    call->request->filled_own_share = true;
    if (sent.is_repeat) {
        waiting_answer(call, run);
    } else if (starts_now) {
        pending_start(call, &sent, run);
    } else {
        answer_pending(call, run);
        answer_locate(call, run);
    }
}

static void decode_run(exchange *call)
{
    if (read_upload(call, upload_of(call))) {
        exchange_move(call, ON_STORE, store_run);
    }
}

void handle_submit_run(exchange *call)
{
    upload *sent = upload_of(call);
    reason why;
    if (!sent) {
        refuse_out_of_memory(&why);
        turn_away(call, &why);
    } else if ((exchange_has_key(call) ? identify_by_key : identify_by_ticket)(call, sent)) {
        exchange_move(call, ON_DECODE, decode_run);
    }
}
