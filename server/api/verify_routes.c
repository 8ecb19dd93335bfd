/* The verifier's own routes: the verdict of one demo, and the catalog. */
#include "server/api/routes.h"

#include "proto/json/write.h"

int service_write_verdict(buffer *json, const verdict *result)
{
    int status = STATUS_OK;

    if (result->kind == VERDICT_REJECTED || result->kind == VERDICT_ERROR) {
        status = http_write_problem(json, result->reason.code, result->reason.message);
    }
    verdict_write_members(json, result);
    return status;
}

static void note_verdict(http_request *request, const verdict *result)
{
    http_note(request, "verdict", verdict_kind_name(result->kind));
    if (result->demo_hash[0] != '\0') {
        http_note(request, "game", result->labels.game);
        http_note(request, "demoHash", result->demo_hash);
    }
}

typedef struct turn_request {
    exchange *call;
    bool must_wait;
} turn_request;

static bool take_turn(void *data, const char *game)
{
    turn_request *turn = data;

    turn->must_wait = !exchange_join_game(turn->call, game);
    return !turn->must_wait;
}

/* The game is known only once the demo has been read. If that game has no thread free, the request
 * waits in the game's own part of the queue, and the demo is read again. */
void handle_verify(exchange *call)
{
    char declared[DECLARED_SIZE];
    turn_request turn = {call};
    verify_options options = {
        .game = http_query(call->request, "game"),
        .declared = exchange_declared(call, declared),
        .background = !call->caller->vouched,
        .abandoned = exchange_abandoned(call),
        .may_replay = take_turn,
        .data = &turn,
    };
    verdict result = {0};

    verify_demo(call->service->verifier, http_body(call->request), &options, &result);
    if (turn.must_wait || *options.abandoned) {
        verdict_free(&result);
        exchange_wait_for_game(call); /* where an abandoned request is dropped */
        return;
    }
    service_count_verdict(call->service, &result);
    note_verdict(call->request, &result);
    json_begin_object(&call->answer, NULL);
    call->status = service_write_verdict(&call->answer, &result);
    json_end_object(&call->answer);
    verdict_free(&result);
}

void handle_list_games(exchange *call)
{
    if (call->service->warm) {
        verifier_write_games(call->service->verifier, &call->answer);
    } else {
        /* Behind the warming, since until then some levels have no hash. */
        exchange_move(call, ON_CATALOG, handle_list_games);
    }
}
