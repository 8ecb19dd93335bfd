/* Any line as a request to the C kit's runner, whose answer must be one line of JSON. Any text is
 * also read as a ghost's demo, and as what a board client has saved. */
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "tests/fuzz/support/target.h"
#include "tests/kits/c/probe.h"

enum {
    MOST_STEPS = 300
};

/* A request names the file of its level, so only one harmless file gets through. */
static bool is_quick_and_harmless(bytes text)
{
    bytes root;
    reason why;
    if (!json_scan(text, JSON_GREATEST_DEPTH, &root, &why)) {
        return true;
    }
    bytes path = json_member(root, "path");
    int64_t steps = 0;
    json_read_integer(json_member(json_member(root, "tape"), "steps"), 0, RPK_MAX_STEPS, &steps);
    return steps <= MOST_STEPS &&
           (json_type_of(path) != JSON_STRING || json_string_is(path, "LICENSE"));
}

static void send_nothing(void *context, rpk_client *client, const rpk_request *request)
{
    (void)context;
    rpk_client_receive(client, request->id,
                       &(rpk_response){200, request->body, request->body_size});
}

static bool save_nothing(void *context, const char *text, size_t size)
{
    (void)context, (void)text, (void)size;
    return true;
}

/* Each saved run comes back as its own answer. */
static void load_as_saved(bytes text)
{
    buffer saved = {0};
    buffer_append(&saved, text.data, text.size);
    rpk_client_options options = {"", .send = send_nothing, .save = save_nothing,
                                  .saved = saved.data};
    rpk_client *client = rpk_client_create(&probe_game, &options, NULL);
    for (uint64_t second = 0; client && second < 4; second++) {
        rpk_client_update(client, second * 1000);
    }
    rpk_client_destroy(client);
    buffer_free(&saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes text = {(const char *)data, size};
    if (!is_quick_and_harmless(text)) {
        return 0;
    }
    char *answer = rpk_runner_answer(&probe_game, text.data, text.size, NULL);
    bytes root;
    reason why;
    require(answer && json_scan(bytes_of(answer), JSON_GREATEST_DEPTH, &root, &why));
    require(strchr(answer, '\n')[1] == '\0');
    rpk_free(answer);
    rpk_ghost_destroy(rpk_ghost_create(&probe_game, "", 0, text.data, text.size, NULL));
    load_as_saved(text);
    return 0;
}
