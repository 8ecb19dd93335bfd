/* What the page draws of any game. Nothing here changes a world. */
#include "web/bridge/bridge.h"

#include "proto/json/write.h"
#include "proto/state/state.h"
#include "runproof/automap.h"
#include "runproof/breach.h"
#include "runproof/mechanism.h"

#include <stdio.h>

static bool uses(const rp_world *world, const rp_module *module)
{
    return rp_world_part(world, module)->module != NULL;
}

void page_write_number(buffer *out, const char *key, float value)
{
    char text[sizeof "-2147483648e-3"];
    snprintf(text, sizeof text, "%de-3", (int)rp_round(value * 1000));
    json_write_raw(out, key, bytes_of(text));
}

void page_write_vector(buffer *out, const char *key, rp_vec3 vector)
{
    json_begin_array(out, key);
    page_write_number(out, NULL, vector.x);
    page_write_number(out, NULL, vector.y);
    page_write_number(out, NULL, vector.z);
    json_end_array(out);
}

static void write_box(buffer *out, rp_box box)
{
    page_write_vector(out, "at", rp_box_centre(box));
    page_write_vector(out, "size", rp_sub(box.max, box.min));
}

void page_write_figure(buffer *out, uint32_t group, uint32_t id, const char *kind, rp_box box,
                       const rp_placement *placed)
{
    json_write_integer(out, "id", (int64_t)group << 32 | id);
    json_write_text(out, "kind", kind);
    write_box(out, box);
    if (placed != NULL) {
        page_write_vector(out, "placedAt", placed->at);
    }
}

void page_keep_events(const rp_world *world)
{
    uint32_t count;
    const rp_event *events = rp_world_events(world, &count);
    for (const rp_event *event = events; event < events + count; event++) {
        json_begin_object(&page.events, NULL);
        json_write_text(&page.events, "name", event->name);
        json_write_text(&page.events, "source", event->source);
        json_write_text(&page.events, "text", event->text);
        json_write_integer(&page.events, "value", event->value);
        page_write_vector(&page.events, "at", event->at);
        json_end_object(&page.events);
    }
}

static void write_mechanisms(buffer *out, const rp_world *world)
{
    for (uint32_t i = 0; i < world->scene->entity_count; i++) {
        const rp_placement *entity = &world->scene->entities[i];
        if (rp_mechanism_of(world->game, entity) != NULL) {
            json_begin_object(out, NULL);
            page_write_figure(out, RP_GROUP_MECHANISM, i, world->game->kinds[entity->kind].type,
                              rp_mechanism_box(world, entity), entity);
            page_write_number(out, "progress", rp_mechanism_progress(world, entity));
            json_write_bool(out, "spent", rp_mechanism_is_spent(world, entity));
            json_end_object(out);
        }
    }
}

const char *page_view(void)
{
    const rp_world *world = page_shown_world();
    rp_result channels = {0};
    rp_result_update(&channels, world, world->run->step);

    buffer *out = page_begin_answer();
    json_begin_object(out, NULL);
    json_write_integer(out, "step", world->run->step);
    json_write_integer(out, "scene", world->run->scene);
    json_write_bool(out, "isPast", world != page.world);
    json_write_integer(out, "holes", uses(world, &rp_breach_module) ? rp_breach_count(world) : 0);
    result_write(out, "channels", world, &channels);
    page.game->write_player(out, world);
    json_begin_array(out, "figures");
    write_mechanisms(out, world);
    page.game->write_figures(out, world);
    json_end_array(out);
    json_begin_array(out, "events");
    buffer_append(out, page.events.data, page.events.failed ? 0 : page.events.size);
    buffer_clear(&page.events);
    json_end_array(out);
    json_end_object(out);
    return page_end_answer();
}

const char *page_pieces(void)
{
    const rp_world *world = page_shown_world();
    bool has_breaches = uses(world, &rp_breach_module);
    uint32_t count = 0;
    const rp_collider *pieces = has_breaches ? rp_breach_pieces(world, &count) : NULL;

    buffer *out = page_begin_answer();
    json_begin_object(out, NULL);
    json_begin_array(out, "cut");
    for (uint32_t i = 0; has_breaches && i < world->scene->brush_count; i++) {
        if (rp_breach_is_cut(world, i)) {
            json_write_integer(out, NULL, i);
        }
    }
    json_end_array(out);
    json_begin_array(out, "pieces");
    for (uint32_t i = 0; i < count; i++) {
        json_begin_object(out, NULL);
        json_write_integer(out, "brush", pieces[i].owner.id);
        write_box(out, pieces[i].box);
        json_end_object(out);
    }
    json_end_array(out);
    json_end_object(out);
    return page_end_answer();
}

static void write_cells(buffer *out, const rp_world *world, const rp_grid *grid)
{
    buffer cells = {0};
    for (uint32_t cell = 0; cell < grid->columns * grid->rows; cell++) {
        const char *seen = grid->clearance[cell] == 1 ? "2" : "1";
        buffer_append(&cells, rp_automap_is_seen(world, cell) ? seen : "0", 1);
    }
    json_write_string(out, "cells", buffer_bytes(&cells));
    out->failed |= cells.failed;
    buffer_free(&cells);
}

const char *page_automap(void)
{
    const rp_world *world = page_shown_world();
    const rp_grid *grid = uses(world, &rp_automap_module) ? rp_navigation_grid(world) : NULL;
    if (grid == NULL) {
        return "null";
    }
    buffer *out = page_begin_answer();
    json_begin_object(out, NULL);
    page_write_number(out, "x", grid->min_x);
    page_write_number(out, "z", grid->min_z);
    page_write_number(out, "cellSize", RP_CELL_SIZE);
    json_write_integer(out, "columns", grid->columns);
    json_write_integer(out, "rows", grid->rows);
    write_cells(out, world, grid);
    json_end_object(out);
    return page_end_answer();
}

float page_clearance(float x, float y, float z, float to_x, float to_y, float to_z)
{
    rp_filter walls = {RP_LAYER_WORLD};
    rp_hit hit;
    rp_collision_ray(page_shown_world(), rp_vec(x, y, z), rp_vec(to_x, to_y, to_z), walls, &hit);
    return hit.fraction;
}
