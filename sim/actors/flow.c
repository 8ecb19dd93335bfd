/* Flow fields: a breadth-first search out from the goal that stops as soon as it has the cell that
 * was asked about, and goes on from there when asked about a farther one.
 *
 * By the time a cell has its distance, every nearer cell has too. Steering looks only at nearer
 * cells, so no answer depends on how far the search happens to have gone.
 *
 * Over open floor the search only runs straight on along a row. The cells to either side of such a
 * run are reached as soon by the runs beside it, so it need not look at them. */
#include "grid_internal.h"

/* A cell holds its distance plus the search's base, or one of these. Each search's base is above
 * all that the earlier ones wrote, so that what they left reads as unreached and need not be
 * cleared. */
enum {
    UNREACHED_LANDING = 0, /* a link ends here */
    UNREACHED = 1,
    FIRST_BASE = 2,
    FARTHEST = 60000,
    TOO_NARROW = UINT16_MAX,
    LAST_BASE = TOO_NARROW - FARTHEST - 1
};

enum {
    /* The same for every link, so links fall due in the order in which they are met. */
    LINK_COST = 16,
    /* A straight run is given up after looking at this many cells. */
    MOST_PROBES = 12,
    GROUP_CELLS = 16,
    MOST_RUNS = 512 /* each way; beyond that, a cell is taken as a fork */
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

/* The runs that go one way along their rows. Each is noted as the cell where it would have been at
 * distance 0, so going on changes nothing here. */
typedef struct run_list {
    uint32_t count;
    int32_t origins[MOST_RUNS];
} run_list;

struct rp_flow {
    const rp_grid *grid;
    uint32_t clearance;
    uint32_t goal;

    uint16_t *marks; /* by cell */
    uint32_t base;
    uint32_t frontier; /* the distance of the runs, and of the forks from head to tail */
    run_list leftwards, rightwards;
    int32_t *forks; /* the cells to go every way from, nearest first */
    uint32_t head, tail;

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
    *flow = (rp_flow){grid, rp__gait_clearance(gait), .goal = RP_NOWHERE, .base = FIRST_BASE};
    flow->starts = (crossing *)(flow + 1);
    flow->ends = flow->starts + grid->link_count;
    flow->due = (due_cell *)(flow->ends + grid->link_count);
    flow->forks = (int32_t *)(flow->due + grid->link_count);
    flow->marks = (uint16_t *)(flow->forks + count);

    fill_blank(flow->marks, grid->clearance, count, flow->clearance);
    for (uint32_t index = 0; index < grid->link_count; index++) {
        if (rp_gait_can_take(gait, grid, &grid->links[index])) {
            add_crossing(flow, &grid->links[index]);
        }
    }
    return flow;
}

/* Above FARTHEST for a cell that the search has not reached. */
static inline uint32_t distance_of(const rp_flow *flow, uint32_t cell)
{
    return (uint16_t)(flow->marks[cell] - flow->base);
}

static void schedule_links_into(rp_flow *flow, uint32_t cell)
{
    uint32_t count = flow->crossing_count;
    for (uint32_t at = find(flow->ends, count, cell); at < count && flow->ends[at].cell == cell;
         at++) {
        flow->due[flow->due_tail++] = (due_cell){flow->ends[at].other, flow->frontier + LINK_COST};
    }
}

/* What reaching a cell needs, kept apart from the field so that the compiler holds it in registers.
 */
typedef struct wave {
    uint16_t *marks;
    const uint8_t *clearances;
    int32_t *tail;
    uint32_t clearance;
    uint16_t base;
    uint16_t mark;
} wave;

static inline wave wave_of(const rp_flow *flow)
{
    return (wave){flow->marks,     flow->grid->clearance, flow->forks + flow->tail,
                  flow->clearance, (uint16_t)flow->base,  (uint16_t)(flow->base + flow->frontier)};
}

/* Gives a cell its distance. Returns false if it has one, or is too narrow. */
static inline bool reach(rp_flow *flow, const wave *front, ptrdiff_t cell)
{
    uint16_t before = front->marks[cell];
    if (before >= front->base) {
        return false;
    }
    front->marks[cell] = front->mark;
    if (before == UNREACHED_LANDING) {
        schedule_links_into(flow, (uint32_t)cell);
    }
    return true;
}

/* A cell with clearance to spare has nothing but roomy cells around it. */
static inline bool is_open(const wave *front, ptrdiff_t cell)
{
    return front->clearances[cell] > front->clearance;
}

static inline void fork_at(rp_flow *flow, wave *front, int32_t cell)
{
    if (reach(flow, front, cell)) {
        *front->tail++ = cell;
    }
}

/* `gone` is the frontier's distance, negated for runs that go leftwards. */
static inline void go_on(rp_flow *flow, wave *front, run_list *runs, ptrdiff_t gone)
{
    for (int32_t *origin = runs->origins + runs->count; origin > runs->origins;) {
        ptrdiff_t cell = *--origin + gone;
        if (reach(flow, front, cell)) {
            if (is_open(front, cell)) {
                continue;
            }
            *front->tail++ = (int32_t)cell;
        }
        *origin = runs->origins[--runs->count];
    }
}

static inline void start_run(rp_flow *flow, wave *front, run_list *runs, int32_t gone, int32_t cell)
{
    if (!reach(flow, front, cell)) {
        return;
    }
    if (is_open(front, cell) && runs->count < MOST_RUNS) {
        runs->origins[runs->count++] = cell - gone;
    } else {
        *front->tail++ = cell;
    }
}

/* Reaches every cell that is one farther from the goal. Rows go first, as their runs cost least. */
static void advance(rp_flow *flow)
{
    const int32_t columns = (int32_t)flow->grid->columns;
    const int32_t distance = (int32_t)++flow->frontier;
    wave front = wave_of(flow);
    const int32_t *head = flow->forks + flow->head;
    const int32_t *end = front.tail;

    go_on(flow, &front, &flow->leftwards, -distance);
    go_on(flow, &front, &flow->rightwards, distance);
    for (const int32_t *fork = head; fork < end; fork++) {
        start_run(flow, &front, &flow->leftwards, -distance, *fork - 1);
        start_run(flow, &front, &flow->rightwards, distance, *fork + 1);
    }
    for (const int32_t *fork = head; fork < end; fork++) {
        fork_at(flow, &front, *fork - columns);
        fork_at(flow, &front, *fork + columns);
    }
    while (flow->due_head < flow->due_tail &&
           flow->due[flow->due_head].distance == flow->frontier) {
        fork_at(flow, &front, (int32_t)flow->due[flow->due_head++].cell);
    }
    flow->head = flow->tail;
    flow->tail = (uint32_t)(front.tail - flow->forks);
}

static bool can_advance(const rp_flow *flow)
{
    bool has_runs = flow->leftwards.count > 0 || flow->rightwards.count > 0;
    return flow->frontier < FARTHEST &&
           (has_runs || flow->head < flow->tail || flow->due_head < flow->due_tail);
}

static void forget_search(rp_flow *flow)
{
    const rp_grid *grid = flow->grid;
    size_t count = (size_t)grid->columns * grid->rows;
    flow->base += flow->frontier + 1;
    if (flow->base > LAST_BASE) {
        fill_blank(flow->marks, grid->clearance, count, flow->clearance);
        flow->base = FIRST_BASE;
    }
    for (uint32_t i = 0; i < flow->crossing_count; i++) {
        flow->marks[flow->ends[i].cell] = UNREACHED_LANDING;
    }
    flow->leftwards.count = 0;
    flow->rightwards.count = 0;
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
        wave front = wave_of(flow);
        fork_at(flow, &front, (int32_t)source);
        flow->tail = 1;
    }
}

/* Searches until a roomy cell has its distance, and says whether it does. */
static bool search_for(rp_flow *flow, uint32_t cell)
{
    while (distance_of(flow, cell) > FARTHEST && can_advance(flow)) {
        advance(flow);
    }
    return distance_of(flow, cell) <= FARTHEST;
}

uint32_t rp_flow_distance(rp_flow *flow, uint32_t cell)
{
    cell = rp__grid_roomy_cell(flow->grid, cell, flow->clearance);
    return cell != RP_NOWHERE && search_for(flow, cell) ? distance_of(flow, cell) : RP_NOWHERE;
}

/* The neighbour nearest the goal, or the cell itself if none is nearer. */
static uint32_t downhill(const rp_flow *flow, uint32_t cell)
{
    uint32_t best = cell;
    uint32_t least = distance_of(flow, cell);
    for (const cell_step *step = neighbours; step < neighbours + NEIGHBOURS; step++) {
        uint32_t next = cell_beside(flow->grid, cell, step->x, step->z);
        uint32_t distance = distance_of(flow, next);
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
        if (distance_of(flow, flow->starts[at].other) + LINK_COST == distance_of(flow, cell)) {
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
    } else if (distance_of(flow, cell) > 0) {
        /* Aiming two cells ahead keeps a body from weaving between their middles. */
        uint32_t ahead = downhill(flow, downhill(flow, cell));
        *heading = rp_heading_towards(feet, cell_centre(grid, ahead));
        heading->leeway = leeway_at(flow, cell);
    }
    return RP_WAY_FOUND;
}
