/* Any text as a level of either game. It may link to delve's scenes, and the same text answers for
 * any other file that it names. */
#include "tests/fuzz/support/worlds.h"

#include "server/support/embedded.h"

#include <string.h>

static rp_read_result read_file(void *input, const char *path, char **data, size_t *size,
                                rp_error *error)
{
    (void)error;
    if (strstr(path, ".glb") != NULL) {
        return RP_READ_MISSING;
    }
    bytes scene;
    bool is_scene = strstr(path, "/scenes/") != NULL && embedded_find(path, &scene);
    return hand_over(is_scene ? scene : *(bytes *)input, data, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rp_files files = {read_file, &(bytes){(const char *)data, size}};
    cook_and_play(&climb_game, "games/delve/levels/town.json", &files);
    cook_and_play(&delve_game, "games/delve/levels/town.json", &files);
    return 0;
}
