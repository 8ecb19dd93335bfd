/* One request to the boards. Its handler works in a transaction and drafts an answer, which is sent
 * only once that transaction has committed; if the store fails, 503 is sent in its place. */
#ifndef SERVER_API_BOARDS_EXCHANGE_H
#define SERVER_API_BOARDS_EXCHANGE_H

#include "server/api/boards/state.h"
#include "server/boards/board.h"

enum {
    STATUS_OK = 200,
    STATUS_CREATED = 201,
    STATUS_ACCEPTED = 202,
    STATUS_NO_CONTENT = 204,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_CONFLICT = 409,
    STATUS_GONE = 410,
    STATUS_UNAVAILABLE = 503
};

typedef struct exchange {
    http_request *request; /* a handler that keeps it, to answer later, sets this to NULL */
    boards_state *boards;
    sql *db; /* the open transaction, or NULL */
    int status;
    const char *content_type; /* NULL for JSON */
    buffer answer;
} exchange;

typedef void exchange_handler(exchange *call);

/* Calls the handler, commits, and answers: with 200 unless the handler says otherwise. */
void exchange_run(http_request *request, exchange_handler *handler);

/* Defines NAME_route, the http_handler that runs the exchange_handler NAME. */
#define EXCHANGE_ROUTE(name)                        \
    static void name##_route(http_request *request) \
    {                                               \
        exchange_run(request, name);                \
    }

/* exchange_run in two halves, for an answer that is given later. */
exchange exchange_begin(http_request *request);
void exchange_end(exchange *call);

/* Hands the request to `next` on another lane, as http_move does. No transaction may be open. */
void exchange_move(exchange *call, http_queue lane, http_handler *next);

/* Each begins the exchange's transaction, as in store.h. */
sql *exchange_read(exchange *call);
sql *exchange_write(exchange *call, const char *scope);

/* Ends the transaction early. Returns false if it failed, or if the request was refused. */
bool exchange_commit(exchange *call);

/* Each makes the answer a problem and returns false. Neither undoes what was written. */
bool exchange_refuse(exchange *call, int status, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool exchange_refuse_for(exchange *call, const reason *why);

/* Parts of the request. Each returns false once it has refused it. */

bool exchange_has_key(const exchange *call);
bool exchange_needs_key(exchange *call, const char *message); /* refuses with 401 */
bool exchange_json(exchange *call, bytes *root);
bool exchange_board(exchange *call, board *settings); /* the one in the path */
bool exchange_player(exchange *call, const char *name);

/* A whole number in the query; `out` is left alone if it is absent or empty. */
bool exchange_number(exchange *call, const char *name, int64_t least, int64_t most, int64_t *out);
bool exchange_limit(exchange *call, int64_t *limit);

/* A value in the query, or NULL if it is absent or empty. */
const char *exchange_query(const exchange *call, const char *name);

/* Reads decimal digits and nothing else. */
bool read_whole_number(const char *text, int64_t *out);

#endif
