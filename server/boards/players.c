/* What is done to a player across all boards. */
#include "server/boards/players.h"

#include "server/boards/events.h"
#include "server/boards/names.h"
#include "server/store/runs.h"
#include "server/store/tickets.h"

#include <string.h>

static bool check_not_an_id(const char *name, reason *why)
{
    if (strstr(name, "device:") == name || strstr(name, "steam:") == name) {
        return refuse(
            why, REASON_FORBIDDEN,
            "a guest's name cannot begin with \"device:\" or \"steam:\", as accounts' ids do");
    }
    return true;
}

bool player_check_guest(const char *name, reason *why)
{
    buffer normal_form = {0};
    name_append_normal_form(&normal_form, name);
    bool is_free =
        normal_form.failed ? refuse_out_of_memory(why) : check_not_an_id(normal_form.data, why);
    buffer_free(&normal_form);
    return is_free;
}

bool player_check_name(const char *name, reason *why)
{
    int64_t characters = name ? sql_text_length(name) : 0;
    return (characters > 0 && characters <= PLAYER_MOST_CHARACTERS) ||
           refuse(why, REASON_MALFORMED, "player must be UTF-8 text of 1 to %d characters",
                  PLAYER_MOST_CHARACTERS);
}

static bool refuse_banned(reason *why)
{
    return refuse(why, REASON_BANNED, "this player is banned");
}

static bool guest_is_welcome(sql *db, const char *player, reason *why)
{
    buffer name = {0};
    name_append_normal_form(&name, player);
    const char *normal_form = sql_buffer(db, &name).data;
    bool is_welcome = bans_include_form(db, normal_form) ? refuse_banned(why)
                                                         : name_check_normal_form(normal_form, why);
    buffer_free(&name);
    return is_welcome;
}

bool player_is_welcome(sql *db, const char *player, bool vouched, reason *why)
{
    if (bans_include(db, player)) {
        return refuse_banned(why);
    }
    return vouched || guest_is_welcome(db, player, why);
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

static void ban_player(sql *db, const char *player, const audit_author *author)
{
    buffer name = {0};
    name_append_normal_form(&name, player);
    bans_put(db, player, sql_buffer(db, &name).data, author);
    buffer_free(&name);
}

void player_set_banned(sql *db, const char *player, bool banned, const audit_author *author)
{
    if (banned) {
        ban_player(db, player, author);
    } else {
        bans_delete(db, player);
    }
    update_entries(db, player, players_boards(db, player));
    audit_insert(db, &(audit_action){banned ? "ban" : "unban", *author, .player = player});
}

void players_name_old_bans(sql *db)
{
    text_list candidates = bans_take_candidates(db);
    for (size_t i = 0; i < candidates.count; i++) {
        if (bans_include(db, candidates.texts[i])) {
            ban_player(db, candidates.texts[i], NULL);
        }
    }
}

void player_erase(sql *db, const char *player, bool keeps_attempts)
{
    text_list board_names = players_boards(db, player);
    run_list erased = runs_list(db, &(run_filter){.player = player}, 0, INT64_MAX);
    for (size_t i = 0; i < erased.count; i++) {
        run_boards on = runs_boards(db, &erased.runs[i]);
        for (size_t k = 0; k < on.count; k++) {
            event_add(db, &(run_event){"removal", erased.runs[i].id, on.boards[k].name});
        }
    }
    players_delete(db, player);
    if (!keeps_attempts) {
        attempts_delete(db, player);
    }
    update_entries(db, player, board_names);
}
