/* Cooks a level: reads its scenes, writes the block, opens it, and runs the game's rules on it. */
#include "proto/cook/scene.h"

#include "proto/base/utf8.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_PRINTED_WARNINGS = 20
};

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
    cooked->level = rp_level_inspect(cook->game, block.data, block.size, cook->wants_advice,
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
    return cook_level((cooker){.game = game, .wants_advice = true}, path, files, cooked, error);
}

void rp_cooked_free(rp_cooked *cooked)
{
    drop_level(cooked);
    free(cooked->findings);
    *cooked = (rp_cooked){0};
}

static void fail_with_first_error(const rp_cooked *cooked, rp_error *error)
{
    const rp_finding *first = cooked->findings;
    while (!first->is_error) {
        first++;
    }
    if (cooked->error_count > 1) {
        rp_fail(error, "%s (and %zu more; see runproof level check)", first->text,
                cooked->error_count - 1);
    } else {
        rp_fail(error, "%s", first->text);
    }
}

static bool print_warnings(const rp_cooked *cooked)
{
    buffer text = {0};
    for (size_t i = 0; i < cooked->finding_count && i < MOST_PRINTED_WARNINGS; i++) {
        utf8_append_printable(&text, bytes_of(cooked->findings[i].text));
        buffer_append_text(&text, "\n");
    }
    if (cooked->finding_count > MOST_PRINTED_WARNINGS) {
        buffer_append_text(&text, "and more warnings; see runproof level check\n");
    }
    bool is_whole = !text.failed;
    if (is_whole && text.size > 0) {
        fputs(text.data, stderr);
    }
    buffer_free(&text);
    return is_whole;
}

rp_level *rp_level_load(const rp_game *game, const char *path, const rp_files *files,
                        rp_error *error)
{
    rp_cooked cooked;
    if (!cook_level((cooker){.game = game}, path, files, &cooked, error)) {
        return NULL;
    }
    if (cooked.error_count > 0) {
        fail_with_first_error(&cooked, error);
    } else if (!print_warnings(&cooked)) {
        rp_fail_out_of_memory(error);
        drop_level(&cooked);
    }
    rp_level *level = cooked.level;
    cooked.level = NULL;
    rp_cooked_free(&cooked);
    return level;
}
