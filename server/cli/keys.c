/* runproof keys: makes, lists and revokes API keys, and rotates the key that signs results. */
#include "proto/base/utf8.h"
#include "proto/json/write.h"
#include "server/api/boards/start.h"
#include "server/boards/api_keys.h"
#include "server/boards/signing.h"
#include "server/support/timestamp.h"

#include <string.h>

enum {
    NAME_MOST_CHARACTERS = 128
};

/* Nothing is printed until the transaction has committed. */
typedef struct key_command {
    const cli_arguments *arguments;
    sql *db;
    bool as_json;
    buffer output;
    const char *remark; /* for a person, on stderr */
} key_command;

/* One member as a JSON object, or its value alone. */
static void show(key_command *work, const char *key, const char *value)
{
    if (work->as_json) {
        json_begin_object(&work->output, NULL);
        json_write_text(&work->output, key, value);
        json_end_object(&work->output);
    } else {
        buffer_append_text(&work->output, value ? value : "");
    }
    buffer_append_text(&work->output, "\n");
}

static bool create_key(key_command *work, reason *why)
{
    (void)why;
    const char *role = cli_text(work->arguments, "role");
    api_key key = api_key_create(work->db, role, cli_text(work->arguments, "name"));
    work->remark = "This key is shown only once: the store keeps its hash.";
    if (!work->as_json) {
        show(work, "key", key.text);
        return true;
    }
    json_begin_object(&work->output, NULL);
    json_write_text(&work->output, "id", key.id);
    json_write_text(&work->output, "role", role);
    json_write_text(&work->output, "key", key.text);
    json_end_object(&work->output);
    buffer_append_text(&work->output, "\n");
    return true;
}

static void show_key(key_command *work, const stored_key *key)
{
    buffer *out = &work->output;
    bool is_revoked = key->revoked_at_ms != 0;
    if (work->as_json) {
        json_begin_object(out, NULL);
        json_write_text(out, "id", key->id);
        json_write_text(out, "role", key->role);
        json_write_text(out, "name", key->name);
        timestamp_write(out, "createdAt", key->created_at_ms);
        if (is_revoked) {
            timestamp_write(out, "revokedAt", key->revoked_at_ms);
        }
        json_end_object(out);
    } else {
        char created[TIMESTAMP_SIZE];
        buffer_printf(out, "%-16s  %-9s  %s  %-7s  ", key->id, key->role,
                      timestamp_format(key->created_at_ms, created),
                      is_revoked ? "revoked" : "valid");
        utf8_append_printable(out, bytes_of(key->name));
    }
    buffer_append_text(out, "\n");
}

static bool list_keys(key_command *work, reason *why)
{
    (void)why;
    key_list kinds[] = {api_keys_list(work->db), signing_keys_list(work->db)};
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        for (size_t i = 0; i < kinds[kind].count; i++) {
            show_key(work, &kinds[kind].keys[i]);
        }
    }
    return true;
}

static bool revoke_key(key_command *work, reason *why)
{
    const char *id = cli_operand(work->arguments, 1);
    const char *signer = signing_current_key(work->db);
    if (signer && strcmp(id, signer) == 0) {
        return refuse(why, REASON_MALFORMED, "this key still signs; run `keys rotate` first");
    }
    /* What was typed is not repeated, in case it is the key itself. */
    if (sql_text_length(id) < 0 || !keys_revoke(work->db, id)) {
        return refuse(why, REASON_MALFORMED, "no key has that ID; `keys list` shows them");
    }
    work->remark = "Revoked, on every replica.";
    show(work, "revoked", id);
    return true;
}

static bool rotate_key(key_command *work, reason *why)
{
    (void)why;
    signing_rotate(work->db);
    work->remark = "This key signs from now on. Earlier tokens still check.";
    show(work, "id", signing_current_key(work->db));
    return true;
}

typedef struct action {
    const char *name;
    bool (*run)(key_command *work, reason *why);
    int operands;
    bool creates_store; /* so that keys can be made before the service first starts */
} action;

static const action actions[] = {
    {"create", create_key, 1, .creates_store = true},
    {"list", list_keys, 1},
    {"revoke", revoke_key, 2},
    {"rotate", rotate_key, 1},
    {0},
};

/* Says what is wrong before it returns NULL. */
static const action *choose_action(const cli_arguments *arguments)
{
    const action *chosen = actions;
    while (chosen->name && strcmp(chosen->name, cli_operand(arguments, 0)) != 0) {
        chosen++;
    }
    int64_t name_length = sql_text_length(cli_text(arguments, "name"));
    if (!chosen->name || cli_operand_count(arguments) != chosen->operands) {
        cli_fail("keys takes create, list, revoke ID or rotate; see runproof keys --help");
    } else if (api_key_role_named(cli_text(arguments, "role")) == ROLE_ANYONE) {
        cli_fail("--role must be backend, moderator or admin");
    } else if (name_length < 0 || name_length > NAME_MOST_CHARACTERS) {
        cli_fail("--name must be UTF-8 text of at most %d characters", NAME_MOST_CHARACTERS);
    } else {
        return chosen;
    }
    return NULL;
}

static exit_code run_keys(const cli_arguments *arguments)
{
    const action *chosen = choose_action(arguments);
    store *keys = chosen ? cli_open_store(arguments, chosen->creates_store) : NULL;
    if (!keys) {
        return EXIT_TROUBLE;
    }
    key_command work = {arguments, store_write(keys, KEYS_SCOPE), cli_flag(arguments, "json")};
    reason why;
    bool was_done = chosen->run(&work, &why);
    const char *output = sql_buffer(work.db, &work.output).data;
    was_done = store_end(work.db, &why) && was_done;
    store_close(keys);
    if (was_done) {
        fputs(output, stdout);
        fflush(stdout);
    }
    if (was_done && work.remark && !work.as_json) {
        cli_print(stderr, "%s", work.remark);
    }
    buffer_free(&work.output);
    return was_done ? EXIT_OK : cli_fail("%s", why.message);
}

static const cli_option options[] = {
    {"role", "ROLE", "what a new key may do: backend, moderator or admin", "backend"},
    {"name", "TEXT", "a note to know a new key by", "unnamed"},
    {"json", NULL, "print a line of JSON for each key"},
    {0},
};

const cli_command keys_command = {
    .name = "keys",
    .operands = "create|list|revoke|rotate [ID]",
    .summary = "Manage API keys and the key that signs results",
    .details = "  create     makes an API key and prints it\n"
               "  list       shows the keys of both kinds, without their secrets\n"
               "  revoke ID  ends an API key, or takes an earlier signing key out of jwks.json\n"
               "  rotate     makes a new signing key; tokens of earlier ones still check",
    .options = {options, store_options},
    .min_operands = 1,
    .max_operands = 2,
    .run = run_keys,
};
