/* What the page draws of each game: its player, and its figures other than mechanisms. */
#include "web/bridge/bridge.h"

#include "games/climb/climb.h"
#include "games/climb/rules.h"
#include "games/delve/delve.h"
#include "proto/json/write.h"
#include "runproof/projectile.h"
#include "runproof/result.h"

enum {
    MOST_FIGURES = 1024,
    GROUP_PROJECTILE = RP_GROUP_GAME
};

static void begin_player(buffer *out, rp_box box, float yaw)
{
    json_begin_object(out, "player");
    page_write_figure(out, RP_GROUP_PLAYER, 0, "player", box, NULL);
    page_write_number(out, "yaw", yaw);
}

static void write_keys(buffer *out, const rp_world *world, uint32_t keys)
{
    json_begin_array(out, "keys");
    for (uint32_t bit = 0; bit < RP_MAX_KEY_COLORS; bit++) {
        if ((keys >> bit & 1) != 0) {
            json_write_text(out, NULL, world->level->key_colors[bit]);
        }
    }
    json_end_array(out);
}

/* ---- climb ---- */

static void write_climber(buffer *out, const rp_world *world)
{
    const climb_player *player = climb_player_of(world);
    begin_player(out, rp_body_box(&player->body, &climb_player_tuning), player->yaw);
    write_keys(out, world, player->keys);
    json_end_object(out);
}

static void write_climb_figures(buffer *out, const rp_world *world)
{
    climb_state *state = world->state;
    for (uint32_t i = 0; i < state->crates.count; i++) {
        const climb_crate *crate = &state->crates.items[i];
        const rp_placement *placed = &world->scene->entities[crate->entity];
        const climb_crate_plan *plan = placed->properties;
        json_begin_object(out, NULL);
        page_write_figure(out, CLIMB_GROUP_CRATE, i, "crate",
                          rp_box_around(crate->body.at, climb_half_of(plan->size)), placed);
        json_end_object(out);
    }
    RP_POOL_EACH (climb_enemy, enemy, state->enemies) {
        const rp_placement *placed = &world->scene->entities[enemy->entity];
        const climb_enemy_plan *plan = placed->properties;
        json_begin_object(out, NULL);
        page_write_figure(out, RP_GROUP_ACTOR, enemy->id, "enemy",
                          rp_box_around(enemy->body.at, climb_half_of(plan->size)), placed);
        page_write_number(out, "yaw", rp_atan2(-enemy->body.velocity.x, -enemy->body.velocity.z));
        json_write_text(out, "state", enemy->chase_steps > 0 ? "chasing" : "patrolling");
        json_end_object(out);
    }
}

/* ---- delve ---- */

static void write_delver(buffer *out, const rp_world *world)
{
    delve_view view = delve_view_of(world);
    rp_result channels = {0};
    delve_figure killer;
    rp_result_update(&channels, world, world->run->step);

    begin_player(out, view.box, view.yaw);
    write_keys(out, world, channels.channels[rp_channel_find(world, "keys")].u32);
    page_write_number(out, "pitch", view.pitch);
    page_write_number(out, "eyeHeight", view.eye.y - rp_box_centre(view.box).y);
    json_write_text(out, "weapon", view.weapon);
    if (delve_killer(page.world, &killer)) {
        json_begin_object(out, "killer");
        page_write_figure(out, RP_GROUP_ACTOR, killer.id, killer.kind, killer.box, NULL);
        json_end_object(out);
    }
    json_end_object(out);
}

static void write_delve_figures(buffer *out, const rp_world *world)
{
    static delve_figure figures[MOST_FIGURES];
    uint32_t count = delve_figures(world, figures, MOST_FIGURES);
    for (const delve_figure *figure = figures; figure < figures + count; figure++) {
        json_begin_object(out, NULL);
        page_write_figure(out, RP_GROUP_ACTOR, figure->id, figure->kind, figure->box, NULL);
        page_write_number(out, "yaw", figure->yaw);
        json_write_text(out, "state", figure->state);
        json_write_bool(out, "spent", !figure->alive);
        json_end_object(out);
    }
    for (const rp_projectile *shot = rp_projectile_next(world, NULL); shot != NULL;
         shot = rp_projectile_next(world, shot)) {
        json_begin_object(out, NULL);
        page_write_figure(out, GROUP_PROJECTILE, shot->id, "projectile",
                          (rp_box){shot->at, shot->at}, NULL);
        json_end_object(out);
    }
}

const page_game page_games[] = {
    {&climb_game, write_climber, write_climb_figures},
    {&delve_game, write_delver, write_delve_figures},
    {0},
};
