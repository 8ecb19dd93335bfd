/* A query parameter that a route does not read is named in the answer's `warnings`, since whoever
 * sent it expects it to have had an effect. */
#include "server/api/request.h"

#include "proto/base/suggest.h"
#include "proto/base/utf8.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

#include <string.h>

enum {
    MOST_WARNINGS = 8, /* also bounds the work on a long query */
    SHOWN_NAME_LIMIT = 64,
    KNOWN_NAMES_SIZE = 256
};

typedef enum parameter_use {
    PARAMETER_UNKNOWN,
    PARAMETER_ONCE,
    PARAMETER_REPEATS
} parameter_use;

/* Takes `known`, a copy of the route's list, apart. The suggestion then points into it. */
static parameter_use find_parameter(char *known, suggestion *similar)
{
    char *rest = NULL;

    for (char *name = strtok_r(known, " ", &rest); name != NULL;
         name = strtok_r(NULL, " ", &rest)) {
        char *dots = strstr(name, "...");
        if (dots != NULL) {
            *dots = '\0';
        }
        if (bytes_equal(similar->typed, name)) {
            return dots != NULL ? PARAMETER_REPEATS : PARAMETER_ONCE;
        }
        suggest(similar, name);
    }
    return PARAMETER_UNKNOWN;
}

/* Returns false for a parameter that needed no looking into. */
static bool check_parameter(buffer *warnings, http_request *request, const char *name,
                            const char *value)
{
    const api_route *route = state_of(request)->route;
    char known[KNOWN_NAMES_SIZE];
    suggestion similar = {.typed = utf8_cut(bytes_of(name), SHOWN_NAME_LIMIT)};
    buffer text = {0};

    (void)snprintf(known, sizeof known, "%s", route->parameters != NULL ? route->parameters : "");
    parameter_use use = find_parameter(known, &similar);
    if (use == PARAMETER_REPEATS) {
        return false;
    }
    bool is_repeat = http_query(request, name) != value;
    if (is_repeat != (use == PARAMETER_ONCE)) {
        return is_repeat; /* the first of a known name is fine, and an unknown one is named once */
    }
    buffer_printf(&text, "the query parameter \"%.*s\" ", (int)similar.typed.size, name);
    if (is_repeat) {
        buffer_append_text(&text, "is given again, and only its first value was used");
    } else if (similar.nearest != NULL) {
        buffer_printf(&text, "is unknown, and was ignored; did you mean \"%s\"?", similar.nearest);
    } else {
        buffer_printf(&text, "is unknown, and was ignored; this route takes: %s",
                      route->parameters != NULL ? route->parameters : "none");
    }
    json_write_string(warnings, NULL, buffer_bytes(&text));
    warnings->failed |= text.failed;
    buffer_free(&text);
    return true;
}

/* Copies the object with `added`, a list's items, at the end of its `warnings`. */
static void merge(buffer *out, bytes object, bytes added)
{
    bytes earlier = json_member(object, "warnings");
    bytes extended = json_type_of(earlier) == JSON_ARRAY ? earlier : object;
    const char *closing = extended.data + extended.size - 1;

    buffer_append(out, object.data, (size_t)(closing - object.data));
    if (extended.data == object.data) {
        json_begin_array(out, "warnings");
        json_write_raw(out, NULL, added);
        json_end_array(out);
    } else {
        json_write_raw(out, NULL, added);
    }
    buffer_append(out, closing, (size_t)(object.data + object.size - closing));
}

void request_add_warnings(http_request *request, buffer *json)
{
    buffer warnings = {0};
    const char *name = NULL;
    const char *value = NULL;

    for (int count = 0; count < MOST_WARNINGS && http_next_query(request, &name, &value);) {
        count += name[0] != '\0' && check_parameter(&warnings, request, name, value);
    }
    if (warnings.size > 0 && !json->failed && json_type_of(buffer_bytes(json)) == JSON_OBJECT) {
        buffer merged = {.failed = warnings.failed};
        merge(&merged, buffer_bytes(json), buffer_bytes(&warnings));
        buffer_free(json);
        *json = merged;
    }
    buffer_free(&warnings);
}
