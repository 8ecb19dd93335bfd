/* The board client's calls: each spells one request of the HTTP API. */
#include "kits/c/src/client.h"
#include "kits/c/src/memory.h"
#include "kits/c/src/recorder.h"
#include "proto/json/write.h"

void url_append_escaped(buffer *out, bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (is_letter || (c >= '0' && c <= '9') || (c != '\0' && strchr("-._~:", c))) {
            buffer_append(out, &c, 1);
        } else {
            buffer_printf(out, "%%%02X", (unsigned)(uint8_t)c);
        }
    }
}

static bool fail_call(rpk_error *error, const char *message)
{
    reason why;
    refuse(&why, REASON_MALFORMED, "%s", message);
    return kit_fail(error, &why);
}

static void spell_call_path(client_call *call, const char *collection, const char *name,
                            const char *rest)
{
    buffer_printf(&call->path, "/v1/%s/", collection);
    url_append_escaped(&call->path, bytes_of(name));
    buffer_append_text(&call->path, rest);
}

static void write_optional_text(buffer *out, const char *key, const char *text)
{
    if (text) {
        json_write_text(out, key, text);
    }
}

static void write_account(client_call *call, const char *name, const char *steam_ticket)
{
    json_begin_object(&call->body, NULL);
    write_optional_text(&call->body, "name", name);
    write_optional_text(&call->body, "steamTicket", steam_ticket);
    json_end_object(&call->body);
}

/* A call of /v1/me, with a body if `name` is given. */
static bool call_own_account(rpk_client *client, client_call *call, const char *name,
                             rpk_error *error)
{
    if (!call) {
        return kit_fail_out_of_memory(error);
    }
    if (client->secret.size == 0) {
        call_destroy(call);
        return fail_call(error, "no account is signed in");
    }
    buffer_append_text(&call->path, "/v1/me");
    buffer_append(&call->bearer, client->secret.data, client->secret.size);
    if (name) {
        write_account(call, name, NULL);
    }
    return client_queue(client, call, error);
}

bool rpk_client_sign_in(rpk_client *client, const char *name, const char *steam_ticket,
                        rpk_done *done, void *context, rpk_error *error)
{
    if (client->secret.size > 0 && !steam_ticket) {
        return call_own_account(client, call_create(CALL_PLAIN, "GET", done, context), NULL, error);
    }
    client_call *call = call_create(CALL_SIGN_IN, "POST", done, context);
    if (!call) {
        return kit_fail_out_of_memory(error);
    }
    buffer_append_text(&call->path, "/v1/accounts");
    write_account(call, name, steam_ticket);
    return client_queue(client, call, error);
}

bool rpk_client_rename(rpk_client *client, const char *name, rpk_done *done, void *context,
                       rpk_error *error)
{
    client_call *call = call_create(CALL_PLAIN, "PATCH", done, context);
    return call_own_account(client, call, name ? name : "", error);
}

bool rpk_client_erase_account(rpk_client *client, rpk_done *done, void *context, rpk_error *error)
{
    return call_own_account(client, call_create(CALL_ERASE, "DELETE", done, context), NULL, error);
}

void rpk_client_sign_out(rpk_client *client)
{
    buffer_clear(&client->secret);
    client_save(client);
}

bool rpk_client_ticket(rpk_client *client, const rpk_ticket_request *request, rpk_done *done,
                       void *context, rpk_error *error)
{
    rpk_ticket ticket = {.is_series = request->series != NULL};
    const char *name = ticket.is_series ? request->series : request->board;
    if (!request->board == !request->series || (ticket.is_series && !request->level)) {
        return fail_call(error, "a ticket is for either a board, or a series and a level");
    }
    if (strlen(name) >= sizeof ticket.board) {
        return fail_call(error, "the name of a board or a series has at most 128 bytes");
    }
    if (!request->player && client->secret.size == 0) {
        return fail_call(error, "a ticket needs a guest's name, or an account that is signed in");
    }
    client_call *call = call_create(CALL_TICKET, "POST", done, context);
    if (!call) {
        return kit_fail_out_of_memory(error);
    }
    memcpy(ticket.board, name, strlen(name) + 1);
    call->ticket = ticket;
    spell_call_path(call, ticket.is_series ? "series" : "boards", name, "/tickets");
    if (!request->player) {
        buffer_append(&call->bearer, client->secret.data, client->secret.size);
    }
    json_begin_object(&call->body, NULL);
    write_optional_text(&call->body, "player", request->player);
    write_optional_text(&call->body, "level", ticket.is_series ? request->level : NULL);
    json_write_text(&call->body, "gameVersion", client->game->version);
    json_end_object(&call->body);
    return client_queue(client, call, error);
}

bool rpk_client_submit(rpk_client *client, const rpk_ticket *ticket, rpk_recorder *recorder,
                       rpk_done *done, void *context, rpk_error *error)
{
    if (!ticket->board[0] || !is_bearer_token(bytes_of(ticket->token))) {
        return fail_call(error, "a ticket needs its board, and a token of printable ASCII");
    }
    size_t size = 0;
    char *demo = rpk_recorder_demo(recorder, &size, error);
    if (!demo) {
        return false;
    }
    client_call *call = call_create(CALL_RUN, "POST", done, context);
    if (!call) {
        rpk_free(demo);
        return kit_fail_out_of_memory(error);
    }
    call->body = (buffer){demo, size, size + 1};
    call->recorder = recorder;
    recorder->owners++;
    spell_call_path(call, ticket->is_series ? "series" : "boards", ticket->board, "/runs");
    buffer_append_text(&call->bearer, ticket->token);
    if (!client_queue(client, call, error)) {
        return false;
    }
    client_save(client);
    return true;
}

static void append_parameter(buffer *path, const char *name, const char *value)
{
    if (value && !path->failed) {
        buffer_printf(path, "%c%s=", strchr(path->data, '?') ? '&' : '?', name);
        url_append_escaped(path, bytes_of(value));
    }
}

bool rpk_client_read(rpk_client *client, const char *board, const rpk_page *page, rpk_done *done,
                     void *context, rpk_error *error)
{
    client_call *call = call_create(CALL_PLAIN, "GET", done, context);
    if (!call) {
        return kit_fail_out_of_memory(error);
    }
    rpk_page asked = page ? *page : (rpk_page){0};
    spell_call_path(call, "boards", board, "");
    if (asked.limit > 0) {
        buffer_printf(&call->path, "?limit=%lu", (unsigned long)asked.limit);
    }
    append_parameter(&call->path, "cursor", asked.cursor);
    append_parameter(&call->path, "around", asked.around);
    for (size_t i = 0; i < asked.player_count; i++) {
        append_parameter(&call->path, "player", asked.players[i]);
    }
    return client_queue(client, call, error);
}

static bool queue_reading(rpk_client *client, const char *collection, const char *name,
                          const char *rest, rpk_done *done, void *context, rpk_error *error)
{
    client_call *call = call_create(CALL_PLAIN, "GET", done, context);
    if (!call) {
        return kit_fail_out_of_memory(error);
    }
    spell_call_path(call, collection, name, rest);
    return client_queue(client, call, error);
}

bool rpk_client_entries(rpk_client *client, const char *player, rpk_done *done, void *context,
                        rpk_error *error)
{
    return queue_reading(client, "players", player, "/entries", done, context, error);
}

bool rpk_client_demo(rpk_client *client, const char *run, rpk_done *done, void *context,
                     rpk_error *error)
{
    return queue_reading(client, "runs", run, "/demo", done, context, error);
}
