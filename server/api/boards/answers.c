/* Every answer about a run is made from what the store holds, so any replica gives the same. */
#include "server/api/boards/answers.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/signing.h"
#include "server/support/timestamp.h"

#include <inttypes.h>
#include <stdio.h>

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

/* A banned player has no entry, and so neither rank nor token. */
static void write_standing(exchange *call, const stored_run *run, run_view view)
{
    place entry;
    json_write_double(&call->answer, "value", place_value(&run->place));
    if (view == VIEW_LISTED || !ranking_find(call->db, run->board, run->player, &entry)) {
        return;
    }
    bool as_it_was = view == VIEW_SUBMITTED && run->first_rank > 0;
    json_write_integer(&call->answer, "rank",
                       as_it_was ? run->first_rank : ranking_rank(call->db, run->board, &entry));
    json_write_bool(&call->answer, "best",
                    as_it_was ? run->first_best : place_run(&entry) == run->id);
    if (view != VIEW_PUBLIC) {
        write_token(call, run);
    }
}

static void write_members(exchange *call, const stored_run *run, run_view view)
{
    buffer *json = &call->answer;
    run_write_id(json, "id", run->id);
    json_write_text(json, "board", run->board);
    json_write_text(json, "player", run->player);
    timestamp_write(json, "receivedAt", run->received_at_ms);
    if (run->verdict) {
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

static void add_location(exchange *call, int64_t run)
{
    char location[RUN_LOCATION_SIZE];
    format_location(run, location);
    http_add_header(call->request, "Location", location);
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
    add_location(call, run);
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
    if (call->status == STATUS_CREATED) {
        add_location(call, id);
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
