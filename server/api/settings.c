/* The options and the parser that follow from the table of settings, and the checks of its text. */
#include "server/api/settings.h"

#include "server/api/webhook.h"
#include "server/boards/accounts.h"
#include "server/http/address.h"
#include "server/support/log.h"
#include "server/support/timestamp.h"

#include <fnmatch.h>
#include <string.h>

#define MILLION 1000000
#define HOUR 3600
#define DAY 86400
#define CENTURY INT64_C(3153600000)

/* Returns NULL for a good value, or else what the setting takes. */
typedef const char *text_check(const char *value);

static const char *check_listen(const char *value)
{
    struct sockaddr_storage address;

    return address_resolve(value, &address)
               ? NULL
               : "HOST:PORT with a host that has an address, such as 127.0.0.1:8080 or [::]:8080";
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

static const char *check_origins(const char *list)
{
    for (const char *at = list; *at != '\0'; at += strspn(at, ", ")) {
        size_t size = strcspn(at, ", ");
        if (!is_origin(at, size)) {
            return "* or origins with no path, such as https://example.com";
        }
        at += size;
    }
    return NULL;
}

static const char *check_header_name(const char *name)
{
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    bool is_name = name[0] != '\0' && name[strspn(name, letters)] == '\0';

    return is_name ? NULL : "a header's name, such as X-Forwarded-For";
}

static const char *check_log_level(const char *name)
{
    log_level level;

    return log_level_named(name, &level) ? NULL : "debug, info, warning or error";
}

static bool lists(const char *list, const char *word)
{
    for (const char *at = list; at != NULL && *at != '\0'; at += strspn(at, ", ")) {
        size_t size = strcspn(at, ", ");
        if (bytes_equal((bytes){at, size}, word)) {
            return true;
        }
        at += size;
    }
    return false;
}

static const char *check_account_kinds(const char *list)
{
    const char *at = list;

    do {
        bytes kind = {at, strcspn(at, ", ")};
        if (!bytes_equal(kind, DEVICE_KIND) && !bytes_equal(kind, STEAM_KIND)) {
            return "device, steam, or device,steam";
        }
        at += kind.size + strspn(at + kind.size, ", ");
    } while (*at != '\0');
    return NULL;
}

static const char *check_url(const char *url)
{
    bool has_scheme = fnmatch("http://[!/]*", url, 0) == 0 || fnmatch("https://[!/]*", url, 0) == 0;

    return has_scheme && strpbrk(url, " \t\r\n") == NULL
               ? NULL
               : "an http:// or https:// URL with no spaces";
}

static const char *check_webhook_secret(const char *secret)
{
    buffer key = {0};
    bool is_valid = webhook_read_secret(secret, &key);

    buffer_free(&key);
    return is_valid ? NULL : "whsec_ and base64, as echo whsec_$(openssl rand -base64 32) prints";
}

static const char *check_webhook_format(const char *name)
{
    return strcmp(name, "json") == 0 || strcmp(name, "discord") == 0 ? NULL : "json or discord";
}

#define TEXT_OPTION(member, flag, value, fallback, check, help) \
    {flag, value, help, fallback, .from_environment = true},
#define SWITCH_OPTION(member, flag, help) {flag, NULL, help, .from_environment = true},
#define NUMBER_OPTION(member, flag, fallback, least, most, help) \
    {flag, "N", help, fallback, .from_environment = true},
#define SECONDS_OPTION(member, flag, fallback, least, most, help) \
    {flag, "SECONDS", help, fallback, .from_environment = true},

const cli_option service_options[] = {
    SERVICE_SETTINGS(TEXT_OPTION, SWITCH_OPTION, NUMBER_OPTION, SECONDS_OPTION){0}};

typedef struct setting_row {
    const char *flag;
    const char **text;
    text_check *check;
    const char *shown_as;
    bool *is_on;
    int64_t *number;
    int64_t least;
    int64_t most;
    int64_t unit;
} setting_row;

static bool read_text(const cli_arguments *arguments, const setting_row *row)
{
    const char *value = cli_text(arguments, row->flag);
    const char *wanted = value != NULL && row->check != NULL ? row->check(value) : NULL;
    char variable[CLI_VARIABLE_SIZE];

    *row->text = value;
    if (wanted == NULL) {
        return true;
    }
    cli_variable_name(&(cli_option){.name = row->flag}, variable);
    if (strcmp(row->shown_as, "KEY") == 0 || strcmp(row->shown_as, "URL") == 0) {
        cli_fail("--%s (%s) takes %s", row->flag, variable, wanted); /* the value may be a secret */
    } else {
        cli_fail("--%s (%s) takes %s, not \"%s\"", row->flag, variable, wanted, value);
    }
    return false;
}

static bool read_row(const cli_arguments *arguments, const setting_row *row)
{
    if (row->text != NULL) {
        return read_text(arguments, row);
    }
    if (row->number != NULL) {
        int64_t given = -1;
        bool is_valid = cli_integer(arguments, row->flag, row->least, row->most, &given);
        *row->number = given < 0 ? given : given * row->unit;
        return is_valid;
    }
    if (row->is_on != NULL) {
        *row->is_on = cli_flag(arguments, row->flag);
    }
    return true;
}

bool settings_have_accounts(const service_settings *settings, const char *kind)
{
    return lists(settings->accounts, kind);
}

/* Returns NULL if the settings make sense together. */
static const char *combination_fault(const service_settings *settings)
{
    bool has_steam = settings_have_accounts(settings, STEAM_KIND);

    if (strcmp(settings->store, "none") == 0 && (settings->accounts || settings->webhook)) {
        return "--accounts and --webhook need a store, and --store is none";
    }
    if (has_steam && (settings->steam_app < 0 || settings->steam_key == NULL)) {
        return "--accounts steam needs --steam-app and --steam-key";
    }
    return NULL;
}

#define TEXT_ROW(member, flag, value, fallback, check, help) \
    {flag, &settings->member, check, value},
#define SWITCH_ROW(member, flag, help) {flag, .is_on = &settings->member},
#define NUMBER_ROW(member, flag, fallback, least, most, help) \
    {flag, .number = &settings->member, least, most, 1},
#define SECONDS_ROW(member, flag, fallback, least, most, help) \
    {flag, .number = &settings->member, least, most, MS_PER_SECOND},

bool service_settings_read(const cli_arguments *arguments, service_settings *settings)
{
    const setting_row rows[] = {SERVICE_SETTINGS(TEXT_ROW, SWITCH_ROW, NUMBER_ROW, SECONDS_ROW)};

    for (size_t index = 0; index < sizeof rows / sizeof rows[0]; index++) {
        if (!read_row(arguments, &rows[index])) {
            return false;
        }
    }
    const char *fault = combination_fault(settings);
    if (fault != NULL) {
        cli_fail("%s", fault);
    }
    return fault == NULL;
}
