/* The order in which a queue serves its jobs, its bounds, and how it is shared. */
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

/* A queue whose first thread is in `holder` until `released` is posted. */
static work_queue *open_held(work_limits limits, work_job *holder)
{
    work_queue *queue = work_queue_open(&limits);

    memset(order, 0, sizeof order);
    sem_init(&started, 0, 0);
    sem_init(&released, 0, 0);
    assert_true(work_queue_submit(queue, holder, WORK_LOW));
    sem_wait(&started);
    return queue;
}

static void finish(work_queue *queue, const char *expected_order)
{
    sem_post(&released);
    work_queue_close(queue);
    assert_string_equal(order, expected_order);
}

static void note_and_release(void *letter)
{
    note(letter);
    sem_post(&started);
}

static void urgent_work_goes_first_but_nothing_starves(void **state)
{
    (void)state;
    work_job holder = {hold};
    work_queue *queue = open_held((work_limits){1, 0, CAPACITY}, &holder);
    work_job low[2] = {{note, "l"}, {note, "l"}};
    work_job accepted = {note, "A"};
    work_job high[CAPACITY + 1];

    assert_true(work_queue_submit(queue, &low[0], WORK_LOW));
    for (int index = 0; index <= CAPACITY; index++) {
        high[index] = (work_job){note, "H"};
        assert_int_equal(work_queue_submit(queue, &high[index], WORK_HIGH), index < CAPACITY);
    }
    assert_true(work_queue_submit(queue, &low[1], WORK_LOW));
    assert_true(work_queue_submit(queue, &accepted, WORK_ACCEPTED));
    assert_int_equal(work_queue_waiting(queue), CAPACITY + 3);

    finish(queue, "AHHHHHHHHHHHHHHHlHHHHHl");
}

static void a_slow_group_holds_up_only_itself(void **state)
{
    (void)state;
    work_job holder = {hold, .group = 1};
    work_queue *queue = open_held((work_limits){1, 2, 1}, &holder);
    work_job same[2] = {{note, "s", .group = 1}, {note, "s", .group = 1}};
    work_job other = {note_and_release, "o", .group = 2};

    assert_true(work_queue_submit(queue, &same[0], WORK_HIGH));
    assert_false(work_queue_submit(queue, &same[1], WORK_HIGH));
    assert_true(work_queue_submit(queue, &other, WORK_HIGH));
    sem_wait(&started);
    finish(queue, "os");
}

static void a_group_holds_only_its_part_of_the_memory(void **state)
{
    (void)state;
    work_job holder = {hold};
    work_queue *queue = open_held((work_limits){1, 0, CAPACITY, .group_size = 10}, &holder);
    work_job large = {note, "L", .group = 1, .size = 11};
    work_job more = {note, "m", .group = 1, .size = 1};
    work_job other = {note, "o", .group = 2, .size = 1};

    assert_true(work_queue_submit(queue, &large, WORK_HIGH));
    assert_false(work_queue_submit(queue, &more, WORK_HIGH));
    assert_true(work_queue_submit(queue, &other, WORK_HIGH));
    finish(queue, "Lo");
}

static void a_newcomer_gets_in_and_starts_beside_a_caller_who_has_filled_the_queue(void **state)
{
    (void)state;
    work_job holder = {hold, .caller = 1};
    work_queue *queue = open_held((work_limits){1, 2, 2, .callers_overtake = true}, &holder);
    work_job greedy[3];
    work_job newcomer = {note_and_release, "n", .caller = 2};

    for (int index = 0; index < 3; index++) {
        greedy[index] = (work_job){note, "g", .caller = 1};
        assert_int_equal(work_queue_submit(queue, &greedy[index], WORK_LOW), index < 2);
    }
    assert_true(work_queue_is_filled_by(queue, 1));
    assert_false(work_queue_is_filled_by(queue, 2));
    assert_true(work_queue_submit(queue, &newcomer, WORK_LOW));
    sem_wait(&started);
    finish(queue, "ngg");
}

static void an_abandoned_job_does_not_wait_for_its_turn(void **state)
{
    (void)state;
    work_job holder = {hold};
    work_queue *queue = open_held((work_limits){1, 1, CAPACITY}, &holder);
    atomic_bool abandoned = false;
    work_job waiting = {note, "w"};
    work_job left = {note_and_release, "a", .abandoned = &abandoned};

    assert_true(work_queue_submit(queue, &waiting, WORK_LOW));
    assert_true(work_queue_submit(queue, &left, WORK_LOW));
    abandoned = true;
    sem_wait(&started);
    finish(queue, "aw");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(urgent_work_goes_first_but_nothing_starves),
        cmocka_unit_test(a_slow_group_holds_up_only_itself),
        cmocka_unit_test(a_group_holds_only_its_part_of_the_memory),
        cmocka_unit_test(a_newcomer_gets_in_and_starts_beside_a_caller_who_has_filled_the_queue),
        cmocka_unit_test(an_abandoned_job_does_not_wait_for_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
