/* The leaderboards, as the service sees them: their routes, hooks and settings. */
#ifndef SERVER_API_BOARDS_MODULE_H
#define SERVER_API_BOARDS_MODULE_H

#include "server/api/service.h"
#include "server/store/store.h"

extern const service_module boards_module;
extern const cli_option boards_options[];

/* --store, for the commands that work on one. */
extern const cli_option store_options[];

/* Opens the store that --store names. Prints what is wrong before it returns NULL. */
store *cli_open_store(const cli_arguments *arguments, bool create);

#endif
