/* The C kit's board client, with a transport that answers from the test and a clock that it sets.
 */
#include "tests/kits/c/support.h"

#include <sys/stat.h>
#include <unistd.h>

#define SUBMIT "POST /v1/boards/b/runs t"
#define POLL "GET /v1/runs/r t"
#define PENDING "{\"id\":\"r\",\"verdict\":\"pending\"}"
#define VERIFIED "{\"id\":\"r\",\"verdict\":\"verified\"}"
#define DIVERGED "{\"id\":\"r\",\"verdict\":\"diverged\",\"divergence\":{\"step\":6}}"
#define BUSY "{\"code\":\"busy\"}"

enum {
    TEXT_SIZE = 8192
};

static const rpk_ticket ticket = {"b", false, "t", 7};
static rpk_error error;

static struct {
    rpk_client *client;
    uint64_t now_ms;
    uint32_t id;          /* of the request that awaits its answer */
    char line[TEXT_SIZE]; /* its method, path and bearer */
    char body[TEXT_SIZE];
    char saved[TEXT_SIZE];
    bool cannot_save;
    int answers;
    char verdict[32];
    rpk_ticket issued;
} game;

static void send_request(void *context, rpk_client *client, const rpk_request *request)
{
    (void)context, (void)client;
    static const char url[] = "https://boards.example";
    assert_memory_equal(request->url, url, strlen(url));
    game.id = request->id;
    snprintf(game.line, TEXT_SIZE, "%s %s %s", request->method, request->url + strlen(url),
             request->bearer ? request->bearer : "-");
    snprintf(game.body, TEXT_SIZE, "%.*s", (int)request->body_size,
             request->body ? request->body : "");
}

static bool save_text(void *context, const char *text, size_t size)
{
    (void)context;
    if (!game.cannot_save) {
        snprintf(game.saved, TEXT_SIZE, "%.*s", (int)size, text);
    }
    return !game.cannot_save;
}

static void note_answer(void *context, rpk_answer *answer)
{
    (void)context;
    game.answers++;
    snprintf(game.verdict, sizeof game.verdict, "%s%s", rpk_answer_text(answer, "verdict"),
             rpk_answer_text(answer, "code"));
    rpk_answer_ticket(answer, &game.issued);
}

static void restart_with(const char *file)
{
    rpk_client_options options = {"https://boards.example/", NULL,      send_request, file,
                                  file ? NULL : save_text,   game.saved};
    rpk_client_destroy(game.client);
    game.client = rpk_client_create(&probe_game, &options, &error);
    game.id = 0;
}

static int start(void **state)
{
    (void)state;
    memset(&game, 0, sizeof game);
    restart_with(NULL);
    return 0;
}

static int stop(void **state)
{
    (void)state;
    rpk_client_destroy(game.client);
    return 0;
}

/* Lets time pass until the client makes this request, and returns how long that was. */
static uint64_t await_request(const char *line)
{
    uint64_t since_ms = game.now_ms;
    for (; assert_true(rpk_client_update(game.client, game.now_ms)), game.id == 0;
         game.now_ms += 10) {
        assert_true(game.now_ms - since_ms <= 10000);
    }
    assert_string_equal(game.line, line);
    return game.now_ms - since_ms;
}

static void respond(int status, const char *body, int retry_after_seconds)
{
    rpk_response response = {status, body, body ? strlen(body) : 0, retry_after_seconds};
    rpk_client_receive(game.client, game.id, &response);
    game.id = 0;
}

static uint64_t exchange(const char *line, int status, const char *body)
{
    uint64_t waited_ms = await_request(line);
    respond(status, body, 0);
    return waited_ms;
}

static void assert_finished_with(const char *verdict)
{
    assert_false(rpk_client_update(game.client, game.now_ms));
    assert_string_equal(game.verdict, verdict);
    assert_null(strstr(game.saved, "runproof.demo"));
}

/* The run has a write from outside its sixth step. */
static void submit_run(size_t history_bytes)
{
    rpk_recorder *run = begin_run(&probe_game, history_bytes);
    play_until(run, 5, 0);
    ((probe_world *)rpk_recorder_world(run))->mask = 9000;
    play_until(run, 10, 0);
    assert_true(rpk_client_submit(game.client, &ticket, run, note_answer, NULL, NULL));
    rpk_recorder_destroy(run);
}

static void run_outlasts_an_outage_with_growing_waits(void **state)
{
    (void)state;
    submit_run(0);
    assert_contains(game.saved, "runproof.demo");
    assert_int_equal(exchange(SUBMIT, 0, NULL), 0);
    char *first = strdup(game.body);
    assert_in_range(exchange(SUBMIT, 503, BUSY), 500, 1000);
    assert_in_range(exchange(SUBMIT, 408, BUSY), 1000, 2000);
    assert_in_range(exchange(SUBMIT, 404, "<h1>No such host</h1>"), 2000, 4000);
    assert_in_range(exchange(SUBMIT, 200, "<h1>Welcome to the hotel</h1>"), 4000, 8000);
    uint64_t total_ms = 0;
    for (int i = 0; i < 100; i++) {
        uint64_t waited_ms = exchange(SUBMIT, 502, "");
        assert_in_range(waited_ms, 5000, 10000);
        total_ms += waited_ms;
    }
    assert_in_range(total_ms / 100, 7000, 8000);
    exchange(SUBMIT, 201, VERIFIED);
    assert_string_equal(game.body, first);
    assert_finished_with("verified");
    assert_int_equal(game.answers, 1);
    free(first);
}

static void retry_after_is_obeyed_up_to_the_longest_wait(void **state)
{
    (void)state;
    submit_run(0);
    await_request(SUBMIT);
    respond(429, BUSY, 3);
    assert_int_equal(await_request(SUBMIT), 3000);
    respond(429, BUSY, 3600);
    assert_int_equal(exchange(SUBMIT, 403, "{\"code\":\"bad_ticket\"}"), 10000);
    assert_finished_with("bad_ticket");
}

static void pending_run_is_polled_and_sent_again_after_an_error(void **state)
{
    (void)state;
    submit_run(0);
    exchange(SUBMIT, 202, PENDING);
    exchange(POLL, 503, BUSY);
    assert_string_equal(game.body, "");
    exchange(POLL, 200, PENDING);
    exchange(POLL, 200, "{\"id\":\"r\",\"verdict\":\"error\"}");
    exchange(SUBMIT, 202, PENDING);
    exchange(POLL, 401, "{\"code\":\"unauthorized\"}");
    exchange(SUBMIT, 202, PENDING);
    exchange(POLL, 200, VERIFIED);
    assert_finished_with("verified");
}

static void diverged_run_sends_the_live_snapshot_or_says_that_it_replayed(void **state)
{
    (void)state;
    submit_run(0);
    exchange(SUBMIT, 201, DIVERGED);
    exchange("PUT /v1/runs/r/snapshot?step=6 t", 503, BUSY);
    exchange("PUT /v1/runs/r/snapshot?step=6 t", 200, DIVERGED);
    assert_contains(game.body, "\"mask\":\"9000\"");
    assert_finished_with("diverged");

    submit_run(RPK_NO_HISTORY);
    exchange(SUBMIT, 201, DIVERGED);
    exchange("PUT /v1/runs/r/snapshot?step=6&source=replayed t", 410, "{\"code\":\"expired\"}");
    assert_contains(game.body, "\"mask\":\"18446744073709551615\"");
    assert_finished_with("diverged");
}

static void unsent_run_survives_a_restart_in_a_private_file(void **state)
{
    (void)state;
    char folder[] = "/tmp/runproof-test-XXXXXX";
    char file[sizeof folder + sizeof "/saved.json"];
    snprintf(file, sizeof file, "%s/saved.json", mkdtemp(folder));
    restart_with(file);
    submit_run(0);
    await_request(SUBMIT);
    char *first = strdup(game.body);
    struct stat status;
    assert_int_equal(stat(file, &status), 0);
    assert_int_equal(status.st_mode & 077, 0);

    restart_with(file);
    assert_int_equal(rpk_client_resume(game.client, note_answer, NULL), 1);
    exchange(SUBMIT, 200, VERIFIED);
    assert_string_equal(game.body, first);
    assert_finished_with("verified");
    restart_with(file);
    assert_int_equal(rpk_client_resume(game.client, note_answer, NULL), 0);

    assert_int_equal(truncate(file, 5), 0);
    restart_with(file);
    assert_null(game.client);
    assert_contains(error.message, "saved.json: 1:6: the text ends too soon");
    free(first);
    assert_int_equal(unlink(file), 0);
    assert_int_equal(rmdir(folder), 0);
}

static void run_is_sent_even_if_it_cannot_be_saved(void **state)
{
    (void)state;
    game.cannot_save = true;
    submit_run(0);
    exchange(SUBMIT, 0, NULL);
    assert_non_null(rpk_client_save_error(game.client));
    game.cannot_save = false;
    await_request(SUBMIT);
    assert_null(rpk_client_save_error(game.client));
    assert_contains(game.saved, "runproof.demo");
}

static void account_is_made_once_and_bears_its_tickets(void **state)
{
    (void)state;
    rpk_ticket_request request = {.series = "main", .level = "a/b"};
    assert_false(rpk_client_ticket(game.client, &request, note_answer, NULL, &error));
    assert_contains(error.message, "signed in");
    assert_true(rpk_client_sign_in(game.client, "A\"da", NULL, note_answer, NULL, NULL));
    exchange("POST /v1/accounts -", 201, "{\"player\":\"p1\",\"secret\":\"s\"}");
    assert_string_equal(game.body, "{\"name\":\"A\\\"da\"}");
    assert_finished_with("");

    restart_with(NULL);
    assert_true(rpk_client_sign_in(game.client, "Ada", NULL, NULL, NULL, NULL));
    exchange("GET /v1/me s", 200, "{}");
    assert_true(rpk_client_ticket(game.client, &request, note_answer, NULL, NULL));
    exchange("POST /v1/series/main/tickets s", 201, "{\"ticket\":\"t2\",\"seed\":4294967295}");
    assert_string_equal(game.body, "{\"level\":\"a/b\",\"gameVersion\":\"1\"}");
    assert_finished_with("");
    assert_int_equal(game.issued.seed, UINT32_MAX);

    rpk_recorder *run = begin_run(&probe_game, 0);
    play_until(run, 1, 0);
    assert_true(rpk_client_submit(game.client, &game.issued, run, NULL, NULL, NULL));
    exchange("POST /v1/series/main/runs t2", 201, VERIFIED);
    assert_false(rpk_client_submit(game.client, &(rpk_ticket){"b", false, "t\r\nX: y"}, run, NULL,
                                   NULL, NULL));
    rpk_recorder_destroy(run);

    assert_true(rpk_client_rename(game.client, "Bo", NULL, NULL, NULL));
    exchange("PATCH /v1/me s", 200, "{}");
    assert_true(rpk_client_erase_account(game.client, NULL, NULL, NULL));
    exchange("DELETE /v1/me s", 503, BUSY);
    assert_true(rpk_client_erase_account(game.client, NULL, NULL, NULL));
    exchange("DELETE /v1/me s", 204, NULL);
    assert_finished_with("");
    restart_with(NULL);
    assert_true(rpk_client_sign_in(game.client, NULL, "0a1b", NULL, NULL, NULL));
    exchange("POST /v1/accounts -", 503, BUSY);
    assert_string_equal(game.body, "{\"steamTicket\":\"0a1b\"}");
    assert_false(rpk_client_rename(game.client, "Bo", NULL, NULL, NULL));
}

static void read_entries(void *context, rpk_answer *answer)
{
    assert_int_equal(rpk_answer_status(answer), 200);
    assert_int_equal(rpk_answer_count(answer, "entries"), 2);
    assert_true(rpk_answer_number(answer, "entries[1].value", 0) == 1.5);
    assert_true(rpk_answer_number(answer, "entries[1].best", 0) == 1);
    assert_true(rpk_answer_number(answer, "entries[2].value", -1) == -1);
    assert_string_equal(rpk_answer_text(answer, "entries[0].name.first"), "");
    assert_string_equal(rpk_answer_text(answer, "entries[0].name"), "\xc3\xa9");
    const char *run = rpk_answer_text(answer, "entries[0].run");
    assert_true(rpk_client_demo(game.client, run, note_answer, context, NULL));
}

static void board_is_read_while_a_run_waits(void **state)
{
    (void)state;
    submit_run(0);
    exchange(SUBMIT, 503, BUSY);
    const char *friends[] = {"a&b", "\xc3\xa9"};
    rpk_page page = {.limit = 5, .players = friends, .player_count = 2};
    assert_true(rpk_client_read(game.client, "main:a:week", &page, read_entries, NULL, NULL));
    exchange(
        "GET /v1/boards/main:a:week?limit=5&player=a%26b&player=%C3%A9 -", 200,
        "{\"entries\":[{\"run\":\"r/1\",\"name\":\"\\u00e9\"},{\"value\":1.5,\"best\":true}]}");
    exchange("GET /v1/runs/r%2F1/demo -", 200, "bytes");
    assert_true(rpk_client_entries(game.client, "p 1", NULL, NULL, NULL));
    exchange("GET /v1/players/p%201/entries -", 0, NULL);
    assert_int_equal(game.answers, 1);
    exchange(SUBMIT, 201, VERIFIED);
    assert_finished_with("verified");
}

static void submit_despite_failure(void)
{
    start(NULL);
    rpk_recorder *run = rpk_recorder_create(&probe_game, "level", 5, 7,
                                            &(rpk_recorder_options){.history_bytes = 4096}, NULL);
    for (int i = 0; run && i < 8; i++) {
        rpk_recorder_step(run, (int32_t[]){1, 0, 0}, NULL);
    }
    if (run && game.client &&
        rpk_client_submit(game.client, &ticket, run, note_answer, NULL, NULL)) {
        for (int i = 0; rpk_client_update(game.client, game.now_ms += 10000); i++) {
            respond(i == 0 ? 202 : 200, i == 0 ? PENDING : DIVERGED, 0);
        }
        assert_int_equal(game.answers, 1);
    }
    rpk_recorder_destroy(run);
    stop(NULL);
}

static void run_that_was_accepted_is_answered_despite_a_failed_allocation(void **state)
{
    (void)state;
    fail_each_allocation(submit_despite_failure);
}

#define CLIENT_TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(run_outlasts_an_outage_with_growing_waits),
        CLIENT_TEST(retry_after_is_obeyed_up_to_the_longest_wait),
        CLIENT_TEST(pending_run_is_polled_and_sent_again_after_an_error),
        CLIENT_TEST(diverged_run_sends_the_live_snapshot_or_says_that_it_replayed),
        CLIENT_TEST(unsent_run_survives_a_restart_in_a_private_file),
        CLIENT_TEST(run_is_sent_even_if_it_cannot_be_saved),
        CLIENT_TEST(account_is_made_once_and_bears_its_tickets),
        CLIENT_TEST(board_is_read_while_a_run_waits),
        cmocka_unit_test(run_that_was_accepted_is_answered_despite_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
