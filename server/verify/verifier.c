/* The verifier's life: opening, warming, reloading, and the thread that looks after idle runners.
 */
#include "server/verify/verifier_internal.h"

#include "server/support/log.h"
#include "server/support/processors.h"
#include "server/verify/confine.h"

#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    DEFAULT_MEMORY_SIZE = 512 << 20,
    /* Idle runners: a few versions for each job, and one each for versions that are rarely seen. */
    IDLE_PER_JOB = 4,
    IDLE_EXTRA = 16,
    BACKGROUND_MEMORY_DIVISOR = 4,
    MAINTENANCE_MS = 500,
    ROUNDS_PER_RETRY = 4
};

struct verifier {
    verifier_settings settings;
    demo_limits background_limits;
    path_list private_files;
    runner_pool *pool;
    int interrupt;
    pthread_mutex_t lock; /* for what follows */
    catalog *games;
    bool warm;
    bool has_maintainer;
    pthread_t maintainer;
};

verifier_settings verifier_default_settings(void)
{
    return (verifier_settings){.program = "/proc/self/exe",
                               .limits = demo_default_limits,
                               .memory_size = DEFAULT_MEMORY_SIZE,
                               .jobs = available_processors()};
}

static catalog *read_catalog(const verifier_settings *settings, reason *why)
{
    catalog_sources sources = {settings->folders, settings->program, settings->no_builtin,
                               settings->level_file};
    return catalog_read(&sources, why);
}

/* Any setting can be given as a file, and libpq has three of its own. */
static void add_secret_files(path_list *files)
{
    static const char *const patterns[] = {"RUNPROOF_*_FILE", "PGPASSFILE", "PGSERVICEFILE",
                                           "PGSSLKEY"};
    for (char **variable = environ; *variable != NULL; variable++) {
        char name[DEMO_NAME_SIZE];
        size_t size = strcspn(*variable, "=");
        snprintf(name, sizeof name, "%.*s", (int)size, *variable);
        for (size_t index = 0; index < sizeof patterns / sizeof *patterns; index++) {
            if (fnmatch(patterns[index], name, 0) == 0 && strlen(*variable) > size + 1) {
                path_list_add(files, bytes_of(*variable + size + 1));
            }
        }
    }
}

static bool check_confinement(const verifier *self, const catalog *games, reason *why)
{
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        if (game->versions->runner.is_confined && !confinement_is_available(why)) {
            return refuse(why, why->code, "%s/game.json: confine: %s", game->folder, why->message);
        }
    }
    if (path_list_failed(&self->private_files)) {
        return refuse_out_of_memory(why);
    }
    for (size_t index = 0; index < path_list_count(&self->private_files); index++) {
        if (!catalog_check_private(games, path_list_at(&self->private_files, index), why)) {
            return false;
        }
    }
    return true;
}

bool verifier_keep_private(verifier *self, const char *path, reason *why)
{
    path_list_add(&self->private_files, bytes_of(path));
    return check_confinement(self, self->games, why);
}

static bool set_up(verifier *self, reason *why)
{
    verifier_settings *settings = &self->settings;
    if (self->interrupt < 0 || sodium_init() < 0) {
        return refuse(why, REASON_BUSY, "cannot set up the verifier: %s", strerror(errno));
    }
    settings->limits.memory = budget_create(settings->memory_size, settings->limits.expanded_size);
    self->pool = pool_create((size_t)settings->jobs * IDLE_PER_JOB + IDLE_EXTRA, self->interrupt);
    size_t share = settings->memory_size / BACKGROUND_MEMORY_DIVISOR;
    share = share > settings->limits.expanded_size ? share : settings->limits.expanded_size;
    self->background_limits = settings->limits;
    self->background_limits.memory = budget_create(share, share);
    if (settings->limits.memory == NULL || self->background_limits.memory == NULL ||
        self->pool == NULL) {
        return refuse_out_of_memory(why);
    }
    self->games = read_catalog(settings, why);
    if (self->games == NULL) {
        return false;
    }
    atomic_store(&self->games->users, 1);
    add_secret_files(&self->private_files);
    if (!check_confinement(self, self->games, why)) {
        return false;
    }
    return settings->game == NULL || catalog_find_game(self->games, settings->game) != NULL ||
           refuse(why, REASON_UNKNOWN_GAME, "--game: there is no game called \"%s\"",
                  settings->game);
}

verifier *verifier_open(const verifier_settings *settings, reason *why)
{
    verifier *self = calloc(1, sizeof *self);
    if (self == NULL) {
        refuse_out_of_memory(why);
        return NULL;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, runners' exits could not be awaited */
    pthread_mutex_init(&self->lock, NULL);
    self->settings = *settings;
    self->settings.limits.memory = NULL;
    self->interrupt = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (!set_up(self, why)) {
        verifier_close(self);
        return NULL;
    }
    return self;
}

void verifier_interrupt(verifier *self)
{
    eventfd_write(self->interrupt, 1);
}

void verifier_close(verifier *self)
{
    if (self == NULL) {
        return;
    }
    if (self->has_maintainer) {
        verifier_interrupt(self);
        pthread_join(self->maintainer, NULL);
    }
    if (self->games != NULL) {
        verifier_release_catalog(self, self->games);
    }
    pool_destroy(self->pool);
    budget_destroy(self->settings.limits.memory);
    budget_destroy(self->background_limits.memory);
    path_list_free(&self->private_files);
    close_descriptor(&self->interrupt);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

const verifier_settings *verifier_settings_of(const verifier *self)
{
    return &self->settings;
}

const demo_limits *verifier_limits(const verifier *self, bool background)
{
    return background ? &self->background_limits : &self->settings.limits;
}

runner_pool *verifier_pool(verifier *self)
{
    return self->pool;
}

static uint64_t count_versions(verifier *self, bool broken)
{
    uint64_t count = 0;
    pthread_mutex_lock(&self->lock);
    for (const catalog_game *game = self->games->games; game != NULL; game = game->next) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            count += atomic_load(&each->runner.fails_to_start) == broken;
        }
    }
    pthread_mutex_unlock(&self->lock);
    return count;
}

runner_counts verifier_runner_counts(verifier *self)
{
    runner_counts counts = pool_counts(self->pool);
    counts.broken = count_versions(self, true);
    return counts;
}

catalog *verifier_hold_catalog(verifier *self)
{
    pthread_mutex_lock(&self->lock);
    catalog *games = self->games;
    atomic_fetch_add(&games->users, 1);
    pthread_mutex_unlock(&self->lock);
    return games;
}

void verifier_release_catalog(verifier *self, catalog *games)
{
    if (atomic_fetch_sub(&games->users, 1) > 1) {
        return;
    }
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            pool_forget(self->pool, &each->runner);
        }
    }
    catalog_free(games);
}

static void warm_version(verifier *self, const catalog_game *game, catalog_version *version,
                         log_level level)
{
    reason why;
    runner *child = pool_borrow(self->pool, &version->runner, false, &why);
    if (child != NULL) {
        pool_return(self->pool, &version->runner, child);
    }
    if (child == NULL || !placement_hash_all(self->pool, game, version, &why)) {
        log_message(why.code == REASON_BUSY ? LOG_DEBUG : level, "%s", why.message);
    }
}

static void warm_catalog(verifier *self, const catalog *games, bool only_failing)
{
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        for (catalog_version *each = game->versions; each != NULL; each = each->next) {
            if (!only_failing || atomic_load(&each->runner.fails_to_start)) {
                warm_version(self, game, each, only_failing ? LOG_DEBUG : LOG_ERROR);
            }
        }
    }
}

static bool runners_start(const catalog *games, reason *why)
{
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            if (atomic_load(&each->runner.fails_to_start)) {
                return refuse(why, REASON_RUNNER_CRASHED, "the runner of %s does not start",
                              each->runner.label);
            }
        }
    }
    return true;
}

/* A service that is not ready gets no requests, so nothing else would try its runners again. */
static void *maintain_runners(void *context)
{
    verifier *self = context;
    struct pollfd interrupt = {self->interrupt, POLLIN};
    for (unsigned round = 1; poll(&interrupt, 1, MAINTENANCE_MS) <= 0; round++) {
        pool_maintain(self->pool);
        if (round % ROUNDS_PER_RETRY == 0) {
            catalog *games = verifier_hold_catalog(self);
            warm_catalog(self, games, true);
            verifier_release_catalog(self, games);
        }
    }
    return NULL;
}

bool verifier_warm(verifier *self)
{
    catalog *games = verifier_hold_catalog(self);
    warm_catalog(self, games, false);
    verifier_release_catalog(self, games);

    pthread_mutex_lock(&self->lock);
    self->warm = true;
    self->has_maintainer = self->has_maintainer ||
                           pthread_create(&self->maintainer, NULL, maintain_runners, self) == 0;
    pthread_mutex_unlock(&self->lock);
    reason why;
    return verifier_is_ready(self, &why);
}

bool verifier_is_ready(verifier *self, reason *why)
{
    pthread_mutex_lock(&self->lock);
    bool ready = self->warm ? runners_start(self->games, why)
                            : refuse(why, REASON_BUSY, "the runners are starting");
    pthread_mutex_unlock(&self->lock);
    return ready;
}

bool verifier_can_replay(verifier *self, reason *why)
{
    if (verifier_is_ready(self, why)) {
        return true;
    }
    return why->code != REASON_BUSY && count_versions(self, false) > 0;
}

static bool passes_check(const verifier *self, catalog *games, reload_check *check, void *data,
                         reason *why)
{
    verifier next = {.settings = self->settings,
                     .background_limits = self->background_limits,
                     .pool = self->pool,
                     .interrupt = self->interrupt,
                     .games = games,
                     .warm = true};
    pthread_mutex_init(&next.lock, NULL);
    bool passes = check(data, &next, why);
    pthread_mutex_destroy(&next.lock);
    return passes;
}

bool verifier_reload(verifier *self, reload_check *check, void *data, reason *why)
{
    catalog *games = read_catalog(&self->settings, why);
    if (games == NULL) {
        return false;
    }
    if (!check_confinement(self, games, why)) {
        catalog_free(games);
        return false;
    }
    atomic_store(&games->users, 1);
    warm_catalog(self, games, false);
    reason present;
    bool accepted = check == NULL || passes_check(self, games, check, data, why);
    /* A catalog that works is never given up for one that does not. */
    if (accepted && verifier_is_ready(self, &present)) {
        accepted = runners_start(games, why);
    }
    if (accepted) {
        pthread_mutex_lock(&self->lock);
        catalog *old = self->games;
        self->games = games;
        games = old;
        pthread_mutex_unlock(&self->lock);
    }
    verifier_release_catalog(self, games);
    return accepted;
}

void verifier_write_games(verifier *self, buffer *out)
{
    /* Under the lock rather than held, as the last to release a catalog waits for its runners. */
    pthread_mutex_lock(&self->lock);
    catalog_write(self->games, out);
    pthread_mutex_unlock(&self->lock);
}
