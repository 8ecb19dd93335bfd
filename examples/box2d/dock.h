// The game, which knows nothing of runproof: two players roll boulders along a dock, and together
// push its crates into the water.
#ifndef DOCK_H
#define DOCK_H

#include <box2d/box2d.h>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

struct Controls {
    int roll; // -100 to 100
    int jump; // 0 or 1
};

struct Player {
    b2Body *body;
    int32_t jump_wait; // steps until the next jump
};

struct Crate {
    int32_t id;
    b2Body *body;
};

struct Dock {
    // Returns null for a level that it cannot read.
    static std::unique_ptr<Dock> load(const char *level, uint32_t seed);

    void step(Controls left, Controls right);
    bool is_lost() const; // a player fell in, or the minute is over

    // A bot, where a player's gamepad would be.
    Controls bot(int player) const;

    b2World physics{b2Vec2(0, -10)};
    float half_width = 0;
    std::array<Player, 2> players{};
    std::vector<Crate> crates;
    int32_t sunk = 0;
    int32_t steps_left = 3600;
};

#endif
