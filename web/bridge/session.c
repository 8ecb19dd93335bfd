/* The one game that this instance holds, and its state as text. */
#include "web/bridge/bridge.h"

#include "proto/json/write.h"
#include "runproof/census.h"
#include "runproof/self_test.h"
#include "runproof/snapshot.h"

#include <stdlib.h>
#include <string.h>

page_session page;

const char *page_error(void)
{
    return page.error.message;
}

buffer *page_begin_answer(void)
{
    buffer_clear(&page.answer);
    return &page.answer;
}

const char *page_end_answer(void)
{
    if (page.answer.failed) {
        rp_fail_out_of_memory(&page.error);
        return NULL;
    }
    return page.answer.data;
}

const char *page_answer_with(char *text)
{
    if (text == NULL) {
        return NULL;
    }
    buffer_append_text(page_begin_answer(), text);
    free(text);
    return page_end_answer();
}

bool page_open(const char *game, const void *cooked, size_t size, uint32_t seed)
{
    if (!rp_self_test(&page.error)) {
        return false;
    }
    page.game = page_games;
    while (page.game->game != NULL && strcmp(page.game->game->name, game) != 0) {
        page.game++;
    }
    if (page.game->game == NULL) {
        return rp_fail(&page.error, "the page cannot draw the game \"%s\"", game);
    }
    rp_level *level = rp_level_open(page.game->game, cooked, size, &page.error);
    page.world = level != NULL ? rp_world_create(page.game->game, level, &page.error) : NULL;
    if (page.world == NULL) {
        rp_level_close(level);
        return false;
    }
    rp_world_begin(page.world, seed);
    return true;
}

const rp_world *page_shown_world(void)
{
    return page.timeline != NULL ? rp_timeline_view(page.timeline) : page.world;
}

const char *page_snapshot(void)
{
    char *text = rp_snapshot_to_json(page.world, NULL);
    if (text == NULL) {
        rp_fail_out_of_memory(&page.error);
    }
    return page_answer_with(text);
}

static void write_rows(buffer *out, const char *key, const rp_census_row *rows, uint32_t count)
{
    json_begin_object(out, key);
    for (uint32_t i = 0; i < count; i++) {
        json_write_integer(out, rows[i].name, rows[i].count);
    }
    json_end_object(out);
}

const char *page_census(void)
{
    rp_census census;
    rp_census_take(page.world, &census);
    buffer *out = page_begin_answer();
    json_begin_object(out, NULL);
    write_rows(out, "live", census.live.items, census.live.count);
    write_rows(out, "placed", census.placed.items, census.placed.count);
    write_rows(out, "systems", census.systems.items, census.systems.count);
    json_end_object(out);
    return page_end_answer();
}
