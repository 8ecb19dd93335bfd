/* Flow fields: a breadth-first search out from the goal that stops as soon as it has the cell that
 * was asked about, and goes on from there when asked about a farther one.
 *
 * By the time a cell has its distance, every nearer cell has too. Steering looks only at nearer
 * cells, so no answer depends on how far the search happens to have gone. */
#include "grid_internal.h"

/* What a cell holds before it has a distance. */
enum {
    FARTHEST = 60000,
    TOO_NARROW = UINT16_MAX - 2,
    UNREACHED_LANDING = UINT16_MAX - 1, /* a link ends here */
    UNREACHED = UINT16_MAX
};

enum {
    /* The same for every link, so links fall due in the order in which they are met. */
    LINK_COST = 16,
    /* A straight run is given up after looking at this many cells. */
    MOST_PROBES = 12,
    GROUP_CELLS = 16
};

/* A link as one gait takes it, seen from one of the two cells that it joins. */
typedef struct crossing {
    uint32_t cell, other;
    const rp_jump_link *link;
} crossing;

typedef struct due_cell {
    uint32_t cell;
    uint32_t distance;
} due_cell;

struct rp_flow {
    const rp_grid *grid;
    uint32_t clearance;
    uint32_t goal;

    uint16_t *distances;
    uint32_t *queue; /* the reached cells, nearest first */
    uint32_t head, tail;
    uint32_t frontier; /* the distance of the cells from head to tail */

    crossing *starts, *ends; /* each in the order of its cells */
    uint32_t crossing_count;
    due_cell *due; /* the starts of links whose ends have been reached */
    uint32_t due_head, due_tail;
};

size_t rp_flow_size(uint32_t cell_count)
{
    return sizeof(rp_flow) + RP_MAX_JUMP_LINKS * (2 * sizeof(crossing) + sizeof(due_cell)) +
           cell_count * (sizeof(uint32_t) + sizeof(uint16_t));
}

/* Links are baked in the order of their edges, so this insertion seldom moves far. */
static void insert(crossing *list, uint32_t count, crossing added)
{
    for (; count > 0 && list[count - 1].cell > added.cell; count--) {
        list[count] = list[count - 1];
    }
    list[count] = added;
}

/* The first place in a list that is not for an earlier cell. */
static uint32_t find(const crossing *list, uint32_t count, uint32_t cell)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (list[middle].cell < cell) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static void add_crossing(rp_flow *flow, const rp_jump_link *link)
{
    uint32_t start = rp__link_start(flow->grid, link, flow->clearance);
    uint32_t end = rp__link_end(flow->grid, link, flow->clearance);
    insert(flow->starts, flow->crossing_count, (crossing){start, end, link});
    insert(flow->ends, flow->crossing_count, (crossing){end, start, link});
    flow->crossing_count++;
    flow->distances[end] = UNREACHED_LANDING;
}

/* Takes whole groups of cells while it can, which compilers turn into vector instructions. */
static void fill_blank(uint16_t *restrict blank, const uint8_t *restrict clearances, size_t count,
                       uint32_t needed)
{
    const uint16_t least = (uint16_t)(needed < UINT16_MAX ? needed : UINT16_MAX);
    size_t cell = 0;
    for (; cell + GROUP_CELLS <= count; cell += GROUP_CELLS) {
        for (size_t i = 0; i < GROUP_CELLS; i++) {
            blank[cell + i] = clearances[cell + i] >= least ? UNREACHED : TOO_NARROW;
        }
    }
    for (; cell < count; cell++) {
        blank[cell] = clearances[cell] >= least ? UNREACHED : TOO_NARROW;
    }
}

rp_flow *rp_flow_start(void *memory, const rp_grid *grid, const rp_gait *gait)
{
    uint32_t count = grid->columns * grid->rows;
    rp_flow *flow = memory;
    *flow = (rp_flow){grid, rp__gait_clearance(gait), .goal = RP_NOWHERE};
    flow->starts = (crossing *)(flow + 1);
    flow->ends = flow->starts + grid->link_count;
    flow->due = (due_cell *)(flow->ends + grid->link_count);
    flow->queue = (uint32_t *)(flow->due + grid->link_count);
    flow->distances = (uint16_t *)(flow->queue + count);

    fill_blank(flow->distances, grid->clearance, count, flow->clearance);
    for (uint32_t index = 0; index < grid->link_count; index++) {
        if (rp_gait_can_take(gait, grid, &grid->links[index])) {
            add_crossing(flow, &grid->links[index]);
        }
    }
    return flow;
}

static void schedule_links_into(rp_flow *flow, uint32_t cell)
{
    uint32_t count = flow->crossing_count;
    for (uint32_t at = find(flow->ends, count, cell); at < count && flow->ends[at].cell == cell;
         at++) {
        flow->due[flow->due_tail++] = (due_cell){flow->ends[at].other, flow->frontier + LINK_COST};
    }
}

/* The end of the queue, kept apart from the field so that the compiler holds it in registers. */
typedef struct wave {
    uint16_t *distances;
    uint32_t *tail;
    uint16_t distance;
} wave;

static inline void reach(rp_flow *flow, wave *front, size_t cell)
{
    uint16_t before = front->distances[cell];
    if (before >= UNREACHED_LANDING) {
        front->distances[cell] = front->distance;
        *front->tail++ = (uint32_t)cell;
        if (before == UNREACHED_LANDING) {
            schedule_links_into(flow, (uint32_t)cell);
        }
    }
}

/* Reaches every cell that is one farther from the goal. */
static void advance(rp_flow *flow)
{
    size_t columns = flow->grid->columns;
    wave front = {flow->distances, flow->queue + flow->tail, (uint16_t)++flow->frontier};
    const uint32_t *end = front.tail;

    for (const uint32_t *head = flow->queue + flow->head; head < end; head++) {
        size_t cell = *head;
        reach(flow, &front, cell - columns);
        reach(flow, &front, cell - 1);
        reach(flow, &front, cell + 1);
        reach(flow, &front, cell + columns);
    }
    while (flow->due_head < flow->due_tail &&
           flow->due[flow->due_head].distance == front.distance) {
        reach(flow, &front, flow->due[flow->due_head++].cell);
    }
    flow->head = flow->tail;
    flow->tail = (uint32_t)(front.tail - flow->queue);
}

/* A search seldom reaches more than a small part of the grid, so only that part is put back. */
static void forget_search(rp_flow *flow)
{
    for (const uint32_t *cell = flow->queue; cell < flow->queue + flow->tail; cell++) {
        flow->distances[*cell] = UNREACHED;
    }
    for (uint32_t i = 0; i < flow->crossing_count; i++) {
        flow->distances[flow->ends[i].cell] = UNREACHED_LANDING;
    }
    flow->head = 0;
    flow->tail = 0;
    flow->frontier = 0;
    flow->due_head = 0;
    flow->due_tail = 0;
}

void rp_flow_aim(rp_flow *flow, uint32_t cell)
{
    if (cell == flow->goal) {
        return;
    }
    const rp_grid *grid = flow->grid;
    forget_search(flow);
    flow->goal = cell;

    uint32_t source = rp__grid_roomy_cell(grid, cell, flow->clearance);
    if (source != RP_NOWHERE) {
        reach(flow, &(wave){flow->distances, flow->queue, 0}, source);
        flow->tail = 1;
    }
}

/* Searches until a roomy cell has its distance, and says whether it does. */
static bool search_for(rp_flow *flow, uint32_t cell)
{
    while (flow->distances[cell] > FARTHEST && flow->frontier < FARTHEST &&
           (flow->head < flow->tail || flow->due_head < flow->due_tail)) {
        advance(flow);
    }
    return flow->distances[cell] <= FARTHEST;
}

uint32_t rp_flow_distance(rp_flow *flow, uint32_t cell)
{
    cell = rp__grid_roomy_cell(flow->grid, cell, flow->clearance);
    return cell != RP_NOWHERE && search_for(flow, cell) ? flow->distances[cell] : RP_NOWHERE;
}

/* The neighbour nearest the goal, or the cell itself if none is nearer. */
static uint32_t downhill(const rp_flow *flow, uint32_t cell)
{
    uint32_t best = cell;
    uint32_t least = flow->distances[cell];
    for (const cell_step *step = neighbours; step < neighbours + NEIGHBOURS; step++) {
        uint32_t next = cell_beside(flow->grid, cell, step->x, step->z);
        uint32_t distance = flow->distances[next];
        best = distance < least ? next : best;
        least = distance < least ? distance : least;
    }
    return best;
}

/* Strides along the line, each time as far as the clearance shows to be open floor. */
static bool has_straight_run(const rp_flow *flow, rp_vec3 at, rp_vec3 target)
{
    const rp_grid *grid = flow->grid;
    rp_vec3 line = rp_sub(target, at);
    float cells_left = rp_max(rp_abs(line.x), rp_abs(line.z)) / RP_CELL_SIZE;
    rp_vec3 one_cell = rp_scale(line, 1 / rp_max(cells_left, 1));

    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        uint32_t cell = cell_at(grid, at);
        if (cell == RP_NOWHERE || grid->clearance[cell] < flow->clearance) {
            return false;
        }
        if (cells_left <= (float)(grid->clearance[cell] - 1)) {
            return true;
        }
        float stride = (float)(grid->clearance[cell] - flow->clearance + 1);
        at = rp_add(at, rp_scale(one_cell, stride));
        cells_left -= stride;
    }
    return false;
}

/* A link from this cell that is on a shortest way, or NULL. */
static const rp_jump_link *link_from(const rp_flow *flow, uint32_t cell)
{
    uint32_t count = flow->grid->clearance[cell] == flow->clearance ? flow->crossing_count : 0;
    for (uint32_t at = find(flow->starts, count, cell); at < count && flow->starts[at].cell == cell;
         at++) {
        if (flow->distances[flow->starts[at].other] + LINK_COST == flow->distances[cell]) {
            return flow->starts[at].link;
        }
    }
    return NULL;
}

static rp_heading heading_over(const rp_grid *grid, const rp_jump_link *link, rp_vec3 feet)
{
    rp_vec3 along = rp_vec(link->x, 0, link->z);
    rp_vec3 last_cell = cell_centre(grid, link->from);
    float to_edge = rp_dot(rp_sub(last_cell, feet), along) + RP_CELL_SIZE / 2;
    return (rp_heading){along.x, along.z,
                        to_edge <= TAKE_OFF_WINDOW && rp__link_needs_jump(grid, link)};
}

/* The cell that holds up a body whose middle is over an edge, or RP_NOWHERE. */
static uint32_t foothold(const rp_flow *flow, rp_vec3 feet)
{
    /* That of the widest body with this clearance: gaits that differ in width share a field. */
    float half_width = ((float)flow->clearance - 0.5f) * RP_CELL_SIZE;
    uint32_t cell = RP_NOWHERE;
    for (const cell_step *step = neighbours; step < neighbours + NEIGHBOURS && cell == RP_NOWHERE;
         step++) {
        rp_vec3 out = rp_scale(rp_vec(step->x, 0, step->z), half_width);
        cell = cell_under(flow->grid, rp_add(feet, out));
    }
    return cell;
}

rp_heading rp_heading_towards(rp_vec3 from, rp_vec3 to)
{
    rp_vec3 direction = rp_normalize(rp_vec(to.x - from.x, 0, to.z - from.z));
    return (rp_heading){direction.x, direction.z, false};
}

static float leeway_at(const rp_flow *flow, uint32_t roomy_cell)
{
    return (float)(flow->grid->clearance[roomy_cell] - flow->clearance) * RP_CELL_SIZE;
}

rp_way rp_flow_steer(rp_flow *flow, rp_vec3 feet, rp_vec3 target, rp_heading *heading)
{
    const rp_grid *grid = flow->grid;
    uint32_t cell = cell_under(grid, feet);
    *heading = rp_heading_towards(feet, target);
    if (cell != RP_NOWHERE && has_straight_run(flow, feet, target)) {
        heading->leeway = leeway_at(flow, cell);
        return RP_WAY_FOUND;
    }
    cell = cell != RP_NOWHERE ? cell : foothold(flow, feet);
    if (cell == RP_NOWHERE) {
        return RP_WAY_OFF_GRID;
    }
    cell = rp__grid_roomy_cell(grid, cell, flow->clearance);
    if (cell == RP_NOWHERE || !search_for(flow, cell)) {
        return RP_WAY_NONE;
    }

    const rp_jump_link *link = link_from(flow, cell);
    if (link != NULL) {
        *heading = heading_over(grid, link, feet);
    } else if (flow->distances[cell] > 0) {
        /* Aiming two cells ahead keeps a body from weaving between their middles. */
        uint32_t ahead = downhill(flow, downhill(flow, cell));
        *heading = rp_heading_towards(feet, cell_centre(grid, ahead));
        heading->leeway = leeway_at(flow, cell);
    }
    return RP_WAY_FOUND;
}
