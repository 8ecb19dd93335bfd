/* The routes of a moderator: removing a run, and banning or erasing a player. */
#include "server/api/boards/handlers.h"

#include "server/api/boards/answers.h"
#include "server/boards/players.h"

void handle_remove_run(exchange *call)
{
    stored_run run;
    sql *db = exchange_write(call, STORE_EVERYTHING);
    if (answer_find_run(call, &run)) {
        run_remove(db, &run);
        call->status = STATUS_NO_CONTENT;
    }
}

/* A player who never played can be banned or erased too, so neither answers 404. */
static const char *begin_on_player(exchange *call)
{
    const char *player = http_parameter(call->request, "player");
    if (!exchange_player(call, player)) {
        return NULL;
    }
    exchange_write(call, STORE_EVERYTHING);
    call->status = STATUS_NO_CONTENT;
    return player;
}

void handle_erase_player(exchange *call)
{
    const char *player = begin_on_player(call);
    if (player) {
        player_erase(call->db, player, false);
    }
    if (exchange_commit(call)) {
        store_scrub(call->service->store);
    }
}

static void set_banned(exchange *call, bool banned)
{
    const char *player = begin_on_player(call);
    if (player) {
        player_set_banned(call->db, player, banned);
    }
}

void handle_ban_player(exchange *call)
{
    set_banned(call, true);
}

void handle_unban_player(exchange *call)
{
    set_banned(call, false);
}
