/* Checks a game's table, and the inputs and results that it describes. */
#include "kits/c/src/game.h"

#include "kits/c/src/number.h"
#include "proto/json/write.h"

enum {
    LONGEST_GAME_NAME = 128
};

size_t game_input_count(const rpk_game *game)
{
    size_t count = 0;
    while (count < RPK_MAX_INPUTS && game->inputs[count].name) {
        count++;
    }
    return count;
}

size_t game_channel_count(const rpk_game *game)
{
    size_t count = 0;
    while (count < RPK_MAX_CHANNELS && game->channels[count]) {
        count++;
    }
    return count;
}

static bool check_declared_name(const char *what, const char *const *names, size_t index,
                                reason *why)
{
    const char *name = names[index];
    if (*name == '\0' || strlen(name) > RPK_MAX_NAME) {
        return refuse(why, REASON_MALFORMED, "the %s \"%.80s\" needs a name of 1 to %d bytes", what,
                      name, RPK_MAX_NAME);
    }
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (strcmp(names[earlier], name) == 0) {
            return refuse(why, REASON_MALFORMED, "the %s \"%s\" is declared twice", what, name);
        }
    }
    return true;
}

static bool check_declared_inputs(const rpk_game *game, reason *why)
{
    const char *names[RPK_MAX_INPUTS];
    for (size_t i = 0, count = game_input_count(game); i < count; i++) {
        const rpk_input *input = &game->inputs[i];
        names[i] = input->name;
        if (!check_declared_name("input", names, i, why)) {
            return false;
        }
        if (input->min > 0 || input->max < 0) {
            return refuse(why, REASON_MALFORMED,
                          "the input \"%s\" starts at 0, so its range must include 0", input->name);
        }
    }
    return true;
}

static bool check_declared_channels(const rpk_game *game, reason *why)
{
    for (size_t i = 0, count = game_channel_count(game); i < count; i++) {
        const char *name = game->channels[i];
        if (!check_declared_name("channel", game->channels, i, why)) {
            return false;
        }
        if (!strcmp(name, "state") || !strcmp(name, "endStep") || !strcmp(name, "unranked")) {
            return refuse(why, REASON_MALFORMED,
                          "a channel cannot be called \"%s\", which a result uses itself", name);
        }
    }
    return true;
}

static bool is_game_name(const char *text)
{
    return text && *text && strlen(text) <= LONGEST_GAME_NAME;
}

bool game_check(const rpk_game *game, reason *why)
{
    if (!game || !is_game_name(game->name) || !is_game_name(game->version)) {
        return refuse(why, REASON_MALFORMED, "the game needs a name and a version of 1 to %d bytes",
                      LONGEST_GAME_NAME);
    }
    if (!game->begin || !game->step || !game->state || !game->result) {
        return refuse(why, REASON_MALFORMED,
                      "the game needs the functions begin, step, state and result");
    }
    return check_declared_inputs(game, why) && check_declared_channels(game, why);
}

bool game_check_input(const rpk_input *input, int64_t value, uint32_t step, reason *why)
{
    if (value >= input->min && value <= input->max) {
        return true;
    }
    return refuse(why, REASON_BAD_INPUT, "step %lu: %s is %lld, not a whole number from %ld to %ld",
                  (unsigned long)step, input->name, (long long)value, (long)input->min,
                  (long)input->max);
}

const char *outcome_name(rpk_outcome state)
{
    static const char *const names[] = {"playing", "dead", "complete"};
    return (unsigned)state <= RPK_COMPLETE ? names[state] : NULL;
}

bool game_check_result(const rpk_game *game, const rpk_result *result, reason *why)
{
    if (!outcome_name(result->state)) {
        return refuse(why, REASON_BAD_INPUT, "result.state is not an rpk_outcome");
    }
    for (size_t i = 0; i < RPK_MAX_CHANNELS && game->channels[i]; i++) {
        if (!number_is_finite(result->channels[i])) {
            return refuse(why, REASON_BAD_INPUT, "result.%s is NaN or infinite", game->channels[i]);
        }
    }
    return true;
}

void game_write_result(const rpk_game *game, const rpk_result *result, uint32_t end_step,
                       buffer *out)
{
    json_write_text(out, "state", outcome_name(result->state));
    if (end_step > 0) {
        json_write_integer(out, "endStep", end_step);
    }
    for (size_t i = 0, count = game_channel_count(game); i < count; i++) {
        json_write_double(out, game->channels[i], result->channels[i]);
    }
}
