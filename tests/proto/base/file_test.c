/* Whole files in and out. The tests run in a temporary folder. */
#include "proto/base/file.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static char folder[] = "/tmp/runproof-file-XXXXXX";

static int enter_folder(void **unused)
{
    (void)unused;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

/* Fails if a draft was left behind. */
static int remove_folder(void **unused)
{
    (void)unused;
    unlink("file");
    return rmdir(folder);
}

static void assert_file_holds(const char *expected)
{
    buffer content = {0};
    reason why;
    assert_true(file_read("file", strlen(expected), &content, &why));
    assert_string_equal(content.data, expected);
    buffer_free(&content);
}

static void limit_holds_for_a_file_and_for_an_endless_stream(void **state)
{
    (void)state;
    buffer content = {0};
    reason why;
    assert_true(file_write("file", bytes_of("four"), &why));
    assert_file_holds("four");
    assert_false(file_read("file", 3, &content, &why));
    assert_int_equal(why.code, REASON_TOO_LARGE);
    assert_false(file_read("/dev/zero", 200000, &content, &why));
    assert_int_equal(why.code, REASON_TOO_LARGE);
    buffer_free(&content);
}

static void failure_names_the_path_and_the_cause(void **state)
{
    (void)state;
    buffer content = {0};
    reason why;
    assert_false(file_read("absent", SIZE_MAX, &content, &why));
    assert_string_equal(why.message, "cannot read absent: No such file or directory");
    assert_false(file_read(".", SIZE_MAX, &content, &why));
    assert_string_equal(why.message, "cannot read .: Is a directory");
    assert_false(file_write("absent/file", bytes_of("x"), &why));
    assert_string_equal(why.message, "cannot write absent/file: No such file or directory");
    assert_int_equal(why.code, REASON_UNREADABLE);
    buffer_free(&content);
}

static void write_that_fails_halfway_leaves_the_old_file(void **state)
{
    (void)state;
    reason why;
    assert_true(file_write("file", bytes_of("old"), &why));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool written = file_write("file", bytes_of("far too long"), &why);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_file_holds("old");
    assert_int_equal(access(".runproof-0.tmp", F_OK), -1);
}

static void replacing_keeps_a_link_and_the_permissions(void **state)
{
    (void)state;
    reason why;
    assert_true(file_write("file", bytes_of("old"), &why));
    assert_int_equal(chmod("file", 0600), 0);
    assert_int_equal(symlink("file", "link"), 0);
    assert_true(file_write("link", bytes_of("new"), &why));
    assert_int_equal(unlink("link"), 0);
    assert_file_holds("new");
    struct stat status;
    assert_int_equal(stat("file", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void pipe_is_written_to_and_read_to_its_end(void **state)
{
    (void)state;
    int ends[2];
    char paths[2][32];
    assert_int_equal(pipe(ends), 0);
    snprintf(paths[0], sizeof paths[0], "/dev/fd/%d", ends[0]);
    snprintf(paths[1], sizeof paths[1], "/dev/fd/%d", ends[1]);
    buffer content = {0};
    reason why;
    assert_true(file_write(paths[1], bytes_of("piped"), &why));
    close(ends[1]);
    assert_true(file_read(paths[0], 5, &content, &why));
    close(ends[0]);
    assert_string_equal(content.data, "piped");
    buffer_free(&content);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limit_holds_for_a_file_and_for_an_endless_stream),
        cmocka_unit_test(failure_names_the_path_and_the_cause),
        cmocka_unit_test(write_that_fails_halfway_leaves_the_old_file),
        cmocka_unit_test(replacing_keeps_a_link_and_the_permissions),
        cmocka_unit_test(pipe_is_written_to_and_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
