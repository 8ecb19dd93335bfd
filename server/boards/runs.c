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
                           const run_boards *on)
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
        .review = &decided->review,
    };
    runs_set_verdict(db, run, &given);
}

static bool counts(bool ranks, const run_review *review)
{
    return ranks && review->standing == STANDING_RANKED;
}

/* The player's best place once the run has its new one. Returns NULL if nothing of theirs ranks. */
static const place *best_place(sql *db, const stored_run *run, const decision *decided,
                               const char *board_name, const place *entry)
{
    const place *other = entry;
    if (entry && place_run(entry) == run->id) {
        place_list best = runs_best_places(db, board_name, run->player, 2);
        other = best.count > 1 ? &best.places[1] : NULL;
    }
    bool is_better = counts(decided->ranks, &decided->review) &&
                     (!other || place_compare(&decided->place, other) < 0);
    return is_better ? &decided->place : other;
}

typedef struct record {
    bool is_new;
    const char *former_holder; /* NULL on a board that was empty */
} record;

/* For a run that has just become first. `old` is its player's entry before that, or NULL. */
static record take_record(sql *db, const stored_run *run, const char *board_name,
                          const place *first, const place *old)
{
    const ranking_entry *second = ranking_after(db, board_name, first, 1).entries;
    if (old && (!second || place_compare(old, &second->place) < 0)) {
        bool is_new = place_run(old) != run->id;
        return (record){is_new, is_new ? run->player : NULL};
    }
    return (record){true, second ? second->player : NULL};
}

/* Moves the player's entry on one board, and notes how the run stands there. */
static record enter_board(sql *db, const stored_run *run, const decision *decided,
                          struct run_board *on)
{
    place found;
    const place *old = ranking_find(db, on->name, run->player, &found) ? &found : NULL;
    const place *best = best_place(db, run, decided, on->name, old);
    ranking_replace(db, on->name, run->player, old, best);
    if (!counts(decided->ranks, &decided->review)) {
        return (record){0};
    }
    on->first_rank = ranking_rank(db, on->name, best);
    on->first_best = place_run(best) == run->id;
    if (on->first_best && old && place_run(old) != run->id) {
        demos_set_beaten(db, place_run(old), true);
    }
    return on->first_best && on->first_rank == 1 ? take_record(db, run, on->name, best, old)
                                                 : (record){0};
}

static void announce(sql *db, const stored_run *run, const decision *decided,
                     const struct run_board *on, record taken)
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
    if (on->first_rank > 0) {
        json_write_integer(&details, "rank", on->first_rank);
        json_write_bool(&details, "best", on->first_best);
        json_write_bool(&details, "record", taken.is_new);
    }
    json_end_object(&details);
    event_add(db, &(run_event){"verdict", run->id, on->name, run->player,
                               sql_buffer(db, &details).data, taken.former_holder});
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

void run_decide(sql *db, const stored_run *run, const decision *decided)
{
    run_boards on = runs_boards(db, run);
    record records[RUN_MOST_BOARDS] = {0};
    bool moves_entries =
        (counts(decided->ranks, &decided->review) || counts(run->ranks, &run->review)) &&
        !bans_include(db, run->player);
    for (size_t i = 0; i < on.count; i++) {
        on.boards[i] = (struct run_board){on.boards[i].name};
        if (moves_entries) {
            records[i] = enter_board(db, run, decided, &on.boards[i]);
        }
    }
    store_decision(db, run, decided, &on);
    for (size_t i = 0; i < on.count; i++) {
        if (!decided->ranks || decided->review.standing == STANDING_RANKED) {
            announce(db, run, decided, &on.boards[i], records[i]);
        } else if (run->ranks && run->review.standing != decided->review.standing) {
            announce_withdrawal(db, run, decided->review.standing, on.boards[i].name);
        }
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
