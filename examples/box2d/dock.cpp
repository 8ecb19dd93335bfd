#include "dock.h"

#include <algorithm>

#include <cstdio>
#include <cstring>

namespace
{

constexpr float step_seconds = 1.0f / 60;
constexpr float water_height = -3;
constexpr float boulder_radius = 0.9f;
constexpr float crate_half_size = 0.4f;
constexpr float force_per_roll = 2.5f;
constexpr float jump_speed = 5;
constexpr int steps_between_jumps = 90;
constexpr int most_crates_a_side = 30;

b2Body *add_body(b2World &physics, b2BodyType type, b2Vec2 at, const b2Shape &shape, float density)
{
    b2BodyDef definition;
    definition.type = type;
    definition.position = at;
    b2Body *body = physics.CreateBody(&definition);
    body->CreateFixture(&shape, density);
    return body;
}

b2PolygonShape box(float half_width, float half_height)
{
    b2PolygonShape shape;
    shape.SetAsBox(half_width, half_height);
    return shape;
}

void control(Player &player, Controls controls)
{
    b2Body *body = player.body;
    body->ApplyForceToCenter(b2Vec2(force_per_roll * float(controls.roll), 0), true);
    player.jump_wait = std::max(player.jump_wait - 1, 0);
    if (controls.jump && player.jump_wait == 0) {
        body->ApplyLinearImpulseToCenter(b2Vec2(0, jump_speed * body->GetMass()), true);
        player.jump_wait = steps_between_jumps;
    }
}

} // namespace

std::unique_ptr<Dock> Dock::load(const char *level, uint32_t seed)
{
    while (*level == '#' && std::strchr(level, '\n')) {
        level = std::strchr(level, '\n') + 1;
    }
    int half_width = 0;
    int columns = 0;
    int rows = 0;
    if (std::sscanf(level, "%4d %4d %4d", &half_width, &columns, &rows) != 3 || columns < 1 ||
        rows < 1 || std::max(columns, rows) > most_crates_a_side || half_width < columns + 3) {
        return nullptr;
    }

    auto dock = std::make_unique<Dock>();
    dock->half_width = float(half_width);
    add_body(dock->physics, b2_staticBody, b2Vec2(0, -0.5f), box(dock->half_width, 0.5f), 0);
    b2CircleShape boulder;
    boulder.m_radius = boulder_radius;
    for (int i = 0; i < 2; i++) {
        b2Vec2 at(i == 0 ? -boulder_radius : boulder_radius, boulder_radius);
        dock->players[i].body = add_body(dock->physics, b2_dynamicBody, at, boulder, 4);
    }
    for (int id = 0; id < columns * rows; id++) {
        seed = seed * 1664525 + 1013904223;
        int column = id % columns;
        int row = id / columns;
        float distance = 3 + float(column / 2) * 1.2f + float(seed >> 24) / 2048;
        b2Vec2 at(column % 2 ? distance : -distance, crate_half_size * float(2 * row + 1));
        b2PolygonShape shape = box(crate_half_size, crate_half_size);
        dock->crates.push_back({id, add_body(dock->physics, b2_dynamicBody, at, shape, 1)});
    }
    return dock;
}

void Dock::step(Controls left, Controls right)
{
    steps_left = std::max(steps_left - 1, 0);
    control(players[0], left);
    control(players[1], right);
    physics.Step(step_seconds, 8, 3);
    for (auto crate = crates.begin(); crate != crates.end();) {
        if (crate->body->GetPosition().y < water_height) {
            physics.DestroyBody(crate->body);
            crate = crates.erase(crate);
            sunk++;
        } else {
            ++crate;
        }
    }
}

bool Dock::is_lost() const
{
    return steps_left == 0 || std::any_of(players.begin(), players.end(), [](const Player &player) {
               return player.body->GetPosition().y < water_height;
           });
}

// Each bot clears its own half. It pushes outwards from behind the innermost crate, and jumps back
// over any crate that it has passed.
Controls Dock::bot(int player) const
{
    float side = player == 0 ? -1 : 1;
    float at = side * players[player].body->GetPosition().x;
    float speed = side * players[player].body->GetLinearVelocity().x;
    float innermost = half_width + 1;
    for (const Crate &crate : crates) {
        float distance = side * crate.body->GetPosition().x;
        innermost = distance > 0 ? std::min(innermost, distance) : innermost;
    }
    bool has_passed = innermost < at;
    float goal = has_passed ? innermost - 3 : half_width - 0.6f;
    float wanted_speed = std::clamp(2 * (goal - at), -2.0f, 1.0f);
    float roll = std::clamp(150 * (wanted_speed - speed), -100.0f, 100.0f);
    return {int(side * roll), has_passed && at - innermost < 2};
}
