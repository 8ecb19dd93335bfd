/* The bell is an eventfd rather than a uv_async_t, for two reasons. In libuv 1.44 a woken loop
 * spins and yields until the sender has run again, which on a busy machine stalls every connection.
 * And before 1.53.1 a wake-up that is merged with another is not ordered after the sender's writes.
 */
#include "server/http/mailbox.h"

#include <sys/eventfd.h>
#include <unistd.h>

static void deliver(uv_poll_t *watcher, int status, int events)
{
    loop_mailbox *mailbox = watcher->data;
    eventfd_t rings = 0;

    (void)status;
    (void)events;
    eventfd_read(mailbox->bell, &rings);
    pthread_mutex_lock(&mailbox->lock);
    work_job *job = mailbox->first;
    mailbox->first = NULL;
    pthread_mutex_unlock(&mailbox->lock);

    while (job != NULL) {
        work_job *next = job->next;
        job->run(job->data);
        job = next;
    }
}

bool mailbox_open(loop_mailbox *mailbox, uv_loop_t *loop)
{
    pthread_mutex_init(&mailbox->lock, NULL);
    mailbox->owner = pthread_self();
    mailbox->watcher.data = mailbox;
    mailbox->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return mailbox->bell >= 0 && uv_poll_init(loop, &mailbox->watcher, mailbox->bell) == 0 &&
           uv_poll_start(&mailbox->watcher, UV_READABLE, deliver) == 0;
}

void mailbox_close(loop_mailbox *mailbox)
{
    if (mailbox->bell >= 0) {
        close(mailbox->bell);
    }
    pthread_mutex_destroy(&mailbox->lock);
}

void mailbox_post(loop_mailbox *mailbox, work_job *job)
{
    if (pthread_equal(pthread_self(), mailbox->owner)) {
        job->run(job->data);
        return;
    }
    job->next = NULL;
    pthread_mutex_lock(&mailbox->lock);
    bool was_empty = mailbox->first == NULL;
    if (was_empty) {
        mailbox->first = job;
    } else {
        mailbox->last->next = job;
    }
    mailbox->last = job;
    pthread_mutex_unlock(&mailbox->lock);
    if (was_empty) {
        eventfd_write(mailbox->bell, 1);
    }
}
