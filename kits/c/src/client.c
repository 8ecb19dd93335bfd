/* Sends the queue of calls through the game's transport, and decides what each answer means. */
#include "kits/c/src/client.h"

#include "kits/c/src/digest.h"
#include "kits/c/src/game.h"
#include "kits/c/src/memory.h"
#include "kits/c/src/recorder.h"
#include "proto/json/read.h"

enum {
    FIRST_WAIT_MS = 1000,
    LONGEST_WAIT_MS = 10000,
    MOST_DOUBLINGS = 4,
    MOST_SNAPSHOT_WAITS = 8,
    RUN_ID_SIZE = 129,

    STATUS_ACCEPTED = 202,
    STATUS_NO_CONTENT = 204,
    STATUS_FIRST_UNSUCCESSFUL = 300,
    STATUS_FIRST_REFUSAL = 400,
    STATUS_TIMEOUT = 408,
    STATUS_RATE_LIMITED = 429,
    STATUS_FIRST_FAILURE = 500
};

client_call *call_create(call_kind kind, const char *method, rpk_done *done, void *context)
{
    client_call *call = kit_allocate_zeroed(sizeof *call);
    if (call) {
        *call = (client_call){.kind = kind, .method = method, .done = done, .context = context};
    }
    return call;
}

void call_destroy(client_call *call)
{
    if (call) {
        recorder_release(call->recorder);
        buffer_free(&call->path);
        buffer_free(&call->bearer);
        buffer_free(&call->body);
        buffer_free(&call->poll_path);
        buffer_free(&call->response);
        rpk_free(call);
    }
}

bool client_queue(rpk_client *client, client_call *call, rpk_error *error)
{
    if (call->path.failed || call->bearer.failed || call->body.failed) {
        call_destroy(call);
        return kit_fail_out_of_memory(error);
    }
    client_call **end = &client->calls;
    while (*end) {
        end = &(*end)->next;
    }
    *end = call;
    return true;
}

static bool open_client(rpk_client *client, const rpk_client_options *options, reason *why)
{
    if (!options || !options->url || !options->send) {
        return refuse(why, REASON_MALFORMED, "a client needs the options url and send");
    }
    if (!options->file == !options->save) {
        return refuse(why, REASON_MALFORMED,
                      "a client needs either file or save, to keep unsent runs across a restart");
    }
    client->options = *options;
    size_t url_size = strlen(options->url);
    while (url_size > 0 && options->url[url_size - 1] == '/') {
        url_size--;
    }
    buffer_append(&client->url, options->url, url_size);
    buffer_append_text(&client->file, options->file ? options->file : "");
    if (client->url.failed || client->file.failed) {
        return refuse_out_of_memory(why);
    }
    return game_check(client->game, why) && client_load(client, options->saved, why);
}

rpk_client *rpk_client_create(const rpk_game *game, const rpk_client_options *options,
                              rpk_error *error)
{
    rpk_client *client = kit_allocate_zeroed(sizeof *client);
    if (!client) {
        kit_fail_out_of_memory(error);
        return NULL;
    }
    client->game = game;
    reason why;
    if (!open_client(client, options, &why)) {
        rpk_client_destroy(client);
        kit_fail(error, &why);
        return NULL;
    }
    return client;
}

void rpk_client_destroy(rpk_client *client)
{
    if (!client) {
        return;
    }
    while (client->calls) {
        client_call *call = client->calls;
        client->calls = call->next;
        call_destroy(call);
    }
    buffer_free(&client->url);
    buffer_free(&client->file);
    buffer_free(&client->secret);
    rpk_free(client);
}

void rpk_client_receive(rpk_client *client, uint32_t id, const rpk_response *response)
{
    client_call *call = client->calls;
    while (call && (call->request_id != id || id == 0)) {
        call = call->next;
    }
    if (!call) {
        return;
    }
    buffer_clear(&call->response);
    buffer_append(&call->response, response->body, response->body ? response->body_size : 0);
    call->status = call->response.failed ? 0 : response->status;
    call->retry_after_seconds = response->retry_after_seconds;
    call->has_response = true;
    call->request_id = 0;
}

static void send_call(rpk_client *client, client_call *call)
{
    if (client->save_failure.code != REASON_NONE) {
        client_save(client);
    }
    bool is_polling = call->poll_path.size > 0;
    buffer url = {0};
    buffer_printf(&url, "%s%s", client->url.data,
                  is_polling ? call->poll_path.data : call->path.data);
    client->last_request_id = client->last_request_id % UINT32_MAX + 1;
    call->request_id = client->last_request_id;
    rpk_request request = {call->request_id, is_polling ? "GET" : call->method, url.data};
    request.bearer = call->bearer.size > 0 ? call->bearer.data : NULL;
    if (!is_polling && call->body.size > 0) {
        request.body = call->body.data;
        request.body_size = call->body.size;
    }
    if (url.failed) {
        rpk_client_receive(client, request.id, &(rpk_response){0});
    } else {
        client->options.send(client->options.context, client, &request);
    }
    buffer_free(&url);
}

/* The random part comes from the ticket and the clock, so that clients spread out after an outage
 * and the game's own generator is left alone. */
static void wait_to_resend(client_call *call, uint64_t now_ms)
{
    uint64_t wait_ms = (uint64_t)FIRST_WAIT_MS
                       << (call->waits < MOST_DOUBLINGS ? call->waits : MOST_DOUBLINGS);
    wait_ms = wait_ms < LONGEST_WAIT_MS ? wait_ms : LONGEST_WAIT_MS;
    uint64_t chance = now_ms;
    for (size_t i = 0; i < call->bearer.size; i++) {
        chance = digest_chain(chance, (uint8_t)call->bearer.data[i]);
    }
    wait_ms -= chance % (wait_ms / 2);
    uint64_t asked_ms = call->retry_after_seconds > 0 ? call->retry_after_seconds * 1000ULL : 0;
    if (asked_ms > wait_ms) {
        wait_ms = asked_ms < LONGEST_WAIT_MS ? asked_ms : LONGEST_WAIT_MS;
    }
    call->due_ms = now_ms + wait_ms;
    call->waits++;
}

/* A proxy or a hotel's login page answers too, so only the service's own JSON counts. */
static bool is_passing_failure(const rpk_answer *answer)
{
    int status = answer->call->status;
    if (status == 0 || status == STATUS_TIMEOUT || status == STATUS_RATE_LIMITED ||
        status >= STATUS_FIRST_FAILURE) {
        return true;
    }
    return !answer_find(answer, status < STATUS_FIRST_REFUSAL ? "verdict" : "code").data;
}

/* Sets the path of the answer's run. Returns false if it names none. */
static bool spell_run_path(const rpk_answer *answer, buffer *path)
{
    char id[RUN_ID_SIZE];
    buffer_clear(path);
    if (!json_read_text(answer_find(answer, "id"), id, sizeof id)) {
        return false;
    }
    buffer_append_text(path, "/v1/runs/");
    url_append_escaped(path, bytes_of(id));
    if (path->failed) {
        buffer_clear(path);
    }
    return path->size > 0;
}

/* The verdict stands without the snapshot, so a failure here is not reported. */
static void queue_snapshot(rpk_client *client, const client_call *run, const rpk_answer *answer)
{
    int64_t step = 0;
    if (!json_read_integer(answer_find(answer, "divergence.step"), 0, RPK_MAX_STEPS, &step)) {
        return;
    }
    bool is_live = false;
    char *snapshot = rpk_recorder_snapshot(run->recorder, (uint32_t)step, &is_live, NULL);
    client_call *call = snapshot ? call_create(CALL_SNAPSHOT, "PUT", NULL, NULL) : NULL;
    if (call && spell_run_path(answer, &call->path)) {
        buffer_printf(&call->path, "/snapshot?step=%lu%s", (unsigned long)step,
                      is_live ? "" : "&source=replayed");
        buffer_append(&call->bearer, run->bearer.data, run->bearer.size);
        buffer_append_text(&call->body, snapshot);
        client_queue(client, call, NULL);
    } else {
        call_destroy(call);
    }
    rpk_free(snapshot);
}

/* Returns true if the answer is final. Otherwise the run is ready for its next request. */
static bool settle_run(rpk_client *client, client_call *run, const rpk_answer *answer)
{
    if (is_passing_failure(answer)) {
        return false;
    }
    bytes verdict = answer_find(answer, "verdict");
    if (run->status == STATUS_ACCEPTED || json_string_is(verdict, "pending")) {
        spell_run_path(answer, &run->poll_path);
        return false;
    }
    bool is_poll_refused = run->poll_path.size > 0 && run->status >= STATUS_FIRST_REFUSAL;
    if (is_poll_refused || json_string_is(verdict, "error")) {
        buffer_clear(&run->poll_path);
        return false;
    }
    if (run->recorder && json_string_is(verdict, "diverged")) {
        queue_snapshot(client, run, answer);
    }
    return true;
}

/* Returns true if the secret changed. */
static bool settle_account(rpk_client *client, const client_call *call, const rpk_answer *answer)
{
    if (call->status == 0 || call->status >= STATUS_FIRST_UNSUCCESSFUL) {
        return false;
    }
    bytes secret = answer_find(answer, "secret");
    if (call->kind == CALL_SIGN_IN && json_type_of(secret) == JSON_STRING) {
        buffer_clear(&client->secret);
        json_read_string(secret, &client->secret);
        if (!is_bearer_token(buffer_bytes(&client->secret))) {
            buffer_clear(&client->secret);
        }
        return true;
    }
    if (call->kind == CALL_ERASE && (call->status == STATUS_NO_CONTENT || answer->json.data)) {
        buffer_clear(&client->secret);
        return true;
    }
    return false;
}

static bool is_final_answer(rpk_client *client, client_call *call, const rpk_answer *answer)
{
    if (call->kind == CALL_RUN) {
        return settle_run(client, call, answer);
    }
    if (call->kind == CALL_SNAPSHOT) {
        return call->waits == MOST_SNAPSHOT_WAITS || !is_passing_failure(answer);
    }
    return true;
}

/* A finished call leaves the queue before its `done` runs, since that may queue others. */
static void take_response(rpk_client *client, client_call **link, uint64_t now_ms)
{
    client_call *call = *link;
    rpk_answer answer = answer_open(call);
    call->has_response = false;
    if (!is_final_answer(client, call, &answer)) {
        wait_to_resend(call, now_ms);
        return;
    }
    *link = call->next;
    if (settle_account(client, call, &answer) || call->kind == CALL_RUN) {
        client_save(client);
    }
    if (call->done) {
        call->done(call->context, &answer);
    }
    answer_close(&answer);
    call_destroy(call);
}

bool rpk_client_update(rpk_client *client, uint64_t now_ms)
{
    for (client_call **link = &client->calls; *link;) {
        if ((*link)->has_response) {
            take_response(client, link, now_ms);
        } else {
            link = &(*link)->next;
        }
    }
    for (client_call *call = client->calls; call; call = call->next) {
        if (call->request_id == 0 && !call->has_response && now_ms >= call->due_ms) {
            send_call(client, call);
        }
    }
    return client->calls != NULL;
}

size_t rpk_client_resume(rpk_client *client, rpk_done *done, void *context)
{
    size_t count = 0;
    for (client_call *call = client->calls; call; call = call->next) {
        if (call->is_resumed) {
            call->done = done;
            call->context = context;
            count++;
        }
    }
    return count;
}
