/* SQLite, loaded when a store in a file is first opened. It binds over a thousand symbols as it
 * loads, which linked in would be a tenth of every command's and every runner's start. */
#ifndef SERVER_STORE_LIBSQLITE_H
#define SERVER_STORE_LIBSQLITE_H

#include "server/support/shared_library.h"

#include <sqlite3.h>

#define LIBSQLITE_FUNCTIONS(X) \
    X(bind_blob64)             \
    X(bind_int64)              \
    X(bind_null)               \
    X(bind_text64)             \
    X(busy_timeout)            \
    X(clear_bindings)          \
    X(close)                   \
    X(column_blob)             \
    X(column_bytes)            \
    X(column_count)            \
    X(column_int64)            \
    X(column_type)             \
    X(config)                  \
    X(db_filename)             \
    X(db_readonly)             \
    X(errcode)                 \
    X(errmsg)                  \
    X(exec)                    \
    X(filename_wal)            \
    X(finalize)                \
    X(get_autocommit)          \
    X(open_v2)                 \
    X(prepare_v3)              \
    X(reset)                   \
    X(sleep)                   \
    X(step)

/* sqlite.exec is sqlite3_exec, and so on, once libsqlite_load has succeeded. */
extern struct libsqlite {
#define LIBSQLITE_MEMBER(name) __typeof__(sqlite3_##name) *(name);
    LIBSQLITE_FUNCTIONS(LIBSQLITE_MEMBER)
#undef LIBSQLITE_MEMBER
} sqlite;

/* From any thread. Returns false if the library is not installed. */
bool libsqlite_load(reason *why);

#endif
