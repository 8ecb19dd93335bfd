/* runproof serve: checks the settings, fits the process to them, and runs the service. */
#include "proto/base/suggest.h"
#include "server/api/service.h"
#include "server/support/log.h"
#include "server/verify/options.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_SETTINGS = 64,
    MISSPELT_LETTERS = 2,
    /* For the store, the loop, and the pipes of the runners. */
    RESERVED_DESCRIPTORS = 256
};

extern const cli_command serve_command;

/* Kubernetes sets the first four for every service whose name begins with "runproof". */
static bool belongs_to_others(const char *variable)
{
    static const char *const patterns[] = {"*_SERVICE_HOST", "*_SERVICE_PORT*", "*_PORT",
                                           "*_PORT_[0-9]*", "RUNPROOF_TEST_*"};

    for (size_t index = 0; index < sizeof patterns / sizeof patterns[0]; index++) {
        if (fnmatch(patterns[index], variable, 0) == 0) {
            return true;
        }
    }
    return false;
}

/* A misspelt variable would leave its setting at the default unnoticed, so it stops the start. */
static bool check_variable(const char *variable)
{
    static const char prefix[] = "RUNPROOF_";
    char known[MAX_SETTINGS][CLI_VARIABLE_SIZE];
    size_t size = strlen(variable) - (fnmatch("*_?*_FILE", variable, 0) == 0 ? strlen("_FILE") : 0);
    const cli_option *option = NULL;

    if (strncmp(variable, prefix, strlen(prefix)) != 0 || belongs_to_others(variable)) {
        return true;
    }
    suggestion meant = {.typed = {variable + strlen(prefix), size - strlen(prefix)}};
    for (int index = 0; index < MAX_SETTINGS && (option = cli_option_at(&serve_command, index));
         index++) {
        cli_variable_name(option, known[index]);
        if (bytes_equal(meant.typed, known[index] + strlen(prefix))) {
            return true;
        }
        suggest(&meant, known[index] + strlen(prefix));
    }
    if (meant.nearest != NULL && meant.distance <= MISSPELT_LETTERS) {
        cli_fail("%s is not a setting; did you mean %s%s?", variable, prefix, meant.nearest);
        return false;
    }
    log_message(LOG_WARNING, "%s is not a setting, and is ignored", variable);
    return true;
}

static bool check_environment(void)
{
    for (char **entry = environ; *entry != NULL; entry++) {
        char variable[CLI_VARIABLE_SIZE];
        (void)snprintf(variable, sizeof variable, "%.*s", (int)strcspn(*entry, "="), *entry);
        if (!check_variable(variable)) {
            return false;
        }
    }
    return true;
}

/* Connections must never use up the descriptors that a new runner or the store needs. */
static void fit_descriptors(service_settings *settings)
{
    rlim_t spare = RESERVED_DESCRIPTORS + SURPLUS_CONNECTIONS;
    rlim_t wanted = (rlim_t)settings->max_connections + spare;
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) {
        return;
    }
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_max < wanted) {
        settings->max_connections =
            (int64_t)(limit.rlim_max > 2 * spare ? limit.rlim_max - spare : limit.rlim_max / 2);
        log_message(LOG_WARNING, "the limit on open files lowers --max-connections to %" PRId64,
                    settings->max_connections);
    }
}

/* A confined runner must not be able to read a store that is a file. */
static bool keep_store_private(verifier *replays, const char *location)
{
    bool is_file = strcmp(location, "none") != 0 && strstr(location, "://") == NULL;
    reason why;

    if (is_file && !verifier_keep_private(replays, location, &why)) {
        cli_fail("--store (RUNPROOF_STORE): %s", why.message);
        return false;
    }
    return true;
}

static exit_code run_serve(const cli_arguments *arguments)
{
    service_settings settings;
    log_level least = LOG_INFO;

    if (!service_settings_read(arguments, &settings)) {
        return EXIT_TROUBLE;
    }
    log_level_named(settings.log_level, &least);
    log_configure(least, true);
    fit_descriptors(&settings);

    verifier *replays = check_environment() ? cli_open_verifier(arguments) : NULL;
    if (replays == NULL) {
        return EXIT_TROUBLE;
    }
    api_service *service = keep_store_private(replays, settings.store)
                               ? service_open(&settings, replays, arguments)
                               : NULL;
    bool served = service != NULL && service_run(service);
    service_close(service);
    verifier_close(replays);
    return served ? EXIT_OK : EXIT_TROUBLE;
}

const cli_command serve_command = {
    .name = "serve",
    .summary = "Run the HTTP service: verdicts, leaderboards and the page",
    .details =
        "Each option is also an environment variable, and that name with _FILE reads the value\n"
        "from a file. Of a flag that is given twice, the last counts. SIGHUP reloads the games;\n"
        "SIGTERM finishes accepted work and exits.\n"
        "\n"
        "  runproof serve --listen 0.0.0.0:8080 --games /srv/games\n"
        "  curl --data-binary @run.demo.zst http://127.0.0.1:8080/v1/verify",
    .options = {service_options, verifier_options},
    .run = run_serve,
    .last_value_wins = true,
};
