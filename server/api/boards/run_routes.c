/* The routes that read what is stored: runs, demos, events and the public keys. */
#include "server/api/boards/handlers.h"

#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/boards/events.h"
#include "server/boards/players.h"
#include "server/boards/signing.h"

#include <string.h>

static bool is_among_top(sql *db, const stored_run *run, int64_t top)
{
    run_boards on = runs_boards(db, run);
    for (size_t i = 0; run->ranks && top > 0 && i < on.count; i++) {
        place entry;
        const char *name = on.boards[i].name;
        if (ranking_find(db, name, run->player, &entry) && place_run(&entry) == run->id &&
            ranking_rank(db, name, &entry) <= top) {
            return true;
        }
    }
    return false;
}

/* Nobody else sees a run that is still to be judged. */
static bool is_public(exchange *call, const stored_run *run)
{
    board settings;
    if (!run->verdict || run->refunded || !board_load(call->db, run->board, &settings) ||
        bans_include(call->db, run->player)) {
        return false;
    }
    return board_shows_demos(&settings, sql_now_ms(call->db)) ||
           is_among_top(call->db, run, settings.public_top);
}

static bool find_visible_run(exchange *call, stored_run *run)
{
    exchange_read(call);
    if (!answer_find_run(call, run)) {
        return false;
    }
    return answer_is_own(call, run) || is_public(call, run) || answer_refuse_stranger(call);
}

void handle_get_run(exchange *call)
{
    stored_run run;
    if (find_visible_run(call, &run)) {
        answer_write_run(call, &run, answer_is_own(call, &run) ? VIEW_OWN : VIEW_PUBLIC);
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
        exchange_refuse(call, REASON_GONE, "this run %s, and its demo has expired",
                        run.ranks ? "was beaten by its own player" : "did not rank");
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
    const char *order = exchange_query(call, "order");
    filter->newest_first = order && strcmp(order, "desc") == 0;
    if (order && !filter->newest_first && strcmp(order, "asc") != 0) {
        return exchange_refuse(call, REASON_MALFORMED, "order must be asc or desc");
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
