/* The C runner's half of a verification, from cooking the level to the reply, with each allocation
 * failing in turn. */
#include "games/climb/climb.h"
#include "games/delve/delve.h"
#include "proto/json/read.h"
#include "proto/runner/request.h"
#include "tests/support/failing.h"
#include "tests/support/level.h"

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const level_file files[] = {
    {"yard.json", "{'brushes':[{'at':[0,-0.5,0],'size':[8,1,8]}],'lights':[{'at':[0,6,0]}],"
                  "'entities':[{'type':'player_spawn','at':[0,0,1]},"
                  "{'type':'exit','at':[0,1,-2],'size':[2,4,1]}]}"},
    {0}};

/* A cold runner is asked twice, with allocation number `failing` failing the first time. Returns
 * false if there were not that many. */
static bool ask_failing(const rp_game *game, bytes line, long failing, buffer *first,
                        buffer *second)
{
    rp_files reader = level_reader(files);
    warm_levels levels = {game, &reader, SIZE_MAX};
    failing_begin(failing);
    answer_line(&levels, line, first);
    bool failed = failing_end();
    answer_line(&levels, line, second);
    warm_levels_free(&levels);
    return failed;
}

static buffer make_request(const char *more)
{
    buffer line = {0};
    buffer_printf(&line,
                  "{\"id\":1,\"op\":\"replay\",\"path\":\"yard.json\",\"tape\":{\"seed\":7,"
                  "\"frames\":[{\"sy\":1},{\"pressed\":[\"jump\"]},{}]},\"digestsAt\":[2,3],"
                  "\"trail\":true,\"sections\":true,\"statesAt\":[1],%s}",
                  more);
    return line;
}

/* Returns the reply when nothing fails. */
static buffer fail_each_allocation(const rp_game *game, const char *more)
{
    buffer line = make_request(more);
    buffer right = {0};
    buffer again = {0};
    ask_failing(game, buffer_bytes(&line), 0, &right, &again);
    assert_non_null(strstr(right.data, "\"steps\":3"));

    long errors = 0;
    for (long failing = 1, failed = true; failed; failing++) {
        buffer reply = {0};
        failed = ask_failing(game, buffer_bytes(&line), failing, &reply, &again);
        if (reply.failed || strstr(reply.data, "\"error\":{\"code\":\"busy\"") != NULL) {
            errors++;
        } else {
            assert_string_equal(reply.data, right.data);
        }
        assert_string_equal(again.data, right.data);
        buffer_free(&reply);
    }
    assert_true(errors > 20);
    buffer_free(&again);
    buffer_free(&line);
    return right;
}

static void a_failed_allocation_gives_busy_or_the_right_reply_and_spoils_no_other(void **unused)
{
    (void)unused;
    const rp_game *const games[] = {&climb_game, &delve_game};
    for (size_t index = 0; index < 2; index++) {
        buffer reply = fail_each_allocation(games[index], "\"events\":{\"from\":1,\"to\":3}");
        bytes state = json_member(json_member(buffer_bytes(&reply), "states"), "1");
        buffer resumed = {0};
        buffer_printf(&resumed, "\"synctest\":true,\"start\":%.*s", (int)state.size, state.data);
        buffer_free(&reply);
        reply = fail_each_allocation(games[index], resumed.data);
        buffer_free(&resumed);
        buffer_free(&reply);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_gives_busy_or_the_right_reply_and_spoils_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
