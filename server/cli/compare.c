/* runproof compare: how much of one demo's input is also another's. */
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/verify/options.h"
#include "server/verify/similarity.h"

#include <inttypes.h>

enum {
    MOST_STRETCHES_SHOWN = 10
};

static const cli_option options[] = {
    {"json", NULL, "print the comparison as JSON"},
    {0},
};

static int64_t integer_of(bytes value)
{
    int64_t number = 0;
    json_read_integer(value, 0, UINT32_MAX, &number);
    return number;
}

static void read_steps(bytes stretch, const char *key, int64_t steps[2])
{
    json_cursor cursor = json_enter(json_member(stretch, key));
    bytes step;
    for (int index = 0; index < 2 && json_next_item(&cursor, &step); index++) {
        steps[index] = integer_of(step);
    }
}

static void print_stretches(bytes stretches)
{
    json_cursor cursor = json_enter(stretches);
    int count = 0;
    for (bytes stretch; json_next_item(&cursor, &stretch); count++) {
        if (count == MOST_STRETCHES_SHOWN) {
            cli_print(stdout, "  --json lists the later stretches");
            return;
        }
        int64_t steps[2] = {0};
        int64_t other[2] = {0};
        read_steps(stretch, "steps", steps);
        read_steps(stretch, "otherSteps", other);
        cli_print(stdout, "  steps %" PRId64 " to %" PRId64 " are its %" PRId64 " to %" PRId64,
                  steps[0], steps[1], other[0], other[1]);
    }
}

static exit_code print_comparison(const cli_arguments *arguments, const buffer *json)
{
    if (json->failed) {
        return cli_fail("out of memory");
    }
    bytes comparison = buffer_bytes(json);
    double share = 0;
    bool is_distinctive = false;
    json_read_double(json_member(comparison, "share"), &share);
    json_read_bool(json_member(comparison, "distinctive"), &is_distinctive);
    cli_print(stdout, "%s: %.0f%% of its input changes, with their timing, are also in %s",
              cli_operand(arguments, 0), 100 * share, cli_operand(arguments, 1));
    print_stretches(json_member(comparison, "shared"));
    int64_t parting = integer_of(json_member(comparison, "partsAt"));
    if (parting > 0) {
        cli_print(stdout, "The tapes part at step %" PRId64 ".", parting);
    } else {
        cli_print(stdout, "The inputs change at the same steps to the same values.");
    }
    if (!is_distinctive) {
        cli_print(stdout, "There is too little input to tell a copy from chance.");
    }
    return EXIT_OK;
}

static exit_code compare_demos(const cli_arguments *arguments, const demo demos[2])
{
    buffer json = {0};
    reason why;
    exit_code code;
    json_begin_object(&json, NULL);
    if (similarity_write_comparison(&json, (played_tape){demos[0].tape, demos[0].steps},
                                    (played_tape){demos[1].tape, demos[1].steps}, &why)) {
        json_end_object(&json);
        code = cli_flag(arguments, "json") ? cli_print_json(&json)
                                           : print_comparison(arguments, &json);
    } else {
        code = cli_refuse("compare", &why);
    }
    buffer_free(&json);
    return code;
}

static exit_code run_compare(const cli_arguments *arguments)
{
    demo_limits limits;
    if (!cli_demo_limits(arguments, &limits)) {
        return EXIT_TROUBLE;
    }
    buffer uploads[2] = {0};
    demo demos[2] = {0};
    exit_code code = EXIT_OK;
    for (int index = 0; index < 2 && code == EXIT_OK; index++) {
        code =
            cli_read_demo(cli_operand(arguments, index), &limits, &uploads[index], &demos[index]);
    }
    if (code == EXIT_OK) {
        code = compare_demos(arguments, demos);
    }
    for (int index = 0; index < 2; index++) {
        demo_free(&demos[index]);
        buffer_free(&uploads[index]);
    }
    return code;
}

const cli_command compare_command = {
    .name = "compare",
    .operands = "DEMO OTHER",
    .summary = "Show how much of a demo's input is also in another, and where they part",
    .details = "Nothing is replayed. Boards call a run similar to another from a share of 0.4.",
    .options = {options, demo_limit_options},
    .min_operands = 2,
    .max_operands = 2,
    .run = run_compare,
};
