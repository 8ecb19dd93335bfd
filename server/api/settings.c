/* Reading and checking the service's settings. */
#include "server/api/settings.h"

#include "server/support/command.h"

#include <netdb.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 1000000,
    MOST_STORE_THREADS = 256,
    SECONDS_PER_DAY = 86400
};

const cli_option http_options[] = {
    {"listen", "HOST:PORT", "where to listen; port 0 takes a free one", "127.0.0.1:8080",
     .from_environment = true},
    {"require-key", NULL, "let only callers with a key use /v1/verify", .from_environment = true},
    {"rate-limit", "N", "requests a second from one address without a key; 0 for no limit", "20",
     .from_environment = true},
    {"rate-burst", "N", "requests at once from one address without a key", "100",
     .from_environment = true},
    {"trust-header", "NAME",
     "the header in which your proxy gives the client's address, such as X-Forwarded-For",
     .from_environment = true},
    {"cors", "ORIGINS", "origins, between commas, or *, whose pages may call the public routes",
     .from_environment = true},
    {"queue", "N", "requests that may wait for a replay or the store; more get 503", "256",
     .from_environment = true},
    {"store-threads", "N", "store calls under way at once", "4", .from_environment = true},
    {"max-connections", "N", "open connections", "4096", .from_environment = true},
    {"read-timeout", "SECONDS", "for a request's headers, and for silence in a body or an answer",
     "10", .from_environment = true},
    {"idle-timeout", "SECONDS", "between requests on one connection", "75",
     .from_environment = true},
    {"stop-timeout", "SECONDS", "for accepted work to finish after SIGTERM", "25",
     .from_environment = true},
    {"log-level", "LEVEL", "debug, info, warning or error", "info", .from_environment = true},
    {0},
};

static bool reject(const char *name, const char *rule, const char *value)
{
    char variable[CLI_VARIABLE_SIZE];

    cli_variable_name(&(cli_option){.name = name}, variable);
    cli_fail("--%s (%s) %s, not \"%s\"", name, variable, rule, value);
    return false;
}

static bool resolve(const char *host, const char *port, struct sockaddr_storage *address)
{
    struct addrinfo wanted = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;

    if (getaddrinfo(host[0] != '\0' ? host : NULL, port, &wanted, &found) != 0) {
        return false;
    }
    /* Of a name's addresses IPv4 is the one that every client tries. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next != NULL) {
        chosen = chosen->ai_next;
    }
    memcpy(address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] == '\0' && strtoul(text, NULL, 10) <= UINT16_MAX;
}

static bool read_listen(const char *text, struct sockaddr_storage *address)
{
    const char *colon = strrchr(text, ':');
    char host[NI_MAXHOST];

    if (colon == NULL || !is_port(colon + 1)) {
        return reject("listen", "takes HOST:PORT, such as 127.0.0.1:8080 or [::]:8080", text);
    }
    int brackets = text[0] == '[' && colon[-1] == ']';
    (void)snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    return resolve(host, colon + 1, address) ||
           reject("listen", "takes a host that has an address", text);
}

static bool is_origin(const char *text, size_t size)
{
    const char *scheme_end = memmem(text, size, "://", strlen("://"));
    if (scheme_end == NULL) {
        return size == 1 && text[0] == '*';
    }
    const char *host = scheme_end + strlen("://");
    return scheme_end > text && host < text + size && host + strcspn(host, "/*, ") == text + size;
}

static bool check_cors(const char *list)
{
    for (const char *at = list; at != NULL && *at != '\0'; at += strspn(at, ", ")) {
        size_t size = strcspn(at, ", ");
        if (!is_origin(at, size)) {
            return reject("cors", "takes * or origins with no path, such as https://example.com",
                          list);
        }
        at += size;
    }
    return true;
}

static bool check_header_name(const char *name)
{
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

    return name == NULL || (name[0] != '\0' && name[strspn(name, letters)] == '\0') ||
           reject("trust-header", "takes a header's name, such as X-Forwarded-For", name);
}

static bool read_log_level(const char *name, log_level *level)
{
    return log_level_named(name, level) ||
           reject("log-level", "takes debug, info, warning or error", name);
}

bool http_settings_read(const cli_arguments *arguments, http_settings *settings)
{
    const struct {
        const char *name;
        int64_t min;
        int64_t max;
        int64_t *out;
    } numbers[] = {
        {"rate-limit", 0, MOST, &settings->rate_limit},
        {"rate-burst", 1, MOST, &settings->rate_burst},
        {"queue", 1, MOST, &settings->queue},
        {"store-threads", 1, MOST_STORE_THREADS, &settings->store_threads},
        {"max-connections", 1, MOST, &settings->max_connections},
        {"read-timeout", 1, SECONDS_PER_DAY, &settings->read_timeout_seconds},
        {"idle-timeout", 1, SECONDS_PER_DAY, &settings->idle_timeout_seconds},
        {"stop-timeout", 0, SECONDS_PER_DAY, &settings->stop_timeout_seconds},
    };

    *settings = (http_settings){
        .listen = cli_text(arguments, "listen"),
        .cors = cli_text(arguments, "cors"),
        .trust_header = cli_text(arguments, "trust-header"),
        .require_key = cli_flag(arguments, "require-key"),
    };
    for (size_t index = 0; index < sizeof numbers / sizeof numbers[0]; index++) {
        if (!cli_integer(arguments, numbers[index].name, numbers[index].min, numbers[index].max,
                         numbers[index].out)) {
            return false;
        }
    }
    return read_listen(settings->listen, &settings->address) && check_cors(settings->cors) &&
           check_header_name(settings->trust_header) &&
           read_log_level(cli_text(arguments, "log-level"), &settings->log_level);
}
