/* The players whose runs move get a new best place each. Merging those into a walk down the board's
 * other entries gives the board as it would be. */
#include "server/tools/reverify/forecast.h"

#include "server/boards/players.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_SIZE = 1000
};

/* A run that moves. Once a player's moves are folded into one, it stands for their entry. */
typedef struct move {
    char *board;
    char *player;
    int64_t run;
    bool ranks;
    place place;
    int64_t rank_before;
} move;

typedef struct moves {
    move *items;
    size_t count;
} moves;

typedef struct walk {
    store *store;
    forecast_listener *listener;
    void *data;
    moves entries; /* by new place */
    size_t merged;
    place *vacated; /* the old places of those entries, in order */
    size_t vacated_count;
    int64_t rank;
} walk;

static moves moves_of(const forecast *ahead)
{
    return (moves){(move *)(void *)ahead->moves.data, ahead->moves.size / sizeof(move)};
}

static void add_move(forecast *ahead, const char *board_name, const stored_run *run,
                     const place *after)
{
    move added = {strdup(board_name), strdup(run->player), run->id, after != NULL,
                  after ? *after : run->place};
    ahead->moves.failed |= !added.board || !added.player;
    buffer_append(&ahead->moves, &added, sizeof added);
    if (ahead->moves.failed) {
        free(added.board);
        free(added.player);
    }
}

void forecast_add(forecast *ahead, sql *db, const stored_run *run, const place *after)
{
    run_boards on = runs_boards(db, run);
    for (size_t i = 0; i < on.count; i++) {
        add_move(ahead, on.boards[i].name, run, after);
    }
}

void forecast_free(forecast *ahead)
{
    moves all = moves_of(ahead);
    for (size_t i = 0; i < all.count; i++) {
        free(all.items[i].board);
        free(all.items[i].player);
    }
    buffer_free(&ahead->moves);
}

static int by_board(const void *left, const void *right)
{
    return strcmp(((const move *)left)->board, ((const move *)right)->board);
}

static int by_player(const void *left, const void *right)
{
    int order = by_board(left, right);
    return order ? order : strcmp(((const move *)left)->player, ((const move *)right)->player);
}

static int by_place(const void *left, const void *right)
{
    return place_compare(left, right);
}

/* Those that no longer rank come last. */
static int by_new_place(const void *left, const void *right)
{
    const move *first = left;
    const move *second = right;
    return first->ranks != second->ranks ? second->ranks - first->ranks
                                         : place_compare(&first->place, &second->place);
}

/* Takes the moves that `order` finds equal off the front of `rest`. */
static moves take_group(moves *rest, int (*order)(const void *, const void *))
{
    moves group = {rest->items, 1};
    while (group.count < rest->count && order(group.items, &rest->items[group.count]) == 0) {
        group.count++;
    }
    *rest = (moves){rest->items + group.count, rest->count - group.count};
    return group;
}

static void keep_better(move *best, const place *at)
{
    if (!best->ranks || place_compare(at, &best->place) < 0) {
        best->ranks = true;
        best->place = *at;
    }
}

static bool includes_run(moves group, int64_t run)
{
    for (size_t i = 0; i < group.count; i++) {
        if (group.items[i].run == run) {
            return true;
        }
    }
    return false;
}

/* The best of one player's runs that move and of those that stay. */
static move new_entry(sql *db, moves group)
{
    move best = group.items[0];
    for (size_t i = 1; i < group.count; i++) {
        if (group.items[i].ranks) {
            keep_better(&best, &group.items[i].place);
        }
    }
    place_list stored = runs_best_places(db, best.board, best.player, group.count + 1);
    for (size_t i = 0; i < stored.count; i++) {
        if (!includes_run(group, place_run(&stored.places[i]))) {
            keep_better(&best, &stored.places[i]);
        }
    }
    best.ranks = best.ranks && !bans_include(db, best.player);
    return best;
}

static bool find_new_entries(walk *down, moves rest, reason *why)
{
    while (rest.count > 0) {
        sql *db = store_read(down->store);
        move entry = new_entry(db, take_group(&rest, by_player));
        place *vacated = &down->vacated[down->vacated_count];
        if (ranking_find(db, entry.board, entry.player, vacated)) {
            entry.rank_before = ranking_rank(db, entry.board, vacated);
            down->vacated_count++;
        }
        down->entries.items[down->entries.count++] = entry;
        if (!store_end(db, why)) {
            return false;
        }
    }
    qsort(down->entries.items, down->entries.count, sizeof(move), by_new_place);
    qsort(down->vacated, down->vacated_count, sizeof(place), by_place);
    return true;
}

static void tell(const walk *down, const char *player, int64_t before, int64_t after)
{
    if (before != after) {
        down->listener(down->data, down->entries.items[0].board, player, before, after);
    }
}

/* Gives ranks to the new entries that come before a place, or to all that are left. */
static void merge_before(walk *down, const place *limit)
{
    for (; down->merged < down->entries.count; down->merged++) {
        const move *entry = &down->entries.items[down->merged];
        if (limit && (!entry->ranks || place_compare(&entry->place, limit) > 0)) {
            return;
        }
        tell(down, entry->player, entry->rank_before, entry->ranks ? ++down->rank : 0);
    }
}

static bool walk_board(walk *down, const char *board_name, reason *why)
{
    place last;
    ranking_page page = {0};
    do {
        sql *db = store_read(down->store);
        page = ranking_after(db, board_name, page.has_more ? &last : NULL, PAGE_SIZE);
        for (size_t i = 0; i < page.count; i++) {
            last = page.entries[i].place;
            if (!bsearch(&last, down->vacated, down->vacated_count, sizeof last, by_place)) {
                merge_before(down, &last);
                tell(down, page.entries[i].player, page.entries[i].rank, ++down->rank);
            }
        }
        if (!store_end(db, why)) {
            return false;
        }
    } while (page.has_more);
    merge_before(down, NULL);
    return true;
}

bool forecast_ranks(forecast *ahead, store *from, forecast_listener *listener, void *data,
                    reason *why)
{
    moves rest = moves_of(ahead);
    if (ahead->moves.failed || rest.count == 0) {
        return !ahead->moves.failed || refuse_out_of_memory(why);
    }
    qsort(rest.items, rest.count, sizeof(move), by_player);
    move *entries = calloc(rest.count, sizeof *entries);
    place *vacated = calloc(rest.count, sizeof *vacated);
    bool worked = entries && vacated;
    if (!worked) {
        refuse_out_of_memory(why);
    }
    while (worked && rest.count > 0) {
        moves on_board = take_group(&rest, by_board);
        walk down = {from, listener, data, .entries.items = entries, .vacated = vacated};
        worked = find_new_entries(&down, on_board, why) &&
                 walk_board(&down, on_board.items[0].board, why);
    }
    free(entries);
    free(vacated);
    return worked;
}
