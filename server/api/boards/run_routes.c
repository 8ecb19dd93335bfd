/* The routes that read what is stored: runs, demos, events and the public keys. */
#include "server/api/boards/handlers.h"

#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/boards/events.h"
#include "server/boards/players.h"
#include "server/boards/series.h"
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

/* Nobody else sees a run that is still to be judged, held or hidden. */
static bool is_public(exchange *call, const stored_run *run)
{
    board settings;
    bool is_settled = run->verdict && !run->refunded && run->review.standing == STANDING_RANKED;
    if (!is_settled || !board_load(call->db, run->board, &settings) ||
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

static bool is_standing(const char *text)
{
    for (int i = 0; i < STANDING_COUNT; i++) {
        if (strcmp(text, standing_names[i]) == 0) {
            return true;
        }
    }
    return false;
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
        {"standing", &filter->standing},
    };
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++) {
        const char *value = exchange_query(call, parameters[i].name);
        if (value && sql_text_length(value) < 0) {
            return exchange_refuse(call, REASON_MALFORMED, "%s must be UTF-8", parameters[i].name);
        }
        *parameters[i].value = value;
    }
    if (filter->standing && !is_standing(filter->standing)) {
        return exchange_refuse(call, REASON_MALFORMED, "standing must be ranked, held or hidden");
    }
    return !filter->outcome || is_outcome(filter->outcome) ||
           exchange_refuse(call, REASON_MALFORMED,
                           "verdict must be verified, diverged, rejected, error or pending");
}

/* The queue of held runs leaves out those of banned players, so a page may be short. */
void handle_list_runs(exchange *call)
{
    id_paging paging;
    run_filter filter = {0};
    if (!answer_read_id_paging(call, &paging) || !read_filter(call, &filter)) {
        return;
    }
    filter.newest_first = paging.newest_first;
    bool is_queue = filter.standing && !filter.player &&
                    strcmp(filter.standing, standing_names[STANDING_HELD]) == 0;
    sql *db = exchange_read(call);
    board named; /* by a name such as main:tower:week, which stands for the current board */
    if (filter.board && series_resolve_board(db, call->service->verifier, filter.board, &named)) {
        filter.board = named.name;
    }
    run_list found = runs_list(db, &filter, paging.after, paging.limit + 1);
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, "runs");
    for (size_t i = 0; i < found.count && i < (size_t)paging.limit; i++) {
        if (!is_queue || !bans_include(db, found.runs[i].player)) {
            answer_write_run(call, &found.runs[i], VIEW_LISTED);
        }
    }
    answer_end_id_page(call,
                       found.count > (size_t)paging.limit ? found.runs[paging.limit - 1].id : 0);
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
