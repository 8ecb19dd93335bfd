/* The verifier's life: opening, warming, reloading, and the thread that looks after idle runners.
 */
#include "server/verify/verifier_internal.h"

#include "server/support/log.h"
#include "server/support/processors.h"

#include <errno.h>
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
    TEND_MS = 500,
    TENDS_PER_RETRY = 4
};

struct verifier {
    verifier_settings settings;
    runner_pool *pool;
    int interrupt;
    pthread_mutex_t lock; /* for what follows */
    catalog *games;
    bool warm;
    bool has_keeper;
    pthread_t keeper;
};

verifier_settings verifier_default_settings(void)
{
    return (verifier_settings){.program = "/proc/self/exe",
                               .limits = demo_default_limits,
                               .memory_size = DEFAULT_MEMORY_SIZE,
                               .jobs = available_processors()};
}

static bool set_up(verifier *judge, reason *why)
{
    verifier_settings *settings = &judge->settings;
    if (judge->interrupt < 0 || sodium_init() < 0) {
        return refuse(why, REASON_BUSY, "cannot set up the verifier: %s", strerror(errno));
    }
    settings->limits.memory = budget_create(settings->memory_size, settings->limits.expanded_size);
    judge->pool = pool_create((size_t)settings->jobs * IDLE_PER_JOB + IDLE_EXTRA, judge->interrupt);
    if (settings->limits.memory == NULL || judge->pool == NULL) {
        return refuse_out_of_memory(why);
    }
    judge->games = catalog_load(settings, why);
    if (judge->games == NULL) {
        return false;
    }
    atomic_store(&judge->games->users, 1);
    return settings->game == NULL || catalog_find_game(judge->games, settings->game) != NULL ||
           refuse(why, REASON_UNKNOWN_GAME, "--game: there is no game called \"%s\"",
                  settings->game);
}

verifier *verifier_open(const verifier_settings *settings, reason *why)
{
    verifier *judge = calloc(1, sizeof *judge);
    if (judge == NULL) {
        refuse_out_of_memory(why);
        return NULL;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, runners' exits could not be awaited */
    pthread_mutex_init(&judge->lock, NULL);
    judge->settings = *settings;
    judge->settings.limits.memory = NULL;
    judge->interrupt = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (!set_up(judge, why)) {
        verifier_close(judge);
        return NULL;
    }
    return judge;
}

void verifier_interrupt(verifier *judge)
{
    eventfd_write(judge->interrupt, 1);
}

void verifier_close(verifier *judge)
{
    if (judge == NULL) {
        return;
    }
    if (judge->has_keeper) {
        verifier_interrupt(judge);
        pthread_join(judge->keeper, NULL);
    }
    if (judge->games != NULL) {
        verifier_release_catalog(judge, judge->games);
    }
    pool_destroy(judge->pool);
    budget_destroy(judge->settings.limits.memory);
    close_descriptor(&judge->interrupt);
    pthread_mutex_destroy(&judge->lock);
    free(judge);
}

const verifier_settings *verifier_settings_of(const verifier *judge)
{
    return &judge->settings;
}

runner_pool *verifier_pool(verifier *judge)
{
    return judge->pool;
}

runner_counts verifier_runner_counts(verifier *judge)
{
    return pool_counts(judge->pool);
}

catalog *verifier_hold_catalog(verifier *judge)
{
    pthread_mutex_lock(&judge->lock);
    catalog *games = judge->games;
    atomic_fetch_add(&games->users, 1);
    pthread_mutex_unlock(&judge->lock);
    return games;
}

void verifier_release_catalog(verifier *judge, catalog *games)
{
    if (atomic_fetch_sub(&games->users, 1) > 1) {
        return;
    }
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            pool_forget(judge->pool, &each->runner);
        }
    }
    catalog_free(games);
}

static void warm_version(verifier *judge, const catalog_game *game, catalog_version *version,
                         log_level level)
{
    reason why;
    runner *child = pool_borrow(judge->pool, &version->runner, &why);
    if (child != NULL) {
        pool_return(judge->pool, &version->runner, child);
    }
    if (child == NULL || !placement_hash_all(judge->pool, game, version, &why)) {
        log_message(why.code == REASON_BUSY ? LOG_DEBUG : level, "%s", why.message);
    }
}

static void warm_catalog(verifier *judge, const catalog *games, bool only_failing)
{
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        for (catalog_version *each = game->versions; each != NULL; each = each->next) {
            if (!only_failing || atomic_load(&each->runner.fails_to_start)) {
                warm_version(judge, game, each, only_failing ? LOG_DEBUG : LOG_ERROR);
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
static void *keep_runners(void *context)
{
    verifier *judge = context;
    struct pollfd interrupt = {judge->interrupt, POLLIN};
    for (unsigned tends = 1; poll(&interrupt, 1, TEND_MS) <= 0; tends++) {
        pool_tend(judge->pool);
        if (tends % TENDS_PER_RETRY == 0) {
            catalog *games = verifier_hold_catalog(judge);
            warm_catalog(judge, games, true);
            verifier_release_catalog(judge, games);
        }
    }
    return NULL;
}

bool verifier_warm(verifier *judge)
{
    catalog *games = verifier_hold_catalog(judge);
    warm_catalog(judge, games, false);
    verifier_release_catalog(judge, games);

    pthread_mutex_lock(&judge->lock);
    judge->warm = true;
    judge->has_keeper =
        judge->has_keeper || pthread_create(&judge->keeper, NULL, keep_runners, judge) == 0;
    pthread_mutex_unlock(&judge->lock);
    reason why;
    return verifier_is_ready(judge, &why);
}

bool verifier_is_ready(verifier *judge, reason *why)
{
    pthread_mutex_lock(&judge->lock);
    bool ready = judge->warm ? runners_start(judge->games, why)
                             : refuse(why, REASON_BUSY, "the runners are starting");
    pthread_mutex_unlock(&judge->lock);
    return ready;
}

bool verifier_reload(verifier *judge, reason *why)
{
    catalog *games = catalog_load(&judge->settings, why);
    if (games == NULL) {
        return false;
    }
    atomic_store(&games->users, 1);
    warm_catalog(judge, games, false);
    /* A catalog that works is never given up for one that does not. */
    reason present;
    bool accepted = runners_start(games, why) || !verifier_is_ready(judge, &present);
    if (accepted) {
        pthread_mutex_lock(&judge->lock);
        catalog *old = judge->games;
        judge->games = games;
        games = old;
        pthread_mutex_unlock(&judge->lock);
    }
    verifier_release_catalog(judge, games);
    return accepted;
}

bool verifier_look_up(verifier *judge, const char *game, const char *version,
                      const char *level_hash, game_facts *facts, reason *why)
{
    placement_query query = {game, version, "", level_hash != NULL ? level_hash : ""};
    placement place;
    catalog *games = verifier_hold_catalog(judge);
    bool found = placement_find(games, judge->pool, &query, &place, why);
    if (found) {
        *facts = (game_facts){.steps_per_second = place.game->steps_per_second};
        memcpy(facts->version, place.version->name, sizeof facts->version);
    }
    if (found && place.level_hash != NULL) {
        bytes name = level_name(path_list_at(&place.game->levels, place.level));
        snprintf(facts->level, sizeof facts->level, "%.*s", (int)name.size, name.data);
        snprintf(facts->level_hash, sizeof facts->level_hash, "%s", place.level_hash);
    }
    verifier_release_catalog(judge, games);
    return found;
}

void verifier_write_games(verifier *judge, buffer *out)
{
    /* Under the lock rather than held, as the last to release a catalog waits for its runners. */
    pthread_mutex_lock(&judge->lock);
    catalog_write(judge->games, out);
    pthread_mutex_unlock(&judge->lock);
}
