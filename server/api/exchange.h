/* A request in the hands of a handler. The handler drafts an answer, perhaps in a transaction. The
 * answer is sent only once that transaction has committed; if the store fails, 503 is sent instead.
 */
#ifndef SERVER_API_EXCHANGE_H
#define SERVER_API_EXCHANGE_H

#include "server/api/caller.h"
#include "server/boards/board.h"

enum {
    DECLARED_SIZE = 160
};

typedef struct exchange {
    http_request *request; /* NULL once the handler has kept it or moved it */
    api_service *service;
    const api_caller *caller; /* lives as long as the request */
    sql *db;                  /* the open transaction, or NULL */
    int status;
    const char *content_type; /* NULL for JSON */
    buffer answer;
} exchange;

/* When it returns, its transaction is committed and its answer sent: with 200 unless it says
 * otherwise. */
typedef void exchange_handler(exchange *call);

/* Takes the request out of the exchange, to be answered in another way or later. */
http_request *exchange_keep(exchange *call);

/* What is done before and after a handler, for a request that was kept. */
exchange exchange_begin(http_request *request);
void exchange_end(exchange *call);

/* Hands the request to `next` on a queue, at its caller's priority. If the queue is full, the
 * request is answered with 503. No transaction may be open. */
void exchange_move(exchange *call, service_queue queue, exchange_handler *next);

/* For a handler ON_REPLAY that has learnt its demo's game. If that game has no thread free, the
 * first returns false, and the handler calls the second to be run again when it has. */
bool exchange_join_game(exchange *call, const char *game);
void exchange_wait_for_game(exchange *call);

/* Becomes true if the client of a route ON_REPLAY goes away. */
const atomic_bool *exchange_abandoned(const exchange *call);

/* Memory in which one handler leaves its work for the next: `size` zeroed bytes at the first call,
 * or NULL if there are none, and the same bytes at later ones. It is freed with the request. */
void *exchange_scratch(const exchange *call, size_t size);

/* Each begins the exchange's transaction, as in store.h. */
sql *exchange_read(exchange *call);
sql *exchange_write(exchange *call, const char *scope);

/* Ends the transaction early. Returns false if it failed, or if the request was refused. */
bool exchange_commit(exchange *call);

/* Each makes the answer a problem and returns false. Neither undoes what was written. */
bool exchange_refuse(exchange *call, reason_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool exchange_refuse_for(exchange *call, const reason *why);

/* Parts of the request. Each returns false once it has refused it. */

bool exchange_has_key(const exchange *call);
bool exchange_needs_key(exchange *call, const char *message); /* refuses with 401 */
bool exchange_json(exchange *call, bytes *root);
bool exchange_player(exchange *call, const char *name);

/* A whole number in the query; `out` is left alone if it is absent or empty. */
bool exchange_number(exchange *call, const char *name, int64_t least, int64_t most, int64_t *out);
bool exchange_limit(exchange *call, int64_t *limit);

/* The type and encoding that the request declares for its body, for a message; NULL if neither. */
const char *exchange_declared(const exchange *call, char text[DECLARED_SIZE]);

/* A value in the query, or NULL if it is absent or empty. */
const char *exchange_query(const exchange *call, const char *name);

/* Reads decimal digits and nothing else. */
bool read_whole_number(const char *text, int64_t *out);

#endif
