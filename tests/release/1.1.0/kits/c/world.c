/* + - * / and sqrt give the same bits on every processor. sin, pow and the like do not, and rand
 * and the clock differ each time, so a step never uses them. */
#include "world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double step_seconds = 1.0 / 60;
static const double gravity = 4;
static const double engine = 12;
static const double steering = 6.0 / 127;
static const double strongest_gust = 20;
static const double safe_speed = 3;

/* The kit hands over a level's bytes and does not look inside, so any format will do. */
static bool read_number(const char *level, const char *key, double *number)
{
    const char *at = strstr(level, key);
    const char *colon = at ? strchr(at, ':') : NULL;
    char *end = NULL;
    *number = colon ? strtod(colon + 1, &end) : 0;
    bool is_read = colon && end > colon + 1 && *number > -1e6 && *number < 1e6;
    if (!is_read) {
        fprintf(stderr, "the level's %s must be a number between -1000000 and 1000000\n", key);
    }
    return is_read;
}

world *world_create(const char *level, uint32_t seed)
{
    world start = {.random = seed};
    double fuel = 0;
    if (!read_number(level, "\"height\"", &start.y) || !read_number(level, "\"fuel\"", &fuel) ||
        !read_number(level, "\"pad\"", &start.pad) ||
        !read_number(level, "\"padWidth\"", &start.pad_width)) {
        return NULL;
    }
    start.fuel = (int32_t)fuel;
    world *w = malloc(sizeof *w);
    if (w) {
        *w = start;
    }
    return w;
}

void world_step(world *w, int thrust, int turn)
{
    if (w->y <= 0) {
        return;
    }
    int burn = w->fuel > 0 ? thrust : 0;
    w->random = w->random * 1664525 + 1013904223;
    double gust = (w->random / 2147483648.0 - 1) * strongest_gust;
    w->fuel -= burn;
    w->vx += (turn * steering + gust) * step_seconds;
    w->vy += (burn * engine - gravity) * step_seconds;
    w->x += w->vx * step_seconds;
    w->y += w->vy * step_seconds;
}

bool world_has_landed(const world *w)
{
    bool is_on_pad = w->x >= w->pad - w->pad_width / 2 && w->x <= w->pad + w->pad_width / 2;
    return w->y <= 0 && is_on_pad && w->vy >= -safe_speed;
}
