/* State machines, on a lamp whose hooks write down when they run. */
#include "runproof/machine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum {
    LAMP,
    WHOLE,
    OFF,
    ON,
    STEADY,
    FLICKERING,
    BROKEN
};
enum {
    SWITCHED = 1,
    STRUCK,
    JOLTED
};

typedef struct lamp {
    rp_mind mind;
    int32_t force;
    bool is_dark;
    bool burns_out;
    char log[256];
} lamp;

static const rp_machine machine;
static rp_run run;
static rp_world world = {.run = &run};

static void note(void *owner, char what, float which)
{
    char *log = ((lamp *)owner)->log;
    snprintf(log + strlen(log), 8, "%c%d ", what, (int)which);
}

static void note_enter(rp_world *unused, void *owner, float which)
{
    (void)unused;
    note(owner, '+', which);
}

static void note_step(rp_world *within, void *owner, float which)
{
    note(owner, '=', which);
    if (((lamp *)owner)->burns_out) {
        rp_machine_send(&machine, within, owner, STRUCK, NULL, 0);
    }
}

static void note_exit(rp_world *unused, void *owner, float which)
{
    (void)unused;
    note(owner, '-', which);
}

static bool is_dark(rp_world *unused, const void *owner)
{
    (void)unused;
    return ((const lamp *)owner)->is_dark;
}

#define NOTE(which)                             \
    {                                           \
        note_enter, note_step, note_exit, which \
    }

static const rp_machine_state states[] = {
    [LAMP] = {"lamp", .initial = WHOLE},
    [WHOLE] = {"whole", .initial = OFF, .hooks = {NOTE(1)}},
    [OFF] = {"whole.off", WHOLE, .hooks = {NOTE(2)}},
    [ON] = {"whole.on", WHOLE, .initial = STEADY, .hooks = {NOTE(3), NOTE(33)}},
    [STEADY] = {"whole.on.steady", ON, .hooks = {NOTE(4)}},
    [FLICKERING] = {"whole.on.flickering", ON, RP_PAYLOAD(lamp, force), .hooks = {NOTE(5)}},
    [BROKEN] = {"broken", .hooks = {NOTE(6)}},
    {0}};

static const rp_transition transitions[] = {
    {RP_IN(OFF), ON, .when = is_dark},
    {RP_IN(OFF), ON, .on = SWITCHED},
    {RP_IN(STEADY) | RP_IN(FLICKERING), FLICKERING, .on = JOLTED},
    {RP_IN(FLICKERING), STEADY, .after_steps = 10},
    {RP_ANY, BROKEN, .on = STRUCK},
    {0}};

static const rp_machine machine = {states, transitions, offsetof(lamp, mind)};

static bool send(lamp *owner, uint32_t signal, int32_t force)
{
    owner->log[0] = '\0';
    return rp_machine_send(&machine, &world, owner, signal, &force, sizeof force);
}

static lamp lit_lamp(void)
{
    lamp owner = {0};
    rp_machine_start(&machine, &world, &owner);
    send(&owner, SWITCHED, 0);
    owner.log[0] = '\0';
    return owner;
}

static void starting_enters_the_initial_states_outermost_first(void **unused)
{
    (void)unused;
    lamp owner = {0};
    rp_machine_start(&machine, &world, &owner);
    assert_string_equal(owner.log, "+1 +2 ");
    assert_string_equal(rp_machine_state_name(&machine, &owner), "whole.off");
    assert_true(rp_machine_is_in(&machine, &owner, WHOLE));
    assert_false(rp_machine_is_in(&machine, &owner, ON));
}

static void transition_keeps_the_states_that_hold_both_ends(void **unused)
{
    (void)unused;
    lamp owner = {0};
    rp_machine_start(&machine, &world, &owner);
    assert_true(send(&owner, SWITCHED, 0));
    assert_string_equal(owner.log, "-2 +3 +33 +4 ");
    assert_false(send(&owner, SWITCHED, 0));
    assert_string_equal(owner.log, "");
}

static void transition_from_any_state_undoes_every_hook_in_reverse(void **unused)
{
    (void)unused;
    lamp owner = lit_lamp();
    send(&owner, STRUCK, 0);
    assert_string_equal(owner.log, "-4 -33 -3 -1 +6 ");
}

static void stopping_undoes_every_hook(void **unused)
{
    (void)unused;
    lamp owner = lit_lamp();
    rp_machine_stop(&machine, &world, &owner);
    assert_string_equal(owner.log, "-4 -33 -3 -1 ");
}

static void guard_holds_a_transition_back(void **unused)
{
    (void)unused;
    lamp owner = {0};
    rp_machine_start(&machine, &world, &owner);
    assert_false(rp_machine_think(&machine, &world, &owner));
    owner.is_dark = true;
    assert_true(rp_machine_think(&machine, &world, &owner));
    assert_int_equal(owner.mind.state, STEADY);
}

static void payload_and_timer_last_as_long_as_their_state(void **unused)
{
    (void)unused;
    lamp owner = lit_lamp();
    send(&owner, JOLTED, 7);
    run.step += 9;
    send(&owner, JOLTED, 12);
    assert_string_equal(owner.log, "-5 +5 ");

    run.step += 9;
    assert_false(rp_machine_think(&machine, &world, &owner));
    assert_int_equal(owner.force, 12);
    run.step += 1;
    assert_true(rp_machine_think(&machine, &world, &owner));
    assert_int_equal(owner.force, 0);
}

static void step_hooks_run_until_one_changes_the_state(void **unused)
{
    (void)unused;
    lamp owner = lit_lamp();
    rp_machine_step(&machine, &world, &owner);
    assert_string_equal(owner.log, "=1 =3 =33 =4 ");

    owner = lit_lamp();
    owner.burns_out = true;
    rp_machine_step(&machine, &world, &owner);
    assert_string_equal(owner.log, "=1 -4 -33 -3 -1 +6 ");
}

static void faulty_tables_are_refused_by_name(void **unused)
{
    (void)unused;
    static const struct {
        rp_machine_state states[4];
        rp_transition transitions[2];
        const char *message;
    } cases[] = {
        {{{"m", .initial = 2}, {"a", 2}, {"b", .initial = 1}}, .message = "\"a\" must come after"},
        {{{"m", .initial = 1}, {"a"}, {"b", 1}}, .message = "\"a\" holds others"},
        {{{"m", .initial = 3}, {"a"}}, .message = "initial state of \"m\""},
        {{{"m", .initial = 1}, {"a"}}, {{RP_IN(2), 1}}, "transitions[0] of \"m\""},
        {{{"m", .initial = 1}, {"a"}}, {{RP_IN(1), 2}}, "transitions[0] of \"m\""},
    };
    rp_error error;
    assert_true(rp_machine_check(&machine, &error));
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        rp_machine faulty = {cases[index].states, cases[index].transitions};
        assert_false(rp_machine_check(&faulty, &error));
        assert_non_null(strstr(error.message, cases[index].message));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starting_enters_the_initial_states_outermost_first),
        cmocka_unit_test(transition_keeps_the_states_that_hold_both_ends),
        cmocka_unit_test(transition_from_any_state_undoes_every_hook_in_reverse),
        cmocka_unit_test(stopping_undoes_every_hook),
        cmocka_unit_test(guard_holds_a_transition_back),
        cmocka_unit_test(payload_and_timer_last_as_long_as_their_state),
        cmocka_unit_test(step_hooks_run_until_one_changes_the_state),
        cmocka_unit_test(faulty_tables_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
