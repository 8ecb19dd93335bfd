/* A target is split before it is decoded, so that an escaped "/" or "&" stays part of a name. */
#include "server/http/target.h"

#include <sodium.h>
#include <string.h>

static bool append_decoded(buffer *out, const char *text, size_t size, char plus)
{
    for (size_t index = 0; index < size; index++) {
        unsigned char byte = (unsigned char)(text[index] == '+' ? plus : text[index]);
        if (text[index] == '%') {
            bool whole = index + 2 < size &&
                         sodium_hex2bin(&byte, 1, text + index + 1, 2, NULL, NULL, NULL) == 0;
            if (!whole || byte == 0) {
                return false;
            }
            index += 2;
        }
        buffer_append(out, &byte, 1);
    }
    buffer_append(out, "", 1);
    return true;
}

/* A client that talks to a proxy sends "http://host/path". */
static const char *skip_authority(const char *sent)
{
    const char *scheme_end = sent[0] == '/' ? NULL : strstr(sent, "://");
    if (scheme_end == NULL) {
        return sent;
    }
    const char *host = scheme_end + strlen("://");
    return host + strcspn(host, "/?#");
}

static bool read_segments(buffer *out, const char *at)
{
    while (*at == '/') {
        size_t size = strcspn(++at, "/?#");
        if (!append_decoded(out, at, size, '+')) {
            return false;
        }
        at += size;
    }
    return true;
}

static bool read_query(buffer *out, const char *at)
{
    while (*at == '?' || *at == '&') {
        const char *name = at + 1;
        size_t name_size = strcspn(name, "=&#");
        const char *value = name + name_size + (name[name_size] == '=');
        size_t value_size = strcspn(value, "&#");
        if (!append_decoded(out, name, name_size, ' ') ||
            !append_decoded(out, value, value_size, ' ')) {
            return false;
        }
        at = value + value_size;
    }
    return true;
}

bool target_read(http_target *target, const char *sent)
{
    const char *path = skip_authority(sent);
    size_t path_size = strcspn(path, "?#");
    buffer *text = &target->text;

    buffer_append(text, path, path_size);
    buffer_append(text, "", 1);
    target->segments_at = text->size;
    bool decoded = read_segments(text, path);
    target->query_at = text->size;
    return decoded && read_query(text, path + path_size) && !text->failed;
}

const char *target_path(const http_target *target)
{
    return target->text.data;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

/* Moves past the pattern's next segment, and returns it. */
static bytes next_part(const char **pattern)
{
    bytes part = {*pattern + 1, strcspn(*pattern + 1, "/")};
    *pattern = part.data + part.size;
    return part;
}

bool target_matches(const http_target *target, const char *pattern)
{
    const char *segment = target->text.data + target->segments_at;
    const char *end = target->text.data + target->query_at;

    for (; segment < end && *pattern != '\0'; segment = after(segment)) {
        bytes part = next_part(&pattern);
        if (part.data[0] == '{' ? segment[0] == '\0' : !bytes_equal(part, segment)) {
            return false;
        }
    }
    return segment == end && *pattern == '\0';
}

const char *target_parameter(const http_target *target, const char *pattern, const char *name)
{
    const char *segment = target->text.data + target->segments_at;

    for (; *pattern != '\0'; segment = after(segment)) {
        bytes part = next_part(&pattern);
        if (part.data[0] == '{' && bytes_equal((bytes){part.data + 1, part.size - 2}, name)) {
            return segment;
        }
    }
    return NULL;
}

bool target_next_query(const http_target *target, const char **name, const char **value)
{
    const char *next = *name == NULL ? target->text.data + target->query_at : after(*value);

    if (next >= target->text.data + target->text.size) {
        return false;
    }
    *name = next;
    *value = after(next);
    return true;
}

const char *target_query(const http_target *target, const char *name)
{
    const char *value = NULL;

    for (const char *each = NULL; target_next_query(target, &each, &value);) {
        if (strcmp(each, name) == 0) {
            return value;
        }
    }
    return NULL;
}
