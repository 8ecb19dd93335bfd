/* Reading the catalog again, on SIGHUP or POST /v1/reload. A catalog that would leave an open board
 * without its level or its runner is refused, so that no player meets an operator's slip. */
#include "server/api/routes.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/api/boards/start.h"
#include "server/support/log.h"

#include <string.h>

/* Both kinds of list here are of texts, each followed by a NUL. */

typedef struct reload_attempt {
    api_service *service;
    buffer stranded; /* the names of the boards that the new catalog would strand */
    buffer before;   /* what each catalog has, as JSON objects */
    buffer after;
} reload_attempt;

static const char *next_in(const buffer *list, const char *item)
{
    const char *next = item == NULL ? list->data : item + strlen(item) + 1;

    return list->size > 0 && next < list->data + list->size ? next : NULL;
}

/* Appends the items of `list` that `other` lacks. */
static void subtract(buffer *out, const buffer *list, const buffer *other)
{
    out->failed |= list->failed || other->failed;
    for (const char *item = NULL; (item = next_in(list, item)) != NULL;) {
        const char *found = next_in(other, NULL);
        while (found != NULL && strcmp(found, item) != 0) {
            found = next_in(other, found);
        }
        if (found == NULL) {
            buffer_append(out, item, strlen(item) + 1);
        }
    }
}

/* An item for each version in `owner`, which is a game or one of its levels. */
static void list_versions(buffer *list, bytes game, bytes owner)
{
    json_cursor versions = json_enter(json_member(owner, "versions"));

    for (bytes version; json_next_item(&versions, &version);) {
        buffer item = {0};
        json_begin_object(&item, NULL);
        json_write_raw(&item, "game", json_member(game, "name"));
        json_write_raw(&item, "version", version);
        if (owner.data != game.data) {
            json_write_raw(&item, "level", json_member(owner, "name"));
            json_write_raw(&item, "levelHash", json_member(owner, "levelHash"));
        }
        json_end_object(&item);
        list->failed |= item.failed;
        buffer_append(list, item.data, item.failed ? 0 : item.size + 1);
        buffer_free(&item);
    }
}

static void list_catalog(buffer *list, verifier *catalog)
{
    buffer json = {0};

    verifier_write_games(catalog, &json);
    list->failed |= json.failed;
    json_cursor games =
        json_enter(json.failed ? (bytes){0} : json_member(buffer_bytes(&json), "games"));
    for (bytes game; json_next_item(&games, &game);) {
        json_cursor levels = json_enter(json_member(game, "levels"));
        list_versions(list, game, game);
        for (bytes level; json_next_item(&levels, &level);) {
            list_versions(list, game, level);
        }
    }
    buffer_free(&json);
}

/* A board that is stranded already loses nothing, and must not block the reload that mends others.
 */
static bool find_newly_stranded(reload_attempt *attempt, verifier *next)
{
    api_service *service = attempt->service;
    buffer now = {0};
    buffer then = {0};
    reason why;

    bool could_read = boards_find_stranded(service, next, &then, &why);
    if (could_read && then.size > 0) {
        could_read = boards_find_stranded(service, service->verifier, &now, &why);
    }
    if (could_read) {
        subtract(&attempt->stranded, &then, &now);
    }
    buffer_free(&now);
    buffer_free(&then);
    return could_read && !attempt->stranded.failed;
}

static bool check_catalog(void *data, verifier *next, reason *why)
{
    reload_attempt *attempt = data;
    const buffer *stranded = &attempt->stranded;

    if (attempt->service->store != NULL && !find_newly_stranded(attempt, next)) {
        return refuse(why, REASON_BUSY, "the store is not available, so no board could be checked");
    }
    if (stranded->size == 0) {
        list_catalog(&attempt->before, attempt->service->verifier);
        list_catalog(&attempt->after, next);
        return true;
    }
    /* The way out comes first, since a long list is cut. */
    refuse(why, REASON_CONFLICT,
           "keep a level's old file in a folder under levels/ and an old version's runner in "
           "game.json, or close these open boards, which would lose their level or runner: %s",
           stranded->data);
    for (const char *name = stranded->data; (name = next_in(stranded, name)) != NULL;) {
        refuse(why, REASON_CONFLICT, "%s, %s", why->message, name);
    }
    return false;
}

static void write_difference(buffer *json, const char *key, const buffer *list, const buffer *other)
{
    buffer items = {0};

    subtract(&items, list, other);
    json->failed |= items.failed;
    json_begin_array(json, key);
    for (const char *item = NULL; (item = next_in(&items, item)) != NULL;) {
        json_write_raw(json, NULL, bytes_of(item));
    }
    json_end_array(json);
    buffer_free(&items);
}

static int write_refusal(buffer *json, const reload_attempt *attempt, const reason *why)
{
    /* A game.json that cannot be read is no fault of this request's, but a state to be mended. */
    reason_code code = why->code == REASON_BUSY ? REASON_BUSY : REASON_CONFLICT;
    int status = http_write_problem(json, code, why->message);

    json_begin_array(json, "boards");
    for (const char *name = NULL; (name = next_in(&attempt->stranded, name)) != NULL;) {
        json_write_text(json, NULL, name);
    }
    json_end_array(json);
    return status;
}

int service_reload(api_service *service, buffer *json)
{
    reload_attempt attempt = {.service = service};
    int status = STATUS_OK;
    reason why = {0};

    json_begin_object(json, NULL);
    if (verifier_reload(service->verifier, check_catalog, &attempt, &why)) {
        log_message(LOG_INFO, "reloaded the catalog");
        write_difference(json, "added", &attempt.after, &attempt.before);
        write_difference(json, "removed", &attempt.before, &attempt.after);
    } else {
        log_message(LOG_ERROR, "kept the old catalog: %s", why.message);
        status = write_refusal(json, &attempt, &why);
    }
    json_end_object(json);
    buffer_free(&attempt.stranded);
    buffer_free(&attempt.before);
    buffer_free(&attempt.after);
    return status;
}

void handle_reload(exchange *call)
{
    call->status = service_reload(call->service, &call->answer);
}
