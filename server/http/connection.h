/* One client's socket: requests in and responses out, one at a time, all on the loop. A connection
 * goes round four stages: head, body, away, writing. Those that wait on the client have a deadline.
 */
#ifndef SERVER_HTTP_CONNECTION_H
#define SERVER_HTTP_CONNECTION_H

#include "server/http/request.h"

enum {
    LINGER_SILENCE_MS = 2000,
    PRESENCE_CHECK_MS = 25,
    STOP_GRACE_MS = 100
};

typedef enum connection_stage {
    STAGE_HEAD,
    STAGE_BODY,
    STAGE_AWAY, /* the server's user holds the request */
    STAGE_WRITING,
    /* Closing with input unread resets the connection, which can destroy the last response before
     * the client reads it. So what it still sends is read and dropped for a while. */
    STAGE_LINGERING,
    STAGE_CLOSED
} connection_stage;

struct http_connection {
    http_server *server;
    TAILQ_ENTRY(http_connection) link;
    uv_tcp_t socket;
    uv_timer_t timer;
    client_address peer;
    connection_stage stage;
    bool surplus;  /* over the limit on connections */
    bool parsing;  /* input is being read further up the stack */
    bool ended;    /* the client will send no more */
    bool draining; /* the request was refused, and its body is dropped */
    bool last;     /* no request follows this one */
    uint64_t heard_ms;
    uint64_t linger_limit_ms;

    http_reader reader;
    http_request *request;
    buffer pending;
    size_t pending_used;

    uv_write_t continue_write;
    uv_write_t write;
    uv_shutdown_t shutdown;
    buffer head;
    http_response response;
    share_holding response_share;
    size_t early_size; /* of the next response, sent ahead by connection_check_presence */
    size_t unsent_size;
};

static inline uv_stream_t *connection_stream(http_connection *connection)
{
    return (uv_stream_t *)&connection->socket;
}

/* Accepts the connection that waits on the listener. */
void connection_accept(http_server *server);

/* As http_server_stop describes. */
void connections_stop(http_server *server, bool at_once);

/* Jobs for the mailbox. Each takes an http_request, whose client may have gone meanwhile. */
void connection_take_decision(void *data);
void connection_arm_fallback(void *data);
void connection_take_answer(void *data);

uint64_t connection_read_timeout_ms(const http_connection *connection);

/* Sets the stage and its deadline. */
void connection_enter(http_connection *connection, connection_stage stage, uint64_t timeout_ms);

/* Moves the connection to the back of the line for eviction. */
void connection_mark_heard(http_connection *connection);

/* May be called twice. The connection stays readable, at STAGE_CLOSED, until the loop's next turn.
 */
void connection_close(http_connection *connection);

/* Starts reading from the socket. */
bool connection_listen(http_connection *connection);

/* Goes on with the input that arrived while the connection was away or writing. */
void connection_resume(http_connection *connection);

/* Takes the response, and parts the connection from its request. */
void connection_send(http_connection *connection, http_response *response);

/* Sends the request's own response, and releases the request. */
void connection_answer(http_connection *connection);

/* Answers a request that was not read to its end, and closes. A refusal that it has already stands.
 */
void connection_cut_short(http_connection *connection, reason_code code, const char *detail);

/* Closes the connection if its client, which has ended its input, has gone altogether. */
void connection_check_presence(http_connection *connection);

void connection_forget_response(http_connection *connection);

#endif
