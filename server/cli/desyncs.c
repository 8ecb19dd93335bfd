/* runproof desyncs: the store's diverged runs, grouped by what their clients' snapshots showed. */
#include "server/boards/desyncs.h"
#include "server/api/boards/start.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_GROUPS = 100000
};

static const char *or_else(const char *text, const char *fallback)
{
    return text != NULL ? text : fallback;
}

static void print_group(const desync_group *group)
{
    const char *no_field =
        group->has_snapshot ? "(the snapshots are equal)" : "(no snapshot was sent)";
    cli_print(stdout, "%s%s", or_else(group->field, no_field),
              strcmp(group->kind, "rounding") == 0 ? ", like rounding" : "");
    cli_print(stdout, "  %s %s on %s, build %s", or_else(group->game, "an unknown game"),
              or_else(group->game_version, ""), or_else(group->platform, "an unknown platform"),
              or_else(group->build_stamp, "unknown"));
    cli_print(stdout, "  %" PRId64 " run%s of %" PRId64 " player%s, such as run %" PRId64,
              group->runs, group->runs == 1 ? "" : "s", group->players,
              group->players == 1 ? "" : "s", group->latest_run);
}

static exit_code print_desyncs(desync_list list, bool as_json)
{
    if (as_json) {
        buffer json = {0};
        desyncs_write(&json, list);
        exit_code code = cli_print_json(&json);
        buffer_free(&json);
        return code;
    }
    for (size_t i = 0; i < list.count; i++) {
        print_group(&list.groups[i]);
    }
    if (list.count == 0) {
        cli_print(stdout, "No stored run has diverged.");
    }
    return EXIT_OK;
}

static exit_code run_desyncs(const cli_arguments *arguments)
{
    const char *game = cli_text(arguments, "game");
    int64_t limit = 0;
    if (game != NULL && sql_text_length(game) < 0) {
        return cli_fail("--game must be UTF-8");
    }
    store *runs = cli_integer(arguments, "limit", 1, MOST_GROUPS, &limit)
                      ? cli_open_store(arguments, false)
                      : NULL;
    if (runs == NULL) {
        return EXIT_TROUBLE;
    }
    sql *db = store_read(runs);
    desync_list list = snapshots_group(db, game, limit);
    exit_code code =
        sql_failed(db) ? EXIT_TROUBLE : print_desyncs(list, cli_flag(arguments, "json"));
    reason why;
    if (!store_end(db, &why)) {
        code = cli_fail("%s", why.message);
    }
    store_close(runs);
    return code;
}

static const cli_option options[] = {{"game", "NAME", "only this game's runs"},
                                     {"limit", "N", "the most groups to print", "100"},
                                     {"json", NULL, "print them as GET /v1/desyncs does"},
                                     {0}};

const cli_command desyncs_command = {
    .name = "desyncs",
    .summary = "Group a store's diverged runs by first field, version, platform and build",
    .details = "Counts the diverged runs whose demos are still kept, the largest group first.\n\n"
               "  runproof desyncs --store runproof.db --game climb\n",
    .options = {options, store_options},
    .run = run_desyncs,
};
