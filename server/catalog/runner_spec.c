/* A runner's environment is built up from nothing, so that no secret reaches it by oversight. */
#include "server/catalog/runner_spec.h"

#include "proto/json/read.h"

#include <stdlib.h>
#include <string.h>

static const char *const inherited_names[] = {"PATH", "HOME", "LANG", "TMPDIR", NULL};

/* A confined runner gets a folder of its own for the other two. */
static const char *const inherited_if_confined[] = {"PATH", "LANG", NULL};

/* Turns strings that lie end to end into a list that ends with NULL, in one allocation. */
static char **list_of(const buffer *strings)
{
    size_t count = 0;
    for (size_t at = 0; at < strings->size; at++) {
        count += strings->data[at] == '\0';
    }
    char **list = strings->failed ? NULL : calloc(1, (count + 1) * sizeof *list + strings->size);
    if (list != NULL && count > 0) {
        char *text = memcpy(list + count + 1, strings->data, strings->size);
        for (size_t index = 0; index < count; index++) {
            list[index] = text;
            text += strlen(text) + 1;
        }
    }
    return list;
}

static void append_arguments(buffer *out, bytes command)
{
    json_cursor cursor = json_enter(command);
    for (bytes word; json_next_item(&cursor, &word);) {
        json_read_string(word, out);
        buffer_append(out, "", 1);
    }
}

static void append_environment(buffer *out, const char *const *inherited, bytes given)
{
    for (const char *const *name = inherited; *name != NULL; name++) {
        const char *value = getenv(*name);
        if (value != NULL && json_member(given, *name).data == NULL) {
            buffer_printf(out, "%s=%s", *name, value);
            buffer_append(out, "", 1);
        }
    }
    json_cursor cursor = json_enter(given);
    for (bytes name, value; json_next_member(&cursor, &name, &value);) {
        json_read_string(name, out);
        buffer_append_text(out, "=");
        json_read_string(value, out);
        buffer_append(out, "", 1);
    }
}

bool runner_spec_fill(runner_spec *spec, bytes command, const game_file *file)
{
    buffer arguments = {0};
    buffer environment = {0};
    append_arguments(&arguments, command);
    append_environment(&environment, file->confine ? inherited_if_confined : inherited_names,
                       file->environment);
    spec->arguments = list_of(&arguments);
    spec->environment = list_of(&environment);
    buffer_free(&arguments);
    buffer_free(&environment);
    if (spec->arguments == NULL || spec->environment == NULL) {
        return false;
    }
    spec->is_confined = file->confine;
    spec->program = spec->arguments[0];
    spec->memory_size = (uint64_t)(file->memory_mib * (1 << 20));
    spec->startup_timeout_ms = file->startup_timeout_ms;
    spec->replay_timeout_ms = file->replay_timeout_ms;
    spec->step_timeout_ms = file->step_timeout_ms;
    return true;
}

void runner_spec_free(runner_spec *spec)
{
    free(spec->arguments);
    free(spec->environment);
    path_list_free(&spec->readable);
    free(atomic_load(&spec->greeting));
}
