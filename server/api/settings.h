/* The settings of `runproof serve`. A row gives the flag, its RUNPROOF_ variable, its help, its
 * check, and its member in service_settings. Those of the verifier are in verify/options.c. */
#ifndef SERVER_API_SETTINGS_H
#define SERVER_API_SETTINGS_H

#include "server/support/command.h"

#define DEFAULT_STORE "runproof.db"

/* TEXT(member, flag, how the help shows the value, default, check in settings.c, help)
 * SWITCH(member, flag, help)
 * NUMBER(member, flag, default, least, most, help)
 * SECONDS(member, flag, default, least, most, help), whose member is in milliseconds
 * A number with no default is -1 unless it is given. */
/* clang-format off */
#define SERVICE_SETTINGS(TEXT, SWITCH, NUMBER, SECONDS) \
    TEXT(listen, "listen", "HOST:PORT", "127.0.0.1:8080", check_listen, \
         "where to listen; port 0 takes a free one") \
    SWITCH(require_key, "require-key", "let only callers with a key use /v1/verify") \
    NUMBER(rate_limit, "rate-limit", "20", 0, MILLION, \
           "requests a second from one address without a key; 0 for no limit") \
    NUMBER(rate_burst, "rate-burst", "100", 1, MILLION, \
           "requests at once from one address without a key") \
    TEXT(trust_header, "trust-header", "NAME", NULL, check_header_name, \
         "the header in which your proxy gives the client's address, such as X-Forwarded-For") \
    TEXT(cors, "cors", "ORIGINS", NULL, check_origins, \
         "origins, between commas, or *, whose pages may call the public routes") \
    NUMBER(queue, "queue", "256", 1, MILLION, \
           "requests that may wait for a replay or the store; more get 503") \
    NUMBER(store_threads, "store-threads", "4", 1, 256, "store calls under way at once") \
    NUMBER(max_connections, "max-connections", "4096", 1, MILLION, "open connections") \
    SECONDS(read_timeout_ms, "read-timeout", "10", 1, DAY, \
            "for a request's headers, and for silence in a body or an answer") \
    SECONDS(idle_timeout_ms, "idle-timeout", "75", 1, DAY, "between requests on one connection") \
    SECONDS(stop_timeout_ms, "stop-timeout", "25", 0, DAY, \
            "for accepted work to finish after SIGTERM") \
    TEXT(log_level, "log-level", "LEVEL", "info", check_log_level, \
         "debug, info, warning or error") \
    TEXT(store, "store", "FILE|URL|none", DEFAULT_STORE, NULL, \
         "a SQLite file, a postgres:// URL, or none to keep no boards") \
    TEXT(accounts, "accounts", "KINDS", NULL, check_account_kinds, \
         "let players make accounts: device, steam, or device,steam") \
    NUMBER(account_limit, "account-limit", NULL, 0, MILLION, \
           "device accounts an hour from one address; 0 for no limit; 30 unless --rate-limit is 0") \
    NUMBER(steam_app, "steam-app", NULL, 1, UINT32_MAX, "the game's AppID on Steam") \
    TEXT(steam_key, "steam-key", "KEY", NULL, NULL, "your publisher key for Steam's Web API") \
    TEXT(steam_identity, "steam-identity", "NAME", NULL, NULL, \
         "what the game passes to GetAuthTicketForWebApi") \
    TEXT(steam_url, "steam-url", "URL", "https://partner.steam-api.com", check_url, \
         "where Steam's Web API is, or a stand-in for it") \
    TEXT(webhook, "webhook", "URL", NULL, check_url, "where to post each event") \
    TEXT(webhook_secret, "webhook-secret", "KEY", NULL, check_webhook_secret, \
         "signs the webhook's messages: whsec_ and base64") \
    TEXT(webhook_format, "webhook-format", "FORMAT", "json", check_webhook_format, \
         "json for each event as it is, or discord for records as text") \
    TEXT(admin_key, "admin-key", "KEY", NULL, NULL, \
         "an admin key; give it by the environment, where others cannot see it") \
    SECONDS(answer_wait_ms, "answer-wait", "10", 0, HOUR, \
            "for a submitted run's verdict, before 202 is answered") \
    SECONDS(lease_ms, "lease", "4", 1, HOUR, \
            "until the pending runs of a replica that died are taken over") \
    SECONDS(ticket_lifetime_ms, "ticket-lifetime", "43200", 1, CENTURY, \
            "until an unused ticket expires") \
    SECONDS(token_lifetime_ms, "token-lifetime", "2592000", 1, CENTURY, \
            "until a signed result expires") \
    SECONDS(keep_unranked_ms, "keep-unranked", "2592000", 0, CENTURY, \
            "until the demo of a run that does not rank is deleted") \
    SECONDS(keep_beaten_ms, "keep-beaten", NULL, 0, CENTURY, \
            "until the demo of a run that its own player has beaten is deleted; never, unless given") \
    SECONDS(resend_grace_ms, "resend-grace", "30", 0, HOUR, \
            "that are excused after an outage, for clients to send their runs again") \
    NUMBER(max_pending, "max-pending", "10000", 1, MILLION, \
           "runs that may wait in the store for a verdict, half of them guests'; more get 503") \
    TEXT(clock, "clock", "TIME", NULL, NULL, \
         "for tests: start the boards' clock at this time, such as 2030-12-31T23:59:50Z")
/* clang-format on */

#define TEXT_MEMBER(member, ...) const char *member;
#define SWITCH_MEMBER(member, ...) bool member;
#define NUMBER_MEMBER(member, ...) int64_t member;

/* The text is borrowed from the arguments, and is NULL where a setting has no value. */
typedef struct service_settings {
    SERVICE_SETTINGS(TEXT_MEMBER, SWITCH_MEMBER, NUMBER_MEMBER, NUMBER_MEMBER)
} service_settings;

extern const cli_option service_options[];

/* Returns false after printing which setting is wrong. */
bool service_settings_read(const cli_arguments *arguments, service_settings *settings);

/* Whether --accounts lists that kind. */
bool settings_have_accounts(const service_settings *settings, const char *kind);

#endif
