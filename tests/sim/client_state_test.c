/* What a client makes for the verifier: a level hash, a snapshot, a demo and a verdict that its
 * host's locale cannot change. */
#include "games/delve/delve.h"
#include "proto/demo/verdict.h"
#include "runproof/demo.h"
#include "runproof/snapshot.h"
#include "server/catalog/level_files.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum {
    STEPS = 120,
    SUSPECT_STEP = 77
};

typedef struct session {
    rp_level *level;
    rp_world *world;
    rp_recorder *recorder;
    char *suspect_state;
} session;

/* The town has a mesh, whose JSON goes through cJSON. */
static session play_in_town(void)
{
    rp_error error;
    session run = {
        rp_level_load(&delve_game, "games/delve/levels/town.json", &level_files, &error)};
    if (!run.level) {
        fail_msg("%s", error.message);
    }
    run.world = rp_world_create(&delve_game, run.level, &error);
    run.recorder = rp_recorder_create(run.world, 0);
    rp_controls *controls = rp_controls_create(&delve_game);
    void *bot = delve_bot.create(run.world, 1);
    for (uint32_t step = 1; step <= STEPS; step++) {
        delve_bot.play(bot, run.world, controls);
        const rp_frame *frame = rp_controls_take(controls, run.world);
        assert_true(rp_world_step(run.world, frame, &error));
        rp_recorder_step(run.recorder, run.world, frame);
        if (step == SUSPECT_STEP) {
            run.suspect_state = rp_snapshot_to_json(run.world, NULL);
        }
    }
    delve_bot.destroy(bot);
    rp_controls_destroy(controls);
    return run;
}

static void end_session(session *run)
{
    free(run->suspect_state);
    rp_recorder_destroy(run->recorder);
    rp_world_destroy(run->world);
    rp_level_close(run->level);
}

static buffer write_everything(void)
{
    session run = play_in_town();
    buffer all = {0};
    char *demo_json =
        rp_demo_to_json(run.recorder, &(rp_demo_options){.readable = true}, NULL, NULL);
    assert_true(
        rp_snapshot_from_json(run.world, run.suspect_state, strlen(run.suspect_state), NULL));
    char *restored = rp_snapshot_to_json(run.world, NULL);
    buffer_printf(&all, "%s\n%s\n%s\n", run.level->hash, demo_json, restored);
    verdict outcome = {.kind = VERDICT_VERIFIED,
                       .steps = STEPS,
                       .steps_per_second = 59.94,
                       .knows_input_changes = true,
                       .input_changes_per_second = 1234.5};
    verdict_write(&all, NULL, &outcome);
    free(restored);
    free(demo_json);
    end_session(&run);
    return all;
}

/* German has a decimal comma, and Pashto a point of two bytes. mk/json.mk compiles them. */
static void the_hosts_locale_changes_no_hash_demo_or_verdict(void **state)
{
    (void)state;
    static const char *const locales[] = {"de_DE.UTF-8", "ps_AF.UTF-8"};
    setenv("LOCPATH", "build/locales", 1);
    for (size_t i = 0; i < sizeof locales / sizeof *locales; i++) {
        if (!setlocale(LC_ALL, locales[i])) {
            skip();
        }
        assert_string_not_equal(localeconv()->decimal_point, ".");
        buffer localized = write_everything();
        setlocale(LC_ALL, "C");
        buffer plain = write_everything();
        assert_string_equal(localized.data, plain.data);
        buffer_free(&localized);
        buffer_free(&plain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_locale_changes_no_hash_demo_or_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
