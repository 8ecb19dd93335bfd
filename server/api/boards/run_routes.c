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
           !bans_include(call->db, run->player);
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
    return call->caller->role == ROLE_TICKET
               ? exchange_refuse(call, REASON_FORBIDDEN, "%s", message)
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
    bytes upload = demos_find(call->db, run.id);
    if (!upload.data) {
        exchange_refuse(call, REASON_GONE, "this run did not rank, and its demo has expired");
        return;
    }
    call->content_type = content_types[compression_of(upload)];
    buffer_append(&call->answer, upload.data, upload.size);
}

static bool is_outcome(const char *text)
{
    for (int kind = 0; kind < VERDICT_KIND_COUNT; kind++) {
        if (strcmp(text, verdict_kind_name(kind)) == 0) {
            return true;
        }
    }
    return strcmp(text, "pending") == 0;
}

static bool read_filter(exchange *call, run_filter *filter)
{
    const struct {
        const char *name;
        const char **value;
    } parameters[] = {
        {"board", &filter->board},
        {"player", &filter->player},
        {"verdict", &filter->outcome},
        {"platform", &filter->platform},
        {"buildStamp", &filter->build_stamp},
    };
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++) {
        const char *value = exchange_query(call, parameters[i].name);
        if (value && sql_text_length(value) < 0) {
            return exchange_refuse(call, REASON_MALFORMED, "%s must be UTF-8", parameters[i].name);
        }
        *parameters[i].value = value;
    }
    return !filter->outcome || is_outcome(filter->outcome) ||
           exchange_refuse(call, REASON_MALFORMED,
                           "verdict must be verified, diverged, rejected, error or pending");
}

void handle_list_runs(exchange *call)
{
    int64_t after = 0;
    int64_t limit = 0;
    run_filter filter = {0};
    if (!exchange_number(call, "cursor", 0, INT64_MAX, &after) || !exchange_limit(call, &limit) ||
        !read_filter(call, &filter)) {
        return;
    }
    run_list found = runs_list(exchange_read(call), &filter, after, limit + 1);
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, "runs");
    for (size_t i = 0; i < found.count && i < (size_t)limit; i++) {
        answer_write_run(call, &found.runs[i], VIEW_LISTED);
    }
    json_end_array(&call->answer);
    if (found.count > (size_t)limit) {
        run_write_id(&call->answer, "next", found.runs[limit - 1].id);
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
