/* The handlers of the boards' routes, which routes.c lists. proto/openapi.yaml describes each. */
#ifndef SERVER_API_BOARDS_HANDLERS_H
#define SERVER_API_BOARDS_HANDLERS_H

#include "server/api/exchange.h"

/* board_routes.c */
exchange_handler handle_list_boards;
exchange_handler handle_put_board;
exchange_handler handle_get_board;
exchange_handler handle_issue_ticket;

/* submit.c */
exchange_handler handle_submit_run;

/* run_routes.c */
exchange_handler handle_list_runs;
exchange_handler handle_get_run;
exchange_handler handle_get_demo;
exchange_handler handle_list_events;
exchange_handler handle_get_key_set;

/* admin_routes.c */
exchange_handler handle_remove_run;
exchange_handler handle_erase_player;
exchange_handler handle_ban_player;
exchange_handler handle_unban_player;

#endif
