/* Packing commands, and what they may do to a world. */
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct everything {
    uint32_t small;
    int32_t offset;
    bool flag;
    float speed;
    rp_entity target;
    char code[3];
    char name[12];
    RP_LIST(uint8_t, 5) blob;
} everything;

static const rp_parameter all[] = {
    RP_UINT(everything, small, 3), RP_INT(everything, offset, 4), RP_FLAG(everything, flag),
    RP_FLOAT(everything, speed),   RP_HANDLE(everything, target), RP_FIXED(everything, code),
    RP_STRING(everything, name),   RP_BYTES(everything, blob),    {0}};

static const everything sample = {5, -2, true, 1.0f, 0x1001, {'a', 0, 'c'}, "hi", {1, {0xff}}};

static void parameters_pack_to_the_bits_of_their_widths(void **unused)
{
    (void)unused;
    /* 101, 1110 and 1 fill the first byte. After the code come a length of 4 bits, "hi", a length
     * of 3 bits, one byte, and a bit of padding. */
    const uint8_t expected[] = {0xf5, 0,   0, 0x80, 0x3f, 0x01, 0x10, 0,
                                0,    'a', 0, 'c',  0x82, 0x96, 0x96, 0x7f};
    uint8_t packed[RP_MAX_COMMAND_SIZE];
    uint32_t size;
    assert_true(rp_parameters_pack(all, &sample, packed, &size));
    assert_int_equal(size, sizeof expected);
    assert_memory_equal(packed, expected, sizeof expected);

    everything back;
    assert_true(rp_parameters_unpack(all, packed, size, &back));
    assert_true(back.small == 5 && back.offset == -2 && back.flag && back.speed == 1);
    assert_true(back.target == 0x1001 && back.code[2] == 'c' && back.blob.count == 1);
    assert_string_equal(back.name, "hi");
    assert_false(rp_parameters_unpack(all, packed, size - 1, &back));
    assert_false(rp_parameters_unpack(all, packed, size + 1, &back));
}

static void value_that_does_not_fit_is_refused_and_never_cut(void **unused)
{
    (void)unused;
    everything values[] = {sample, sample, sample, sample, sample};
    values[0].small = 8;
    values[1].offset = -9;
    values[2].speed = INFINITY;
    memset(values[3].name, 'x', sizeof values[3].name);
    values[4].blob.count = 6;
    for (size_t i = 0; i < 5; i++) {
        uint8_t packed[RP_MAX_COMMAND_SIZE];
        uint32_t size;
        assert_false(rp_parameters_pack(all, &values[i], packed, &size));
    }
}

static void whatever_unpacks_packs_to_the_same_bytes(void **unused)
{
    (void)unused;
    rp_random random = rp_random_seeded(1);
    int accepted = 0;
    for (int i = 0; i < 20000; i++) {
        uint8_t noise[32];
        uint8_t packed[RP_MAX_COMMAND_SIZE];
        uint32_t size = 12 + rp_random_below(&random, 20);
        for (size_t at = 0; at < sizeof noise; at++) {
            noise[at] = (uint8_t)rp_random_next(&random);
        }
        everything values;
        if (rp_parameters_unpack(all, noise, size, &values)) {
            assert_true(rp_parameters_pack(all, &values, packed, &size));
            assert_memory_equal(packed, noise, size);
            accepted++;
        }
    }
    assert_true(accepted > 50);
}

static void command_waits_while_paused_then_runs_in_a_step_and_goes_on_the_tape(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    rp_loop_set_paused(session.loop, true);
    assert_true(rp_controls_call(session.controls, TOY_BUY, &(toy_amount){7}));
    assert_false(rp_controls_call(session.controls, TOY_BUY, &(toy_amount){32}));
    assert_false(rp_controls_call(session.controls, TOY_COUNT, NULL));
    rp_loop_advance(session.loop, 0.1);
    assert_int_equal(session.state->hero.coins, 0);

    rp_loop_step(session.loop);
    assert_int_equal(((const toy_amount *)rp_world_reply(session.world, 0))->coins, 7);
    assert_false(toy_recording(session.recorder).result.unranked);
    rp_controls_call(session.controls, TOY_CHEAT, NULL);
    rp_loop_step(session.loop);
    assert_true(toy_recording(session.recorder).result.unranked);
    assert_recording_replays(session.recorder);
    toy_close(&session);
}

static void query_cannot_write_even_through_a_cast(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    uint64_t before = rp_state_digest(session.world, NULL);
    toy_amount reply;
    assert_true(rp_world_query(session.world, TOY_TAMPER, NULL, &reply));
    assert_int_equal(reply.coins, 1000);
    assert_int_equal(rp_state_digest(session.world, NULL), before);
    assert_false(rp_world_query(session.world, TOY_BUY, NULL, &reply));

    rp_error error;
    assert_false(
        rp_world_step(session.world, &(rp_frame){.call_count = 1, .calls = {{TOY_COUNT}}}, &error));
    assert_mentions(error.message, "\"count\" does not belong on a tape");
    toy_close(&session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_pack_to_the_bits_of_their_widths),
        cmocka_unit_test(value_that_does_not_fit_is_refused_and_never_cut),
        cmocka_unit_test(whatever_unpacks_packs_to_the_same_bytes),
        cmocka_unit_test(command_waits_while_paused_then_runs_in_a_step_and_goes_on_the_tape),
        cmocka_unit_test(query_cannot_write_even_through_a_cast),
    };
    return cmocka_run_group_tests_name("command", tests, NULL, NULL);
}
