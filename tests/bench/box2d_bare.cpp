// The Box2D example's run with no kit: box2d_bare LEVEL_TEXT SEED RUNS.
// The bots choose their inputs first, so only making and stepping the world is timed.
#include "examples/box2d/dock.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

int main(int count, char **words)
{
    uint32_t seed = count == 4 ? uint32_t(std::atol(words[2])) : 0;
    auto dock = count == 4 ? Dock::load(words[1], seed) : nullptr;
    if (!dock) {
        return 2;
    }
    std::vector<std::array<Controls, 2>> inputs;
    while (!dock->crates.empty() && !dock->is_lost()) {
        inputs.push_back({dock->bot(0), dock->bot(1)});
        dock->step(inputs.back()[0], inputs.back()[1]);
    }

    std::clock_t start = std::clock();
    for (long run = std::atol(words[3]); run > 0; run--) {
        dock = Dock::load(words[1], seed);
        for (const auto &input : inputs) {
            dock->step(input[0], input[1]);
        }
    }
    double cpu = double(std::clock() - start) / CLOCKS_PER_SEC;
    std::printf("{\"cpu\": %g, \"steps\": %zu, \"sunk\": %d}\n", cpu, inputs.size(), dock->sunk);
}
