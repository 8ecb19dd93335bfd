/* Begins, steps and observes a game's world. */
#include "kits/c/src/play.h"

#include "kits/c/src/game.h"
#include "proto/json/write.h"

static void end_world(world_play *play)
{
    if (play->world && play->game->end) {
        play->game->end(play->world);
    }
    play->world = NULL;
}

void play_free(world_play *play)
{
    end_world(play);
    capture_free(&play->state);
}

bool play_write(world_play *play, state_source source, reason *why)
{
    play->signature = 0;
    return io_run(play->game, play->world, PASS_NAMED, source, &play->sections, &play->state, why);
}

static bool refuse_at_step(const world_play *play, reason *why)
{
    return refuse(why, why->code, "step %lu: %s", (unsigned long)play->step, why->message);
}

bool play_capture_names(world_play *play, reason *why)
{
    return play_write(play, (state_source){SOURCE_NONE}, why) || refuse_at_step(play, why);
}

/* The quicker passes cannot say which value is at fault, so a named one has the last word. */
static bool capture_state(world_play *play, reason *why)
{
    pass_kind kind = play->keeps_names ? PASS_SIGNED : PASS_FAST;
    state_source none = {SOURCE_NONE};
    if (play->step == 0 ||
        !io_run(play->game, play->world, kind, none, &play->sections, &play->state, why)) {
        return play_capture_names(play, why);
    }
    uint64_t signature = play->state.signature;
    if (kind == PASS_FAST || signature == play->signature) {
        return true;
    }
    bool is_captured = play_capture_names(play, why);
    play->signature = signature;
    return is_captured;
}

bool play_observe(world_play *play, reason *why)
{
    if (!capture_state(play, why)) {
        return false;
    }
    play->digest = capture_digest(&play->state);
    if (play->end_step > 0) {
        return true;
    }
    rpk_result result = play->game->result(play->world);
    if (!game_check_result(play->game, &result, why)) {
        return refuse_at_step(play, why);
    }
    play->result = result;
    play->end_step = result.state != RPK_PLAYING ? play->step : 0;
    return true;
}

bool play_begin(world_play *play, reason *why)
{
    end_world(play);
    play->step = 0;
    play->end_step = 0;
    play->world = play->game->begin(play->level.data, play->level.size, play->seed);
    if (!play->world) {
        return refuse(why, REASON_UNREADABLE, "%s could not begin a game on this level",
                      play->game->name);
    }
    return play_observe(play, why);
}

void play_advance(world_play *play, const int32_t *input)
{
    play->game->step(play->world, input);
    play->step++;
}

bool play_through(world_play *play, track_player *player, uint32_t step, reason *why)
{
    while (play->step < step) {
        play_advance(play, tracks_next(player));
        if (!play_observe(play, why)) {
            return false;
        }
    }
    return true;
}

void play_write_sections(const world_play *play, bytes rows, buffer *out)
{
    size_t row_size = play->sections.count * sizeof(uint16_t);
    buffer column = {0};
    json_begin_object(out, "sections");
    for (size_t section = 0; section < play->sections.count; section++) {
        buffer_clear(&column);
        for (size_t at = section * sizeof(uint16_t); at < rows.size; at += row_size) {
            buffer_append(&column, rows.data + at, sizeof(uint16_t));
        }
        json_write_base64(out, play->sections.names[section], buffer_bytes(&column));
        out->failed |= column.failed;
    }
    json_end_object(out);
    buffer_free(&column);
}
