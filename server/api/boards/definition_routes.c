/* The routes that define boards and series. */
#include "server/api/boards/handlers.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/boards/catalog_check.h"
#include "server/boards/definitions.h"
#include "server/boards/series.h"

static definition definition_in_path(const exchange *call)
{
    const char *series = http_parameter(call->request, "series");
    return (definition){series ? series : http_parameter(call->request, "board"), series != NULL};
}

static bool check_definition(exchange *call, definition *asked)
{
    reason why;
    return definition_check(call->db, call->service->verifier, asked, &why) ||
           exchange_refuse_for(call, &why);
}

/* The first check may wait for a runner, so it holds up no writer. The second is then quick. */
static void define(exchange *call, definition *asked)
{
    if (!exchange_json(call, &asked->json)) {
        return;
    }
    exchange_read(call);
    check_definition(call, asked);
    if (!exchange_commit(call)) {
        return;
    }
    sql *db = exchange_write(call, STORE_EVERYTHING);
    if (!check_definition(call, asked)) {
        return;
    }
    definition_store(db, asked, call->service->settings.ticket_lifetime_ms);
    call->status = asked->exists ? STATUS_OK : STATUS_CREATED;
    json_begin_object(&call->answer, NULL);
    answer_write_board(call, &asked->settings);
    json_end_object(&call->answer);
}

void handle_put_definition(exchange *call)
{
    definition asked = definition_in_path(call);
    define(call, &asked);
}

void handle_patch_definition(exchange *call)
{
    definition asked = definition_in_path(call);
    asked.is_patch = true;
    define(call, &asked);
    buffer_free(&asked.merged);
}

void handle_remove_definition(exchange *call)
{
    definition asked = definition_in_path(call);
    reason why;
    call->status = STATUS_NO_CONTENT;
    if (!definition_remove(exchange_write(call, STORE_EVERYTHING), asked.name, asked.is_series,
                           &why)) {
        exchange_refuse_for(call, &why);
        return;
    }
    const char *action = asked.is_series ? "remove_series" : "remove_board";
    audit_insert(call->db, &(audit_action){action, answer_author(call), .board = asked.name});
}

static void write_listed_series(exchange *call, const char *name)
{
    board series;
    if (board_load_series(call->db, name, &series)) {
        answer_write_board(call, &series);
    }
}

void handle_list_series(exchange *call)
{
    const char *after = NULL;
    int64_t limit = 0;
    if (answer_read_name_paging(call, &after, &limit)) {
        answer_write_list(call, "series", series_after(exchange_read(call), after, limit + 1),
                          limit, write_listed_series);
    }
}

static bool find_series(exchange *call, board *series)
{
    const char *name = http_parameter(call->request, "series");
    return board_load_series(call->db, name, series) ||
           exchange_refuse(call, REASON_NOT_FOUND, "there is no series %s", name);
}

static void write_edition_members(buffer *json, const series_level *pinned)
{
    json_write_text(json, "level", pinned->level);
    json_write_text(json, "levelHash", pinned->level_hash);
    json_write_integer(json, "edition", pinned->edition);
}

void handle_get_series(exchange *call)
{
    board series;
    sql *db = exchange_read(call);
    if (!find_series(call, &series)) {
        return;
    }
    json_begin_object(&call->answer, NULL);
    answer_write_board(call, &series);
    json_begin_array(&call->answer, "editions");
    series_level_list pinned = series_levels_list(db, series.name);
    for (size_t i = 0; i < pinned.count; i++) {
        json_begin_object(&call->answer, NULL);
        write_edition_members(&call->answer, &pinned.levels[i]);
        json_end_object(&call->answer);
    }
    json_end_array(&call->answer);
    json_end_object(&call->answer);
}

static bool find_edition(exchange *call, const board *series, bytes json, game_facts *facts)
{
    char level[DEMO_LABEL_SIZE] = "";
    char level_hash[DEMO_NAME_SIZE] = "";
    json_read_text(json_member(json, "level"), level, sizeof level);
    json_read_text(json_member(json, "levelHash"), level_hash, sizeof level_hash);
    if (!level[0] && !level_hash[0]) {
        return exchange_refuse(call, REASON_MALFORMED,
                               "an edition needs level or levelHash, as GET /v1/games lists them");
    }
    reason why;
    if (!catalog_find_level(call->service->verifier, series, level, level_hash, facts, &why)) {
        return exchange_refuse_for(call, &why);
    }
    return series_has_level(series, facts->level) ||
           exchange_refuse(call, REASON_WRONG_BOARD, "series %s does not rank level %s",
                           series->name, facts->level);
}

void handle_move_edition(exchange *call)
{
    bytes json;
    if (!exchange_json(call, &json)) {
        return;
    }
    sql *db = exchange_write(call, STORE_EVERYTHING);
    board series;
    game_facts facts;
    if (!find_series(call, &series) || !find_edition(call, &series, json, &facts)) {
        return;
    }
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, "oldBoards");
    int64_t edition = series_move_level(db, &series, &facts, &call->answer);
    json_end_array(&call->answer);
    write_edition_members(&call->answer,
                          &(series_level){NULL, facts.level, facts.level_hash, edition});
    json_end_object(&call->answer);
}
