/* The navigation grid and its flow fields, as plain objects in memory that the caller owns. Games
 * use them through runproof/navigation.h; bots and tools use them directly.
 *
 * A grid is baked from a scene's brushes and triangles, so it knows no doors and no breaches. A
 * cell holds one floor: the lowest with room to stand on it. */
#ifndef RUNPROOF_GRID_H
#define RUNPROOF_GRID_H

#include "runproof/body.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RP_CELL_SIZE 0.25f

/* The floor of a cell that has none, and the ceiling under an open sky. */
#define RP_NO_HEIGHT 1e9f

enum {
    RP_MAX_CELLS = 1 << 18, /* about 128 m square */
    RP_MAX_JUMP_LINKS = 4096
};

/* How one kind of body gets about. Lists of gaits end with {0}. */
typedef struct rp_gait {
    const rp_body_tuning *body; /* its width, height, step, jump speed and gravity */
    float run_speed;
} rp_gait;

typedef struct rp_cell {
    float floor, ceiling;
} rp_cell;

/* A jump or a drop along one axis, from the last cell of one floor to the first of another. */
typedef struct rp_jump_link {
    uint32_t from, to;
    int8_t x, z;    /* its direction */
    uint8_t length; /* in cells; 1 if the floors touch */
    uint8_t room;   /* the least clearance on the way */
    float ceiling;  /* the lowest on the way */
} rp_jump_link;

typedef struct rp_grid {
    const rp_scene *scene;
    float min_x, min_z;     /* the corner of cell 0 */
    uint32_t columns, rows; /* along X and Z; a cell's index is row * columns + column */
    float step_height;      /* neighbours whose floors differ by more are not joined */
    float headroom;
    rp_cell *cells;
    /* In cells to the nearest wall or ledge: 1 beside one, and 0 where there is no floor. */
    uint8_t *clearance;
    rp_jump_link *links; /* those that at least one gait can take */
    uint32_t link_count;
    bool links_left_out;
} rp_grid;

/* The cells of a scene's grid: 0 if it would have more than RP_MAX_CELLS. */
RP_API uint32_t rp_grid_cell_count(const rp_scene *scene);

/* Bakes into rp_grid_size bytes of `memory` and returns that. */
RP_API size_t rp_grid_size(uint32_t cell_count);
RP_API const rp_grid *rp_grid_bake(void *memory, const rp_scene *scene, const rp_gait *gaits);

/* The cell in line with a point, whatever its height, or RP_NOWHERE. */
RP_API uint32_t rp_grid_cell_at(const rp_grid *grid, rp_vec3 point);

/* The same if the point is on that cell's floor, give or take a stair. */
RP_API uint32_t rp_grid_cell_under(const rp_grid *grid, rp_vec3 feet);

/* The middle of a cell's floor. */
RP_API rp_vec3 rp_grid_cell_centre(const rp_grid *grid, uint32_t cell);

/* Whether the body is slim enough for the link, and fast and springy enough. */
RP_API bool rp_gait_can_take(const rp_gait *gait, const rp_grid *grid, const rp_jump_link *link);

/* The way to one goal from every cell, for any number of bodies with one gait. It is worked out
 * only as far as it is asked about, which changes no answer. */
typedef struct rp_flow rp_flow;

typedef enum rp_way {
    RP_WAY_FOUND,
    RP_WAY_NONE,
    RP_WAY_OFF_GRID
} rp_way;

typedef struct rp_heading {
    float x, z; /* of length 1, or 0 on arrival */
    bool jump;
    float leeway; /* metres that it may be followed before any wall or ledge can matter */
} rp_heading;

/* Makes a field with no goal in rp_flow_size bytes of `memory` and returns that. */
RP_API size_t rp_flow_size(uint32_t cell_count);
RP_API rp_flow *rp_flow_start(void *memory, const rp_grid *grid, const rp_gait *gait);

/* Sets the goal, which costs nothing if it is the same cell. One outside the grid is no goal. */
RP_API void rp_flow_aim(rp_flow *flow, uint32_t cell);

/* In cells walked, or RP_NOWHERE if no way leads from here. */
RP_API uint32_t rp_flow_distance(rp_flow *flow, uint32_t cell);

/* Where to run next for `target`, a point at or near the goal: straight at it if nothing is in the
 * way, and otherwise down the field. Ask again within 0.3 m or the leeway, and keep the heading in
 * the air. It points straight at the target if no way is found. */
RP_API rp_way rp_flow_steer(rp_flow *flow, rp_vec3 feet, rp_vec3 target, rp_heading *heading);

/* Straight from one point to another, seen from above. */
RP_API rp_heading rp_heading_towards(rp_vec3 from, rp_vec3 to);

#ifdef __cplusplus
}
#endif

#endif
