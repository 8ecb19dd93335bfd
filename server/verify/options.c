/* Reads the verifier's settings from flags and the environment. */
#include "server/verify/options.h"

#include "server/support/bundle.h"

enum {
    MOST_JOBS = 1024,
    DEEPEST = 1000
};

#define LIMIT_OPTIONS                                                                          \
    {"max-size", "SIZE", "the largest demo, as sent", "16MiB", .from_environment = true},      \
        {"max-uncompressed", "SIZE", "the largest demo, uncompressed", "64MiB",                \
         .from_environment = true},                                                            \
        {"max-depth", "N", "how deep a demo's JSON may nest", "64", .from_environment = true}, \
        {"max-steps", "N", "the longest tape", "2000000", .from_environment = true},           \
    {                                                                                          \
        "max-checkpoints", "N", "the most checkpoints in a demo", "100000",                    \
            .from_environment = true                                                           \
    }

const cli_option demo_limit_options[] = {LIMIT_OPTIONS, {0}};

const cli_option verifier_options[] = {
    {"games", "DIR", "a folder of games, beside the built-in ones", .repeats = true,
     .from_environment = true},
    {"no-builtin", NULL, "leave out the built-in games", .from_environment = true},
    {"game", "NAME", "the game of demos that name none", .from_environment = true},
    {"jobs", "N", "replays at once; one for each processor unless given", .letter = 'j',
     .from_environment = true},
    LIMIT_OPTIONS,
    {"max-memory", "SIZE", "memory for all uploads and decoding in flight", "512MiB",
     .from_environment = true},
    {0}};

bool cli_demo_limits(const cli_arguments *arguments, demo_limits *limits)
{
    *limits = demo_default_limits;
    int64_t depth = limits->depth;
    int64_t steps = limits->steps;
    int64_t checkpoints = limits->checkpoints;
    bool read = cli_size(arguments, "max-size", &limits->upload_size) &&
                cli_size(arguments, "max-uncompressed", &limits->expanded_size) &&
                cli_integer(arguments, "max-depth", 1, DEEPEST, &depth) &&
                cli_integer(arguments, "max-steps", 1, INT32_MAX, &steps) &&
                cli_integer(arguments, "max-checkpoints", 1, INT32_MAX, &checkpoints);
    limits->depth = (int)depth;
    limits->steps = (uint32_t)steps;
    limits->checkpoints = (uint32_t)checkpoints;
    return read;
}

bool cli_game_folders(const cli_arguments *arguments, verifier_settings *settings)
{
    for (int index = 0; index < VERIFIER_MAX_FOLDERS; index++) {
        settings->folders[index] = cli_text_at(arguments, "games", index);
    }
    if (cli_text_at(arguments, "games", VERIFIER_MAX_FOLDERS) != NULL) {
        cli_fail("--games: at most %d folders", VERIFIER_MAX_FOLDERS);
        return false;
    }
    return true;
}

static bool read_settings(const cli_arguments *arguments, verifier_settings *settings)
{
    int64_t jobs = settings->jobs;
    if (!cli_game_folders(arguments, settings) || !cli_demo_limits(arguments, &settings->limits) ||
        !cli_size(arguments, "max-memory", &settings->memory_size) ||
        !cli_integer(arguments, "jobs", 1, MOST_JOBS, &jobs)) {
        return false;
    }
    settings->jobs = (int)jobs;
    settings->no_builtin = cli_flag(arguments, "no-builtin");
    settings->game = cli_text(arguments, "game");
    const demo_limits *limits = &settings->limits;
    if (settings->memory_size < limits->upload_size ||
        settings->memory_size - limits->upload_size < limits->expanded_size) {
        cli_fail("--max-memory: must hold one demo of --max-size and --max-uncompressed together");
        return false;
    }
    return true;
}

verifier *cli_open_verifier(const cli_arguments *arguments)
{
    verifier_settings settings = verifier_default_settings();
    if (!read_settings(arguments, &settings)) {
        return NULL;
    }
    reason why;
    verifier *self = verifier_open(&settings, &why);
    if (self == NULL) {
        cli_fail("%s", why.message);
    }
    return self;
}

exit_code cli_read_demo(const char *path, const demo_limits *limits, buffer *upload,
                        demo *recording)
{
    reason why;
    if (!bundle_read_path(path, limits->upload_size, upload, &why)) {
        return cli_refuse("runproof", &why);
    }
    return demo_read(buffer_bytes(upload), limits, recording, &why) ? EXIT_OK
                                                                    : cli_refuse(path, &why);
}
