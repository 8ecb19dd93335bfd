/* The character body: an upright box that is swept through the world, so it cannot tunnel. It
 * slides along walls, climbs stairs and slopes, keeps to the ground going down, rides movers, and
 * jumps with coyote time and a buffer. It needs rp_collision_module.
 *
 *     static const rp_body_tuning hero =
 *         RP_BODY_TUNING(.layer = RP_LAYER_PLAYER, .mask = RP_LAYER_WORLD | RP_LAYER_ONE_WAY);
 *
 *     rp_body_attach(world, &player->body, &hero, owner);    in `rebuild`
 *     rp_body_step(world, &player->body, &hero, owner, &intent, NULL);    in a system */
#ifndef RUNPROOF_BODY_H
#define RUNPROOF_BODY_H

#include "runproof/collision.h"

#ifdef __cplusplus
extern "C" {
#endif

/* After a step, each coordinate and each component of the velocity is within these. */
#define RP_BODY_EXTENT 16000.0f
#define RP_BODY_MAX_SPEED 1000.0f

/* The state. A game may write it between steps: a spring sets `velocity.y`, and a body that is
 * moving up has left the ground. After writing `at`, call rp_body_attach. */
typedef struct rp_body {
    rp_vec3 at; /* the centre */
    rp_vec3 velocity;
    rp_bool grounded;
    uint32_t coyote;      /* steps left in which it may jump with no ground under it */
    uint32_t jump_buffer; /* steps left in which a jump that was asked for still happens */
} rp_body;

RP_API extern const rp_field rp_body_fields[];

/* What never changes about a kind of body. */
typedef struct rp_body_tuning {
    rp_vec3 half;  /* extents, each 0.05 or more */
    float gravity; /* downward; a scene's own takes its place, unless this is 0 */
    float jump_speed;
    float fall_speed;  /* at most */
    float step_height; /* it climbs this much, and follows the ground down as far */
    float min_up;      /* the Y of the steepest normal that it stands on: a cosine, above 0 */
    uint8_t coyote_steps;
    uint8_t buffer_steps;
    uint32_t layer; /* its collider's */
    uint32_t mask;  /* what stops it */
} rp_body_tuning;

/* RP_BODY_TUNING(...) is a person 1.8 m tall, who walks up 45 degrees. Add `.layer` and `.mask`,
 * and any member that should differ; C++ wants them in the order of the struct. */
#define RP__BODY_DEFAULTS(X)               \
    X(rp_vec3, half, {0.35f, 0.9f, 0.35f}) \
    X(float, gravity, 20)                  \
    X(float, jump_speed, 7)                \
    X(float, fall_speed, 55)               \
    X(float, step_height, 0.4f)            \
    X(float, min_up, 0.7f)                 \
    X(uint8_t, coyote_steps, 6)            \
    X(uint8_t, buffer_steps, 6)

#if defined(__cplusplus) && __cplusplus >= 201402L
/* C++ cannot name a member twice, so the defaults are those of a second struct. */
#define RP__BODY_MEMBER(type, member, ...) type member = __VA_ARGS__;
struct rp__body_defaults {
    RP__BODY_DEFAULTS(RP__BODY_MEMBER)
    uint32_t layer = 0;
    uint32_t mask = 0;

    constexpr rp_body_tuning tuning() const
    {
        return {half,   gravity,      jump_speed,   fall_speed, step_height,
                min_up, coyote_steps, buffer_steps, layer,      mask};
    }
};
#define RP_BODY_TUNING(...)                     \
    {                                           \
        rp__body_defaults{__VA_ARGS__}.tuning() \
    }
#else
/* In C the later of two values wins, as is meant here. No pragma can stand within an initialiser
 * for GCC, so the warning about that is off for the rest of a file that includes this header. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Winitializer-overrides"
#elif defined(__GNUC__) && !defined(__cplusplus)
#pragma GCC diagnostic ignored "-Woverride-init"
#endif
#define RP__BODY_MEMBER(type, member, ...) .member = __VA_ARGS__,
#define RP_BODY_TUNING(...)                            \
    {                                                  \
        RP__BODY_DEFAULTS(RP__BODY_MEMBER) __VA_ARGS__ \
    }
#endif

/* What a body wants of one step. {0} stands still. */
typedef struct rp_body_intent {
    float x, z;         /* the velocity it wishes for */
    float acceleration; /* towards that; 0 is at once, and ice is a small number */
    bool jump;          /* the press, not the holding */
    bool drop;          /* through one-way platforms */
} rp_body_intent;

/* What happened in a step. An owner is {0} if there was none. */
typedef struct rp_body_report {
    rp_owner ground; /* what it now stands on */
    uint32_t surface;
    rp_owner wall; /* the last thing that stopped it sideways */
    rp_owner ceiling;
    bool jumped;
    bool landed;
    float impact; /* the downward speed at which it landed */
} rp_body_report;

/* A body at rest with its feet at this point. */
RP_API rp_body rp_body_standing(const rp_body_tuning *tuning, rp_vec3 feet);

static inline rp_box rp_body_box(const rp_body *body, const rp_body_tuning *tuning)
{
    return rp_box_around(body->at, tuning->half);
}

static inline rp_vec3 rp_body_feet(const rp_body *body, const rp_body_tuning *tuning)
{
    return rp_vec(body->at.x, body->at.y - tuning->half.y, body->at.z);
}

/* Sets the owner's collider to the body's box, on the tuning's layer. */
RP_API bool rp_body_attach(rp_world *world, const rp_body *body, const rp_body_tuning *tuning,
                           rp_owner owner);

/* One step. The owner's collider, if it has one, follows and keeps its layer. `report` may be
 * NULL. To ask what a body stands on before it steps, sweep its box a little way down. */
RP_API void rp_body_step(rp_world *world, rp_body *body, const rp_body_tuning *tuning,
                         rp_owner owner, const rp_body_intent *intent, rp_body_report *report);

#ifdef __cplusplus
}
#endif

#endif
