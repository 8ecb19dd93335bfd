/* runproof boards: manages a running service's boards, through the routes that curl would call. */
#include "proto/base/utf8.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "server/http/http.h"
#include "server/support/command.h"
#include "server/support/web_client.h"

#include <string.h>

enum {
    TIMEOUT_MS = 600000, /* removing a large board takes a while */
    ANSWER_LIMIT = 64 << 20,
    WORD_SIZE = 64
};

typedef struct action {
    const char *name;
    const char *method;
    const char *path;    /* "*" stands for the operand, and "%" for "boards" or "series" */
    const char *members; /* of the body, before those that are given as KEY=VALUE; NULL for none */
    const char *list;    /* the answer's member that is shown as lines; "%" as in the path */
    const char *columns; /* the members of its items that a line shows */
} action;

static const action actions[] = {
    {"list", "GET", "%?", NULL, "%", "board series game level levels periods rankBy size closesAt"},
    {"show", "GET", "%/*?", NULL, "entries", "rank value player name run"},
    {"put", "PUT", "%/*", ""},
    {"patch", "PATCH", "%/*", ""},
    {"delete", "DELETE", "%/*"},
    {"edition", "POST", "series/*/editions", ""},
    {"reload", "POST", "reload"},
    {"runs", "GET", "runs?", NULL, "runs", "id board player name verdict value standing heldFor"},
    {"approve", "PUT", "runs/*/standing", "\"standing\":\"ranked\""},
    {"hide", "PUT", "runs/*/standing", "\"standing\":\"hidden\""},
    {"ban", "PUT", "players/*/ban", ""},
    {"unban", "DELETE", "players/*/ban", ""},
    {"erase", "DELETE", "players/*"},
    {"bans", "GET", "bans?", NULL, "bans", "player name bannedAt by note"},
    {"audit", "GET", "audit?", NULL, "actions", "at by action run board player note"},
    {0},
};

/* Whether `word` is one of `words`, which each end in a space. */
static bool is_among(const char *word, const char *words)
{
    for (const char *at = words; *at; at = strchr(at, ' ') + 1) {
        if (bytes_equal((bytes){at, strcspn(at, " ")}, word)) {
            return true;
        }
    }
    return false;
}

/* A value is JSON if it reads as such and its setting is not text. */
static void write_pair(buffer *body, const char *key, const char *value)
{
    bytes json;
    reason not_json;
    bool is_json = json_scan(bytes_of(value), JSON_DEFAULT_DEPTH, &json, &not_json);
    bool is_list =
        is_among(key, "gameVersions endStates levels periods ") && strcmp(value, "*") != 0;
    if (is_list && !(is_json && (json_type_of(json) == JSON_ARRAY || !json_is_set(json)))) {
        json_begin_array(body, key);
        for (const char *at = value; *at; at += *at == ',') {
            json_write_string(body, NULL, (bytes){at, strcspn(at, ",")});
            at += strcspn(at, ",");
        }
        json_end_array(body);
    } else if (is_json && !is_among(key, "game level levelHash rankBy note ")) {
        json_write_raw(body, key, json);
    } else {
        json_write_text(body, key, value);
    }
}

typedef struct call {
    const cli_arguments *arguments;
    const action *chosen;
    const char *kind; /* "boards" or "series" */
    web_client *client;
    buffer url;
    buffer body;
} call;

static bool add_pair(call *made, const char *pair, reason *why)
{
    char key[WORD_SIZE];
    size_t size = strcspn(pair, "=");
    if (pair[size] != '=' || size == 0 || size >= sizeof key) {
        return refuse(why, REASON_MALFORMED, "expected KEY=VALUE, not \"%s\"", pair);
    }
    snprintf(key, sizeof key, "%.*s", (int)size, pair);
    if (made->chosen->members) {
        write_pair(&made->body, key, pair + size + 1);
    } else if (made->chosen->list) {
        web_client_append_escaped(made->client, &made->url, key);
        buffer_append_text(&made->url, "=");
        web_client_append_escaped(made->client, &made->url, pair + size + 1);
        buffer_append_text(&made->url, "&");
    } else {
        return refuse(why, REASON_MALFORMED, "boards %s takes no KEY=VALUE", made->chosen->name);
    }
    return true;
}

static bool add_name(call *made, const char *name, reason *why)
{
    if (!name[0]) {
        return refuse(why, REASON_MALFORMED,
                      "boards %s needs a name or an id; see runproof boards --help",
                      made->chosen->name);
    }
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
        return refuse(
            why, REASON_MALFORMED,
            "boards %s needs a name that a URL's path can hold; see runproof boards --help",
            made->chosen->name);
    }
    web_client_append_escaped(made->client, &made->url, name);
    return true;
}

static bool build_request(call *made, reason *why)
{
    const char *base = cli_text(made->arguments, "url");
    int count = cli_operand_count(made->arguments);
    int next = 1;
    buffer_printf(&made->url, "%s%sv1/", base, base[0] && base[strlen(base) - 1] == '/' ? "" : "/");
    for (const char *at = made->chosen->path; *at; at++) {
        if (*at == '%') {
            buffer_append_text(&made->url, made->kind);
        } else if (*at != '*') {
            buffer_append(&made->url, at, 1);
        } else if (!add_name(made, next < count ? cli_operand(made->arguments, next++) : "", why)) {
            return false;
        }
    }
    if (made->chosen->members) {
        buffer_printf(&made->body, "{%s", made->chosen->members);
    }
    for (; next < count; next++) {
        if (!add_pair(made, cli_operand(made->arguments, next), why)) {
            return false;
        }
    }
    if (made->chosen->members) {
        json_end_object(&made->body);
    }
    return !(made->url.failed || made->body.failed) || refuse_out_of_memory(why);
}

static bool send_request(call *made, web_answer *answer, reason *why)
{
    const char *key = cli_text(made->arguments, "admin-key");
    if (key && key[strcspn(key, "\r\n")] != '\0') {
        return refuse(why, REASON_MALFORMED,
                      "--admin-key (RUNPROOF_ADMIN_KEY) has a line break in it");
    }
    buffer authorization = {0};
    buffer_printf(&authorization, "Authorization: Bearer %s", key ? key : "");
    web_request request = {
        .url = made->url.data,
        .method = made->chosen->method,
        .headers = (const char *const[]){"Content-Type: application/json",
                                         key ? authorization.data : NULL, NULL},
        .body = buffer_bytes(&made->body),
        .timeout_ms = TIMEOUT_MS,
        .answer_limit = ANSWER_LIMIT,
    };
    reason cause;
    bool worked =
        web_client_send(made->client, &request, answer, &cause) ||
        refuse(why, REASON_BUSY, "--url (RUNPROOF_URL): no service answered: %s", cause.message);
    buffer_free(&authorization);
    return worked;
}

static void append_value(buffer *out, bytes value)
{
    buffer text = {0};
    utf8_append_printable(out, json_read_string(value, &text) ? buffer_bytes(&text) : value);
    buffer_free(&text);
}

static void print_item(bytes item, const char *columns)
{
    buffer line = {0};
    for (const char *at = columns; *at; at += *at == ' ') {
        char key[WORD_SIZE];
        at += snprintf(key, sizeof key, "%.*s", (int)strcspn(at, " "), at);
        bytes value = json_member(item, key);
        if (json_is_set(value)) {
            buffer_printf(&line, "%s%s=", line.size > 0 ? "  " : "", key);
            append_value(&line, value);
        }
    }
    puts(line.data ? line.data : "");
    buffer_free(&line);
}

static void print_text(FILE *stream, const char *label, bytes value)
{
    buffer line = {0};
    append_value(&line, value);
    fprintf(stream, "%s: %s\n", label, line.data ? line.data : "");
    buffer_free(&line);
}

static void print_answer(const call *made, bytes json)
{
    const char *list = made->chosen->list;
    list = list && strcmp(list, "%") == 0 ? made->kind : list;
    json_cursor members = json_enter(json);
    for (bytes key, value; json_next_member(&members, &key, &value);) {
        char name[WORD_SIZE] = "";
        json_read_text(key, name, sizeof name);
        json_cursor items = json_enter(value);
        if (list && strcmp(name, list) == 0) {
            for (bytes item; json_next_item(&items, &item);) {
                print_item(item, made->chosen->columns);
            }
        } else if (json_is_set(value) && strcmp(name, "next") == 0) {
            print_text(stderr, "there is more; give this as cursor=", value);
        } else if (json_is_set(value) && !is_among(name, "token previous ")) {
            print_text(stdout, name, value);
        }
    }
}

static exit_code report(const call *made, const web_answer *answer)
{
    bytes json = {0};
    reason why;
    if (answer->status != STATUS_NO_CONTENT &&
        !json_scan(buffer_bytes(&answer->body), JSON_DEFAULT_DEPTH, &json, &why)) {
        return cli_fail("--url (RUNPROOF_URL): the answer is status %ld and no JSON; is that a "
                        "runproof service?",
                        answer->status);
    }
    if (answer->status >= STATUS_BAD_REQUEST) {
        print_text(stderr, "runproof", json_member(json, "detail"));
        bool is_ours =
            answer->status >= STATUS_SERVER_ERROR || answer->status == STATUS_UNAUTHORIZED;
        return is_ours ? EXIT_TROUBLE : EXIT_REFUSED;
    }
    if (cli_flag(made->arguments, "json") && json.data) {
        printf("%.*s\n", (int)json.size, json.data);
    } else {
        print_answer(made, json);
    }
    return EXIT_OK;
}

static exit_code run_boards(const cli_arguments *arguments)
{
    call made = {arguments, actions, cli_flag(arguments, "series") ? "series" : "boards"};
    while (made.chosen->name && strcmp(made.chosen->name, cli_operand(arguments, 0)) != 0) {
        made.chosen++;
    }
    if (!made.chosen->name) {
        return cli_fail("boards has no action \"%s\"; see runproof boards --help",
                        cli_operand(arguments, 0));
    }
    reason why;
    web_answer answer = {0};
    made.client = web_client_open(&why);
    bool was_answered =
        made.client && build_request(&made, &why) && send_request(&made, &answer, &why);
    exit_code code = was_answered ? report(&made, &answer) : cli_fail("%s", why.message);
    web_client_close(made.client);
    buffer_free(&made.url);
    buffer_free(&made.body);
    buffer_free(&answer.body);
    return code;
}

static const cli_option options[] = {
    {"url", "URL", "the service", "http://127.0.0.1:8080", .from_environment = true},
    {"admin-key", "KEY", "an admin's or moderator's key; give it by the environment",
     .from_environment = true},
    {"series", NULL, "list, show, put, patch or delete series, in place of boards"},
    {"json", NULL, "print the service's answer as it is"},
    {0},
};

const cli_command boards_command = {
    .name = "boards",
    .operands = "ACTION [NAME] [KEY=VALUE...]",
    .summary = "Manage the boards of a running service",
    .details =
        "  list, show NAME             the boards; one board's settings and entries\n"
        "  put, patch, delete NAME     define a board; change some settings; remove it\n"
        "  edition SERIES level=LEVEL  move a series' level to its newest edition\n"
        "  reload                      read the catalog again\n"
        "  runs, bans, audit           list them\n"
        "  approve, hide RUN           decide on a run, perhaps with note=TEXT\n"
        "  ban, unban, erase PLAYER\n"
        "\n"
        "KEY=VALUE is a setting, or for a list a filter. A list's items have commas between.\n"
        "\n"
        "  runproof boards put --series main game=climb levels='*' periods=all,week \\\n"
        "      rankBy=endStep order=asc\n"
        "  runproof boards patch --series main gameVersions=1,2\n"
        "  runproof boards patch --series main review='{\"top\": 10, \"similar\": true}'\n"
        "  runproof boards show main:tower:week limit=10\n"
        "  runproof boards runs standing=held",
    .options = {options},
    .min_operands = 1,
    .max_operands = -1,
    .run = run_boards,
};
