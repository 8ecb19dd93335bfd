/* The store has the webhook's place in the feed. The replica that finds events after it takes a
 * hold, which it renews while it sends, so that replicas send in order and one that dies is
 * followed. The place belongs to the format and not to the URL, so a new URL loses nothing. */
#include "server/api/webhook.h"

#include "server/boards/events.h"
#include "server/store/secrets.h"
#include "server/store/webhooks.h"
#include "server/support/log.h"
#include "server/support/timestamp.h"
#include "server/support/web_client.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>

enum {
    POLL_MS = 250,
    FIRST_PAUSE_MS = 500, /* after a failure; each further one doubles it */
    LONGEST_PAUSE_MS = 60000,
    LONGEST_RETRY_AFTER_SECONDS = 3600,
    DELIVERY_TIMEOUT_MS = 15000,
    SHORTEST_HOLD_MS = 2000, /* a delivery that hangs renews it only once a second */
    HOLDER_SIZE = 17,
    HEADER_SIZE = 96,
    FIRST_SUCCESS_STATUS = 200,
    LAST_SUCCESS_STATUS = 299
};

struct webhook {
    const service_settings *settings;
    store *store;
    web_client *client;
    buffer key; /* empty if there is no secret */
    char holder[HOLDER_SIZE];

    /* For the thread alone. */
    int64_t place;
    int64_t renew_at_ms;
    int64_t retry_at_ms;
    int64_t pause_ms;

    _Atomic uint64_t delivered;
    _Atomic uint64_t failed;
    _Atomic uint64_t backlog;
    atomic_bool closing;
    uv_mutex_t lock;
    uv_cond_t closed;
    uv_thread_t thread;
    bool has_thread;
};

/* Saves the place. With no time to hold, it lets go. */
static bool hold(webhook *sender, int64_t hold_ms)
{
    sql *db = store_write(sender->store, WEBHOOKS_SCOPE);
    const char *name = sender->settings->webhook_format;
    bool is_held = webhooks_hold(db, name, sender->holder, sender->place, hold_ms);
    webhook_place found = webhooks_find(db, name, sender->holder);
    reason why;

    sender->renew_at_ms = monotonic_ms() + hold_ms / 4;
    if (!store_end(db, &why)) {
        return false;
    }
    sender->backlog = (uint64_t)(found.newest - found.delivered);
    return is_held;
}

static bool keep_holding(void *data)
{
    webhook *sender = data;
    int64_t lease_ms = sender->settings->lease_ms;

    if (sender->closing) {
        return false;
    }
    return monotonic_ms() < sender->renew_at_ms ||
           hold(sender, lease_ms > SHORTEST_HOLD_MS ? lease_ms : SHORTEST_HOLD_MS);
}

static bool post(webhook *sender, int64_t event, bytes body, web_answer *answer, reason *why)
{
    char id[HEADER_SIZE];
    char timestamp[HEADER_SIZE];
    char signature[HEADER_SIZE] = "webhook-signature: ";
    const char *headers[] = {
        "Content-Type: application/json", "Expect:", id, timestamp, NULL, NULL};

    (void)snprintf(id, sizeof id, "webhook-id: event_%" PRId64, event);
    (void)snprintf(timestamp, sizeof timestamp, "webhook-timestamp: %" PRId64, (int64_t)time(NULL));
    if (sender->key.size > 0) {
        webhook_sign(buffer_bytes(&sender->key), strchr(id, ' ') + 1, strchr(timestamp, ' ') + 1,
                     body, signature + strlen(signature));
        headers[4] = signature;
    }
    web_request request = {sender->settings->webhook, headers,      body,
                           DELIVERY_TIMEOUT_MS,       keep_holding, sender};
    if (!web_client_send(sender->client, &request, answer, why)) {
        return false;
    }
    return (answer->status >= FIRST_SUCCESS_STATUS && answer->status <= LAST_SUCCESS_STATUS) ||
           refuse(why, REASON_BUSY, "it answers with status %ld", answer->status);
}

static void pause_after_failure(webhook *sender, int64_t asked_seconds)
{
    int64_t seconds =
        asked_seconds < LONGEST_RETRY_AFTER_SECONDS ? asked_seconds : LONGEST_RETRY_AFTER_SECONDS;
    int64_t asked_ms = seconds > 0 ? seconds * MS_PER_SECOND : 0;
    int64_t doubled_ms = sender->pause_ms > 0 ? 2 * sender->pause_ms : FIRST_PAUSE_MS;

    sender->pause_ms = doubled_ms < LONGEST_PAUSE_MS ? doubled_ms : LONGEST_PAUSE_MS;
    sender->retry_at_ms =
        monotonic_ms() + (asked_ms > sender->pause_ms ? asked_ms : sender->pause_ms);
}

static bool deliver(webhook *sender, int64_t event, bytes body)
{
    web_answer answer = {0};
    reason why;
    bool is_delivered = post(sender, event, body, &answer, &why);

    if (is_delivered) {
        sender->delivered++;
        sender->pause_ms = 0;
    } else if (!sender->closing) {
        sender->failed++;
        log_message(LOG_WARNING, "the webhook did not take event %" PRId64 ", which waits: %s",
                    event, why.message);
        pause_after_failure(sender, answer.retry_after_seconds);
    }
    buffer_free(&answer.body);
    return is_delivered;
}

/* The event after the place, and its message, which is empty if it needs none. Each is read just
 * before it is sent, so that a player who was erased meanwhile is not named. Returns its number, or
 * 0 if the store failed. */
static int64_t read_next(webhook *sender, int64_t newest, buffer *message)
{
    sql *db = store_read(sender->store);
    event_list found = events_after(db, sender->place, 1);
    int64_t id = found.count > 0 ? found.events[0].id : newest; /* the rest may have been erased */
    bool is_for_discord = strcmp(sender->settings->webhook_format, "discord") == 0;
    buffer event = {0};
    reason why;

    if (found.count > 0) {
        event_write(is_for_discord ? &event : message, &found.events[0]);
    }
    if (event.size > 0 && !event.failed) {
        webhook_write_discord(message, db, buffer_bytes(&event));
    }
    bool is_whole = store_end(db, &why) && !event.failed && !message->failed;
    buffer_free(&event);
    return is_whole ? id : 0;
}

static bool send_next(webhook *sender, int64_t newest)
{
    buffer message = {0};
    int64_t id = read_next(sender, newest, &message);
    bool is_done = id != 0 && (message.size == 0 || deliver(sender, id, buffer_bytes(&message)));

    if (is_done) {
        sender->place = id;
    }
    buffer_free(&message);
    return is_done;
}

/* A store that fails is logged by the boards' upkeep. Here it only means that nothing is due. */
static webhook_place look(webhook *sender)
{
    sql *db = store_read(sender->store);
    webhook_place found = webhooks_find(db, sender->settings->webhook_format, sender->holder);
    reason why;

    if (!store_end(db, &why)) {
        return (webhook_place){0};
    }
    sender->place = found.delivered;
    sender->backlog = (uint64_t)(found.newest - found.delivered);
    return found;
}

static void send_what_is_due(webhook *sender)
{
    webhook_place found = look(sender);

    if (found.delivered == found.newest || found.is_held || monotonic_ms() < sender->retry_at_ms) {
        return;
    }
    if (!keep_holding(sender)) {
        return;
    }
    found = look(sender); /* another replica may have sent some before the hold was taken */
    while (sender->place < found.newest && keep_holding(sender)) {
        if (!send_next(sender, found.newest)) {
            break;
        }
    }
    hold(sender, 0);
}

static void follow_events(void *data)
{
    webhook *sender = data;

    while (!sender->closing) {
        send_what_is_due(sender);
        uv_mutex_lock(&sender->lock);
        if (!sender->closing) {
            uv_cond_timedwait(&sender->closed, &sender->lock, (uint64_t)POLL_MS * NS_PER_MS);
        }
        uv_mutex_unlock(&sender->lock);
    }
}

static bool start(webhook *sender, reason *why)
{
    const char *secret = sender->settings->webhook_secret;

    sender->client = web_client_open(why);
    if (sender->client == NULL) {
        return false;
    }
    if (secret != NULL && !webhook_read_secret(secret, &sender->key)) {
        return refuse_out_of_memory(why);
    }
    secret_generate(sender->holder, sizeof sender->holder);

    /* Before the service listens, so that its first event is after the place. */
    sql *db = store_write(sender->store, WEBHOOKS_SCOPE);
    webhooks_insert(db, sender->settings->webhook_format);
    if (!store_end(db, why)) {
        return false;
    }
    sender->has_thread = uv_thread_create(&sender->thread, follow_events, sender) == 0;
    return sender->has_thread || refuse(why, REASON_BUSY, "no thread could be started");
}

webhook *webhook_open(const service_settings *settings, store *events, reason *why)
{
    webhook *sender = calloc(1, sizeof *sender);

    if (sender == NULL || uv_cond_init(&sender->closed) != 0) {
        free(sender);
        refuse_out_of_memory(why);
        return NULL;
    }
    uv_mutex_init(&sender->lock);
    sender->settings = settings;
    sender->store = events;
    if (!start(sender, why)) {
        webhook_close(sender);
        return NULL;
    }
    return sender;
}

void webhook_close(webhook *sender)
{
    if (sender == NULL) {
        return;
    }
    uv_mutex_lock(&sender->lock);
    sender->closing = true;
    uv_cond_signal(&sender->closed);
    uv_mutex_unlock(&sender->lock);
    if (sender->has_thread) {
        uv_thread_join(&sender->thread);
    }
    web_client_close(sender->client);
    buffer_free(&sender->key);
    uv_cond_destroy(&sender->closed);
    uv_mutex_destroy(&sender->lock);
    free(sender);
}

webhook_counts webhook_count(const webhook *sender)
{
    return sender != NULL ? (webhook_counts){sender->delivered, sender->failed, sender->backlog}
                          : (webhook_counts){0};
}
