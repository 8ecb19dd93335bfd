/* Requests that repeat a submission, and wait for the verdict that some replica is working on. */
#ifndef SERVER_API_BOARDS_WAITING_H
#define SERVER_API_BOARDS_WAITING_H

#include "server/api/exchange.h"

typedef struct waiting_room waiting_room;

/* Returns NULL on failure. */
waiting_room *waiting_open(void);

/* After every request was answered. NULL is allowed. */
void waiting_close(waiting_room *room);

/* Answers a repeat of `run`: now if that has its verdict, and otherwise once it has, or with 202
 * when the wait is over. The exchange has no transaction open. */
void waiting_answer(exchange *call, int64_t run);

#endif
