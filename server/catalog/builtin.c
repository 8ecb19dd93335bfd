/* The table of reference games. */
#include "server/catalog/builtin.h"

#include "games/climb/climb.h"
#include "games/delve/delve.h"

#include <string.h>

const builtin_game builtin_games[] = {
    {&climb_game, &climb_bot},
    {&delve_game, &delve_bot},
    {0},
};

const builtin_game *builtin_find(const char *name)
{
    for (const builtin_game *entry = builtin_games; entry->game != NULL; entry++) {
        if (strcmp(entry->game->name, name) == 0) {
            return entry;
        }
    }
    return NULL;
}
