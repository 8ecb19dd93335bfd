/* The optional parts of the protocol: what a greeting declares must be so. */
#include "server/tools/runner_check/runner_check.h"

#include "proto/demo/checkpoints.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/tools/workbench/tapes.h"
#include "server/tools/workbench/workbench.h"

#include <inttypes.h>

enum {
    POKES_TRIED = 16
};

static bytes declared(const runner_check *check, const char *key)
{
    return json_member(buffer_bytes(&check->greeting), key);
}

static bool leave_out(runner_check *check)
{
    check->shortfall = CHECK_UNCALLED_FOR;
    return false;
}

static bool lists_operation(runner_check *check, const char *name)
{
    return greeting_lists(buffer_bytes(&check->greeting), "ops", name) || leave_out(check);
}

static bool check_inputs(bytes inputs, reason *why)
{
    if (json_is_set(inputs) && json_type_of(inputs) != JSON_OBJECT) {
        return wrong(why, "the greeting's inputs must be an object, such as {\"turn\": [-1, 1]}");
    }
    json_cursor cursor = json_enter(inputs);
    for (bytes name, range; json_next_member(&cursor, &name, &range);) {
        int64_t least, most;
        if (!input_range_read(range, &least, &most) || least > 0 || most < 0) {
            return wrong(why,
                         "the range of the input %.*s must be two 32-bit integers, the lower "
                         "first, and include 0, where every input starts",
                         (int)name.size, name.data);
        }
    }
    return true;
}

static bool check_names(bytes list, const char *key, reason *why)
{
    bool is_list = !json_is_set(list) || json_type_of(list) == JSON_ARRAY;
    json_cursor cursor = json_enter(list);
    for (bytes item; is_list && json_next_item(&cursor, &item);) {
        is_list = json_type_of(item) == JSON_STRING;
    }
    return is_list || wrong(why, "the greeting's %s must be a list of names", key);
}

/* A board is refused for ranking by a channel that is not declared. */
static bool check_channels(const runner_check *check, reason *why)
{
    bytes result = check->samples->first.result;
    char name[DEMO_LABEL_SIZE];
    json_cursor cursor = json_enter(declared(check, "channels"));
    for (bytes item; json_next_item(&cursor, &item);) {
        if (json_read_text(item, name, sizeof name) && json_member(result, name).data == NULL) {
            return wrong(why, "it declares the channel \"%s\", which its result lacks", name);
        }
    }
    cursor = json_enter(result);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        bool is_channel = json_type_of(value) == JSON_NUMBER && !json_string_is(key, "endStep");
        if (is_channel && json_read_text(key, name, sizeof name) &&
            !greeting_lists(buffer_bytes(&check->greeting), "channels", name)) {
            return wrong(why, "its result has \"%s\", which is not among its declared channels",
                         name);
        }
    }
    return true;
}

bool check_declarations(runner_check *check, reason *why)
{
    bytes channels = declared(check, "channels");
    bytes inputs = declared(check, "inputs");
    bytes ops = declared(check, "ops");
    if (!json_is_set(channels) && !json_is_set(inputs) && !json_is_set(ops)) {
        return leave_out(check);
    }
    if (!check_inputs(inputs, why) || !check_names(channels, "channels", why) ||
        !check_names(ops, "ops", why)) {
        return false;
    }
    return !json_is_set(channels) || check_channels(check, why);
}

typedef struct poke_test {
    runner_check *check;
    uint32_t step; /* the first sample's last */
    buffer path;
    int tried;
    bool has_passed;
    reason failure;
} poke_test;

/* Replays with one poke after the last step, and tells whether that step's digest has changed. */
static bool poke(poke_test *test, bytes value, bool *has_changed, reason *why)
{
    buffer members = {0};
    buffer_printf(&members, "{\"digestsAt\":[%" PRIu32 "],\"pokes\":[{\"step\":%" PRIu32,
                  test->step, test->step);
    json_write_string(&members, "path", buffer_bytes(&test->path));
    json_write_raw(&members, "value", value);
    buffer_append_text(&members, "}]}");
    trace poked = {0};
    bool is_played = runner_check_replay_with(test->check, &members, &poked, why);
    *has_changed = is_played && !digests_match(last_digest(&poked),
                                               last_digest(&test->check->samples->first), false);
    trace_free(&poked);
    buffer_free(&members);
    return is_played;
}

/* Another value may be refused for its range, and the next field is then tried. */
static void poke_value(poke_test *test, bytes value)
{
    bool flag = false;
    double number = 0;
    bool is_flag = json_read_bool(value, &flag);
    if (!is_flag && !json_read_double(value, &number)) {
        return;
    }
    const char *other = is_flag ? (flag ? "false" : "true") : (number == 1 ? "0" : "1");
    bool has_changed = false;
    reason why;
    test->tried++;
    if (!poke(test, value, &has_changed, &why)) {
        wrong(&test->failure, "it does not take a poke of %s to its own value: %s", test->path.data,
              why.message);
    } else if (has_changed) {
        wrong(&test->failure, "a poke of %s to its own value changes the digest", test->path.data);
    } else if (poke(test, bytes_of(other), &has_changed, &why)) {
        test->has_passed =
            has_changed ||
            wrong(&test->failure, "a poke of %s to %s leaves that step's digest as it was",
                  test->path.data, other);
    } else if (reason_is_error(why.code)) {
        test->failure = why;
    }
}

static bool is_over(const poke_test *test)
{
    return test->has_passed || test->failure.code != REASON_NONE || test->tried == POKES_TRIED ||
           test->path.failed;
}

static void poke_within(poke_test *test, bytes value)
{
    size_t size = test->path.size;
    json_cursor cursor = json_enter(value);
    bytes key, part;
    poke_value(test, value);
    while (!is_over(test) && json_next_member(&cursor, &key, &part)) {
        test->path.size = size;
        buffer_append_text(&test->path, size > 0 ? "." : "");
        json_read_string(key, &test->path);
        poke_within(test, part);
    }
    for (size_t index = 0; !is_over(test) && json_next_item(&cursor, &part); index++) {
        test->path.size = size;
        buffer_printf(&test->path, "[%zu]", index);
        poke_within(test, part);
    }
}

static bool try_pokes(poke_test *test, trace *states, reason *why)
{
    bool has_changed = false;
    buffer_append_text(&test->path, "runproof.no_such_field");
    if (poke(test, bytes_of("1"), &has_changed, why)) {
        return wrong(why,
                     "it takes a poke of a field that it does not have; answer with bad_input");
    }
    if (reason_is_error(why->code)) {
        return false;
    }
    buffer members = {0};
    buffer_printf(&members, "{\"statesAt\":[%" PRIu32 "]}", test->step);
    bool is_played = runner_check_replay_with(test->check, &members, states, why);
    buffer_free(&members);
    if (!is_played) {
        return false;
    }
    buffer_clear(&test->path);
    bytes key, state = {0};
    json_cursor cursor = json_enter(json_member(states->answer.root, "states"));
    if (json_next_member(&cursor, &key, &state) && json_type_of(state) == JSON_OBJECT) {
        poke_within(test, state);
    }
    if (test->failure.code != REASON_NONE) {
        *why = test->failure;
        return false;
    }
    return test->has_passed ||
           runner_check_skip(test->check, why, "its states show no field that takes a 0 or a 1");
}

bool check_pokes(runner_check *check, reason *why)
{
    poke_test test = {check, check->samples->request.steps};
    trace states = {0};
    bool passes = lists_operation(check, "pokes") && try_pokes(&test, &states, why);
    trace_free(&states);
    buffer_free(&test.path);
    return passes;
}

static bool read_synctest(bytes answer, reason *why)
{
    int64_t step = 0;
    if (json_type_of(answer) != JSON_OBJECT) {
        return wrong(why, "it lists synctest, but does not answer \"synctest\": true");
    }
    return !json_read_integer(json_member(answer, "step"), 0, UINT32_MAX, &step) ||
           wrong(why,
                 "step %" PRId64 " differs after a restore; runproof synctest names the fields",
                 step);
}

bool check_synctest(runner_check *check, reason *why)
{
    buffer members = {0};
    trace tested = {0};
    buffer_append_text(&members, "{\"synctest\":true}");
    bool passes = lists_operation(check, "synctest") &&
                  runner_check_replay_with(check, &members, &tested, why) &&
                  read_synctest(json_member(tested.answer.root, "synctest"), why);
    trace_free(&tested);
    buffer_free(&members);
    return passes;
}

bool check_import(runner_check *check, reason *why)
{
    runner_request request = {{bytes_of("\"op\":\"import\",\"file\":\"empty\",\"data\":\"\"")}};
    runner *child =
        lists_operation(check, "import") ? runner_check_process(check, false, why) : NULL;
    if (child == NULL) {
        return false;
    }
    runner_answer answer = {0};
    bool passes = runner_ask_or_refuse(child, &request, &answer, why)
                      ? wrong(why, "it imports an empty file; answer with the error malformed")
                      : !reason_is_error(why->code) ||
                            wrong(why, "given an empty file, %s; answer with the error malformed",
                                  why->message);
    buffer_free(&answer.line);
    return passes;
}
