/* What the core keeps behind a public rp_world. */
#ifndef RUNPROOF_CORE_CORE_H
#define RUNPROOF_CORE_CORE_H

#include "runproof/result.h"
#include "runproof/state.h"

typedef struct rp__digest_plan rp__digest_plan;
typedef struct rp__allocation rp__allocation;

/* The start of the state block. The section `input` follows, then the modules, then the game. */
typedef struct rp__core_state {
    rp_run run;
    rp_random random;
} rp__core_state;

/* Where everything lies in the block. It depends on the game alone. */
typedef struct rp__layout {
    uint32_t size;
    uint32_t action_count;
    uint32_t command_count;
    uint32_t section_count;
    uint32_t channel_count;
    uint32_t values_offset;
    uint32_t game_offset;
    uint32_t module_offsets[RP_MAX_MODULES];
    uint32_t value_index[RP_MAX_ACTIONS]; /* an analog action's place among the values */
    rp_field sections[RP_MAX_SECTIONS + 1];
    rp_field channels[RP_MAX_CHANNELS]; /* with offsets from the start of the block */
    rp_field input_fields[3];
    rp_field held_fields[RP_MAX_ACTIONS + 1];
    rp_field value_fields[RP_MAX_ACTIONS + 1];
} rp__layout;

typedef union rp__command_values {
    uint8_t bytes[RP_MAX_COMMAND_SIZE];
    uint32_t alignment;
} rp__command_values;

typedef struct rp__core {
    rp_world world;
    rp__layout *layout;
    rp__digest_plan *digest;
    rp__allocation *allocations;
    const rp_scene *loaded_scene;

    uint8_t *block;
    uint8_t *spare_block; /* the copy that a query reads */
    uint32_t *holds;      /* for each action, its presses less its releases */
    float *values;

    /* These last for one step. */
    rp_input input;
    uint32_t next_scene; /* RP_NOWHERE to stay */
    const rp_placement *entrance;
    uint32_t emitted;
    uint32_t published;
    rp_event *events;
    rp__command_values *replies; /* one for each call of the frame */
} rp__core;

/* The value of an analog action that has never been given one. */
#define RP_NO_VALUE (-1.0f)

static inline rp__core *rp__core_of(const rp_world *world)
{
    return (rp__core *)world;
}

/* Checks the game's tables and fills a zeroed layout, which must not move afterwards. */
bool rp__layout_make(rp__layout *layout, const rp_game *game, rp_error *error);

bool rp__commands_check(const rp_command *commands, uint32_t *count, rp_error *error);

/* The two halves of rp_world_step. */
bool rp__frame_check(const rp__core *core, const rp_frame *frame, rp_error *error);
void rp__core_step(rp__core *core, const rp_frame *frame);

/* The digest reads this many bytes beyond the state block, and ignores them. */
#define RP__DIGEST_SLACK 32

bool rp__digest_create(rp__core *core);
void rp__digest_touch_all(rp__core *core);

/* Points a world's state pointers into `block`. */
void rp__core_bind(rp__core *core, uint8_t *block);

/* A world with no caches that reads `block` as its state. */
void rp__core_view(const rp__core *core, uint8_t *block, rp__core *view);

/* Brings the caches in line with the state. */
void rp__core_load(rp__core *core);
void rp__core_rebuild(rp__core *core);

/* Spawns the entities of the scene that `run.scene` names. */
void rp__core_enter_scene(rp__core *core, const rp_placement *entrance);

#endif
