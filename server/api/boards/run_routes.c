/* The routes that read what is stored: runs, demos, events and the public keys. */
#include "server/api/boards/handlers.h"

#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/boards/events.h"
#include "server/boards/players.h"
#include "server/boards/signing.h"

#include <string.h>

static bool is_own(const exchange *call, const stored_run *run)
{
    const char *bearer = http_bearer(call->request);
    sql_value ticket_hash = sql_hash(&run->ticket);
    return exchange_has_key(call) ||
           (bearer && run->has_ticket && secret_matches(bearer, &ticket_hash));
}

/* Nobody else sees a run that is still pending, or they could hand it in themselves and be first.
 */
static bool is_public(exchange *call, const stored_run *run)
{
    board settings;
    bool is_settled = run->verdict && strcmp(run->outcome, verdict_kind_name(VERDICT_ERROR)) != 0;
    return is_settled && board_load(call->db, run->board, &settings) &&
           board_shows_demos(&settings, sql_now_ms(call->db)) &&
           !player_is_banned(call->db, run->player);
}

static bool find_visible_run(exchange *call, stored_run *run)
{
    exchange_read(call);
    if (!answer_find_run(call, run)) {
        return false;
    }
    if (is_own(call, run) || is_public(call, run)) {
        return true;
    }
    const char *message = "this run is shown only for a key or for its own ticket";
    return http_caller(call->request) == ROLE_TICKET
               ? exchange_refuse(call, STATUS_FORBIDDEN, "forbidden", "%s", message)
               : exchange_needs_key(call, message);
}

void handle_get_run(exchange *call)
{
    stored_run run;
    if (find_visible_run(call, &run)) {
        answer_write_run(call, &run, is_own(call, &run) ? VIEW_OWN : VIEW_PUBLIC);
    }
}

void handle_get_demo(exchange *call)
{
    static const char *const content_types[] = {
        [COMPRESSION_NONE] = "application/json",
        [COMPRESSION_ZSTD] = "application/zstd",
        [COMPRESSION_GZIP] = "application/gzip",
    };
    stored_run run;
    if (!find_visible_run(call, &run)) {
        return;
    }
    bytes upload = run_load_demo(call->db, run.id);
    if (!upload.data) {
        exchange_refuse(call, STATUS_GONE, "gone",
                        "this run did not rank, and its demo has expired");
        return;
    }
    call->content_type = content_types[compression_of(upload)];
    buffer_append(&call->answer, upload.data, upload.size);
}

static const struct {
    const char *parameter;
    const char *column;
} filters[] = {
    {"board", "board"},       {"player", "player"},          {"verdict", "outcome"},
    {"platform", "platform"}, {"buildStamp", "build_stamp"},
};

static bool check_filter(exchange *call, const char *parameter, const char *value)
{
    bool is_known = strcmp(parameter, "verdict") != 0 || strcmp(value, "pending") == 0;
    for (int kind = 0; kind < VERDICT_KIND_COUNT; kind++) {
        is_known = is_known || strcmp(value, verdict_kind_name(kind)) == 0;
    }
    if (!is_known) {
        return exchange_refuse(call, STATUS_BAD_REQUEST, reason_name(REASON_MALFORMED),
                               "verdict must be verified, diverged, rejected, error or pending");
    }
    return sql_text_length(value) >= 0 ||
           exchange_refuse(call, STATUS_BAD_REQUEST, reason_name(REASON_MALFORMED),
                           "%s must be UTF-8", parameter);
}

/* The filter that leaves the fewest runs to look through. Most runs are verified. */
static const char *leading_filter(const exchange *call)
{
    const char *outcome = exchange_query(call, "verdict");
    if (exchange_query(call, "player")) {
        return "player";
    }
    return outcome && strcmp(outcome, verdict_kind_name(VERDICT_VERIFIED)) != 0 ? "verdict"
                                                                                : "board";
}

/* Left to choose, a planner walks a whole board in order to find one player's runs. So only the
 * leading filter names a bare column; the others are expressions, which no index serves. */
static bool find_runs(exchange *call, int64_t after, int64_t limit, sql_rows *runs)
{
    const char *leader = leading_filter(call);
    const char *id = strcmp(leader, "player") == 0 ? "id + 0" : "id";
    sql_value values[SQL_MAX_PARAMETERS] = {sql_integer(after), sql_integer(limit)};
    size_t count = 2;
    buffer text = {0};
    buffer_printf(&text, "SELECT " RUN_COLUMNS " FROM runs WHERE %s > $1", id);
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        const char *value = exchange_query(call, filters[i].parameter);
        if (value && !check_filter(call, filters[i].parameter, value)) {
            buffer_free(&text);
            return false;
        }
        if (value) {
            values[count++] = sql_text(value);
            buffer_printf(&text, " AND %s%s = $%zu", filters[i].column,
                          strcmp(filters[i].parameter, leader) == 0 ? "" : " || ''", count);
        }
    }
    buffer_printf(&text, " ORDER BY %s LIMIT $2", id);
    sql *db = exchange_read(call);
    *runs = sql_query(db, sql_buffer(db, &text).data, values, count);
    buffer_free(&text);
    return true;
}

void handle_list_runs(exchange *call)
{
    int64_t after = 0;
    int64_t limit = 0;
    sql_rows runs;
    if (!exchange_number(call, "cursor", 0, INT64_MAX, &after) || !exchange_limit(call, &limit) ||
        !find_runs(call, after, limit + 1, &runs)) {
        return;
    }
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, "runs");
    stored_run run = {0};
    for (size_t i = 0; i < (size_t)limit && run_from_row(sql_row(runs, i), &run); i++) {
        answer_write_run(call, &run, VIEW_LISTED);
    }
    json_end_array(&call->answer);
    if (runs.count > (size_t)limit) {
        run_write_id(&call->answer, "next", run.id);
    } else {
        json_write_null(&call->answer, "next");
    }
    json_end_object(&call->answer);
}

void handle_list_events(exchange *call)
{
    int64_t after = 0;
    int64_t limit = 0;
    if (exchange_number(call, "after", 0, INT64_MAX, &after) && exchange_limit(call, &limit)) {
        events_write(exchange_read(call), &call->answer, after, limit);
    }
}

void handle_get_key_set(exchange *call)
{
    signing_write_key_set(exchange_read(call), &call->answer);
}
