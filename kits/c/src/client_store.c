/* What the board client keeps across a restart, as one JSON document:
 *     {"secret": "...", "runs": [{"path": "...", "ticket": "...", "demo": "..."}]}
 * The demo is a string, so that the same bytes are sent again. */
#include "kits/c/src/client.h"
#include "kits/c/src/system.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"

#include <errno.h>

bool is_bearer_token(bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] <= ' ' || text.data[i] > '~') {
            return false;
        }
    }
    return text.size > 0;
}

static bool write_saved_text(const rpk_client *client, const buffer *text, reason *why)
{
    if (text->failed || client->secret.failed) {
        return refuse_out_of_memory(why);
    }
    if (text->size > RPK_MAX_FILE) {
        return refuse(why, REASON_TOO_LARGE, "the unsent runs are over the limit of %d bytes",
                      RPK_MAX_FILE);
    }
    if (!client->options.save) {
        return system_write_file(client->file.data, buffer_bytes(text), true, why);
    }
    return client->options.save(client->options.context, text->data, text->size) ||
           refuse(why, REASON_UNREADABLE, "the game's save function failed");
}

void client_save(rpk_client *client)
{
    buffer text = {0};
    json_begin_object(&text, NULL);
    json_write_string(&text, "secret", buffer_bytes(&client->secret));
    json_begin_array(&text, "runs");
    for (const client_call *call = client->calls; call; call = call->next) {
        if (call->kind == CALL_RUN) {
            json_begin_object(&text, NULL);
            json_write_string(&text, "path", buffer_bytes(&call->path));
            json_write_string(&text, "ticket", buffer_bytes(&call->bearer));
            json_write_string(&text, "demo", buffer_bytes(&call->body));
            json_end_object(&text);
        }
    }
    buffer_append_text(&text, "]}\n");
    if (write_saved_text(client, &text, &client->save_failure)) {
        client->save_failure.code = REASON_NONE;
    }
    buffer_free(&text);
}

const char *rpk_client_save_error(const rpk_client *client)
{
    return client->save_failure.code != REASON_NONE ? client->save_failure.message : NULL;
}

static bool load_saved_run(rpk_client *client, bytes run, reason *why)
{
    client_call *call = call_create(CALL_RUN, "POST", NULL, NULL);
    if (!call) {
        return refuse_out_of_memory(why);
    }
    call->is_resumed = true;
    bool is_read = json_read_string(json_member(run, "path"), &call->path) &&
                   json_read_string(json_member(run, "ticket"), &call->bearer) &&
                   json_read_string(json_member(run, "demo"), &call->body);
    bool is_run =
        is_read && call->path.data[0] == '/' && is_bearer_token(buffer_bytes(&call->bearer));
    if (!client_queue(client, call, NULL)) {
        return refuse_out_of_memory(why);
    }
    return is_run || refuse(why, REASON_MALFORMED, "a run lacks its path, ticket or demo");
}

static bool load_saved_text(rpk_client *client, bytes text, reason *why)
{
    bytes root;
    if (!json_scan(text, JSON_DEFAULT_DEPTH, &root, why)) {
        return false;
    }
    bytes runs = json_member(root, "runs");
    if (json_type_of(runs) != JSON_ARRAY) {
        return refuse(why, REASON_MALFORMED, "this is not what a board client saves");
    }
    json_read_string(json_member(root, "secret"), &client->secret);
    if (client->secret.failed) {
        return refuse_out_of_memory(why);
    }
    json_cursor cursor = json_enter(runs);
    for (bytes run; json_next_item(&cursor, &run);) {
        if (!load_saved_run(client, run, why)) {
            return false;
        }
    }
    return true;
}

bool client_load(rpk_client *client, const char *saved, reason *why)
{
    buffer file = {0};
    bytes text = bytes_of(saved);
    bool is_loaded = true;
    if (!client->options.save) {
        is_loaded = system_read_file(client->file.data, &file, why) || errno == ENOENT;
        text = buffer_bytes(&file);
    }
    if (is_loaded && text.size > 0 && !load_saved_text(client, text, why)) {
        const char *place = client->options.save ? "saved" : client->file.data;
        is_loaded = refuse(why, why->code, "%s: %s", place, why->message);
    }
    buffer_free(&file);
    return is_loaded;
}
