/* The SQL interface and migrations. tests/server/boards/postgres.slow.mjs runs this on PostgreSQL
 * too. */
#include "server/store/store.h"
#include "tests/support/test_store.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define CREATE "CREATE TABLE things (id SERIAL, number BIGINT, word TEXT, raw BYTES)"
#define ADD_COLUMN "ALTER TABLE things ADD twice BIGINT; UPDATE things SET twice = 2 * number"

static const char *const first[] = {CREATE, NULL};
static const char *const second[] = {CREATE, ADD_COLUMN, NULL};

static store *open_with(void **state, const char *const *migrations)
{
    reason why = {0};
    store *opened = store_open_schema(*state, true, migrations, &why);
    assert_string_equal(why.message, "");
    return opened;
}

static void add_number(store *to, int64_t number)
{
    reason why;
    sql *db = store_write(to, "things");
    SQL(db, "INSERT INTO things (number) VALUES ($1)", sql_integer(number));
    assert_true(store_end(db, &why));
}

static int64_t ask(store *of, const char *query)
{
    reason why;
    sql *db = store_read(of);
    int64_t answer = sql_number(sql_query(db, query, NULL, 0));
    assert_true(store_end(db, &why));
    return answer;
}

static void values_come_back_as_they_went_in(void **state)
{
    const sql_value rows[][3] = {
        {sql_integer(INT64_MIN), sql_text("zo\xc3\xab '$1'"), sql_blob("\0\xff\\x", 4)},
        {sql_integer(INT64_MAX), sql_text(""), sql_blob("", 0)},
        {sql_null(), sql_null(), sql_null()},
    };
    store *things = open_with(state, first);
    sql *db = store_write(things, STORE_EVERYTHING);
    for (size_t i = 0; i < 3; i++) {
        sql_query(db, "INSERT INTO things (raw, word, number) VALUES ($3, $2, $1)", rows[i], 3);
    }
    sql_rows read = sql_query(db, "SELECT number, word, raw FROM things ORDER BY id", NULL, 0);
    assert_int_equal(read.count, 3);
    for (size_t i = 0; i < 9; i++) {
        const sql_value *sent = &rows[i / 3][i % 3];
        assert_int_equal(read.cells[i].type, sent->type);
        assert_int_equal(read.cells[i].integer, sent->integer);
        assert_int_equal(read.cells[i].size, sent->size);
        assert_memory_equal(read.cells[i].data, sent->data, sent->size);
    }
    assert_int_equal(sql_number(sql_query(db, "SELECT -2", NULL, 0)), -2);
    reason why;
    assert_true(store_end(db, &why));
    store_close(things);
}

static void a_failure_sticks_undoes_its_transaction_and_spares_the_next(void **state)
{
    store *things = open_with(state, first);
    sql *db = store_write(things, "things");
    SQL(db, "INSERT INTO things (number) VALUES ($1)", sql_integer(1));
    sql_query(db, "SELECT missing FROM things", NULL, 0);
    assert_int_equal(sql_query(db, "SELECT 1", NULL, 0).count, 0);
    reason why;
    assert_false(store_end(db, &why));
    assert_int_equal(why.code, REASON_BUSY);
    assert_non_null(strstr(why.message, "missing"));
    add_number(things, 20);
    assert_int_equal(ask(things, "SELECT min(number) FROM things"), 20);
    store_close(things);
}

static void a_reader_sees_one_moment(void **state)
{
    store *things = open_with(state, first);
    store *replica = open_with(state, first);
    sql *db = store_read(things);
    assert_int_equal(sql_number(sql_query(db, "SELECT count(*) FROM things", NULL, 0)), 0);
    add_number(replica, 1);
    assert_int_equal(sql_number(sql_query(db, "SELECT count(*) FROM things", NULL, 0)), 0);
    reason why;
    assert_true(store_end(db, &why));
    store_close(replica);
    store_close(things);
}

static void a_prefetched_query_does_not_outlive_a_write_to_its_table(void **state)
{
    const char *count = "SELECT count(*) FROM things WHERE number > $1";
    store *things = open_with(state, first);
    add_number(things, 5);
    sql *db = store_write(things, "things");
    if (sql_begin_prefetch(db)) {
        SQL(db, count, sql_integer(0));
        SQL(db, count, sql_integer(1));
        SQL_DO(db, "INSERT INTO things (number) VALUES ($1)", sql_integer(6));
        sql_end_prefetch(db);
    }
    assert_int_equal(SQL_NUMBER(db, count, sql_integer(9)), 0);
    assert_int_equal(SQL_NUMBER(db, count, sql_integer(0)), 1);
    SQL_DO(db, "INSERT INTO things (number) VALUES ($1)", sql_integer(7));
    assert_int_equal(SQL_NUMBER(db, count, sql_integer(1)), 2);
    reason why;
    assert_true(store_end(db, &why));
    store_close(things);
}

typedef struct writer {
    pthread_t thread;
    store *things;
    int64_t acknowledged;
} writer;

static void *write_and_sometimes_fail(void *data)
{
    writer *own = data;
    for (int i = 1; i <= 40; i++) {
        reason why;
        sql *db = store_write(own->things, "things");
        SQL_DO(db, "INSERT INTO things (number) VALUES ($1)", sql_integer(i));
        if (i % 10 == 0) {
            sql_fail(db, "on purpose");
        }
        own->acknowledged += store_end(db, &why);
    }
    return NULL;
}

static void of_writers_that_commit_together_exactly_the_acknowledged_are_kept(void **state)
{
    store *things = open_with(state, first);
    writer writers[6];
    int64_t acknowledged = 0;
    for (size_t i = 0; i < 6; i++) {
        writers[i] = (writer){.things = things};
        assert_int_equal(
            pthread_create(&writers[i].thread, NULL, write_and_sometimes_fail, &writers[i]), 0);
    }
    for (size_t i = 0; i < 6; i++) {
        pthread_join(writers[i].thread, NULL);
        acknowledged += writers[i].acknowledged;
    }
    assert_in_range(acknowledged, 1, 6 * 36);
    assert_int_equal(ask(things, "SELECT count(*) FROM things"), acknowledged);
    assert_int_equal(ask(things, "SELECT count(*) FROM things WHERE number % 10 = 0"), 0);
    store_close(things);
}

static void a_migration_runs_once_and_keeps_the_rows(void **state)
{
    store *things = open_with(state, first);
    add_number(things, 21);
    store_close(things);
    for (int opening = 0; opening < 2; opening++) {
        things = open_with(state, second);
        assert_int_equal(ask(things, "SELECT twice FROM things"), 42);
        store_close(things);
    }
    reason why;
    assert_null(store_open_schema(*state, true, first, &why));
    assert_non_null(strstr(why.message, "version 2, which is newer"));
}

static void a_migration_that_fails_leaves_the_old_version_whole(void **state)
{
    const char *const broken[] = {CREATE, ADD_COLUMN, "DELETE FROM things; DROP TABLE absent",
                                  NULL};
    store *things = open_with(state, first);
    add_number(things, 21);
    store_close(things);
    reason why;
    assert_null(store_open_schema(*state, true, broken, &why));
    store_close(open_with(state, first));
    things = open_with(state, second);
    assert_int_equal(ask(things, "SELECT twice FROM things"), 42);
    store_close(things);
}

/* SQLite would open it for reading without a word, and even begin a write on it. */
static void a_file_that_cannot_be_written_is_refused(void **state)
{
    enum {
        NOBODY = 65534
    };
    if (strstr(*state, "://")) {
        skip();
    }
    store_close(open_with(state, first));
    assert_int_equal(chmod(*state, S_IRUSR | S_IRGRP | S_IROTH), 0);
    uid_t user = geteuid();
    assert_int_equal(seteuid(user == 0 ? NOBODY : user), 0); /* root may write any file */
    reason why;
    store *opened = store_open_schema(*state, true, first, &why);
    assert_int_equal(seteuid(user), 0);
    assert_null(opened);
    assert_string_equal(why.message, "this file cannot be written; check its owner and mode");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(values_come_back_as_they_went_in),
        STORE_TEST(a_failure_sticks_undoes_its_transaction_and_spares_the_next),
        STORE_TEST(a_reader_sees_one_moment),
        STORE_TEST(a_prefetched_query_does_not_outlive_a_write_to_its_table),
        STORE_TEST(of_writers_that_commit_together_exactly_the_acknowledged_are_kept),
        STORE_TEST(a_migration_runs_once_and_keeps_the_rows),
        STORE_TEST(a_migration_that_fails_leaves_the_old_version_whole),
        STORE_TEST(a_file_that_cannot_be_written_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
