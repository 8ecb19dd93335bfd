/* A character body between its steps: its fields, its first place and its collider. */
#include "runproof/body.h"

const rp_field rp_body_fields[] = {RP_F32(rp_body, at, -RP_BODY_EXTENT, RP_BODY_EXTENT),
                                   RP_F32(rp_body, velocity, -RP_BODY_MAX_SPEED, RP_BODY_MAX_SPEED),
                                   RP_BOOL(rp_body, grounded),
                                   RP_U32(rp_body, coyote, 0, UINT8_MAX),
                                   RP_U32(rp_body, jump_buffer, 0, UINT8_MAX),
                                   {0}};

rp_body rp_body_standing(const rp_body_tuning *tuning, rp_vec3 feet)
{
    return (rp_body){.at = {feet.x, feet.y + tuning->half.y, feet.z}};
}

bool rp_body_attach(rp_world *world, const rp_body *body, const rp_body_tuning *tuning,
                    rp_owner owner)
{
    return rp_collider_set(world,
                           (rp_collider){owner, rp_body_box(body, tuning), tuning->layer, 0});
}
