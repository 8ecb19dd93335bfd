/* Jobs on several threads: their order and how far they run ahead. */
#include "server/support/parallel.h"

#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    THREADS = 3,
    WINDOW = THREADS * 256,
    JOBS = 5000
};

typedef struct tally {
    size_t count;
    bool holds_first; /* until the others have filled the window */
    atomic_size_t started;
    size_t delivered;
    size_t furthest_ahead;
    size_t faults;
} tally;

typedef struct square {
    size_t number;
    size_t value;
} square;

static bool next(void *context, void *job)
{
    tally *seen = context;
    square *own = job;
    if (seen->started == seen->count) {
        return false;
    }
    seen->faults += own->number != 0 || own->value != 0;
    own->number = seen->started++;
    if (seen->started - seen->delivered > seen->furthest_ahead) {
        seen->furthest_ahead = seen->started - seen->delivered;
    }
    return true;
}

static void work(void *context, void *job)
{
    tally *seen = context;
    square *own = job;
    while (seen->holds_first && own->number == 0 && seen->started < WINDOW) {
        sched_yield();
    }
    own->value = own->number * own->number;
}

static void deliver(void *context, void *job)
{
    tally *seen = context;
    const square *own = job;
    seen->faults += own->value != seen->delivered * seen->delivered;
    seen->delivered++;
}

static void run(tally *seen, int threads)
{
    assert_true(parallel_run(&(parallel_plan){threads, sizeof(square), seen, next, work, deliver}));
    assert_int_equal(seen->delivered, seen->count);
    assert_int_equal(seen->faults, 0);
}

static void each_job_is_delivered_once_and_in_order(void **state)
{
    (void)state;
    for (int threads = 0; threads <= THREADS; threads++) {
        run(&(tally){.count = 0}, threads);
        run(&(tally){.count = JOBS}, threads);
    }
}

static void others_run_one_window_ahead_of_a_slow_job(void **state)
{
    (void)state;
    tally seen = {.count = JOBS, .holds_first = true};
    run(&seen, THREADS);
    assert_int_equal(seen.furthest_ahead, WINDOW);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_job_is_delivered_once_and_in_order),
                                       cmocka_unit_test(others_run_one_window_ahead_of_a_slow_job)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
