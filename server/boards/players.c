/* What is done to a player across all boards. */
#include "server/boards/players.h"

#include "server/boards/events.h"
#include "server/store/runs.h"

bool player_check_name(const char *name, reason *why)
{
    int64_t characters = name ? sql_text_length(name) : 0;
    return (characters > 0 && characters <= PLAYER_MOST_CHARACTERS) ||
           refuse(why, REASON_MALFORMED, "player must be UTF-8 text of 1 to %d characters",
                  PLAYER_MOST_CHARACTERS);
}

bool player_is_welcome(sql *db, const char *player, reason *why)
{
    return !bans_include(db, player) || refuse(why, REASON_BANNED, "this player is banned");
}

void player_update_entry(sql *db, const char *board_name, const char *player)
{
    const place *best = runs_best_places(db, board_name, player, 1).places;
    ranking_set(db, board_name, player, best && !bans_include(db, player) ? best : NULL);
}

static void update_entries(sql *db, const char *player, text_list board_names)
{
    for (size_t i = 0; i < board_names.count; i++) {
        player_update_entry(db, board_names.texts[i], player);
    }
}

void player_set_banned(sql *db, const char *player, bool banned)
{
    bans_set(db, player, banned);
    update_entries(db, player, players_boards(db, player));
}

void player_erase(sql *db, const char *player)
{
    text_list board_names = players_boards(db, player);
    run_list erased = runs_list(db, &(run_filter){.player = player}, 0, INT64_MAX);
    players_delete(db, player);
    update_entries(db, player, board_names);
    for (size_t i = 0; i < erased.count; i++) {
        event_add(db, "removal", erased.runs[i].id, erased.runs[i].board, NULL, NULL);
    }
}
