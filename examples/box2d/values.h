// The list of the game's values. Box2D's contact caches cannot be listed, so the game does not
// restore snapshots. It verifies all the same, since a replay begins from a new game.
#ifndef VALUES_H
#define VALUES_H

#include "dock.h"
#include "runproof/runproof_kit.h"

// Each call returns true only when a poke has changed the copy, so a digest never disturbs a body.
inline void describe_body(rpk_io *io, b2Body *body)
{
    b2Vec2 at = body->GetPosition();
    float angle = body->GetAngle();
    b2Vec2 velocity = body->GetLinearVelocity();
    float spin = body->GetAngularVelocity();
    bool is_moved = rpk_f32(io, "x", &at.x);
    is_moved |= rpk_f32(io, "y", &at.y);
    is_moved |= rpk_f32(io, "angle", &angle);
    if (is_moved) {
        body->SetTransform(at, angle);
    }
    bool is_pushed = rpk_f32(io, "vx", &velocity.x);
    is_pushed |= rpk_f32(io, "vy", &velocity.y);
    is_pushed |= rpk_f32(io, "spin", &spin);
    if (is_pushed) {
        body->SetLinearVelocity(velocity);
        body->SetAngularVelocity(spin);
    }
}

inline void describe_dock(Dock &dock, rpk_io *io)
{
    for (int i = 0; i < 2; i++) {
        rpk_section(io, i == 0 ? "left" : "right");
        describe_body(io, dock.players[i].body);
        rpk_i32_in(io, "jumpWait", &dock.players[i].jump_wait, 0, 90);
    }
    rpk_section(io, "clock");
    rpk_i32_in(io, "stepsLeft", &dock.steps_left, 0, 3600);
    rpk_section(io, "crates");
    rpk_i32_in(io, "sunk", &dock.sunk, 0, 900);
    rpk_list(io, "all", dock.crates.size(), 900);
    for (Crate &crate : dock.crates) {
        rpk_group(io, nullptr);
        rpk_i32(io, "id", &crate.id);
        describe_body(io, crate.body);
        rpk_end(io);
    }
    rpk_end(io);
}

inline rpk_result describe_result(const Dock &dock)
{
    rpk_outcome state = dock.crates.empty() ? RPK_COMPLETE
                        : dock.is_lost()    ? RPK_DEAD
                                            : RPK_PLAYING;
    return {state, {double(dock.sunk)}};
}

#endif
