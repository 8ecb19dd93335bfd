/* The options and the parser that follow from the table of settings, and the checks of its text. */
#include "server/api/settings.h"

#include "server/http/address.h"
#include "server/support/log.h"
#include "server/support/timestamp.h"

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
    if (wanted != NULL) {
        cli_variable_name(&(cli_option){.name = row->flag}, variable);
        cli_fail("--%s (%s) takes %s, not \"%s\"", row->flag, variable, wanted, value);
    }
    return wanted == NULL;
}

static bool read_row(const cli_arguments *arguments, const setting_row *row)
{
    if (row->text != NULL) {
        return read_text(arguments, row);
    }
    if (row->is_on != NULL) {
        *row->is_on = cli_flag(arguments, row->flag);
        return true;
    }
    int64_t given = -1;
    bool is_valid = cli_integer(arguments, row->flag, row->least, row->most, &given);
    *row->number = given < 0 ? given : given * row->unit;
    return is_valid;
}

#define TEXT_ROW(member, flag, value, fallback, check, help) {flag, &settings->member, check},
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
    return true;
}
