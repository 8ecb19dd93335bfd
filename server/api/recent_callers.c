/* A table of fixed size, in which a token's hash gives its only slot. */
#include "server/api/recent_callers.h"

#include "server/store/secrets.h"
#include "server/support/timestamp.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum {
    SLOT_COUNT = 4096,
    KEY_SECONDS = 10,
    TICKET_SECONDS = 3600
};

typedef struct slot {
    secret_hash token;
    uint64_t until_ns;
    api_caller caller;
} slot;

struct recent_callers {
    pthread_mutex_t lock;
    slot slots[SLOT_COUNT];
};

recent_callers *recent_callers_create(void)
{
    recent_callers *recent = calloc(1, sizeof *recent);
    if (recent) {
        pthread_mutex_init(&recent->lock, NULL);
    }
    return recent;
}

static slot *slot_of(recent_callers *recent, const secret_hash *token)
{
    uint32_t index;
    memcpy(&index, token->bytes, sizeof index);
    return &recent->slots[index % SLOT_COUNT];
}

static uint64_t seconds_kept(const api_caller *caller)
{
    if (caller->role == ROLE_TICKET) {
        return TICKET_SECONDS;
    }
    return caller->role >= ROLE_BACKEND ? KEY_SECONDS : 0;
}

void recent_callers_note(recent_callers *recent, const char *token, const api_caller *caller)
{
    slot noted = {secret_hash_of(token), uv_hrtime() + seconds_kept(caller) * NS_PER_SECOND,
                  *caller};
    pthread_mutex_lock(&recent->lock);
    *slot_of(recent, &noted.token) = noted;
    pthread_mutex_unlock(&recent->lock);
}

bool recent_callers_find(recent_callers *recent, const char *token, api_caller *caller)
{
    secret_hash hash = secret_hash_of(token);
    slot *held = slot_of(recent, &hash);
    pthread_mutex_lock(&recent->lock);
    bool is_found = memcmp(&held->token, &hash, sizeof hash) == 0 && uv_hrtime() < held->until_ns;
    if (is_found) {
        *caller = held->caller;
    }
    if (is_found && caller->role == ROLE_TICKET) {
        *held = (slot){0};
    }
    pthread_mutex_unlock(&recent->lock);
    return is_found;
}
