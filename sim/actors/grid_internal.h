/* What the parts of navigation share. */
#ifndef SIM_ACTORS_GRID_INTERNAL_H
#define SIM_ACTORS_GRID_INTERNAL_H

#include "runproof/grid.h"

enum {
    SIDES = 4,
    NEIGHBOURS = 8
};

/* A body jumps once it is this near the edge. */
#define TAKE_OFF_WINDOW 0.35f

/* A box on a slope or a stair stands this far from the floor under its middle. */
#define FLOOR_TOLERANCE 0.75f

typedef struct cell_step {
    int8_t x, z;
} cell_step;

/* The sides first, then the corners. A grid has a rim with no floor, so a cell with a floor has all
 * eight. */
static const cell_step neighbours[NEIGHBOURS] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                                 {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

static inline uint32_t cell_beside(const rp_grid *grid, uint32_t cell, int32_t x, int32_t z)
{
    return (uint32_t)((int32_t)cell + z * (int32_t)grid->columns + x);
}

/* The public functions of the same names, inline for the loops of steering. */
static inline uint32_t cell_at(const rp_grid *grid, rp_vec3 point)
{
    float column = (point.x - grid->min_x) * (1 / RP_CELL_SIZE);
    float row = (point.z - grid->min_z) * (1 / RP_CELL_SIZE);
    if (column >= 0 && column < (float)grid->columns && row >= 0 && row < (float)grid->rows) {
        return (uint32_t)(int32_t)row * grid->columns + (uint32_t)(int32_t)column;
    }
    return RP_NOWHERE;
}

static inline uint32_t cell_under(const rp_grid *grid, rp_vec3 feet)
{
    uint32_t cell = cell_at(grid, feet);
    bool on_floor =
        cell != RP_NOWHERE && rp_abs(grid->cells[cell].floor - feet.y) <= FLOOR_TOLERANCE;
    return on_floor ? cell : RP_NOWHERE;
}

static inline rp_vec3 cell_centre(const rp_grid *grid, uint32_t cell)
{
    uint32_t column = cell % grid->columns;
    uint32_t row = cell / grid->columns;
    return rp_vec(grid->min_x + ((float)column + 0.5f) * RP_CELL_SIZE, grid->cells[cell].floor,
                  grid->min_z + ((float)row + 0.5f) * RP_CELL_SIZE);
}

/* Columns or rows from `first` to `last`; empty if the first is greater. */
typedef struct cell_range {
    int32_t first, last;
} cell_range;

/* The cells, rim excepted, that an interval reaches into. */
cell_range rp__grid_columns(const rp_grid *grid, float low, float high);
cell_range rp__grid_rows(const rp_grid *grid, float low, float high);

/* A grid with its extent and nothing else; with no cells if it would have too many. */
rp_grid rp__grid_outline(const rp_scene *scene);

/* The most cells that any of a level's scenes has. */
uint32_t rp__grid_largest(const rp_level *level);

/* Fills in the floors and ceilings. */
void rp__grid_rasterise(rp_grid *grid);

void rp__grid_link(rp_grid *grid, const rp_gait *gaits);

/* The clearance that a body needs. It is at least 2, so a cell that has it is joined to all its
 * neighbours. */
uint32_t rp__gait_clearance(const rp_gait *gait);

/* Where a body stands clear of the edge before a link, and after it. */
uint32_t rp__link_start(const rp_grid *grid, const rp_jump_link *link, uint32_t clearance);
uint32_t rp__link_end(const rp_grid *grid, const rp_jump_link *link, uint32_t clearance);

/* False for a drop. */
bool rp__link_needs_jump(const rp_grid *grid, const rp_jump_link *link);

/* The cell with this clearance that is reached by backing away from walls, or RP_NOWHERE. */
uint32_t rp__grid_roomy_cell(const rp_grid *grid, uint32_t cell, uint32_t clearance);

#endif
