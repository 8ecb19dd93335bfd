/* Finds the value to write back into the game: in earlier words, in a snapshot, or in a poke. */
#include "kits/c/src/io.h"
#include "kits/c/src/number.h"

/* Returns NULL, after failing the pass, if the words have run out. */
static const char *take_words(rpk_io *io, size_t count)
{
    bytes *left = &io->source.data;
    if (count > left->size / WORD_SIZE) {
        io_fail(io, "is past the end of the state that was saved");
        return NULL;
    }
    const char *taken = left->data;
    *left = (bytes){taken + count * WORD_SIZE, left->size - count * WORD_SIZE};
    return taken;
}

static bool take_count(rpk_io *io, size_t *count)
{
    const char *word = take_words(io, 1);
    *count = word ? (size_t)number_load(RPK_U32, word) : 0;
    return word != NULL;
}

/* Members usually come in the game's own order, so the next one is tried before any search. */
static bytes take_from_snapshot(open_container *parent, const char *name)
{
    bytes key = {0};
    bytes value = {0};
    if (parent->kind != TOKEN_GROUP) {
        json_next_item(&parent->cursor, &value);
        return value;
    }
    bool is_next = json_next_member(&parent->cursor, &key, &value) && json_string_is(key, name);
    return is_next ? value : json_member(parent->json, name);
}

static bool take_json(rpk_io *io, const char *name, bytes *value)
{
    if (io->source.kind == SOURCE_POKE) {
        *value = io->source.data;
        return io->token_count == io->source.target;
    }
    if (io->source.kind != SOURCE_SNAPSHOT) {
        return false;
    }
    *value = take_from_snapshot(&io->open[io->depth], name);
    return value->data || io_fail(io, "is missing");
}

bool source_number(rpk_io *io, const char *name, rpk_type type, uint64_t *bits)
{
    if (io->source.kind == SOURCE_WORDS) {
        size_t count = number_word_count(type);
        const char *words = take_words(io, count);
        *bits = words ? number_load(count == 2 ? RPK_U64 : RPK_U32, words) : 0;
        return words != NULL;
    }
    bytes value;
    if (!take_json(io, name, &value)) {
        return false;
    }
    return number_read(value, type, bits) || io_fail(io, "must be %s", number_spelling(type));
}

bool source_blob(rpk_io *io, const char *name, int kind)
{
    buffer_clear(&io->blob);
    if (io->source.kind == SOURCE_WORDS) {
        size_t size = 0;
        const char *content = take_count(io, &size) ? take_words(io, words_for_bytes(size)) : NULL;
        buffer_append(&io->blob, content, content ? size : 0);
        return content && !io->blob.failed;
    }
    bytes value;
    if (!take_json(io, name, &value)) {
        return false;
    }
    if (kind == TOKEN_TEXT) {
        return json_read_string(value, &io->blob) || io_fail(io, "must be a string");
    }
    return json_read_base64(value, &io->blob) || io_fail(io, "must be a string of base64");
}

bool source_container(rpk_io *io, const char *name, open_container *container)
{
    if (io->source.kind == SOURCE_WORDS) {
        return container->kind == TOKEN_LIST && take_count(io, &container->declared_items);
    }
    if (io->source.kind != SOURCE_SNAPSHOT || !take_json(io, name, &container->json)) {
        return false;
    }
    bool is_group = container->kind == TOKEN_GROUP;
    if (json_type_of(container->json) != (is_group ? JSON_OBJECT : JSON_ARRAY)) {
        return io_fail(io, "must be %s", is_group ? "an object" : "an array");
    }
    container->cursor = json_enter(container->json);
    container->declared_items = 0;
    json_cursor counter = container->cursor;
    for (bytes item; json_next_item(&counter, &item);) {
        container->declared_items++;
    }
    return true;
}
