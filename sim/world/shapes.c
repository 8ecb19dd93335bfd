/* Hulls, and sweeps and rays against one solid. */
#include "shapes.h"

/* A triangle is this much wider for a ray, as a share of its size, so none slips between two. */
#define EDGE_TOLERANCE 1e-4f

static const rp_vec3 world_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static float lane(rp__lanes lanes, uint32_t index)
{
    float values[RP__LANES];
    memcpy(values, &lanes, sizeof values);
    return values[index];
}

static rp_vec3 direction(const rp__axes *axes, uint32_t index)
{
    return rp_vec(lane(axes->x, index), lane(axes->y, index), lane(axes->z, index));
}

static inline rp__lanes project(const rp__axes *axes, rp_vec3 point)
{
    rp__lanes sum =
        rp__plus(rp__times(axes->x, rp__every(point.x)), rp__times(axes->y, rp__every(point.y)));
    return rp__plus(sum, rp__times(axes->z, rp__every(point.z)));
}

/* How far a box reaches from its centre along each axis. */
static inline rp__lanes reach(const rp__axes *axes, rp_vec3 half)
{
    rp__axes outward = {rp__magnitude(axes->x), rp__magnitude(axes->y), rp__magnitude(axes->z)};
    return project(&outward, half);
}

/* Any direction is a sound test, so Y stands in for a vector that has none. */
static rp_vec3 unit(rp_vec3 vector)
{
    float length = rp_length(vector);
    return length > 1e-12f ? rp_vec(vector.x / length, vector.y / length, vector.z / length)
                           : world_axes[1];
}

static void add_group(rp__hull *hull, const rp_vec3 directions[RP__LANES], const rp_vec3 *corners,
                      uint32_t corner_count)
{
    rp__axes *axes = &hull->groups[hull->group_count++];
    axes->x = rp__lanes_of(directions[0].x, directions[1].x, directions[2].x, directions[3].x);
    axes->y = rp__lanes_of(directions[0].y, directions[1].y, directions[2].y, directions[3].y);
    axes->z = rp__lanes_of(directions[0].z, directions[1].z, directions[2].z, directions[3].z);
    axes->low = rp__every(FLT_MAX);
    axes->high = rp__every(-FLT_MAX);
    for (uint32_t i = 0; i < corner_count; i++) {
        rp__lanes along = project(axes, rp_sub(corners[i], hull->origin));
        axes->low = rp__lower(axes->low, along);
        axes->high = rp__higher(axes->high, along);
    }
}

/* The first group is a face's normal and the world's axes, which rules out most sweeps. */
static void begin_hull(rp__hull *hull, const rp_collider *solid, rp_vec3 normal,
                       const rp_vec3 *corners, uint32_t corner_count)
{
    const rp_vec3 directions[RP__LANES] = {normal, world_axes[1], world_axes[0], world_axes[2]};
    hull->solid = solid;
    hull->origin = corners[0];
    hull->group_count = 0;
    add_group(hull, directions, corners, corner_count);
}

void rp__hull_of_box(rp__hull *hull, const rp_collider *solid)
{
    const rp_vec3 corners[] = {solid->box.min, solid->box.max};
    begin_hull(hull, solid, world_axes[1], corners, 2);
}

rp_triangle rp__ramp_section(rp_box box, uint32_t ramp, rp_vec3 point)
{
    bool rises = ramp == RP_RAMP_PLUS_X || ramp == RP_RAMP_PLUS_Z;
    rp_vec3 foot = rises ? box.min : box.max;
    rp_vec3 head = rises ? box.max : box.min;
    if (ramp == RP_RAMP_PLUS_X || ramp == RP_RAMP_MINUS_X) {
        foot.z = head.z = rp_clamp(point.z, box.min.z, box.max.z);
    } else {
        foot.x = head.x = rp_clamp(point.x, box.min.x, box.max.x);
    }
    return (rp_triangle){
        {foot.x, box.min.y, foot.z}, {head.x, box.min.y, head.z}, {head.x, box.max.y, head.z}};
}

static rp_vec3 slope_normal(const rp_triangle *section)
{
    rp_vec3 run = rp_sub(section->b, section->a);
    rp_vec3 downhill = rp_scale(unit(run), section->b.y - section->c.y);
    return unit(rp_vec(downhill.x, rp_length(run), downhill.z));
}

void rp__hull_of_ramp(rp__hull *hull, const rp_collider *solid, uint32_t ramp)
{
    rp_triangle left = rp__ramp_section(solid->box, ramp, solid->box.min);
    rp_triangle right = rp__ramp_section(solid->box, ramp, solid->box.max);
    const rp_vec3 corners[] = {left.a, left.b, left.c, right.a, right.b, right.c};
    begin_hull(hull, solid, slope_normal(&left), corners, 6);
}

static rp_vec3 face_normal(const rp_triangle *triangle)
{
    return unit(rp_cross(rp_sub(triangle->b, triangle->a), rp_sub(triangle->c, triangle->a)));
}

void rp__hull_of_triangle(rp__hull *hull, const rp_collider *solid, const rp_triangle *triangle)
{
    const rp_vec3 corners[] = {triangle->a, triangle->b, triangle->c};
    begin_hull(hull, solid, face_normal(triangle), corners, 3);
    for (uint32_t i = 0; i < 3; i++) {
        rp_vec3 edge = rp_sub(corners[(i + 1) % 3], corners[i]);
        rp_vec3 across[RP__LANES] = {unit(rp_vec(0, edge.z, -edge.y)),
                                     unit(rp_vec(edge.y, -edge.x, 0)),
                                     unit(rp_vec(-edge.z, 0, edge.x))};
        across[3] = across[2];
        add_group(hull, across, corners, 3);
    }
}

/* `enter` and `leave` are when the path is RP_SKIN deep along every axis. */
static inline rp__meeting judge(float touch, float enter, float leave, rp__contact *contact)
{
    if (!(touch < 1 && enter < leave && leave > 0)) {
        return RP__MISSES;
    }
    if (enter <= 0) {
        return RP__STARTS_INSIDE;
    }
    contact->order = enter;
    contact->fraction = rp_max(touch, 0);
    return RP__HITS;
}

static inline rp__lanes time_in_skin(rp__lanes pace)
{
    return rp__times(rp__magnitude(pace), rp__every(RP_SKIN));
}

rp__meeting rp__sweep_box(const rp__path *path, const rp_box *box, rp__contact *contact)
{
    rp__lanes touch;
    rp__lanes part;
    rp__path_crossings(path, box, &touch, &part);
    rp__lanes skin = time_in_skin(path->pace);
    rp__lanes enters = rp__plus(touch, skin);
    float enter = rp__greatest(enters);
    rp__meeting meeting =
        judge(rp__greatest(touch), enter, rp__least(rp__minus(part, skin)), contact);
    if (meeting == RP__HITS) {
        static const rp_vec3 faces[3][2] = {
            {{-1, 0, 0}, {1, 0, 0}}, {{0, -1, 0}, {0, 1, 0}}, {{0, 0, -1}, {0, 0, 1}}};
        uint32_t axis = rp__lowest_bit(~rp__less(enters, rp__every(enter)));
        contact->normal = faces[axis][rp__less(path->pace, rp__every(0)) >> axis & 1];
    }
    return meeting;
}

rp__meeting rp__sweep_hull(const rp__path *path, const rp__hull *hull, float latest,
                           rp__contact *contact)
{
    const rp_vec3 from = rp_sub(rp__vector_of(path->from), hull->origin);
    const rp_vec3 move = rp__vector_of(path->move);
    const rp_vec3 half = rp__vector_of(path->half);
    rp__lanes enters[4];
    rp__lanes touch = rp__every(-FLT_MAX);
    rp__lanes enter = rp__every(-FLT_MAX);
    rp__lanes leave = rp__every(FLT_MAX);
    for (uint32_t i = 0; i < hull->group_count; i++) {
        const rp__axes *axes = &hull->groups[i];
        rp__lanes centre = project(axes, from);
        rp__lanes radius = reach(axes, half);
        rp__lanes pace = rp__pace_of(project(axes, move));
        rp__lanes at_low = rp__times(rp__minus(axes->low, rp__plus(centre, radius)), pace);
        rp__lanes at_high = rp__times(rp__minus(axes->high, rp__minus(centre, radius)), pace);
        rp__lanes touches = rp__lower(at_low, at_high);
        enters[i] = rp__plus(touches, time_in_skin(pace));
        touch = rp__higher(touch, touches);
        enter = rp__higher(enter, enters[i]);
        leave = rp__lower(leave, rp__minus(rp__higher(at_low, at_high), time_in_skin(pace)));
        if (!rp__all_less(touch, rp__every(1), rp__every(0), leave) ||
            rp__less(rp__every(latest), enter) != 0) {
            return RP__MISSES;
        }
    }
    rp__meeting meeting =
        judge(rp__greatest(touch), rp__greatest(enter), rp__least(leave), contact);
    for (uint32_t i = 0; meeting == RP__HITS && i < hull->group_count; i++) {
        unsigned last = ~rp__less(enters[i], rp__every(contact->order)) & RP__ALL_LANES;
        if (last != 0) {
            rp_vec3 axis = direction(&hull->groups[i], rp__lowest_bit(last));
            contact->normal = rp_dot(axis, move) > 0 ? rp_sub(rp_vec(0, 0, 0), axis) : axis;
            break;
        }
    }
    return meeting;
}

float rp__hull_depth(const rp__hull *hull, rp_vec3 centre, rp_vec3 half, rp_vec3 *normal)
{
    float depth = FLT_MAX;
    *normal = world_axes[1];
    for (uint32_t i = 0; i < hull->group_count; i++) {
        const rp__axes *axes = &hull->groups[i];
        rp__lanes middle = project(axes, rp_sub(centre, hull->origin));
        rp__lanes forward = rp__minus(axes->high, rp__minus(middle, reach(axes, half)));
        rp__lanes backward = rp__minus(rp__plus(middle, reach(axes, half)), axes->low);
        for (uint32_t k = 0; k < RP__LANES; k++) {
            if (lane(forward, k) < depth) {
                depth = lane(forward, k);
                *normal = direction(axes, k);
            }
            if (lane(backward, k) < depth) {
                depth = lane(backward, k);
                *normal = rp_sub(rp_vec(0, 0, 0), direction(axes, k));
            }
        }
    }
    return depth;
}

/* The part of a ray that lies behind every plane so far. */
typedef struct ray_span {
    float enter, leave;
    rp_vec3 normal;
} ray_span;

/* `height` is the start's above the plane, and `rate` is how that changes along the ray. A ray that
 * lies in the plane is behind it only if the plane is `closed`. */
static inline void clip_ray(ray_span *span, rp_vec3 normal, float height, float rate, bool closed)
{
    if (rp_abs(rate) < RP__CRAWL) {
        if (height > 0 || (height == 0 && !closed)) {
            span->leave = -1;
        }
    } else if (rate > 0) {
        span->leave = rp_min(span->leave, -height / rate);
    } else if (-height / rate >= span->enter) {
        span->enter = rp_abs(height / rate);
        span->normal = normal;
    }
}

/* A box holds its low faces and not its high ones. So a ray runs freely along a floor, and yet
 * cannot pass through the seam between two brushes. */
bool rp__ray_brush(rp_vec3 from, rp_vec3 move, rp_box box, uint32_t ramp, rp__contact *contact)
{
    ray_span span = {0, 1, {0, 0, 0}};
    clip_ray(&span, rp_vec(-1, 0, 0), box.min.x - from.x, -move.x, true);
    clip_ray(&span, rp_vec(1, 0, 0), from.x - box.max.x, move.x, false);
    clip_ray(&span, rp_vec(0, 0, -1), box.min.z - from.z, -move.z, true);
    clip_ray(&span, rp_vec(0, 0, 1), from.z - box.max.z, move.z, false);
    clip_ray(&span, rp_vec(0, -1, 0), box.min.y - from.y, -move.y, true);
    clip_ray(&span, rp_vec(0, 1, 0), from.y - box.max.y, move.y, false);
    if (ramp != RP_RAMP_NONE) {
        rp_triangle section = rp__ramp_section(box, ramp, from);
        rp_vec3 normal = slope_normal(&section);
        clip_ray(&span, normal, rp_dot(normal, rp_sub(from, section.a)), rp_dot(normal, move),
                 false);
    }
    *contact = (rp__contact){span.enter, span.enter, span.normal, NULL};
    return span.enter < span.leave;
}

/* Moller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997). */
bool rp__ray_triangle(rp_vec3 from, rp_vec3 move, const rp_triangle *triangle, rp__contact *contact)
{
    rp_vec3 ab = rp_sub(triangle->b, triangle->a);
    rp_vec3 ac = rp_sub(triangle->c, triangle->a);
    rp_vec3 across_ac = rp_cross(move, ac);
    float volume = rp_dot(ab, across_ac);
    if (rp_abs(volume) < RP__CRAWL) {
        return false;
    }
    rp_vec3 start = rp_sub(from, triangle->a);
    rp_vec3 across_ab = rp_cross(start, ab);
    float u = rp_dot(start, across_ac) / volume;
    float v = rp_dot(move, across_ab) / volume;
    float fraction = rp_dot(ac, across_ab) / volume;
    if (!(u >= -EDGE_TOLERANCE && v >= -EDGE_TOLERANCE && u + v <= 1 + EDGE_TOLERANCE &&
          fraction >= 0 && fraction < 1)) {
        return false;
    }
    rp_vec3 normal = face_normal(triangle);
    contact->order = contact->fraction = rp_abs(fraction);
    contact->normal = volume > 0 ? normal : rp_sub(rp_vec(0, 0, 0), normal);
    /* One that starts on the front and leaves it has hit nothing. */
    return fraction > 0 || volume > 0;
}
