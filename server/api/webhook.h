/* --webhook: sends each event of the feed, in order and at least once, from a thread of its own. */
#ifndef SERVER_API_WEBHOOK_H
#define SERVER_API_WEBHOOK_H

#include "server/api/settings.h"
#include "server/store/store.h"

typedef struct webhook webhook;

typedef struct webhook_counts {
    uint64_t delivered; /* these two by this replica */
    uint64_t failed;
    uint64_t backlog; /* events that no replica has delivered yet */
} webhook_counts;

/* Returns NULL on failure. The settings and the store must outlive it. */
webhook *webhook_open(const service_settings *settings, store *events, reason *why);

/* Gives up a delivery that is under way. NULL is allowed, in both. */
void webhook_close(webhook *sender);
webhook_counts webhook_count(const webhook *sender);

/* webhook_message.c: what is sent. */

enum {
    WEBHOOK_SIGNATURE_SIZE = sizeof "v1," + 44
};

/* Appends the key in a secret, which is base64 with or without "whsec_" before it. */
bool webhook_read_secret(const char *secret, buffer *key);

/* The value of the header webhook-signature, as the Standard Webhooks specification has it. */
void webhook_sign(bytes key, const char *id, const char *timestamp, bytes body,
                  char signature[WEBHOOK_SIGNATURE_SIZE]);

/* Writes the Discord message for an event that is a record, and nothing for any other. */
void webhook_write_discord(buffer *json, sql *db, bytes event);

#endif
