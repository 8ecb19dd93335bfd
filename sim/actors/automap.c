/* The automap: a flood over the navigation grid that sets a bit for each cell it reaches.
 *
 * The flood takes a strip of 64 cells of one row at a time, as the bits of a word. */
#include "runproof/automap.h"

#include "grid_internal.h"

#include <string.h>

enum {
    WORD_BITS = 32,
    STRIP_CELLS = 64,
    MOST_DOORS = 64, /* within one flood's radius */
    KEPT_SCENES = 8
};

/* A flood goes up onto a ledge this high, which the player can see over. */
#define HIGHEST_LEDGE 1.0f

typedef struct automap_state {
    uint32_t seen[RP_MAX_CELLS / WORD_BITS];
} automap_state;

/* The cells of a strip that can be entered from each side. They are worked out when a flood first
 * comes there. */
typedef struct strip_ways {
    const rp_scene *scene;
    uint32_t first_cell;
    uint64_t from_left, from_right, from_row_before, from_row_after;
} strip_ways;

/* A strip during one flood. */
typedef struct flooded_strip {
    uint64_t open;  /* cells that may be entered and have not been */
    uint64_t fresh; /* cells that have been entered, and from which the flood is yet to go on */
} flooded_strip;

typedef struct automap_cache {
    strip_ways *ways[KEPT_SCENES]; /* scenes share these by their indices */
    flooded_strip *strips;
    uint32_t *pending; /* the strips that have fresh cells */
} automap_cache;

typedef struct map_flood {
    const rp_grid *grid;
    uint32_t row_strips;
    strip_ways *ways;
    flooded_strip *strips;
    uint32_t *pending;
    uint32_t pending_count;
    uint32_t *seen;
    bool has_news;
} map_flood;

static const rp_field automap_fields[] = {RP_BITS(automap_state, seen, .cold = true), {0}};

static uint32_t row_strips_of(uint32_t columns)
{
    return columns / STRIP_CELLS + 1;
}

static bool create(rp_world *world, rp_error *error)
{
    automap_cache *cache = rp_world_part(world, &rp_automap_module)->cache;
    size_t strips = 0;
    for (uint32_t scene = 0; scene < world->level->scene_count; scene++) {
        rp_grid outline = rp__grid_outline(&world->level->scenes[scene]);
        size_t in_scene = (size_t)outline.rows * row_strips_of(outline.columns);
        strips = in_scene > strips ? in_scene : strips;
    }
    for (uint32_t scene = 0; scene < world->level->scene_count && scene < KEPT_SCENES; scene++) {
        cache->ways[scene] = rp_world_allocate(world, strips, sizeof(strip_ways));
        if (cache->ways[scene] == NULL) {
            return rp_fail_out_of_memory(error);
        }
    }
    cache->strips = rp_world_allocate(world, strips, sizeof *cache->strips);
    cache->pending = rp_world_allocate(world, strips, sizeof *cache->pending);
    return (cache->strips != NULL && cache->pending != NULL) || rp_fail_out_of_memory(error);
}

const rp_module rp_automap_module = {
    .name = "automap",
    .fields = automap_fields,
    .state_size = sizeof(automap_state),
    .per_scene = true,
    .cache_size = sizeof(automap_cache),
    .needs = {&rp_collision_module, &rp_navigation_module},
    .create = create,
};

/* ---- The flood ---- */

static inline uint64_t can_enter(const rp_cell *cell, const rp_cell *from)
{
    return cell->ceiling > from->floor && cell->floor <= from->floor + HIGHEST_LEDGE;
}

/* The rim has no floor, so a flood neither enters it nor looks beyond it. */
static void find_ways(const map_flood *flood, uint32_t strip)
{
    const rp_grid *grid = flood->grid;
    uint32_t first = strip % flood->row_strips * STRIP_CELLS;
    strip_ways ways = {grid->scene, strip / flood->row_strips * grid->columns + first};
    for (uint32_t bit = 0; bit < STRIP_CELLS && first + bit < grid->columns; bit++) {
        const rp_cell *cell = &grid->cells[ways.first_cell + bit];
        if (cell->floor != RP_NO_HEIGHT) {
            ways.from_left |= can_enter(cell, cell - 1) << bit;
            ways.from_right |= can_enter(cell, cell + 1) << bit;
            ways.from_row_before |= can_enter(cell, cell - grid->columns) << bit;
            ways.from_row_after |= can_enter(cell, cell + grid->columns) << bit;
        }
    }
    flood->ways[strip] = ways;
}

static inline const strip_ways *ways_of(const map_flood *flood, uint32_t strip)
{
    if (flood->ways[strip].scene != flood->grid->scene) {
        find_ways(flood, strip);
    }
    return &flood->ways[strip];
}

static inline void enter(map_flood *flood, uint32_t strip, uint64_t cells)
{
    flooded_strip *entered = &flood->strips[strip];
    if (cells != 0 && entered->fresh == 0) {
        flood->pending[flood->pending_count++] = strip;
    }
    entered->fresh |= cells;
    entered->open &= ~cells;
}

/* Adds all that `cells` lead to within their strip. Each round doubles the distance covered. */
static inline uint64_t run_sideways(uint64_t cells, uint64_t from_left, uint64_t from_right)
{
    if (((cells << 1 & from_left) | (cells >> 1 & from_right)) == 0) {
        return cells;
    }
    for (uint32_t distance = 1; distance < STRIP_CELLS; distance *= 2) {
        cells |= (cells << distance & from_left) | (cells >> distance & from_right);
        from_left &= from_left << distance;
        from_right &= from_right >> distance;
    }
    return cells;
}

static inline void mark_seen(map_flood *flood, uint32_t first, uint64_t cells)
{
    uint32_t *word = &flood->seen[first / WORD_BITS];
    for (uint32_t shift = first % WORD_BITS; cells != 0; word++, shift = 0) {
        uint32_t bits = (uint32_t)(cells << shift);
        flood->has_news |= (bits & ~*word) != 0;
        *word |= bits;
        cells >>= WORD_BITS - shift;
    }
}

static inline void go_on_from(map_flood *flood, uint32_t strip)
{
    flooded_strip *strips = flood->strips;
    const strip_ways *ways = ways_of(flood, strip);
    uint64_t open = strips[strip].open;
    uint64_t cells =
        run_sideways(strips[strip].fresh, ways->from_left & open, ways->from_right & open);
    strips[strip] = (flooded_strip){open & ~cells};
    mark_seen(flood, ways->first_cell, cells);

    uint64_t reached = cells << (STRIP_CELLS - 1) & strips[strip - 1].open;
    if (reached != 0) {
        enter(flood, strip - 1, reached & ways_of(flood, strip - 1)->from_right);
    }
    reached = cells >> (STRIP_CELLS - 1) & strips[strip + 1].open;
    if (reached != 0) {
        enter(flood, strip + 1, reached & ways_of(flood, strip + 1)->from_left);
    }
    uint32_t before = strip - flood->row_strips;
    reached = cells & strips[before].open;
    if (reached != 0) {
        enter(flood, before, reached & ways_of(flood, before)->from_row_after);
    }
    uint32_t after = strip + flood->row_strips;
    reached = cells & strips[after].open;
    if (reached != 0) {
        enter(flood, after, reached & ways_of(flood, after)->from_row_before);
    }
}

static flooded_strip *strip_at(const map_flood *flood, uint32_t column, uint32_t row)
{
    return &flood->strips[row * flood->row_strips + column / STRIP_CELLS];
}

static uint64_t bit_at(uint32_t column)
{
    return (uint64_t)1 << column % STRIP_CELLS;
}

static bool is_open(const map_flood *flood, uint32_t cell)
{
    uint32_t column = cell % flood->grid->columns;
    return (strip_at(flood, column, cell / flood->grid->columns)->open & bit_at(column)) != 0;
}

/* Marks a cell as seen, whether or not it is open, and all open ones that it leads to. */
static void spread_from(map_flood *flood, uint32_t cell)
{
    uint32_t column = cell % flood->grid->columns;
    const flooded_strip *start = strip_at(flood, column, cell / flood->grid->columns);
    enter(flood, (uint32_t)(start - flood->strips), bit_at(column));
    while (flood->pending_count > 0) {
        go_on_from(flood, flood->pending[--flood->pending_count]);
    }
}

/* ---- Where it may go ---- */

static inline void open_cells(const map_flood *flood, cell_range columns, uint32_t row)
{
    uint32_t first = (uint32_t)columns.first;
    uint32_t last = (uint32_t)columns.last;
    uint64_t cells = ~(bit_at(first) - 1);
    flooded_strip *strip = strip_at(flood, first, row);
    for (; strip < strip_at(flood, last, row); strip++) {
        strip->open = cells;
        cells = UINT64_MAX;
    }
    strip->open = cells & (2 * bit_at(last) - 1);
}

/* Closes every cell but those in a disc around one. A flood only looks one row beyond it. */
static void open_disc(const map_flood *flood, uint32_t middle, float radius)
{
    const rp_grid *grid = flood->grid;
    rp_vec3 centre = cell_centre(grid, middle);
    cell_range rows = rp__grid_rows(grid, centre.z - radius, centre.z + radius);
    memset(strip_at(flood, 0, (uint32_t)rows.first - 1), 0,
           (size_t)(rows.last - rows.first + 3) * flood->row_strips * sizeof(flooded_strip));

    int32_t row = (int32_t)(middle / grid->columns);
    for (int32_t away = 0; row - away >= rows.first || row + away <= rows.last; away++) {
        float z = (float)away * RP_CELL_SIZE;
        float half = sqrtf(rp_max(radius * radius - z * z, 0));
        cell_range columns = rp__grid_columns(grid, centre.x - half, centre.x + half);
        if (row - away >= rows.first) {
            open_cells(flood, columns, (uint32_t)(row - away));
        }
        if (row + away <= rows.last) {
            open_cells(flood, columns, (uint32_t)(row + away));
        }
    }
}

/* Closes the cells in which a box leaves no room to pass. */
static void close_under(const map_flood *flood, rp_box box)
{
    const rp_grid *grid = flood->grid;
    cell_range columns = rp__grid_columns(grid, box.min.x, box.max.x);
    cell_range rows = rp__grid_rows(grid, box.min.z, box.max.z);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        for (int32_t column = columns.first; column <= columns.last; column++) {
            float eye = grid->cells[cell_beside(grid, 0, column, row)].floor + HIGHEST_LEDGE;
            if (box.min.y <= eye && box.max.y > eye) {
                strip_at(flood, (uint32_t)column, (uint32_t)row)->open &= ~bit_at((uint32_t)column);
            }
        }
    }
}

/* ---- Revealing ---- */

/* Returns the cell to start from, or RP_NOWHERE if there is no floor below the feet. */
static uint32_t begin_flood(const rp_world *world, rp_vec3 feet, map_flood *flood)
{
    const rp_grid *grid = rp_navigation_grid(world);
    uint32_t cell = grid != NULL ? rp_grid_cell_at(grid, feet) : RP_NOWHERE;
    if (cell == RP_NOWHERE || grid->cells[cell].floor > feet.y + HIGHEST_LEDGE) {
        return RP_NOWHERE;
    }
    const rp_part *part = rp_world_part(world, &rp_automap_module);
    const automap_cache *cache = part->cache;
    automap_state *state = part->state;
    *flood = (map_flood){.grid = grid,
                         .row_strips = row_strips_of(grid->columns),
                         .ways = cache->ways[(world->scene - world->level->scenes) % KEPT_SCENES],
                         .strips = cache->strips,
                         .pending = cache->pending,
                         .seen = state->seen};
    return cell;
}

static void end_flood(rp_world *world, const map_flood *flood)
{
    if (flood->has_news) {
        rp_world_touch(world, flood->seen);
    }
}

void rp_automap_reveal(rp_world *world, rp_vec3 feet, float radius)
{
    map_flood flood;
    uint32_t start = begin_flood(world, feet, &flood);
    if (start == RP_NOWHERE) {
        return;
    }
    radius = rp_clamp(radius, RP_CELL_SIZE, RP_LEVEL_EXTENT);
    open_disc(&flood, start, radius);

    rp_collider doors[MOST_DOORS];
    rp_box around = rp_box_around(feet, rp_vec(radius, radius + HIGHEST_LEDGE, radius));
    uint32_t count =
        rp_collision_overlaps(world, around, (rp_filter){RP_LAYER_WORLD}, doors, MOST_DOORS);
    for (uint32_t index = 0; index < count; index++) {
        close_under(&flood, doors[index].box);
    }
    spread_from(&flood, start);
    end_flood(world, &flood);
}

/* Returns whether any link led to new ground. */
static bool follow_links(map_flood *flood)
{
    const rp_grid *grid = flood->grid;
    bool has_crossed = false;
    for (const rp_jump_link *link = grid->links; link < grid->links + grid->link_count; link++) {
        if (!is_open(flood, link->from) && is_open(flood, link->to)) {
            spread_from(flood, link->to);
            has_crossed = true;
        }
    }
    return has_crossed;
}

void rp_automap_reveal_all(rp_world *world, rp_vec3 feet)
{
    map_flood flood;
    uint32_t start = begin_flood(world, feet, &flood);
    if (start == RP_NOWHERE) {
        return;
    }
    for (uint32_t strip = 0; strip < flood.grid->rows * flood.row_strips; strip++) {
        flood.strips[strip] = (flooded_strip){UINT64_MAX};
    }
    spread_from(&flood, start);
    while (follow_links(&flood)) {
    }
    end_flood(world, &flood);
}

bool rp_automap_is_seen(const rp_world *world, uint32_t cell)
{
    const automap_state *state = rp_world_part(world, &rp_automap_module)->state;
    return cell < RP_MAX_CELLS && (state->seen[cell / WORD_BITS] >> (cell % WORD_BITS) & 1) != 0;
}
