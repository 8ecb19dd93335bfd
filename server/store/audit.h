/* The table of what moderators and admins have done. */
#ifndef SERVER_STORE_AUDIT_H
#define SERVER_STORE_AUDIT_H

#include "server/store/sql.h"

/* Who does something, and why. */
typedef struct audit_author {
    const char *by;
    const char *note; /* may be NULL */
} audit_author;

typedef struct audit_action {
    const char *action;
    audit_author author;
    int64_t run;       /* may be 0 */
    const char *board; /* this and the next may be NULL */
    const char *player;
    int64_t id; /* the store gives these two */
    int64_t at_ms;
} audit_action;

typedef struct audit_list {
    audit_action *actions;
    size_t count;
} audit_list;

void audit_insert(sql *db, const audit_action *done);

/* Up to `limit` actions that follow the one numbered `after`, or from the start if that is 0. */
audit_list audit_after(sql *db, int64_t after, bool newest_first, int64_t limit);

#endif
