/* The life of a stored run. */
#include "server/boards/runs.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/events.h"
#include "server/boards/players.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool run_ended_in_error(const stored_run *run)
{
    return strcmp(run->outcome, verdict_kind_name(VERDICT_ERROR)) == 0;
}

void run_read_version(const stored_run *run, char version[DEMO_NAME_SIZE])
{
    bytes stored = run->verdict ? json_member(bytes_of(run->verdict), "asVersion") : (bytes){0};
    if (!json_read_text(stored, version, DEMO_NAME_SIZE)) {
        version[0] = '\0';
    }
}

bool run_was_refused_as(const stored_run *run, reason_code code)
{
    bytes why = run->verdict ? json_member(bytes_of(run->verdict), "reason") : (bytes){0};
    return json_string_is(json_member(why, "code"), reason_name(code));
}

/* A member of the verdict that runs can be listed by. `text` holds it. */
static const char *label(const decision *decided, const char *key, char text[DEMO_LABEL_SIZE])
{
    bytes value = json_member(bytes_of(decided->verdict), key);
    return json_read_text(value, text, DEMO_LABEL_SIZE) ? text : NULL;
}

static void store_decision(sql *db, const stored_run *run, const decision *decided,
                           const run_boards *on, const ranking_offer *offers)
{
    char outcome[DEMO_LABEL_SIZE];
    char platform[DEMO_LABEL_SIZE];
    char build_stamp[DEMO_LABEL_SIZE];
    stored_verdict given = {
        .json = decided->verdict,
        .outcome = label(decided, "verdict", outcome),
        .platform = label(decided, "platform", platform),
        .build_stamp = label(decided, "buildStamp", build_stamp),
        .fingerprints = decided->fingerprints,
        .excused_ms = decided->excused_ms,
        .refunded = decided->refunds,
        .lost_rank = !decided->ranks && (run->ranks || run->lost_rank),
        .place = decided->ranks ? &decided->place : NULL,
        .boards = on,
        .offers = offers,
        .review = &decided->review,
    };
    runs_set_verdict(db, run, &given);
}

static bool counts(bool ranks, const run_review *review)
{
    return ranks && review->standing == STANDING_RANKED;
}

/* If the run is its player's entry, puts their next best in its place. Returns whether it was
 * first. */
static bool leave_board(sql *db, const stored_run *run, const char *board_name)
{
    place entry;
    if (!ranking_find(db, board_name, run->player, &entry) || place_run(&entry) != run->id) {
        return false;
    }
    bool was_first = ranking_rank(db, board_name, &entry) == 1;
    place_list best = runs_best_places(db, board_name, run->player, 2);
    ranking_set(db, board_name, run->player, best.count > 1 ? &best.places[1] : NULL);
    return was_first;
}

static void announce(sql *db, const stored_run *run, const decision *decided,
                     const char *board_name, const ranking_offer *offer, bool was_first)
{
    buffer details = {0};
    json_begin_object(&details, NULL);
    run_write_members_of(&details, decided->verdict);
    if (run->series) {
        json_write_text(&details, "series", run->series);
    }
    if (decided->ranks) {
        json_write_double(&details, "value", place_value(&decided->place));
    }
    json_end_object(&details);
    event_add(db, &(run_event){"verdict", run->id, board_name, run->player,
                               sql_buffer(db, &details).data, offer, was_first});
    buffer_free(&details);
}

/* To whoever follows the events, a run that is hidden or held again has left its board. */
static void announce_withdrawal(sql *db, const stored_run *run, run_standing standing,
                                const char *board_name)
{
    char details[sizeof "{\"standing\":\"hidden\"}"];
    snprintf(details, sizeof details, "{\"standing\":\"%s\"}", standing_names[standing]);
    event_add(db, &(run_event){"removal", run->id, board_name, run->player, details});
}

static void accept_offer(sql *db, const ranking_offer *offer)
{
    if (offer->is_better && offer->has_old) {
        demos_set_beaten(db, place_run(&offer->old), true);
    }
    ranking_accept(db, offer);
}

/* Every board is read before any is written, so that what was prefetched stays good. The database
 * works out whatever depends on other players' entries, so the turn takes no round trip. */
void run_decide(sql *db, const stored_run *run, const decision *decided)
{
    run_boards on = runs_boards(db, run);
    bool was_first[RUN_MOST_BOARDS] = {0};
    for (size_t i = 0; counts(run->ranks, &run->review) && i < on.count; i++) {
        was_first[i] = leave_board(db, run, on.boards[i].name);
    }
    bool enters = counts(decided->ranks, &decided->review) && !bans_include(db, run->player);
    ranking_offer offers[RUN_MOST_BOARDS] = {0};
    for (size_t i = 0; enters && i < on.count; i++) {
        offers[i] = ranking_consider(db, on.boards[i].name, run->player, &decided->place);
    }
    sql_take_turn(db);
    store_decision(db, run, decided, &on, offers);
    for (size_t i = 0; i < on.count; i++) {
        if (!decided->ranks || decided->review.standing == STANDING_RANKED) {
            announce(db, run, decided, on.boards[i].name, enters ? &offers[i] : NULL, was_first[i]);
        } else if (run->ranks && run->review.standing != decided->review.standing) {
            announce_withdrawal(db, run, decided->review.standing, on.boards[i].name);
        }
    }
    for (size_t i = 0; i < on.count; i++) {
        accept_offer(db, &offers[i]);
    }
}

void run_remove(sql *db, const stored_run *run)
{
    run_boards on = runs_boards(db, run);
    runs_delete(db, run->id);
    for (size_t i = 0; i < on.count; i++) {
        player_update_entry(db, on.boards[i].name, run->player);
        event_add(db, &(run_event){"removal", run->id, on.boards[i].name, run->player});
    }
}

void run_write_id(buffer *json, const char *key, int64_t id)
{
    char text[sizeof "-9223372036854775808"];
    snprintf(text, sizeof text, "%" PRId64, id);
    json_write_text(json, key, text);
}

void run_write_members_of(buffer *json, const char *object)
{
    size_t size = object ? strlen(object) : 0;
    if (size > strlen("{}")) {
        json_write_raw(json, NULL, (bytes){object + 1, size - 2});
    }
}
