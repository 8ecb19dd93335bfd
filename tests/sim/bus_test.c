/* The command bus and the channels, on one thread and on two. `make tsan` runs this under TSan. */
#include "runproof/bus.h"
#include "runproof/channels.h"
#include "tests/support/toy.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

#include <cmocka.h>

enum {
    SMALL_RING = 4096,
    PURCHASES = 5000
};

typedef struct rig {
    toy_session session;
    rp_bus *bus;
    rp_port *game;
    rp_port *interface;
    rp_channels *channels;
    atomic_bool done;
    int faults;
} rig;

static void rig_open(rig *test)
{
    *test = (rig){toy_open(1), rp_bus_create(SMALL_RING, NULL)};
    test->game = rp_bus_connect(test->bus, RP_SIDE_GAME, toy_game.commands, NULL);
    assert_int_equal(rp_port_status(test->game, NULL), RP_BUS_WAIT);
    test->interface = rp_bus_connect(test->bus, RP_SIDE_INTERFACE, toy_game.commands, NULL);
    test->channels = rp_channels_create(test->session.world);
    rp_loop_listen(test->session.loop, rp_port_listener(test->game));
    rp_loop_listen(test->session.loop, rp_channels_listener(test->channels));
}

static void rig_close(rig *test)
{
    rp_channels_destroy(test->channels);
    rp_bus_destroy(test->bus);
    toy_close(&test->session);
}

static void assert_receives(rp_port *port, uint32_t tag, int32_t coins)
{
    rp_message message;
    assert_true(rp_port_receive(port, &message));
    assert_int_equal(message.tag, tag);
    assert_int_equal(((const toy_amount *)message.values)->coins, coins);
}

static void query_is_answered_while_a_purchase_waits_for_the_pause_to_end(void **unused)
{
    (void)unused;
    rig test;
    rig_open(&test);
    rp_loop_set_paused(test.session.loop, true);
    rp_message batch[] = {{TOY_BUY, &(toy_amount){9}, 1}, {TOY_COUNT, NULL, 2}};
    assert_int_equal(rp_port_send(test.interface, batch, 2, NULL), RP_BUS_OK);
    rp_loop_advance(test.session.loop, 0.1);
    assert_receives(test.interface, 2, 0);
    assert_false(rp_port_receive(test.interface, batch));

    rp_loop_step(test.session.loop);
    assert_receives(test.interface, 1, 9);
    assert_recording_replays(test.session.recorder);
    rig_close(&test);
}

static void game_asks_its_interface_and_gets_the_reply(void **unused)
{
    (void)unused;
    rig test;
    rig_open(&test);
    rp_error error;
    rp_message ask = {TOY_ASK, &(toy_amount){4}, 7};
    assert_int_equal(rp_port_send(test.interface, &ask, 1, &error), RP_BUS_REFUSED);
    assert_mentions(error.message, "\"ask\" goes the other way");
    assert_int_equal(rp_port_send(test.game, &ask, 1, NULL), RP_BUS_OK);
    assert_receives(test.interface, 7, 4);
    rp_message answer = {TOY_ASK, &(toy_amount){-4}, 7, true};
    assert_int_equal(rp_port_send(test.interface, &answer, 1, NULL), RP_BUS_OK);
    assert_receives(test.game, 7, -4);
    rig_close(&test);
}

static void batch_is_sent_whole_or_not_at_all(void **unused)
{
    (void)unused;
    rig test;
    rig_open(&test);
    rp_message signals[SMALL_RING / 8 + 1];
    for (size_t i = 0; i <= SMALL_RING / 8; i++) {
        signals[i] = (rp_message){TOY_CHEAT};
    }
    rp_error error;
    assert_int_equal(rp_port_send(test.interface, signals, 513, &error), RP_BUS_REFUSED);
    assert_string_equal(error.message, "the batch takes 4104 bytes, and a ring holds 4096");
    assert_int_equal(rp_port_send(test.interface, signals, 500, NULL), RP_BUS_OK);
    assert_int_equal(rp_port_send(test.interface, signals, 13, NULL), RP_BUS_WAIT);
    toy_idle(&test.session, 100);
    assert_int_equal(test.session.state->hero.coins, 500 * 1000);
    rig_close(&test);
}

static void sides_whose_schemas_differ_refuse_each_other(void **unused)
{
    (void)unused;
    rp_command other[6];
    memcpy(other, toy_game.commands, sizeof other);
    other[TOY_BUY].parameters = (const rp_parameter[]){RP_INT(toy_amount, coins, 7), {0}};
    rp_bus *bus = rp_bus_create(0, NULL);
    rp_port *game = rp_bus_connect(bus, RP_SIDE_GAME, toy_game.commands, NULL);
    rp_port *interface = rp_bus_connect(bus, RP_SIDE_INTERFACE, other, NULL);
    assert_int_equal(rp_port_status(game, NULL), RP_BUS_REFUSED);
    assert_int_equal(rp_port_send(interface, &(rp_message){TOY_CHEAT}, 1, NULL), RP_BUS_REFUSED);
    rp_bus_destroy(bus);
}

static void reader_can_tell_which_channels_changed(void **unused)
{
    (void)unused;
    rig test;
    rig_open(&test);
    rp_channel_values seen = {0};
    assert_int_equal(rp_channels_read(test.channels, &seen), 7);
    toy_idle(&test.session, 1);
    assert_int_equal(rp_channels_read(test.channels, &seen), 0);
    rp_controls_call(test.session.controls, TOY_BUY, &(toy_amount){3});
    toy_idle(&test.session, 1);
    assert_int_equal(rp_channels_read(test.channels, &seen), 3);
    assert_int_equal(seen.values[rp_channel_find(test.session.world, "debt")].i32, -3);
    rig_close(&test);
}

static void *shop(void *context)
{
    rig *test = context;
    rp_channel_values seen = {0};
    uint32_t sent = 0;
    for (uint32_t answered = 0; answered < PURCHASES; sched_yield()) {
        rp_message message = {TOY_BUY, &(toy_amount){1}, sent};
        while (sent < PURCHASES && rp_port_send(test->interface, &message, 1, NULL) == RP_BUS_OK) {
            message.tag = ++sent;
        }
        while (rp_port_receive(test->interface, &message)) {
            test->faults += message.tag != answered++;
            test->faults += ((const toy_amount *)message.values)->coins != (int32_t)answered;
            rp_channels_read(test->channels, &seen);
            test->faults += seen.values[0].i32 != -seen.values[1].i32;
        }
    }
    atomic_store(&test->done, true);
    return NULL;
}

static void across_threads_nothing_is_lost_reordered_or_half_updated(void **unused)
{
    (void)unused;
    rig test;
    rig_open(&test);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, shop, &test), 0);
    while (!atomic_load(&test.done)) {
        toy_idle(&test.session, 20);
        sched_yield();
    }
    pthread_join(thread, NULL);
    assert_int_equal(test.faults, 0);
    assert_int_equal(test.session.state->hero.coins, PURCHASES);
    assert_recording_replays(test.session.recorder);
    rig_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(query_is_answered_while_a_purchase_waits_for_the_pause_to_end),
        cmocka_unit_test(game_asks_its_interface_and_gets_the_reply),
        cmocka_unit_test(batch_is_sent_whole_or_not_at_all),
        cmocka_unit_test(sides_whose_schemas_differ_refuse_each_other),
        cmocka_unit_test(reader_can_tell_which_channels_changed),
        cmocka_unit_test(across_threads_nothing_is_lost_reordered_or_half_updated),
    };
    return cmocka_run_group_tests_name("bus", tests, NULL, NULL);
}
