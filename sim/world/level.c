/* Opening a level under the game's own rules, and finding entities in it. */
#include "level_block.h"

#include "../core/format.h"

#include <string.h>

struct rp_findings {
    const rp_game *game;
    const rp_level *level;
    uint32_t scene; /* the one being checked */
    bool want_warnings;
    rp_rule_listener *listener;
    void *context;
};

const rp_placement *rp_scene_find(const rp_scene *scene, const char *name)
{
    for (uint32_t i = 0; *name && i < scene->entity_count; i++) {
        if (strcmp(scene->entities[i].name, name) == 0) {
            return &scene->entities[i];
        }
    }
    return NULL;
}

const rp_placement *rp_scene_next(const rp_scene *scene, const char *type,
                                  const rp_placement *after)
{
    uint32_t first = after ? rp_scene_index_of(scene, after) + 1 : 0;
    for (uint32_t i = first; i < scene->entity_count; i++) {
        if (strcmp(scene->entities[i].type, type) == 0) {
            return &scene->entities[i];
        }
    }
    return NULL;
}

static void report(rp_findings *findings, bool is_error, const rp_placement *entity,
                   const char *key, const char *format, va_list arguments)
{
    if (is_error || findings->want_warnings) {
        rp_error text;
        rp__fail_list(&text, format, arguments);
        rp_rule_finding finding = {is_error, findings->level, findings->scene, entity,
                                   key,      text.message};
        findings->listener(findings->context, &finding);
    }
}

void rp_findings_error(rp_findings *findings, const rp_placement *entity, const char *key,
                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(findings, true, entity, key, format, arguments);
    va_end(arguments);
}

void rp_findings_warn(rp_findings *findings, const rp_placement *entity, const char *key,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(findings, false, entity, key, format, arguments);
    va_end(arguments);
}

bool rp_findings_want_warnings(const rp_findings *findings)
{
    return findings->want_warnings;
}

const rp_level *rp_findings_level(const rp_findings *findings)
{
    return findings->level;
}

const rp_game *rp_findings_game(const rp_findings *findings)
{
    return findings->game;
}

static void run_rules(rp_findings *findings)
{
    const rp_game *game = findings->game;
    for (findings->scene = 0; findings->scene < findings->level->scene_count; findings->scene++) {
        const rp_scene *scene = &findings->level->scenes[findings->scene];
        for (uint32_t i = 0; i < scene->entity_count; i++) {
            const rp_placement *entity = &scene->entities[i];
            if (game->kinds[entity->kind].validate) {
                game->kinds[entity->kind].validate(scene, entity, findings);
            }
        }
        if (game->level_rules) {
            game->level_rules(scene, findings);
        }
    }
}

rp_level *rp_level_inspect(const rp_game *game, const void *block, size_t size, bool want_warnings,
                           rp_rule_listener *listener, void *context, rp_error *error)
{
    rp_level *level = rp__level_read(game, block, size, error);
    if (level) {
        run_rules(&(rp_findings){game, level, 0, want_warnings, listener, context});
    }
    return level;
}

typedef struct first_error {
    rp_error *error;
    bool is_set;
} first_error;

static void keep_first_error(void *context, const rp_rule_finding *finding)
{
    first_error *first = context;
    if (first->is_set) {
        return;
    }
    first->is_set = true;
    rp_fail(first->error, "%s", finding->message);
    if (finding->key) {
        rp_fail_within(first->error, "%s: ", finding->key);
    }
    if (finding->entity) {
        rp_fail_within(first->error, "%s: ", finding->entity->type);
    }
    rp_fail_within(first->error, "scene %u: ", (unsigned)finding->scene);
}

rp_level *rp_level_open(const rp_game *game, const void *block, size_t size, rp_error *error)
{
    first_error first = {.error = error};
    rp_level *level = rp_level_inspect(game, block, size, false, keep_first_error, &first, error);
    if (first.is_set) {
        rp_level_close(level);
        return NULL;
    }
    return level;
}
