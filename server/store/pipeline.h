/* Statements to PostgreSQL, in libpq's pipeline mode: many go out before any result is awaited.
 * These are the driver's functions of the same names. */
#ifndef SERVER_STORE_PIPELINE_H
#define SERVER_STORE_PIPELINE_H

#include "server/store/driver.h"

void pipeline_send(sql *db, sql_statement *statement, const sql_value *values, size_t count,
                   sql_rows *rows);
void pipeline_receive(sql *db);
void pipeline_leave(sql *db);
sql_rows pipeline_query(sql *db, sql_statement *statement, const sql_value *values, size_t count);
void pipeline_script(sql *db, const char *text);

/* Takes the results that pipeline_leave left, and fails if the server has hung up since. */
void pipeline_check_idle(sql *db);

#endif
