/* Cooks a level: reads its scenes, writes the block, opens it, and runs the game's rules on it. */
#include "proto/cook/scene.h"

#include <stdlib.h>

static void write_block(const cooker *cook, buffer *block)
{
    cook_put_word(block, RP_LEVEL_MAGIC);
    cook_put_word(block, RP_LEVEL_VERSION);
    cook_put_word(block, cook->scene_count);
    for (uint32_t i = 0; i < cook->scene_count; i++) {
        cook_put_word(block, cook->scenes[i]->kept_count);
    }
    for (uint32_t i = 0; i < cook->scene_count; i++) {
        const cook_scene *scene = cook->scenes[i];
        buffer_append(block, scene->geometry.data, scene->geometry.size);
        cook_entities_write(scene, block);
    }
}

/* A rule may speak of an entity in any scene. */
static const cook_entity *entity_of(const cooker *cook, const rp_rule_finding *finding)
{
    for (uint32_t i = 0; finding->entity && i < cook->scene_count; i++) {
        uintptr_t offset =
            (uintptr_t)finding->entity - (uintptr_t)finding->level->scenes[i].entities;
        if (offset / sizeof(rp_placement) < cook->scenes[i]->kept_count) {
            return cook->scenes[i]->kept[offset / sizeof(rp_placement)];
        }
    }
    return NULL;
}

/* Places what one of the game's rules has found in the JSON. */
static void report_rule(void *context, const rp_rule_finding *finding)
{
    cooker *cook = context;
    const char *key = finding->key;
    const cook_entity *entity = entity_of(cook, finding);
    if (entity && entity->has_error) {
        return; /* the rule saw a stand-in for what is wrong with it */
    }
    bytes whole = entity ? entity->row->object : cook->scenes[finding->scene]->file->root;
    bytes part = {0};
    if (key) {
        part = entity ? cook_row_property(entity->row, key) : part;
        part = part.data ? part : json_member(whole, key);
    }
    cook->subject = entity ? entity->row : NULL;
    if (finding->is_error) {
        cook_error(cook, part.data ? part : whole, "%s", finding->message);
    } else {
        cook_warn(cook, part.data ? part : whole, "%s", finding->message);
    }
    cook->subject = NULL;
}

/* Even a level with errors is opened, without what is broken, so that all findings come at once. */
static bool open_and_validate(cooker *cook, rp_cooked *cooked, rp_error *error)
{
    buffer block = {0};
    write_block(cook, &block);
    cooked->block = block.data;
    cooked->block_size = block.size;
    if (block.failed || cook->out_of_memory) {
        return rp_fail_out_of_memory(error);
    }
    cooked->level = rp_level_inspect(cook->game, block.data, block.size, cook->want_warnings,
                                     report_rule, cook, error);
    return cooked->level != NULL;
}

static bool cook_files(cooker *cook, const char *path, rp_cooked *cooked, rp_error *error)
{
    cook_file *file = NULL;
    if (!rp_kinds_check(cook->game, error) || cook_read(cook, path, &file, error) != RP_READ_OK) {
        return false;
    }
    cook_parse(cook, file);
    if (file->root.data && cook_scene_of(cook, file)) {
        /* Each link that is resolved may add a scene. */
        for (uint32_t i = 0; i < cook->scene_count; i++) {
            cook_entities_resolve(cook, cook->scenes[i]);
        }
        if (!open_and_validate(cook, cooked, error)) {
            return false;
        }
    }
    cook_hand_over_findings(cook, cooked);
    return !cook->out_of_memory || rp_fail_out_of_memory(error);
}

static void drop_level(rp_cooked *cooked)
{
    rp_level_close(cooked->level);
    free(cooked->block);
    cooked->level = NULL;
    cooked->block = NULL;
    cooked->block_size = 0;
}

static bool cook_level(cooker cook, const char *path, const rp_files *files, rp_cooked *cooked,
                       rp_error *error)
{
    rp_error unread;
    cook.reader = files ? *files : (rp_files){.read = rp_read_from_disk};
    *cooked = (rp_cooked){0};
    bool is_done = cook_files(&cook, path, cooked, error ? error : &unread);
    if (!is_done) {
        rp_cooked_free(cooked);
    } else if (cooked->error_count > 0) {
        drop_level(cooked);
    }
    cooker_free(&cook);
    return is_done;
}

bool rp_cook(const rp_game *game, const char *path, const rp_files *files, rp_cooked *cooked,
             rp_error *error)
{
    return cook_level((cooker){.game = game, .want_warnings = true}, path, files, cooked, error);
}

void rp_cooked_free(rp_cooked *cooked)
{
    drop_level(cooked);
    free(cooked->findings);
    *cooked = (rp_cooked){0};
}

rp_level *rp_level_load(const rp_game *game, const char *path, const rp_files *files,
                        rp_error *error)
{
    rp_cooked cooked;
    if (!cook_level((cooker){.game = game}, path, files, &cooked, error)) {
        return NULL;
    }
    if (cooked.error_count > 1) {
        rp_fail(error, "%s (and %u more; see runproof level check)", cooked.findings[0].text,
                (unsigned)cooked.error_count - 1);
    } else if (cooked.error_count == 1) {
        rp_fail(error, "%s", cooked.findings[0].text);
    }
    rp_level *level = cooked.level;
    cooked.level = NULL;
    rp_cooked_free(&cooked);
    return level;
}
