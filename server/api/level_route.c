/* A built-in level as the page needs it: the cooked block, and each scene's files for drawing it.
 * Only what the binary carries is read: the levels of an operator's catalog are never sent. */
#include "server/api/routes.h"

#include "proto/json/write.h"
#include "server/catalog/builtin.h"
#include "server/catalog/level_files.h"
#include "server/support/embedded.h"

#include <string.h>

static bool find_builtin(const char *path, bytes *content)
{
    return embedded_find(path + strlen(BUILTIN_PREFIX), content);
}

static void write_scene(buffer *json, const char *mesh_path, size_t stem_size)
{
    buffer path = {0};
    bytes content;

    buffer_printf(&path, "%.*s.json", (int)stem_size, mesh_path);
    json->failed |= path.failed;
    json_begin_object(json, NULL);
    if (!path.failed && find_builtin(path.data, &content)) {
        json_write_raw(json, "document", content);
    }
    if (find_builtin(mesh_path, &content)) {
        json_write_base64(json, "mesh", content);
    }
    json_end_object(json);
    buffer_free(&path);
}

/* The cooker looks for NAME.glb once for each scene NAME.json, in the order of the scenes. */
static rp_read_result read_and_note(void *json, const char *path, char **data, size_t *size,
                                    rp_error *error)
{
    const char *ending = strrchr(path, '.');

    if (ending != NULL && strcmp(ending, ".glb") == 0) {
        write_scene(json, path, (size_t)(ending - path));
    }
    return level_files.read(level_files.context, path, data, size, error);
}

static void write_level(buffer *json, const rp_game *game, const char *path)
{
    rp_files files = {read_and_note, json};
    rp_cooked cooked = {0};

    json_begin_object(json, NULL);
    json_begin_array(json, "scenes");
    /* The built-in levels have no errors, so only memory can be lacking. */
    if (rp_cook(game, path, &files, &cooked, NULL) && cooked.level != NULL) {
        json_end_array(json);
        json_write_text(json, "gameVersion", game->version);
        json_write_text(json, "levelHash", cooked.level->hash);
        json_write_base64(json, "cooked", (bytes){cooked.block, cooked.block_size});
        json_end_object(json);
    } else {
        json->failed = true;
    }
    rp_cooked_free(&cooked);
}

void handle_get_level(exchange *call)
{
    const http_request *request = call->request;
    const builtin_game *builtin = builtin_find(http_parameter(request, "game"));
    bool is_left_out = verifier_settings_of(call->service->verifier)->no_builtin;
    buffer path = {0};
    bytes content;

    buffer_printf(&path, BUILTIN_PREFIX "games/%s/levels/%s.json", http_parameter(request, "game"),
                  http_parameter(request, "level"));
    if (path.failed) {
        exchange_refuse(call, REASON_BUSY, "out of memory");
    } else if (builtin == NULL || is_left_out || !find_builtin(path.data, &content)) {
        exchange_refuse(call, REASON_NOT_FOUND, "no built-in game has that level");
    } else {
        write_level(&call->answer, builtin->game, path.data);
    }
    buffer_free(&path);
}
