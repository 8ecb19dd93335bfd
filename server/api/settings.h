/* The service's own settings. Each is a flag and a RUNPROOF_ variable. */
#ifndef SERVER_API_SETTINGS_H
#define SERVER_API_SETTINGS_H

#include "server/support/command.h"
#include "server/support/log.h"

#include <sys/socket.h>

/* The text is borrowed from the arguments. */
typedef struct http_settings {
    const char *listen;
    struct sockaddr_storage address;
    const char *cors;         /* origins between commas, or "*"; NULL for none */
    const char *trust_header; /* NULL to trust the socket alone */
    bool require_key;
    log_level log_level;
    int64_t rate_limit; /* requests a second; 0 for no limit */
    int64_t rate_burst;
    int64_t queue;
    int64_t store_threads;
    int64_t max_connections;
    int64_t read_timeout_seconds;
    int64_t idle_timeout_seconds;
    int64_t stop_timeout_seconds;
} http_settings;

extern const cli_option http_options[];

/* Returns false after printing which setting is wrong. */
bool http_settings_read(const cli_arguments *arguments, http_settings *settings);

#endif
