/* Outages may overlap, so each counts only from where those before it end. */
#include "server/boards/excuses.h"

#include <sys/param.h>

int64_t excused_ms(outage_list outages, int64_t earliest_end_ms, int64_t arrived_ms)
{
    int64_t excused = 0;
    int64_t counted_until = earliest_end_ms;
    for (size_t i = 0; i < outages.count; i++) {
        const outage *next = &outages.outages[i];
        int64_t from = MAX(next->starts_at_ms, counted_until);
        int64_t until = MIN(next->ends_at_ms + next->grace_ms, arrived_ms);
        if (next->ends_at_ms >= earliest_end_ms && until > from) {
            excused += until - from;
            counted_until = until;
        }
    }
    return excused;
}

int64_t excuses_find(sql *db, const secret_hash *ticket_hash, int64_t earliest_end_ms,
                     int64_t arrived_ms)
{
    return excused_ms(outages_since(db, ticket_hash, earliest_end_ms), earliest_end_ms, arrived_ms);
}
