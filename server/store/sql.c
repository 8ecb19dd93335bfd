/* The part of the SQL interface that no driver changes: values, statements and the rows' memory. */
#include "server/store/driver.h"

#include "proto/base/utf8.h"
#include "server/support/timestamp.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 4096
};

typedef struct sql_block {
    struct sql_block *next;
    size_t used;
    size_t capacity;
    max_align_t data[];
} sql_block;

sql_value sql_null(void)
{
    return (sql_value){.type = SQL_NULL};
}

sql_value sql_integer(int64_t value)
{
    return (sql_value){.type = SQL_INTEGER, .integer = value};
}

sql_value sql_text(const char *text)
{
    return text ? (sql_value){.type = SQL_TEXT, .data = text, .size = strlen(text)} : sql_null();
}

sql_value sql_blob(const void *data, size_t size)
{
    return data ? (sql_value){.type = SQL_BLOB, .data = data, .size = size} : sql_null();
}

int64_t sql_text_length(const char *text)
{
    int64_t characters = 0;
    for (const char *end = text + strlen(text); text < end; characters++) {
        size_t size = utf8_character_size(text, end);
        if (size == 0) {
            return -1;
        }
        text += size;
    }
    return characters;
}

sql_value sql_buffer(sql *db, const buffer *text)
{
    if (text->failed) {
        sql_fail(db, "out of memory");
    }
    return sql_text(text->data && !text->failed ? text->data : "");
}

const sql_value *sql_row(sql_rows rows, size_t index)
{
    return index < rows.count ? rows.cells + index * rows.columns : NULL;
}

int64_t sql_number(sql_rows rows)
{
    return rows.count > 0 ? rows.cells[0].integer : 0;
}

void *sql_allocate_items(sql *db, sql_rows *rows, size_t size)
{
    void *items = rows->count > 0 ? sql_allocate(db, rows->count * size) : NULL;
    if (!items) {
        rows->count = 0;
    }
    return items;
}

id_list sql_ids(sql *db, sql_rows rows)
{
    int64_t *ids = sql_allocate_items(db, &rows, sizeof *ids);
    for (size_t i = 0; i < rows.count; i++) {
        ids[i] = sql_row(rows, i)->integer;
    }
    return (id_list){ids, rows.count};
}

text_list sql_texts(sql *db, sql_rows rows)
{
    const char **texts = (const char **)sql_allocate_items(db, &rows, sizeof *texts);
    for (size_t i = 0; i < rows.count; i++) {
        texts[i] = sql_row(rows, i)->data;
    }
    return (text_list){texts, rows.count};
}

static void await_clock(sql *db)
{
    if (db->awaits_clock && !db->failed) {
        db->driver->receive(db);
    }
}

int64_t sql_now_ms(sql *db)
{
    await_clock(db);
    return db->now_ms + db->clock_offset_ms;
}

int64_t sql_moment_ago(sql *db, int64_t waited_ms)
{
    int64_t moment_ms = monotonic_ms() - waited_ms;
    await_clock(db);
    return moment_ms + db->lead_ms + db->clock_offset_ms;
}

bool sql_is_sharing(const sql *db)
{
    return db->is_sharing;
}

void sql_take_turn(sql *db)
{
    if (db->is_sharing) {
        db->driver->take_turn(db);
    }
}

bool sql_claim_scope(sql *db)
{
    db->needs_whole_scope = db->is_sharing;
    return !db->is_sharing;
}

bool sql_is_postgres(const sql *db)
{
    return db->driver == &postgres_driver;
}

void sql_be_patient(sql *db)
{
    db->is_patient = true;
}

void sql_fail(sql *db, const char *format, ...)
{
    if (db->failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(db->failure, sizeof db->failure, format, arguments);
    va_end(arguments);
    /* PostgreSQL's later lines may quote a row. */
    db->failure[strcspn(db->failure, "\n")] = '\0';
    db->failed = true;
}

bool sql_failed(const sql *db)
{
    return db->failed;
}

void *sql_allocate(sql *db, size_t size)
{
    size_t units = size / sizeof(max_align_t) + 1;
    sql_block *block = db->memory;
    if (!block || block->capacity - block->used < units) {
        size_t least = BLOCK_SIZE / sizeof(max_align_t);
        size_t capacity = units > least ? units : least;
        block = calloc(1, sizeof *block + capacity * sizeof(max_align_t));
        if (!block) {
            sql_fail(db, "out of memory");
            return NULL;
        }
        block->capacity = capacity;
        block->next = db->memory;
        db->memory = block;
    }
    block->used += units;
    return block->data + block->used - units;
}

sql_value sql_copy_cell(sql *db, sql_type type, const void *data, size_t size)
{
    char *copy = sql_allocate(db, size + 1);
    if (!copy) {
        return sql_null();
    }
    if (size > 0) {
        memcpy(copy, data, size);
    }
    return (sql_value){.type = type, .data = copy, .size = size};
}

void sql_script(sql *db, const char *text)
{
    if (!db->failed) {
        db->driver->script(db, text);
    }
}

void sql_reset(sql *db)
{
    while (db->memory) {
        sql_block *block = db->memory;
        db->memory = block->next;
        free(block);
    }
    db->failed = false;
    db->is_patient = false;
    db->is_committed = false;
    db->is_sharing = false;
    db->needs_whole_scope = false;
    db->prefetched = NULL;
}

void sql_disconnect(sql *db)
{
    if (db->handle) {
        db->driver->disconnect(db);
        db->handle = NULL;
    }
    db->awaited_count = 0;
    db->is_flushed = false;
    db->awaits_clock = false;
    while (db->statements) {
        sql_statement *statement = db->statements;
        db->statements = statement->next;
        free(statement->text);
        free(statement);
    }
}
