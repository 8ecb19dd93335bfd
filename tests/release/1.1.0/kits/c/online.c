/* Plays for a rank, and fetches the top run's ghost. Build it with `make online`.
 *     ./online URL --series SERIES NAME   signs in, and ranks on the series' boards
 *     ./online URL --board BOARD NAME     plays as a guest on one board
 * The transport here waits for each answer. A game would start the request and go on drawing. */
#include "game.h"

#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    LONGEST_SILENCE_SECONDS = 15,
    LONGEST_ANSWER = 64 * 1024 * 1024
};

typedef struct download {
    char *data;
    size_t size;
} download;

static rpk_client *client;
static rpk_error error;
static rpk_ticket_request wanted = {.level = "first"};

static void stop_unless(bool is_well, const char *message)
{
    if (!is_well) {
        fprintf(stderr, "%s\n", *message ? message : "the service did not answer");
        exit(1);
    }
}

static void sleep_ms(long ms)
{
    nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}

static size_t collect(char *data, size_t size, size_t count, void *context)
{
    download *body = context;
    size_t total = body->size + size * count;
    char *grown = total < LONGEST_ANSWER ? realloc(body->data, total + 1) : NULL;
    if (!grown) {
        return 0;
    }
    memcpy(grown + body->size, data, size * count);
    *body = (download){grown, total};
    return size * count;
}

static void send_with_curl(void *curl, rpk_client *from, const rpk_request *request)
{
    download body = {0};
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request->bearer);
    if (request->body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)request->body_size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    }
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)LONGEST_SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)LONGEST_SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);

    long status = 0;
    curl_off_t retry_after = 0;
    if (curl_easy_perform(curl) == CURLE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
    }
    rpk_response response = {(int)status, body.data, body.size, (int)retry_after};
    rpk_client_receive(from, request->id, &response);
    curl_slist_free_all(headers);
    free(body.data);
}

static void on_ghost(void *context, rpk_answer *answer)
{
    (void)context;
    if (rpk_answer_status(answer) != 200) {
        return; /* this board keeps its demos private */
    }
    size_t level_size = 0;
    size_t demo_size = 0;
    char *level = rpk_read_file("levels/first.json", &level_size, &error);
    stop_unless(level, error.message);
    const char *demo = rpk_answer_body(answer, &demo_size);
    rpk_ghost *ghost = rpk_ghost_create(&game, level, level_size, demo, demo_size, &error);
    stop_unless(ghost, error.message);
    unsigned steps = 0;
    while (rpk_ghost_step(ghost)) {
        steps++;
    }
    printf("ghost: %u steps, score %g\n", steps, game.result(rpk_ghost_world(ghost)).channels[0]);
    rpk_ghost_destroy(ghost);
    rpk_free(level);
}

static void on_top_entry(void *context, rpk_answer *answer)
{
    const char *run = rpk_answer_text(answer, "entries[0].run");
    stop_unless(!*run || rpk_client_demo(client, run, on_ghost, context, &error), error.message);
}

static void on_verdict(void *context, rpk_answer *answer)
{
    const char *verdict = rpk_answer_text(answer, "verdict");
    if (strcmp(verdict, "verified") != 0) {
        const char *why = rpk_answer_text(answer, *verdict ? "reason.message" : "detail");
        printf("%s%s%s\n", *verdict ? verdict : "refused", *why ? ": " : "", why);
        return;
    }
    /* A series answers with a list of boards, and a board with one of its own. */
    size_t listed = rpk_answer_count(answer, "boards");
    for (size_t i = 0; i < (listed ? listed : 1); i++) {
        char board[64] = "board";
        char rank[64] = "rank";
        if (listed) {
            snprintf(board, sizeof board, "boards[%zu].board", i);
            snprintf(rank, sizeof rank, "boards[%zu].rank", i);
        }
        printf("%s: rank %g\n", rpk_answer_text(answer, board), rpk_answer_number(answer, rank, 0));
    }
    const char *first = rpk_answer_text(answer, listed ? "boards[0].board" : "board");
    rpk_page top = {.limit = 1};
    stop_unless(rpk_client_read(client, first, &top, on_top_entry, context, &error), error.message);
}

static void on_ticket(void *context, rpk_answer *answer)
{
    rpk_ticket ticket;
    stop_unless(rpk_answer_ticket(answer, &ticket), rpk_answer_text(answer, "detail"));
    rpk_recorder *run = bot_play(ticket.seed, &error);
    stop_unless(run, error.message);
    /* A board refuses a run that comes back sooner than a person could have played it. */
    sleep_ms((long)rpk_recorder_steps(run) * 1000 / 60);
    stop_unless(rpk_client_submit(client, &ticket, run, on_verdict, context, &error),
                error.message);
    rpk_recorder_destroy(run);
}

static void on_signed_in(void *context, rpk_answer *answer)
{
    stop_unless(*rpk_answer_text(answer, "player"), rpk_answer_text(answer, "detail"));
    stop_unless(rpk_client_ticket(client, &wanted, on_ticket, context, &error), error.message);
}

int main(int count, char **words)
{
    bool is_series = count == 5 && strcmp(words[2], "--series") == 0;
    bool is_board = count == 5 && strcmp(words[2], "--board") == 0;
    stop_unless(is_series || is_board, "usage: ./online URL --series SERIES|--board BOARD NAME");
    CURL *curl = curl_easy_init();
    stop_unless(curl, "libcurl did not start");
    rpk_client_options options = {
        .url = words[1], .context = curl, .send = send_with_curl, .file = "saved.json"};
    client = rpk_client_create(&game, &options, &error);
    stop_unless(client, error.message);
    rpk_client_resume(client, on_verdict, NULL);
    if (is_series) {
        wanted.series = words[3];
        stop_unless(rpk_client_sign_in(client, words[4], NULL, on_signed_in, NULL, &error),
                    error.message);
    } else {
        wanted.board = words[3];
        wanted.player = words[4];
        stop_unless(rpk_client_ticket(client, &wanted, on_ticket, NULL, &error), error.message);
    }
    /* This loop counts its frames for a clock. */
    for (uint64_t now_ms = 0; rpk_client_update(client, now_ms); now_ms += 16) {
        sleep_ms(16);
    }
    rpk_client_destroy(client);
    curl_easy_cleanup(curl);
    return 0;
}
