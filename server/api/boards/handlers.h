/* The handlers of the boards' routes, which routes.c lists. proto/openapi.yaml describes each.
 * Where a route has a form for boards and one for series, one handler serves both. */
#ifndef SERVER_API_BOARDS_HANDLERS_H
#define SERVER_API_BOARDS_HANDLERS_H

#include "server/api/exchange.h"

/* board_routes.c */
exchange_handler handle_list_boards;
exchange_handler handle_get_board;
exchange_handler handle_list_entries_of_player;

/* definition_routes.c */
exchange_handler handle_list_series;
exchange_handler handle_get_series;
exchange_handler handle_put_definition;
exchange_handler handle_patch_definition;
exchange_handler handle_remove_definition;
exchange_handler handle_move_edition;

/* ticket_route.c */
exchange_handler handle_issue_ticket;

/* submit.c */
exchange_handler handle_submit_run;

/* run_routes.c */
exchange_handler handle_list_runs;
exchange_handler handle_get_run;
exchange_handler handle_get_demo;
exchange_handler handle_list_events;
exchange_handler handle_get_key_set;

/* comparison_route.c */
exchange_handler handle_get_comparison;

/* moderation_routes.c */
exchange_handler handle_set_standing;
exchange_handler handle_list_bans;
exchange_handler handle_list_audit;
exchange_handler handle_remove_run;
exchange_handler handle_erase_player;
exchange_handler handle_ban_player;
exchange_handler handle_unban_player;

#endif
