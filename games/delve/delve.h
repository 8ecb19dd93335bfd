/* delve, the reference shooter: its table, its bot, its commands, and what a client needs to draw
 * it. docs/core/delve.md has the rules. */
#ifndef GAMES_DELVE_DELVE_H
#define GAMES_DELVE_DELVE_H

#include "runproof/controls.h"

extern const rp_game delve_game;
extern const rp_bot delve_bot;

/* Radians for a unit of look. Positive X turns right, and positive Y looks down. */
#define DELVE_LOOK_SCALE 0.0025f

enum delve_action {
    DELVE_JUMP,
    DELVE_FIRE,
    DELVE_USE,
    DELVE_SPRINT
};

/* A frame's slot. */
enum delve_weapon {
    DELVE_FISTS,
    DELVE_PISTOL,
    DELVE_SHOTGUN,
    DELVE_LAUNCHER,
    DELVE_WEAPON_COUNT
};

/* What a pickup gives. Those before DELVE_GOLD are for sale. */
enum delve_item {
    DELVE_HEALTH,
    DELVE_ARMOUR,
    DELVE_BULLETS,
    DELVE_SHELLS,
    DELVE_ROCKETS,
    DELVE_GOLD,
    DELVE_MAP
};

/* ---- Commands ---- */

enum delve_command {
    DELVE_BUY,   /* delve_order, delve_receipt; recorded */
    DELVE_SPAWN, /* delve_summons; recorded, and the run is unranked */
    DELVE_QUOTE, /* delve_order, delve_quote; read-only */
    DELVE_SURVEY /* replies delve_survey; read-only */
};

typedef struct delve_order {
    uint32_t item;
} delve_order;

typedef struct delve_receipt {
    bool bought;
} delve_receipt;

typedef struct delve_quote {
    uint32_t price;
    uint32_t amount;
    bool can_buy; /* it is for sale, and the player has the gold and the room */
} delve_quote;

/* A monster appears in front of the player. */
typedef struct delve_summons {
    char kind[16];
} delve_summons;

/* The census in brief. Corpses count among the actors. */
typedef struct delve_survey {
    uint32_t step;
    uint32_t scene;
    uint32_t actors;
    uint32_t projectiles;
    uint32_t pickups; /* that the scene places */
} delve_survey;

/* ---- Drawing. For projectiles, holes and the automap see their own headers ---- */

typedef struct delve_view {
    rp_vec3 eye;
    float yaw;   /* at 0 the player faces -Z */
    float pitch; /* up is positive */
    rp_box box;
    const char *weapon;
} delve_view;

delve_view delve_view_of(const rp_world *world);

typedef struct delve_figure {
    uint32_t id; /* the same for as long as the scene lasts */
    const char *kind;
    const char *state; /* such as "alive.running" */
    rp_box box;
    float yaw;
    bool alive;
} delve_figure;

/* Fills in the scene's actors, at most `capacity`, and returns how many it filled in. */
uint32_t delve_figures(const rp_world *world, delve_figure *figures, uint32_t capacity);

/* The actor that dealt the last blow, for the kill camera. False if the player is alive, or died by
 * a fall or by their own rocket. */
bool delve_killer(const rp_world *world, delve_figure *figure);

#endif
