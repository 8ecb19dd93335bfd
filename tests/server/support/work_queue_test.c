/* The order in which a queue serves its jobs, and its bound. */
#include "server/support/work_queue.h"

#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum {
    CAPACITY = 20
};

static sem_t started;
static sem_t released;
static char order[4 * CAPACITY];

static void hold(void *unused)
{
    (void)unused;
    sem_post(&started);
    sem_wait(&released);
}

static void note(void *letter)
{
    order[strlen(order)] = *(const char *)letter;
}

static void urgent_work_goes_first_but_nothing_starves(void **state)
{
    (void)state;
    work_queue *queue = work_queue_open(1, CAPACITY);
    work_job holder = {hold};
    work_job low[2] = {{note, "l"}, {note, "l"}};
    work_job accepted = {note, "A"};
    work_job high[CAPACITY + 1];

    sem_init(&started, 0, 0);
    sem_init(&released, 0, 0);
    assert_true(work_queue_submit(queue, &holder, WORK_LOW));
    sem_wait(&started);
    assert_true(work_queue_submit(queue, &low[0], WORK_LOW));
    for (int index = 0; index <= CAPACITY; index++) {
        high[index] = (work_job){note, "H"};
        assert_int_equal(work_queue_submit(queue, &high[index], WORK_HIGH), index < CAPACITY);
    }
    assert_true(work_queue_submit(queue, &low[1], WORK_LOW));
    assert_true(work_queue_submit(queue, &accepted, WORK_ACCEPTED));
    assert_int_equal(work_queue_waiting(queue), CAPACITY + 3);

    sem_post(&released);
    work_queue_close(queue);
    assert_string_equal(order, "AHHHHHHHHHHHHHHHlHHHHHl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(urgent_work_goes_first_but_nothing_starves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
