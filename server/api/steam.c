/* Steam answers 200 for a bad ticket too, with an error in the body. Any other status is about us
 * or about Steam, such as 403 for a wrong key, and is never held against the player. */
#include "server/api/steam.h"

#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "server/http/http.h"
#include "server/support/log.h"
#include "server/support/web_client.h"

#include <inttypes.h>
#include <string.h>

#define METHOD_PATH "/ISteamUserAuth/AuthenticateUserTicket/v1/"

enum {
    /* Valve does not list this method's errors. These are the ones that it is seen to give for a
     * ticket: 3 "Invalid parameter", and from 100 "User is offline", "Invalid ticket" and so on. */
    INVALID_PARAMETER = 3,
    FIRST_TICKET_ERROR = 100,
    STEAM_ID_SIZE = sizeof "18446744073709551615",
    DESCRIPTION_SIZE = 128
};

static bool refuse_for_error(bytes error, reason *why)
{
    char description[DESCRIPTION_SIZE] = "";
    int64_t code = 0;

    json_read_integer(json_member(error, "errorcode"), 0, INT32_MAX, &code);
    json_read_text(json_member(error, "errordesc"), description, sizeof description);
    if (code == INVALID_PARAMETER || code >= FIRST_TICKET_ERROR) {
        return refuse(why, REASON_UNAUTHORIZED, "Steam refused this ticket: %s (%" PRId64 ")",
                      description, code);
    }
    return refuse(why, REASON_BUSY, "it reports error %" PRId64 ", %s", code, description);
}

/* `ownersteamid` differs where the game is borrowed through Family Sharing. The player is the
 * borrower, `steamid`. */
bool steam_read_answer(bytes body, char player[ACCOUNT_ID_SIZE], reason *why)
{
    char steam_id[STEAM_ID_SIZE] = "";
    bool is_banned = false;
    bytes root;

    if (!json_scan(body, JSON_DEFAULT_DEPTH, &root, why)) {
        return refuse(why, REASON_BUSY, "its answer is not JSON");
    }
    bytes response = json_member(root, "response");
    if (json_is_set(json_member(response, "error"))) {
        return refuse_for_error(json_member(response, "error"), why);
    }
    bytes found = json_member(response, "params");
    json_read_text(json_member(found, "steamid"), steam_id, sizeof steam_id);
    bool has_id = steam_id[0] > '0' && steam_id[strspn(steam_id, "0123456789")] == '\0';
    if (!json_string_is(json_member(found, "result"), "OK") || !has_id) {
        return refuse(why, REASON_BUSY, "its answer names no user");
    }
    json_read_bool(json_member(found, "publisherbanned"), &is_banned);
    if (is_banned) {
        return refuse(why, REASON_BANNED, "the game's publisher has banned this Steam user");
    }
    (void)snprintf(player, ACCOUNT_ID_SIZE, STEAM_KIND ":%s", steam_id);
    return true;
}

static void write_url(buffer *url, web_client *client, const service_settings *settings,
                      const char *ticket)
{
    size_t size = strlen(settings->steam_url);

    buffer_append(url, settings->steam_url, size - (settings->steam_url[size - 1] == '/'));
    buffer_printf(url, METHOD_PATH "?appid=%" PRId64 "&ticket=%s&key=", settings->steam_app,
                  ticket);
    web_client_append_escaped(client, url, settings->steam_key);
    if (settings->steam_identity != NULL) {
        buffer_append_text(url, "&identity=");
        web_client_append_escaped(client, url, settings->steam_identity);
    }
}

static bool ask(const service_settings *settings, const char *ticket, web_answer *answer,
                reason *why)
{
    web_client *client = web_client_open(why);
    buffer url = {0};

    if (client == NULL) {
        return false;
    }
    write_url(&url, client, settings, ticket);
    web_request request = {.url = url.data, .timeout_ms = STEAM_TIMEOUT_MS};
    bool answered =
        url.failed ? refuse_out_of_memory(why) : web_client_send(client, &request, answer, why);
    buffer_free(&url);
    web_client_close(client);
    if (!answered || answer->status == STATUS_OK) {
        return answered;
    }
    bool blames_key = answer->status == STATUS_UNAUTHORIZED || answer->status == STATUS_FORBIDDEN;
    return refuse(why, REASON_BUSY, "it answers with status %ld%s", answer->status,
                  blames_key ? "; check --steam-key and --steam-app" : "");
}

bool steam_identify(const service_settings *settings, const char *ticket,
                    char player[ACCOUNT_ID_SIZE], reason *why)
{
    web_answer answer = {0};
    bool is_known = ask(settings, ticket, &answer, why) &&
                    steam_read_answer(buffer_bytes(&answer.body), player, why);

    buffer_free(&answer.body);
    if (!is_known && reason_is_error(why->code)) {
        log_message(LOG_ERROR, "Steam did not check a ticket: %s", why->message);
        refuse(why, REASON_BUSY, "Steam could not check this ticket; try again shortly");
    }
    return is_known;
}
