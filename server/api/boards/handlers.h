/* The handlers of the boards' routes, which module.c lists. proto/openapi.yaml describes each. */
#ifndef SERVER_API_BOARDS_HANDLERS_H
#define SERVER_API_BOARDS_HANDLERS_H

#include "server/api/boards/exchange.h"

#define BOARD_HANDLERS(X)  \
    /* board_routes.c */   \
    X(handle_list_boards)  \
    X(handle_put_board)    \
    X(handle_get_board)    \
    X(handle_issue_ticket) \
    /* submit.c */         \
    X(handle_submit_run)   \
    /* run_routes.c */     \
    X(handle_list_runs)    \
    X(handle_get_run)      \
    X(handle_get_demo)     \
    X(handle_list_events)  \
    X(handle_get_key_set)  \
    /* admin_routes.c */   \
    X(handle_remove_run)   \
    X(handle_erase_player) \
    X(handle_ban_player)   \
    X(handle_unban_player)

#define DECLARE_HANDLER(name) void name(exchange *call);
BOARD_HANDLERS(DECLARE_HANDLER)
#undef DECLARE_HANDLER

#endif
