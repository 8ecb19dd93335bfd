/* Every answer about a run is made from what the store holds, so any replica gives the same. */
#include "server/api/boards/answers.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/desyncs.h"
#include "server/boards/moderation.h"
#include "server/boards/signing.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void write_token(exchange *call, const stored_run *run)
{
    int64_t issued_at = run->received_at_ms / MS_PER_SECOND;
    buffer claims = {0};
    json_begin_object(&claims, NULL);
    json_write_text(&claims, "sub", run->player);
    json_write_text(&claims, "board", run->board);
    run_write_id(&claims, "run", run->id);
    json_write_double(&claims, "value", place_value(&run->place));
    json_write_text(&claims, "demoHash", run->demo_hash);
    json_write_integer(&claims, "iat", issued_at);
    json_write_integer(&claims, "exp",
                       issued_at + call->service->settings.token_lifetime_ms / MS_PER_SECOND);
    json_end_object(&claims);
    signing_write_token(call->db, &call->answer, "token", &claims);
    buffer_free(&claims);
}

/* Returns false if the player has no entry there, as a banned one has not. */
static bool write_rank(exchange *call, const stored_run *run, const struct run_board *on,
                       run_view view)
{
    place entry;
    if (!ranking_find(call->db, on->name, run->player, &entry)) {
        return false;
    }
    bool as_it_was = view == VIEW_SUBMITTED && on->first_rank > 0;
    json_write_integer(&call->answer, "rank",
                       as_it_was ? on->first_rank : ranking_rank(call->db, on->name, &entry));
    json_write_bool(&call->answer, "best",
                    as_it_was ? on->first_best : place_run(&entry) == run->id);
    return true;
}

static void write_review(exchange *call, const run_review *review, run_view view)
{
    buffer *json = &call->answer;
    json_write_text(json, "standing", standing_names[review->standing]);
    if (review->similar_run != 0 && view != VIEW_PUBLIC) {
        json_begin_object(json, "similarTo");
        run_write_id(json, "run", review->similar_run);
        json_write_double(json, "share", (double)review->similar_thousandths / THOUSANDTHS);
        json_end_object(json);
    }
    if (review->standing == STANDING_HELD) {
        json_begin_array(json, "heldFor");
        for (int i = 0; i < HOLD_REASON_COUNT; i++) {
            if (review->held_for & 1U << i) {
                json_write_text(json, NULL, hold_reason_names[i]);
            }
        }
        json_end_array(json);
    }
    if (review->note && view != VIEW_SUBMITTED && call->caller->role >= ROLE_MODERATOR) {
        json_write_text(json, "note", review->note);
    }
}

static void write_standing(exchange *call, const stored_run *run, run_view view)
{
    json_write_double(&call->answer, "value", place_value(&run->place));
    write_review(call, &run->review, view);
    if (view == VIEW_LISTED || run->review.standing != STANDING_RANKED) {
        return;
    }
    run_boards on = runs_boards(call->db, run);
    if (!write_rank(call, run, &on.boards[0], view)) {
        return;
    }
    if (run->series) {
        json_begin_array(&call->answer, "boards");
        for (size_t i = 0; i < on.count; i++) {
            json_begin_object(&call->answer, NULL);
            json_write_text(&call->answer, "board", on.boards[i].name);
            write_rank(call, run, &on.boards[i], view);
            json_end_object(&call->answer);
        }
        json_end_array(&call->answer);
    }
    if (view != VIEW_PUBLIC && call->caller->role != ROLE_MODERATOR) {
        write_token(call, run);
    }
}

static void write_members(exchange *call, const stored_run *run, run_view view)
{
    buffer *json = &call->answer;
    run_write_id(json, "id", run->id);
    json_write_text(json, "board", run->board);
    json_write_text(json, "player", run->player);
    if (run->name) {
        json_write_text(json, "name", run->name);
    }
    if (view != VIEW_SUBMITTED && call->caller->role >= ROLE_MODERATOR &&
        bans_include(call->db, run->player)) {
        json_write_bool(json, "banned", true);
    }
    if (run->series) {
        json_write_text(json, "series", run->series);
    }
    timestamp_write(json, "receivedAt", run->received_at_ms);
    if (run->excused_ms > 0) {
        json_write_double(json, "excusedSeconds", (double)run->excused_ms / MS_PER_SECOND);
    }
    if (run->verdict && (view == VIEW_OWN || view == VIEW_LISTED)) {
        desync_write_verdict(call->db, json, run);
    } else if (run->verdict) {
        run_write_members_of(json, run->verdict);
    } else {
        json_write_text(json, "verdict", run->outcome);
    }
    if (run->ranks) {
        write_standing(call, run, view);
    }
}

void answer_write_run(exchange *call, const stored_run *run, run_view view)
{
    json_begin_object(&call->answer, NULL);
    write_members(call, run, view);
    json_end_object(&call->answer);
}

static void format_location(int64_t run, char location[RUN_LOCATION_SIZE])
{
    snprintf(location, RUN_LOCATION_SIZE, "/v1/runs/%" PRId64, run);
}

void answer_locate(exchange *call, int64_t run)
{
    if (call->status == STATUS_CREATED || call->status == STATUS_ACCEPTED) {
        char location[RUN_LOCATION_SIZE];
        format_location(run, location);
        http_add_header(call->request, "Location", location);
    }
}

void answer_write_pending(buffer *json, int64_t run, char location[RUN_LOCATION_SIZE])
{
    format_location(run, location);
    json_begin_object(json, NULL);
    run_write_id(json, "id", run);
    json_write_text(json, "verdict", "pending");
    json_end_object(json);
}

void answer_pending(exchange *call, int64_t run)
{
    char location[RUN_LOCATION_SIZE];
    call->status = STATUS_ACCEPTED;
    buffer_clear(&call->answer);
    answer_write_pending(&call->answer, run, location);
}

/* REASON_NONE unless the run was refused. */
static reason stored_reason(const stored_run *run)
{
    reason why = {0};
    char code[DEMO_NAME_SIZE];
    bytes stored = json_member(bytes_of(run->verdict), "reason");
    if (json_read_text(json_member(stored, "code"), code, sizeof code)) {
        why.code = reason_named(bytes_of(code));
        json_read_text(json_member(stored, "message"), why.message, sizeof why.message);
    }
    return why;
}

void answer_submission(exchange *call, int64_t id, bool is_repeat)
{
    stored_run run;
    if (!runs_find(call->db, id, &run)) {
        exchange_refuse(call, REASON_GONE, "the run was removed before it had a verdict");
        return;
    }
    if (!run.verdict) {
        answer_pending(call, id);
        return;
    }
    http_note(call->request, "verdict", run.outcome);
    http_note(call->request, "demoHash", run.demo_hash);
    reason why = stored_reason(&run);
    call->status = STATUS_CREATED;
    json_begin_object(&call->answer, NULL);
    if (why.code != REASON_NONE) {
        call->status = http_write_problem(&call->answer, why.code, why.message);
    }
    write_members(call, &run, VIEW_SUBMITTED);
    json_end_object(&call->answer);
    if (is_repeat && (why.code == REASON_NONE || !reason_is_error(why.code))) {
        call->status = STATUS_OK;
    }
}

bool answer_find_run(exchange *call, stored_run *run)
{
    const char *text = http_parameter(call->request, "id");
    int64_t id = 0;
    if (read_whole_number(text, &id) && runs_find(call->db, id, run)) {
        return true;
    }
    exchange_refuse(call, REASON_NOT_FOUND, "there is no run %s", text);
    return false;
}

void answer_write_board(exchange *call, const board *settings)
{
    board shown = *settings;
    if (sql_now_ms(call->db) < settings->opens_at_ms && !exchange_has_key(call) &&
        settings->seed != SEED_OF_PERIOD) {
        shown.seed = BOARD_UNSET; /* or tomorrow's challenge could be practised today */
    }
    board_write_members(&call->answer, &shown);
    if (!settings->is_series) {
        json_write_integer(&call->answer, "size", ranking_size(call->db, settings->name));
    }
}

bool answer_read_name_paging(exchange *call, const char **after, int64_t *limit)
{
    const char *cursor = exchange_query(call, "cursor");
    *after = cursor ? cursor : "";
    return exchange_limit(call, limit) &&
           (!cursor || board_name_is_valid(cursor) ||
            exchange_refuse(call, REASON_MALFORMED,
                            "cursor must be the `next` of an earlier page"));
}

void answer_write_list(exchange *call, const char *key, text_list names, int64_t limit,
                       list_item_writer *write_item)
{
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, key);
    for (size_t i = 0; i < names.count && i < (size_t)limit; i++) {
        json_begin_object(&call->answer, NULL);
        write_item(call, names.texts[i]);
        json_end_object(&call->answer);
    }
    json_end_array(&call->answer);
    json_write_text(&call->answer, "next",
                    names.count > (size_t)limit ? names.texts[limit - 1] : NULL);
    json_end_object(&call->answer);
}

bool answer_is_own(const exchange *call, const stored_run *run)
{
    const char *bearer = http_bearer(call->request);
    sql_value ticket_hash = sql_hash(&run->ticket);
    if (call->caller->role == ROLE_ACCOUNT) {
        return strcmp(call->caller->player, run->player) == 0;
    }
    return call->caller->role >= ROLE_MODERATOR ||
           (bearer && run->has_ticket && secret_matches(bearer, &ticket_hash));
}

bool answer_refuse_stranger(exchange *call)
{
    return exchange_refuse(
        call, call->caller->role == ROLE_ANYONE ? REASON_UNAUTHORIZED : REASON_FORBIDDEN,
        "this run is shown only for a key, or for its own ticket or account");
}

bool answer_find_own_run(exchange *call, stored_run *run)
{
    return answer_find_run(call, run) && (answer_is_own(call, run) || answer_refuse_stranger(call));
}

bool answer_read_id_paging(exchange *call, id_paging *paging)
{
    const char *order = exchange_query(call, "order");
    *paging = (id_paging){.newest_first = order && strcmp(order, "desc") == 0};
    if (order && !paging->newest_first && strcmp(order, "asc") != 0) {
        return exchange_refuse(call, REASON_MALFORMED, "order must be asc or desc");
    }
    return exchange_number(call, "cursor", 0, INT64_MAX, &paging->after) &&
           exchange_limit(call, &paging->limit);
}

void answer_end_id_page(exchange *call, int64_t last)
{
    json_end_array(&call->answer);
    if (last != 0) {
        run_write_id(&call->answer, "next", last);
    } else {
        json_write_null(&call->answer, "next");
    }
    json_end_object(&call->answer);
}

audit_author answer_author(exchange *call)
{
    const stored_key *key =
        call->caller->key[0] ? api_keys_find(call->db, call->caller->key) : NULL;
    if (!key) {
        return (audit_author){call->caller->key[0] ? call->caller->key : "admin-key"};
    }
    return (audit_author){strcmp(key->name, "unnamed") == 0 ? key->id : key->name};
}
