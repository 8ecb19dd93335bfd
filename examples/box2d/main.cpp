// All the glue. `./dock runner` answers the verifier, and `./dock` records two bots' run.
#include "values.h"
#include <cstdio>
// clang-format off
static const rpk_game game = {
    .name = "dock", .version = "1",
    .inputs = {{"p1Roll", -100, 100}, {"p1Jump", 0, 1}, {"p2Roll", -100, 100}, {"p2Jump", 0, 1}},
    .channels = {"sunk"},
    .begin = [](auto text, auto, auto seed) -> void * { return Dock::load(text, seed).release(); },
    .end = [](void *dock) { delete (Dock *)dock; },
    .step = [](void *dock, auto in) { ((Dock *)dock)->step({in[0], in[1]}, {in[2], in[3]}); },
    .state = [](void *dock, rpk_io *io) { describe_dock(*(Dock *)dock, io); },
    .result = [](void *dock) { return describe_result(*(Dock *)dock); }};

int main(int count, char **words) {
    if (count == 2 && strcmp(words[1], "runner") == 0) return rpk_serve(&game);
    rpk_error error;
    size_t size;
    char *level = rpk_read_file("levels/dock.txt", &size, &error);
    rpk_recorder *run = level ? rpk_recorder_create(&game, level, size, 7, NULL, &error) : NULL;
    bool is_well = run != NULL;
    while (is_well && rpk_recorder_result(run).state == RPK_PLAYING) {
        Dock *dock = (Dock *)rpk_recorder_world(run);
        int32_t in[] = {dock->bot(0).roll, dock->bot(0).jump, dock->bot(1).roll, dock->bot(1).jump};
        is_well = rpk_recorder_step(run, in, &error);
    }
    if (is_well && rpk_recorder_save(run, "run.demo.json", &error)) return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
