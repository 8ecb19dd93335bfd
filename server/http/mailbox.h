/* The one way from other threads back to the network loop. */
#ifndef SERVER_HTTP_MAILBOX_H
#define SERVER_HTTP_MAILBOX_H

#include "server/support/work_queue.h"

#include <pthread.h>
#include <uv.h>

typedef struct loop_mailbox {
    int bell;
    uv_poll_t watcher;
    pthread_mutex_t lock;
    pthread_t owner;
    work_job *first;
    work_job *last;
} loop_mailbox;

/* Call on the loop's thread. Whatever it returns, call mailbox_close after the loop's handles have
 * been closed. */
bool mailbox_open(loop_mailbox *mailbox, uv_loop_t *loop);
void mailbox_close(loop_mailbox *mailbox);

/* Has the loop run the job, after those posted before it. On the loop's own thread it runs at once.
 */
void mailbox_post(loop_mailbox *mailbox, work_job *job);

#endif
