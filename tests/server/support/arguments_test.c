/* Options, the environment and the log, through a command that prints what it was given. */
#include "proto/base/file.h"
#include "proto/json/write.h"
#include "server/support/command.h"
#include "server/support/log.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const cli_option options[] = {
    {"jobs", "N", "", "1", 'j', .from_environment = true},
    {"json", NULL, "", .from_environment = true},
    {"games", "DIR", "", .repeats = true, .from_environment = true},
    {"max-size", "SIZE", "", .from_environment = true},
    {0}};

static exit_code echo(const cli_arguments *arguments)
{
    int64_t jobs = 0;
    size_t size = 0;
    if (!cli_integer(arguments, "jobs", 1, 64, &jobs) || !cli_size(arguments, "max-size", &size)) {
        return EXIT_TROUBLE;
    }
    fprintf(stderr, "jobs=%d size=%zu json=%d", (int)jobs, size, cli_flag(arguments, "json"));
    for (int i = 0; cli_text_at(arguments, "games", i); i++) {
        fprintf(stderr, " games=%s", cli_text_at(arguments, "games", i));
    }
    for (int i = 0; i < cli_operand_count(arguments); i++) {
        fprintf(stderr, " <%s>", cli_operand(arguments, i));
    }
    return EXIT_OK;
}

static const cli_command command = {"echo", "PATH...", "", NULL, {options}, 1, 3, echo};

static FILE *capture;
static int usual_stderr;

static void begin_capture(void)
{
    capture = tmpfile();
    assert_non_null(capture);
    usual_stderr = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
}

static void assert_captured(const char *part)
{
    char text[1024] = "";
    dup2(usual_stderr, STDERR_FILENO);
    close(usual_stderr);
    rewind(capture);
    assert_true(fread(text, 1, sizeof text - 1, capture) > 0);
    fclose(capture);
    if (!strstr(text, part)) {
        fail_msg("expected \"%s\" in \"%s\"", part, text);
    }
}

static void assert_run(const char *line, exit_code expected, const char *part)
{
    char text[256];
    char *words[16];
    int count = 0;
    snprintf(text, sizeof text, "%s", line);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    begin_capture();
    exit_code code = cli_run(&command, count, words);
    assert_captured(part);
    assert_int_equal(code, expected);
}

static void options_come_in_every_usual_spelling_and_place(void **state)
{
    (void)state;
    assert_run("a", EXIT_OK, "jobs=1 size=0 json=0 <a>");
    assert_run("-j4 a --json -", EXIT_OK, "jobs=4 size=0 json=1 <a> <->");
    assert_run("a -j 3 --jobs=3 --max-size 2MiB", EXIT_OK, "jobs=3 size=2097152 json=0 <a>");
    assert_run("--games x,y --games=z=1 a", EXIT_OK, "games=x,y games=z=1 <a>");
    assert_run("--max-size=1k -- --json --", EXIT_OK, "size=1024 json=0 <--json> <-->");
}

static void mistakes_are_named_with_the_way_out(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"", "echo needs PATH..."},
        {"a b c d", "did not expect \"d\""},
        {"a -j 2 --jobs=3", "--jobs is given twice, with different values"},
        {"a --jsno", "no option --jsno; did you mean --json?"},
        {"a -json", "no option -json; did you mean --json?"},
        {"a --max", "did you mean --max-size?"},
        {"a --password=secret", "no option --password; see"},
        {"a -x", "no option -x; see runproof echo --help"},
        {"a --games", "--games needs a value"},
        {"a --games --json", "--games needs a value"},
        {"a --json=maybe", "--json is true or false"},
        {"a -j 0", "-j takes a whole number from 1 to 64, not \"0\""},
        {"a --jobs 2x", "not \"2x\""},
        {"a --jobs=", "not \"\""},
        {"a --max-size -1", "--max-size takes a size"},
        {"a --max-size 99999999999GiB", "--max-size takes a size"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_run(mistakes[i][0], EXIT_TROUBLE, mistakes[i][1]);
    }
}

static void flag_beats_variable_and_variable_beats_default(void **state)
{
    (void)state;
    setenv("RUNPROOF_JOBS", "5", 1);
    setenv("RUNPROOF_JSON", "TRUE", 1);
    setenv("RUNPROOF_GAMES", "x, y", 1);
    setenv("RUNPROOF_MAX_SIZE", "", 1);
    assert_run("a", EXIT_OK, "jobs=5 size=0 json=1 games=x games=y <a>");
    assert_run("a -j6 --json=false --games z", EXIT_OK, "jobs=6 size=0 json=0 games=z <a>");
    setenv("RUNPROOF_JOBS", "many", 1);
    assert_run("a", EXIT_TROUBLE, "RUNPROOF_JOBS takes a whole number");
    clearenv();
}

static void variable_may_name_a_file_that_holds_the_value(void **state)
{
    (void)state;
    char path[] = "/tmp/runproof-value-XXXXXX";
    reason why;
    close(mkstemp(path));
    setenv("RUNPROOF_JOBS_FILE", path, 1);
    assert_run("a", EXIT_TROUBLE, "is empty");
    assert_true(file_write(path, bytes_of("7\r\n"), &why));
    assert_run("a", EXIT_OK, "jobs=7");
    unlink(path);
    assert_run("a", EXIT_TROUBLE, "RUNPROOF_JOBS_FILE: cannot read");
    setenv("RUNPROOF_JOBS", "2", 1);
    assert_run("a", EXIT_TROUBLE, "both RUNPROOF_JOBS and RUNPROOF_JOBS_FILE");
    clearenv();
}

static void log_a_hostile_line(void)
{
    begin_capture();
    buffer line;
    if (log_begin(&line, LOG_WARNING, "a\nb\x1b")) {
        json_write_integer(&line, "step", 3);
        log_end(&line);
    }
}

static void text_cannot_forge_a_line_of_the_log(void **state)
{
    (void)state;
    log_a_hostile_line();
    assert_captured("runproof: a\\x0ab\\x1b step=3\n");
    log_configure(LOG_INFO, true);
    log_a_hostile_line();
    assert_captured("Z\",\"level\":\"warning\",\"message\":\"a\\nb\\u001b\",\"step\":3}\n");
    assert_false(log_begin(&(buffer){0}, LOG_DEBUG, "not logged"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_come_in_every_usual_spelling_and_place),
        cmocka_unit_test(mistakes_are_named_with_the_way_out),
        cmocka_unit_test(flag_beats_variable_and_variable_beats_default),
        cmocka_unit_test(variable_may_name_a_file_that_holds_the_value),
        cmocka_unit_test(text_cannot_forge_a_line_of_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
