/* A ticket is a random secret; the store keeps its hash and what it fixes. */
#include "server/boards/tickets.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

ticket ticket_issue(sql *db, const board *settings, const char *player, bool vouched,
                    int64_t lifetime_ms, char text[TICKET_TEXT_SIZE])
{
    size_t prefix_size = strlen(TICKET_PREFIX);
    memcpy(text, TICKET_PREFIX, sizeof TICKET_PREFIX);
    secret_generate(text + prefix_size, TICKET_TEXT_SIZE - prefix_size);
    ticket issued = {
        .hash = secret_hash_of(text),
        .board = settings->name,
        .player = player,
        .seed = settings->seed == BOARD_UNSET ? randombytes_random() : (uint32_t)settings->seed,
        .issued_at_ms = sql_now_ms(db),
        .expires_at_ms = sql_now_ms(db) + lifetime_ms,
        .vouched = vouched,
    };
    tickets_insert(db, &issued);
    return issued;
}

bool ticket_find(sql *db, const char *text, ticket *out)
{
    secret_hash hash = secret_hash_of(text);
    return tickets_find(db, &hash, out);
}

bool attempt_take(sql *db, const board *settings, const char *player, reason *why)
{
    if (settings->attempts == BOARD_UNSET ||
        attempts_take(db, settings->name, player, settings->attempts)) {
        return true;
    }
    return refuse(why, REASON_BOARD_CLOSED,
                  "this player has no attempts left; board %s allows %" PRId64, settings->name,
                  settings->attempts);
}
