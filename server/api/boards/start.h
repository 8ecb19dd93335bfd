/* The boards' part in the service's life: opening the store, upkeep, and closing. */
#ifndef SERVER_API_BOARDS_START_H
#define SERVER_API_BOARDS_START_H

#include "server/api/service.h"

/* Before the service listens; the verifier and the queues are there already. On failure it prints a
 * message that names the setting. */
bool boards_start(api_service *service, const cli_arguments *arguments);

/* Takes over pending runs and deletes what has expired. It runs on the store's queue, at the start
 * and then about once a second, never twice at once and not once the service is stopping. */
void boards_tick(api_service *service);

/* After every request was answered and the queues have run dry, or after a start that failed. */
void boards_stop(api_service *service);

/* For an upload with a ticket that is answered with 429 or 5xx, `waited_ms` after it arrived. Its
 * delay is excused, unless the caller has filled their `own_share`. Does not block. */
void boards_upload_turned_away(api_service *service, const char *ticket_text, int64_t waited_ms,
                               bool own_share);

/* Appends the name, and a NUL, of each open board whose level or runner the catalog lacks. Returns
 * false only if the store fails. Blocks. */
bool boards_find_stranded(api_service *service, verifier *catalog, buffer *names, reason *why);

/* --store, for the commands that work on one. */
extern const cli_option store_options[];

/* Opens the store that --store names. Prints what is wrong before it returns NULL. */
store *cli_open_store(const cli_arguments *arguments, bool create);

/* Prints why the store that --store names cannot be used, and returns EXIT_TROUBLE. */
exit_code cli_fail_on_store(const cli_arguments *arguments, const reason *why);

#endif
