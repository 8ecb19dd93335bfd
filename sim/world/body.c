/* The character body. A step moves it with the movers, then sideways, then up or down: two plain
 * sweeps on open ground. */
#include "runproof/body.h"

#include "space.h"

enum {
    MAX_SLIDES = 5,
    MAX_PUSHES = 4
};

/* Enough to be on a stair or through a one-way platform, rather than touching it. */
#define PAST_THE_SKIN (2 * RP_SKIN)

/* Two walls whose normals agree this well are one. */
#define SAME_WALL 0.9999f

/* A body during its step. */
typedef struct motion {
    rp__search search;
    const rp_body_tuning *tuning;
    rp_body *body;
    rp_body_report *report;
    rp__contact contact; /* of the last sweep that was stopped */
} motion;

/* Moves the point as far as the body's box could go from there. Returns whether it was stopped. */
static inline bool advance(motion *m, rp_vec3 *at, rp_vec3 move)
{
    bool stopped = rp__search_sweep(&m->search, rp__spread(*at), rp__spread(move),
                                    rp__spread(m->tuning->half), &m->contact);
    *at = rp_add(*at, stopped ? rp_scale(move, m->contact.fraction) : move);
    return stopped;
}

static bool is_ground(const motion *m)
{
    return m->contact.normal.y >= m->tuning->min_up;
}

static rp_vec3 along_plane(rp_vec3 vector, rp_vec3 normal)
{
    return rp_sub(vector, rp_scale(normal, rp_dot(vector, normal)));
}

/* Tries the move from a step higher. On success `m->contact` is the stair and `done` is the share
 * of the move that was made. */
static bool climb_stair(motion *m, rp_vec3 move, rp_vec3 wall, float *done)
{
    const rp_collider *solid = m->contact.solid;
    float height = m->tuning->step_height + RP_SKIN;
    rp_vec3 at = m->body->at;
    if (rp__is_box(m->search.space, solid) &&
        solid->box.max.y - (at.y - m->tuning->half.y) > height + RP_SKIN) {
        return false;
    }
    move = rp_sub(move, rp_scale(wall, rp_max(PAST_THE_SKIN + rp_dot(move, wall), 0)));
    advance(m, &at, rp_vec(0, height, 0));
    *done = advance(m, &at, move) ? m->contact.fraction : 1;
    if (-rp_dot(move, wall) * *done <= RP_SKIN ||
        !advance(m, &at, rp_vec(0, m->body->at.y - at.y, 0)) || !is_ground(m)) {
        return false;
    }
    m->body->at = at;
    return true;
}

/* Moves sideways, up slopes and stairs and along walls, and returns what the walls leave of
 * `velocity`. Each wall deflects the wish itself and not what an earlier wall left of it, so that
 * the edge of a brush, flush with the wall beside it, cannot hold the body. */
static rp_vec3 walk(motion *m, rp_vec3 wish, rp_vec3 velocity, bool climbs)
{
    rp_vec3 walls[MAX_SLIDES];
    uint32_t wall_count = 0;
    rp_vec3 kept = velocity;
    rp_vec3 move = wish;
    for (uint32_t slide = 0; slide < MAX_SLIDES && advance(m, &m->body->at, move); slide++) {
        rp__contact contact = m->contact;
        wish = rp_scale(wish, 1 - contact.fraction);
        move = rp_scale(rp_vec(move.x, 0, move.z), 1 - contact.fraction);
        if (is_ground(m)) {
            move.y = -rp_dot(move, contact.normal) / contact.normal.y;
            continue;
        }
        rp_vec3 wall = rp_normalize(rp_vec(contact.normal.x, 0, contact.normal.z));
        float done;
        if (climbs && climb_stair(m, move, wall, &done)) {
            if (done == 1) {
                break;
            }
            wish = rp_scale(wish, 1 - done);
            move = rp_scale(move, 1 - done);
            continue;
        }
        m->report->wall = contact.solid->owner;
        bool is_cornered = !(rp_dot(wall, wish) < 0);
        for (uint32_t i = 0; i < wall_count; i++) {
            is_cornered |= rp_dot(wall, walls[i]) > SAME_WALL;
        }
        if (is_cornered) {
            return rp_vec(0, velocity.y, 0);
        }
        walls[wall_count++] = wall;
        move = along_plane(wish, wall);
        kept = along_plane(velocity, wall);
    }
    return kept;
}

/* Falls, sliding down what is too steep. Returns whether it found footing, which it also does when
 * wedged between steep faces, or it could never jump out. */
static bool fall(motion *m, float distance)
{
    rp_vec3 move = rp_vec(0, -distance, 0);
    rp_vec3 previous = {0};
    for (uint32_t slide = 0; advance(m, &m->body->at, move); slide++) {
        rp_vec3 normal = m->contact.normal;
        if (is_ground(m) || slide + 1 == MAX_SLIDES) {
            return true;
        }
        distance *= 1 - m->contact.fraction;
        move = along_plane(rp_vec(0, -distance, 0), normal);
        if (rp_dot(move, previous) < 0 && rp_dot(normal, previous) < SAME_WALL) {
            rp_vec3 crease = rp_normalize(rp_cross(previous, normal));
            if (1 - crease.y * crease.y >= m->tuning->min_up * m->tuning->min_up) {
                return true;
            }
            move = rp_scale(crease, -distance * crease.y);
        }
        previous = normal;
    }
    return false;
}

static float ground_reach(const motion *m)
{
    return m->tuning->step_height + PAST_THE_SKIN;
}

static bool follow_ground(motion *m)
{
    rp_vec3 at = m->body->at;
    if (!advance(m, &at, rp_vec(0, -ground_reach(m), 0)) || !is_ground(m)) {
        return false;
    }
    m->body->at = at;
    return true;
}

/* Moves the body for a mover, passing through the mover itself. */
static void shove(motion *m, const rp__mover *mover, rp_vec3 move)
{
    rp__region region = rp__region_of(rp_body_box(m->body, m->tuning));
    rp__search_gather_near(&m->search, rp__region_grown(&region, rp_length(move) + PAST_THE_SKIN));
    m->search.passed = &mover->slot->collider;
    advance(m, &m->body->at, rp_vec(0, rp_max(move.y, 0), 0));
    walk(m, rp_vec(move.x, 0, move.z), rp_vec(0, 0, 0), false);
    advance(m, &m->body->at, rp_vec(0, rp_min(move.y, 0), 0));
    m->search.passed = NULL;
}

static rp_vec3 delta_of(const rp__mover *mover)
{
    rp_box to = mover->slot->collider.box;
    return rp_vec(to.min.x - mover->from.min.x, to.max.y - mover->from.max.y,
                  to.min.z - mover->from.min.z);
}

static inline bool is_near(const motion *m, const rp__mover *mover, const rp__region *body)
{
    const rp_collider *collider = &mover->slot->collider;
    return rp__region_overlaps(body, &mover->swept) &&
           (collider->layer & m->search.filter.mask) != 0 &&
           (collider->layer & m->search.without) == 0 &&
           !rp_owner_equals(collider->owner, m->search.filter.ignore);
}

/* Of the movers that the body stood on, the one that rose most. */
static const rp__mover *find_carrier(const motion *m)
{
    const rp__colliders *set = &m->search.space->colliders;
    rp_box box = rp_body_box(m->body, m->tuning);
    rp__region region = rp__region_of(box);
    const rp__mover *carrier = NULL;
    for (const rp__mover *mover = set->movers; mover < set->movers + set->mover_count; mover++) {
        if (is_near(m, mover, &region) && rp__stands_on(box, mover->from) &&
            (carrier == NULL || delta_of(mover).y > delta_of(carrier).y)) {
            carrier = mover;
        }
    }
    return carrier;
}

/* Seen from the mover, it is the body that moves, the other way. */
static void give_way(motion *m, const rp__mover *mover)
{
    rp_vec3 delta = delta_of(mover);
    rp__path path = rp__path_of(m->body->at, rp_scale(delta, -1), m->tuning->half);
    rp__contact contact;
    if (rp__sweep_box(&path, &mover->from, &contact) == RP__HITS &&
        ((mover->slot->collider.layer & RP_LAYER_ONE_WAY) == 0 || contact.normal.y > 0)) {
        float distance = rp_dot(delta, contact.normal) * (1 - contact.fraction);
        shove(m, mover, rp_scale(contact.normal, distance));
    }
}

static bool has_mover_near(const motion *m)
{
    const rp__colliders *set = &m->search.space->colliders;
    rp__lanes at = rp__spread(m->body->at);
    rp__lanes half = rp__spread(m->tuning->half);
    rp__region region = rp__region_between(rp__minus(at, half), rp__plus(at, half));
    for (uint32_t i = 0; i < set->mover_count; i++) {
        if (rp__region_overlaps(&region, &set->movers[i].swept)) {
            return true;
        }
    }
    return false;
}

static RP__NEVER_INLINE void move_with_movers(motion *m)
{
    const rp__colliders *set = &m->search.space->colliders;
    const rp__mover *carrier = m->body->velocity.y <= 0 ? find_carrier(m) : NULL;
    if (carrier != NULL) {
        rp_vec3 delta = delta_of(carrier);
        /* Measured from the feet, so that rounding does not add up over a long ride. */
        delta.y = carrier->slot->collider.box.max.y + m->tuning->half.y - m->body->at.y;
        shove(m, carrier, delta);
    }
    rp__region region = rp__region_of(rp_body_box(m->body, m->tuning));
    for (const rp__mover *mover = set->movers; mover < set->movers + set->mover_count; mover++) {
        if (is_near(m, mover, &region) && mover != carrier) {
            give_way(m, mover);
            region = rp__region_of(rp_body_box(m->body, m->tuning));
        }
    }
}

/* Each push is swept, so getting out of one solid never leads through another. */
static RP__NEVER_INLINE void push_out(motion *m)
{
    rp__contact deepest;
    for (uint32_t push = 0; push < MAX_PUSHES; push++) {
        m->search.without = RP_LAYER_ONE_WAY;
        if (!rp__search_deepest(&m->search, m->body->at, m->tuning->half, &deepest) ||
            advance(m, &m->body->at, rp_scale(deepest.normal, -deepest.order))) {
            return;
        }
    }
}

static inline rp_vec3 within_speeds(rp_vec3 velocity)
{
    return rp__vector_of(rp__clamp(rp__spread(velocity), RP_BODY_MAX_SPEED));
}

static void accelerate(rp_body *body, const rp_body_intent *intent, float dt)
{
    rp_vec3 velocity = within_speeds(rp_vec(intent->x, body->velocity.y, intent->z));
    if (intent->acceleration > 0) {
        rp_vec3 before = within_speeds(body->velocity);
        float x = velocity.x - before.x;
        float z = velocity.z - before.z;
        float needed = sqrtf(x * x + z * z);
        float allowed = intent->acceleration * dt;
        if (needed > allowed) {
            velocity.x -= x * (1 - allowed / needed);
            velocity.z -= z * (1 - allowed / needed);
        }
    }
    body->velocity = velocity;
}

static void consider_jumping(motion *m, bool pressed)
{
    rp_body *body = m->body;
    if (body->velocity.y <= 0 && (body->grounded || body->coyote > 0) &&
        (pressed || body->jump_buffer > 0)) {
        body->velocity.y = m->tuning->jump_speed;
        body->jump_buffer = 0;
        m->report->jumped = true;
    } else if (pressed) {
        body->jump_buffer = m->tuning->buffer_steps;
    } else if (body->jump_buffer > 0) {
        body->jump_buffer--;
    }
    if (body->velocity.y > 0) {
        body->grounded = false;
        body->coyote = 0;
    } else if (!body->grounded && body->coyote > 0) {
        body->coyote--;
    }
}

static float gravity_of(const rp_world *world, const rp_body_tuning *tuning)
{
    return world->scene->has_gravity && tuning->gravity != 0 ? world->scene->gravity
                                                             : tuning->gravity;
}

/* Applies gravity, and returns how far the body rises: by the mean of the speeds before and after,
 * which follows the exact parabola. */
static inline float feel_gravity(const motion *m, const rp_world *world)
{
    rp_body *body = m->body;
    float before = body->velocity.y;
    float after = before - gravity_of(world, m->tuning) * world->dt;
    body->velocity.y =
        rp_clamp(rp_max(after, -m->tuning->fall_speed), -RP_BODY_MAX_SPEED, RP_BODY_MAX_SPEED);
    return (before + body->velocity.y) * 0.5f * world->dt;
}

/* Returns whether it landed. */
static bool fly(motion *m, float rise, bool drops)
{
    rp_body *body = m->body;
    if (rise <= 0) {
        return fall(m, drops && body->grounded ? rp_max(-rise, PAST_THE_SKIN) : -rise);
    }
    if (advance(m, &body->at, rp_vec(0, rise, 0))) {
        m->report->ceiling = m->contact.solid->owner;
        body->velocity.y = 0;
    }
    return false;
}

static inline void stand(motion *m)
{
    rp_body *body = m->body;
    m->report->ground = m->contact.solid->owner;
    m->report->surface = m->contact.solid->surface;
    if (!body->grounded) {
        m->report->landed = true;
        m->report->impact = -body->velocity.y;
    }
    body->velocity.y = 0;
    body->coyote = m->tuning->coyote_steps;
    body->grounded = true;
}

static inline rp_vec3 wish_of(const rp_body *body, float dt)
{
    return rp_vec(body->velocity.x * dt, 0, body->velocity.z * dt);
}

/* Farther than a step can take the body sideways. */
static inline float across_of(const rp_body *body, float dt)
{
    return (fabsf(body->velocity.x) + fabsf(body->velocity.z)) * dt + 2 * PAST_THE_SKIN;
}

/* Gathers once for all the sweeps of an ordinary step. */
static void look_around(motion *m, float dt)
{
    const rp_vec3 velocity = m->body->velocity;
    float across = across_of(m->body, dt);
    float upright = across + (m->body->grounded ? m->tuning->step_height : fabsf(velocity.y) * dt);
    rp__lanes at = rp__spread(m->body->at);
    rp__lanes reach =
        rp__plus(rp__spread(m->tuning->half), rp__spread(rp_vec(across, upright, across)));
    rp__search_gather_near(&m->search,
                           rp__region_between(rp__minus(at, reach), rp__plus(at, reach)));
}

/* Whether a body rests on the top of this solid, and is not at its very edge. */
static inline bool is_floor(const motion *m, const rp_collider *solid, rp_vec3 at)
{
    const rp_vec3 half = m->tuning->half;
    const rp_box *box = &solid->box;
    float inner_x = half.x - PAST_THE_SKIN;
    float inner_z = half.z - PAST_THE_SKIN;
    return fabsf(box->max.y - (at.y - half.y)) < RP_SKIN / 2 && at.x + inner_x > box->min.x &&
           at.x - inner_x < box->max.x && at.z + inner_z > box->min.z &&
           at.z - inner_z < box->max.z && (solid->layer & m->search.without) == 0 &&
           rp__is_box(m->search.space, solid);
}

/* `travel` keeps a height of -0, and takes back a speed that rounding has put past the limit. */
static inline bool needs_travel(const rp_body *body)
{
    return body->at.y == 0 || fabsf(body->velocity.x) > RP_BODY_MAX_SPEED ||
           fabsf(body->velocity.z) > RP_BODY_MAX_SPEED;
}

/* A body with its middle over the only solid near does neither, and digests depend on that. */
static bool is_over_lone_floor(const motion *m, const rp_box *floor, rp_vec3 at)
{
    return m->search.count == 1 && at.x > floor->min.x && at.x < floor->max.x &&
           at.z > floor->min.z && at.z < floor->max.z;
}

/* Most steps have nothing near but a flat floor, of one box or of a few that lie flush, and what is
 * beneath it. This is what `travel` comes to then, to the bit. */
static inline bool cross_open_floor(motion *m, rp_vec3 wish)
{
    const rp_collider *floor = NULL;
    rp_vec3 at = rp_add(m->body->at, wish);
    for (uint32_t i = 0; i < m->search.count; i++) {
        const rp_collider *solid = m->search.space->solids[i];
        if (solid->box.max.y - (at.y - m->tuning->half.y) < -RP_SKIN) {
            continue;
        }
        if (!is_floor(m, solid, at) || (floor != NULL && solid->box.max.y != floor->box.max.y)) {
            return false;
        }
        floor = floor == NULL || rp__owner_before(solid->owner, floor->owner) ? solid : floor;
    }
    if (floor == NULL || (needs_travel(m->body) && !is_over_lone_floor(m, &floor->box, at))) {
        return false;
    }
    float sunk = floor->box.max.y - (at.y - m->tuning->half.y);
    float down = -ground_reach(m);
    m->body->at = rp_add(at, rp_vec(0, down * rp_max(sunk * (1 / down), 0), 0));
    m->contact.solid = floor;
    stand(m);
    return true;
}

/* The same for a body in the air with nothing near. */
static inline bool cross_open_air(motion *m, const rp_world *world, rp_vec3 wish)
{
    rp_body *body = m->body;
    float dt = world->dt;
    float before = body->velocity.y;
    if (m->search.count != 0) {
        return false;
    }
    float rise = feel_gravity(m, world);
    /* `look_around` allowed for the speed before gravity, and for a little more. */
    if (!(fabsf(rise) < fabsf(before) * dt + across_of(body, dt) - RP_SKIN)) {
        body->velocity.y = before;
        return false;
    }
    body->at = rp_add(rp_add(body->at, wish), rp_vec(0, rise, 0));
    return true;
}

static RP__NEVER_INLINE void travel(motion *m, const rp_world *world, bool drops)
{
    rp_body *body = m->body;
    rp_vec3 wish = wish_of(body, world->dt);
    if (m->search.count == 0) {
        body->at = rp_add(body->at, wish);
    } else if (wish.x != 0 || wish.z != 0) {
        body->velocity = within_speeds(walk(m, wish, body->velocity, body->grounded));
    }
    if ((body->grounded && follow_ground(m)) || fly(m, feel_gravity(m, world), drops)) {
        stand(m);
    } else {
        body->grounded = false;
    }
}

void rp_body_step(rp_world *world, rp_body *body, const rp_body_tuning *tuning, rp_owner owner,
                  const rp_body_intent *intent, rp_body_report *report)
{
    rp__space *space = rp__space_of(world);
    rp__slot *slot = rp__colliders_find(&space->colliders, owner);
    rp_body_report unread;
    motion m;
    rp__search_begin(&m.search, space, (rp_filter){tuning->mask, owner});
    m.search.without = intent->drop ? RP_LAYER_ONE_WAY : 0;
    m.search.neighbourhood = rp__neighbourhood_of(space, slot);
    space->latest = m.search.neighbourhood;
    m.tuning = tuning;
    m.body = body;
    m.report = report != NULL ? report : &unread;
    *m.report = (rp_body_report){0};

    accelerate(body, intent, world->dt);
    if (space->colliders.mover_count > 0 && has_mover_near(&m)) {
        move_with_movers(&m);
    }
    consider_jumping(&m, intent->jump);
    look_around(&m, world->dt);
    rp_vec3 wish = wish_of(body, world->dt);
    if (!(body->grounded ? cross_open_floor(&m, wish) : cross_open_air(&m, world, wish))) {
        travel(&m, world, intent->drop);
    }
    if (m.search.started_inside) {
        push_out(&m);
    }

    rp__lanes at = rp__clamp(rp__spread(body->at), RP_BODY_EXTENT);
    rp__lanes half = rp__spread(tuning->half);
    body->at = rp__vector_of(at);
    if (slot != NULL) {
        rp__colliders_place(&space->colliders, slot, rp__minus(at, half), rp__plus(at, half));
    }
}
