/* The navigation grid: its extent, its clearances, and finding a cell. */
#include "grid_internal.h"

static void include_point(rp_box *bounds, rp_vec3 point)
{
    bounds->min = rp_vec(rp_min(bounds->min.x, point.x), 0, rp_min(bounds->min.z, point.z));
    bounds->max = rp_vec(rp_max(bounds->max.x, point.x), 0, rp_max(bounds->max.z, point.z));
}

/* Cells lie on multiples of their size. */
rp_grid rp__grid_outline(const rp_scene *scene)
{
    rp_grid grid = {.scene = scene};
    rp_box bounds = {{RP_NO_HEIGHT, 0, RP_NO_HEIGHT}, {-RP_NO_HEIGHT, 0, -RP_NO_HEIGHT}};
    for (uint32_t index = 0; index < scene->brush_count; index++) {
        include_point(&bounds, scene->brushes[index].box.min);
        include_point(&bounds, scene->brushes[index].box.max);
    }
    for (uint32_t index = 0; index < scene->triangle_count; index++) {
        include_point(&bounds, scene->triangles[index].a);
        include_point(&bounds, scene->triangles[index].b);
        include_point(&bounds, scene->triangles[index].c);
    }
    if (bounds.min.x > bounds.max.x) {
        return grid;
    }

    int32_t first_column = rp_floor(bounds.min.x / RP_CELL_SIZE) - 1;
    int32_t first_row = rp_floor(bounds.min.z / RP_CELL_SIZE) - 1;
    uint32_t columns = (uint32_t)(rp_floor(bounds.max.x / RP_CELL_SIZE) + 2 - first_column);
    uint32_t rows = (uint32_t)(rp_floor(bounds.max.z / RP_CELL_SIZE) + 2 - first_row);
    if ((uint64_t)columns * rows <= RP_MAX_CELLS) {
        grid.min_x = (float)first_column * RP_CELL_SIZE;
        grid.min_z = (float)first_row * RP_CELL_SIZE;
        grid.columns = columns;
        grid.rows = rows;
    }
    return grid;
}

uint32_t rp_grid_cell_count(const rp_scene *scene)
{
    rp_grid grid = rp__grid_outline(scene);
    return grid.columns * grid.rows;
}

uint32_t rp__grid_largest(const rp_level *level)
{
    uint32_t largest = 0;
    for (uint32_t index = 0; index < level->scene_count; index++) {
        uint32_t count = rp_grid_cell_count(&level->scenes[index]);
        largest = count > largest ? count : largest;
    }
    return largest;
}

static cell_range range_of(float origin, uint32_t count, float low, float high)
{
    int32_t first = rp_floor((low - origin) / RP_CELL_SIZE);
    int32_t last = -rp_floor((origin - high) / RP_CELL_SIZE) - 1;
    int32_t limit = (int32_t)count - 2;

    /* A wall with no thickness, right on the line between two cells, still takes one. */
    last = last < first ? first : last;
    return (cell_range){first < 1 ? 1 : first, last > limit ? limit : last};
}

cell_range rp__grid_columns(const rp_grid *grid, float low, float high)
{
    return range_of(grid->min_x, grid->columns, low, high);
}

cell_range rp__grid_rows(const rp_grid *grid, float low, float high)
{
    return range_of(grid->min_z, grid->rows, low, high);
}

static bool is_joined_all_round(const rp_grid *grid, uint32_t cell)
{
    const rp_cell *row = &grid->cells[cell - grid->columns];
    float floor = grid->cells[cell].floor;
    float low = floor;
    float high = floor;
    for (int rows = 0; rows < 3; rows++, row += grid->columns) {
        low = rp_min(rp_min(low, row[-1].floor), rp_min(row[0].floor, row[1].floor));
        high = rp_max(rp_max(high, row[-1].floor), rp_max(row[0].floor, row[1].floor));
    }
    return floor - low <= grid->step_height && high - floor <= grid->step_height;
}

static uint8_t least(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

/* Lowers a cell's clearance to one more than that of the four neighbours a sweep has passed. */
static void relax(uint8_t *cell, int32_t back, int32_t columns)
{
    if (*cell > 1) {
        const uint8_t *row = cell + back * columns;
        uint8_t nearest = least(least(cell[back], row[0]), least(row[-1], row[1]));
        *cell = nearest < *cell ? (uint8_t)(nearest + 1) : *cell;
    }
}

/* The chessboard distance, since bodies are boxes: one sweep forwards and one back. */
static void measure_clearance(rp_grid *grid)
{
    uint32_t count = grid->columns * grid->rows;
    for (uint32_t cell = 0; cell < count; cell++) {
        grid->clearance[cell] = 0;
        if (grid->cells[cell].floor < RP_NO_HEIGHT) {
            grid->clearance[cell] = is_joined_all_round(grid, cell) ? UINT8_MAX : 1;
            relax(&grid->clearance[cell], -1, (int32_t)grid->columns);
        }
    }
    for (uint32_t cell = count; cell-- > 0;) {
        relax(&grid->clearance[cell], 1, (int32_t)grid->columns);
    }
}

size_t rp_grid_size(uint32_t cell_count)
{
    return sizeof(rp_grid) + cell_count * (sizeof(rp_cell) + sizeof(uint8_t)) +
           RP_MAX_JUMP_LINKS * sizeof(rp_jump_link);
}

const rp_grid *rp_grid_bake(void *memory, const rp_scene *scene, const rp_gait *gaits)
{
    rp_grid *grid = memory;
    *grid = rp__grid_outline(scene);
    grid->links = (rp_jump_link *)(grid + 1);
    grid->cells = (rp_cell *)(grid->links + RP_MAX_JUMP_LINKS);
    grid->clearance = (uint8_t *)(grid->cells + grid->columns * grid->rows);

    /* Every body can walk wherever two cells are joined. */
    grid->step_height = RP_LEVEL_EXTENT;
    for (const rp_gait *gait = gaits; gait->body != NULL; gait++) {
        grid->step_height = rp_min(grid->step_height, gait->body->step_height + RP_SKIN);
        grid->headroom = rp_max(grid->headroom, 2 * gait->body->half.y - RP_SKIN);
    }

    rp__grid_rasterise(grid);
    measure_clearance(grid);
    rp__grid_link(grid, gaits);
    return grid;
}

uint32_t rp_grid_cell_at(const rp_grid *grid, rp_vec3 point)
{
    return cell_at(grid, point);
}

uint32_t rp_grid_cell_under(const rp_grid *grid, rp_vec3 feet)
{
    return cell_under(grid, feet);
}

rp_vec3 rp_grid_cell_centre(const rp_grid *grid, uint32_t cell)
{
    return cell_centre(grid, cell);
}

uint32_t rp__grid_roomy_cell(const rp_grid *grid, uint32_t cell, uint32_t clearance)
{
    if (cell >= grid->columns * grid->rows || grid->clearance[cell] == 0) {
        return RP_NOWHERE;
    }
    while (grid->clearance[cell] < clearance) {
        uint32_t best = cell;
        for (const cell_step *step = neighbours; step < neighbours + NEIGHBOURS; step++) {
            uint32_t next = cell_beside(grid, cell, step->x, step->z);
            best = grid->clearance[next] > grid->clearance[best] ? next : best;
        }
        if (best == cell) {
            return RP_NOWHERE;
        }
        cell = best;
    }
    return cell;
}
