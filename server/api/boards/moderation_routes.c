/* The routes of moderators and admins: standings, bans, removal, erasure, and the record of them.
 */
#include "server/api/boards/handlers.h"

#include "proto/base/suggest.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/boards/moderation.h"
#include "server/support/timestamp.h"

#include <sodium.h>
#include <string.h>

enum {
    NOTE_SIZE = 2001,
    KEY_SIZE = 16
};

/* A request that changes something, with the body that it may have. */
typedef struct moderation_request {
    bytes json;
    char note[NOTE_SIZE];
    audit_author author;
} moderation_request;

/* A note under a misspelt key would be lost. Other keys are ignored, as release 1.0.0 did. */
static bool check_spelling(exchange *call, bytes json)
{
    if (json_type_of(json) != JSON_OBJECT) {
        return true;
    }
    json_cursor members = json_enter(json);
    for (bytes key, value; json_next_member(&members, &key, &value);) {
        char name[KEY_SIZE];
        if (!json_read_text(key, name, sizeof name) || strcmp(name, "note") == 0) {
            continue;
        }
        suggestion similar = {.typed = bytes_of(name)};
        suggest(&similar, "note");
        if (similar.nearest) {
            return exchange_refuse(call, REASON_MALFORMED,
                                   "\"%s\" is unknown; did you mean \"note\"?", name);
        }
    }
    return true;
}

/* Reads the request, and begins its transaction. */
static bool begin_request(exchange *call, moderation_request *given)
{
    *given = (moderation_request){0};
    if (http_body(call->request).size > 0 && !exchange_json(call, &given->json)) {
        return false;
    }
    if (!check_spelling(call, given->json)) {
        return false;
    }
    bytes note = json_member(given->json, "note");
    if (json_is_set(note) && !json_read_text(note, given->note, sizeof given->note)) {
        return exchange_refuse(call, REASON_MALFORMED, "note must be text of at most %d bytes",
                               NOTE_SIZE - 1);
    }
    exchange_write(call, STORE_EVERYTHING);
    given->author = answer_author(call);
    given->author.note = given->note[0] ? given->note : NULL;
    return true;
}

static bool read_standing(exchange *call, bytes json, run_standing *standing)
{
    for (*standing = 0; *standing < STANDING_COUNT; ++*standing) {
        if (json_string_is(json_member(json, "standing"), standing_names[*standing])) {
            return true;
        }
    }
    return exchange_refuse(call, REASON_MALFORMED,
                           "standing must be \"ranked\", \"hidden\" or \"held\"");
}

void handle_set_standing(exchange *call)
{
    moderation_request given;
    run_standing standing = STANDING_RANKED;
    stored_run run;
    if (!begin_request(call, &given) || !answer_find_run(call, &run) ||
        !read_standing(call, given.json, &standing)) {
        return;
    }
    reason why;
    if (!moderation_set_standing(call->db, &run, standing, &given.author, &why)) {
        exchange_refuse_for(call, &why);
    } else if (runs_find(call->db, run.id, &run)) {
        answer_write_run(call, &run, VIEW_OWN);
    }
}

void handle_remove_run(exchange *call)
{
    moderation_request given;
    stored_run run;
    if (begin_request(call, &given) && answer_find_run(call, &run)) {
        audit_insert(call->db,
                     &(audit_action){"remove", given.author, run.id, run.board, run.player});
        run_remove(call->db, &run);
        call->status = STATUS_NO_CONTENT;
    }
}

/* A player who never played can be banned or erased too, so neither answers 404. */
static const char *begin_on_player(exchange *call, moderation_request *given)
{
    const char *player = http_parameter(call->request, "player");
    if (!exchange_player(call, player) || !begin_request(call, given)) {
        return NULL;
    }
    call->status = STATUS_NO_CONTENT;
    return player;
}

void handle_erase_player(exchange *call)
{
    moderation_request given;
    const char *player = begin_on_player(call, &given);
    if (player) {
        audit_insert(call->db, &(audit_action){"erase", given.author, .player = player});
        player_erase(call->db, player, false);
    }
    if (exchange_commit(call)) {
        store_scrub(call->service->store);
    }
}

static void set_banned(exchange *call, bool banned)
{
    moderation_request given;
    const char *player = begin_on_player(call, &given);
    if (player) {
        player_set_banned(call->db, player, banned, &given.author);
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

static void write_if_known(buffer *json, const char *key, const char *text)
{
    if (text) {
        json_write_text(json, key, text);
    }
}

static void write_ban(exchange *call, const ban *listed)
{
    buffer *json = &call->answer;
    json_begin_object(json, NULL);
    json_write_text(json, "player", listed->player);
    write_if_known(json, "name",
                   listed->player ? players_display_name(call->db, listed->player) : NULL);
    if (listed->at_ms != 0) {
        timestamp_write(json, "bannedAt", listed->at_ms);
    }
    write_if_known(json, "by", listed->author.by);
    write_if_known(json, "note", listed->author.note);
    json_end_object(json);
}

void handle_list_bans(exchange *call)
{
    const char *cursor = exchange_query(call, "cursor");
    secret_hash after = {0};
    int64_t limit = 0;
    if (!exchange_limit(call, &limit)) {
        return;
    }
    if (cursor &&
        sodium_hex2bin(after.bytes, sizeof after, cursor, strlen(cursor), NULL, NULL, NULL) != 0) {
        exchange_refuse(call, REASON_MALFORMED, "cursor must be the `next` of an earlier page");
        return;
    }
    ban_list found = bans_after(exchange_read(call), &after, limit + 1);
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, "bans");
    for (size_t i = 0; i < found.count && i < (size_t)limit; i++) {
        write_ban(call, &found.bans[i]);
        after = found.bans[i].hash;
    }
    json_end_array(&call->answer);
    char next[2 * sizeof after + 1];
    sodium_bin2hex(next, sizeof next, after.bytes, sizeof after);
    json_write_text(&call->answer, "next", found.count > (size_t)limit ? next : NULL);
    json_end_object(&call->answer);
}

static void write_action(buffer *json, const audit_action *done)
{
    json_begin_object(json, NULL);
    json_write_integer(json, "id", done->id);
    timestamp_write(json, "at", done->at_ms);
    json_write_text(json, "by", done->author.by);
    json_write_text(json, "action", done->action);
    if (done->run != 0) {
        run_write_id(json, "run", done->run);
    }
    write_if_known(json, "board", done->board);
    write_if_known(json, "player", done->player);
    write_if_known(json, "note", done->author.note);
    json_end_object(json);
}

void handle_list_audit(exchange *call)
{
    id_paging paging;
    if (!answer_read_id_paging(call, &paging)) {
        return;
    }
    audit_list found =
        audit_after(exchange_read(call), paging.after, paging.newest_first, paging.limit + 1);
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, "actions");
    for (size_t i = 0; i < found.count && i < (size_t)paging.limit; i++) {
        write_action(&call->answer, &found.actions[i]);
    }
    answer_end_id_page(call,
                       found.count > (size_t)paging.limit ? found.actions[paging.limit - 1].id : 0);
}
