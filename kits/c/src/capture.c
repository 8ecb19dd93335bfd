/* Reads a capture token by token, to write its snapshot and to find fields in it. */
#include "kits/c/src/capture.h"

#include "kits/c/src/digest.h"
#include "kits/c/src/number.h"
#include "proto/json/write.h"

#include <stdio.h>

enum {
    TOKEN_HEAD_SIZE = 2
};

typedef struct path_part {
    int kind;
    const char *name; /* NULL for an item */
    size_t index;
} path_part;

/* `parts[depth]` is the token last read. For an end, it is what has ended. */
typedef struct token_reader {
    const char *shape;
    const char *shape_end;
    const uint32_t *words;
    size_t word_count;
    size_t number;
    int kind;
    int depth;
    path_part parts[RPK_MAX_DEPTH + 2];
} token_reader;

const uint32_t *words_of(const buffer *words)
{
    return (const void *)words->data;
}

size_t words_for_bytes(size_t size)
{
    return (size + WORD_SIZE - 1) / WORD_SIZE;
}

static size_t token_size(size_t name_size)
{
    return words_for_bytes(TOKEN_HEAD_SIZE + name_size + 1) * WORD_SIZE;
}

void capture_add_token(capture *state, int kind, const char *name)
{
    size_t name_size = strlen(name);
    size_t size = token_size(name_size);
    char *token = buffer_reserve(&state->shape, size);
    if (token) {
        memset(token + size - WORD_SIZE, 0, WORD_SIZE);
        token[0] = (char)kind;
        token[1] = (char)name_size;
        memcpy(token + TOKEN_HEAD_SIZE, name, name_size + 1);
        buffer_commit(&state->shape, size);
    }
}

void capture_repeat_tokens(capture *state, size_t start, size_t more)
{
    buffer *shape = &state->shape;
    size_t size = shape->size - start;
    shape->failed |= size > 0 && more > SIZE_MAX / size;
    if (!buffer_reserve(shape, size * more)) {
        return;
    }
    for (size_t left = size * more; left > 0;) {
        size_t copied = shape->size - start < left ? shape->size - start : left;
        memcpy(shape->data + shape->size, shape->data + start, copied);
        buffer_commit(shape, copied);
        left -= copied;
    }
}

uint64_t capture_digest(const capture *state)
{
    return digest_words(words_of(&state->words), state->words.size / WORD_SIZE);
}

void capture_add_section_row(const capture *state, buffer *rows)
{
    size_t start = 0;
    for (size_t i = 0; i < state->section_count; i++) {
        size_t count = state->section_ends[i] - start;
        uint16_t low_bits = (uint16_t)digest_words(words_of(&state->words) + start, count);
        buffer_append(rows, &low_bits, sizeof low_bits);
        start += count;
    }
}

void capture_free(capture *state)
{
    buffer_free(&state->words);
    buffer_free(&state->shape);
}

static token_reader read_tokens(const capture *state)
{
    const char *shape = state->shape.data ? state->shape.data : "";
    return (token_reader){shape, shape + state->shape.size, words_of(&state->words)};
}

static bool opens_container(int kind)
{
    return kind == TOKEN_GROUP || kind == TOKEN_ARRAY || kind == TOKEN_LIST;
}

static size_t count_token_words(int kind, const uint32_t *words)
{
    if (kind <= RPK_F64) {
        return number_word_count((rpk_type)kind);
    }
    if (kind == TOKEN_BYTES || kind == TOKEN_TEXT) {
        return 1 + words_for_bytes(words[0]);
    }
    return kind == TOKEN_LIST;
}

static bool next_token(token_reader *reader)
{
    if (reader->shape == reader->shape_end) {
        return false;
    }
    const char *token = reader->shape;
    bool is_first_child = opens_container(reader->kind);
    reader->shape += token_size((size_t)token[1]);
    reader->number++;
    reader->kind = (uint8_t)token[0];
    reader->words += reader->word_count;
    reader->word_count = count_token_words(reader->kind, reader->words);
    reader->depth += is_first_child;
    if (reader->kind == TOKEN_END) {
        reader->depth--;
        return true;
    }
    path_part *part = &reader->parts[reader->depth];
    part->kind = reader->kind;
    part->name = token[1] ? token + TOKEN_HEAD_SIZE : NULL;
    part->index = is_first_child ? 0 : part->index + 1;
    return true;
}

static void spell_path(const token_reader *reader, char path[FIELD_PATH_SIZE])
{
    size_t size = 0;
    for (int depth = 0; depth <= reader->depth && size < FIELD_PATH_SIZE; depth++) {
        const path_part *part = &reader->parts[depth];
        size_t room = FIELD_PATH_SIZE - size;
        int added = part->name ? snprintf(path + size, room, "%s%s", depth ? "." : "", part->name)
                               : snprintf(path + size, room, "[%zu]", part->index);
        size += (size_t)added;
    }
}

static uint64_t token_bits(const token_reader *reader)
{
    return reader->words[0] | (reader->word_count == 2 ? (uint64_t)reader->words[1] << 32 : 0);
}

static void write_token_value(const token_reader *reader, buffer *out, const char *key)
{
    if (reader->kind <= RPK_F64) {
        number_write(out, key, (rpk_type)reader->kind, token_bits(reader));
        return;
    }
    bytes content = {(const char *)(reader->words + 1), reader->words[0]};
    if (reader->kind == TOKEN_TEXT) {
        json_write_string(out, key, content);
    } else {
        json_write_base64(out, key, content);
    }
}

void capture_write_json(const capture *state, buffer *out, const char *key)
{
    json_begin_object(out, key);
    for (token_reader reader = read_tokens(state); next_token(&reader);) {
        const path_part *part = &reader.parts[reader.depth];
        if (reader.kind == TOKEN_END) {
            buffer_append_text(out, part->kind == TOKEN_GROUP ? "}" : "]");
        } else if (reader.kind == TOKEN_GROUP) {
            json_begin_object(out, part->name);
        } else if (opens_container(reader.kind)) {
            json_begin_array(out, part->name);
        } else {
            write_token_value(&reader, out, part->name);
        }
    }
    json_end_object(out);
}

size_t capture_find_value(const capture *state, const char *path)
{
    for (token_reader reader = read_tokens(state); next_token(&reader);) {
        char spelt[FIELD_PATH_SIZE];
        spell_path(&reader, spelt);
        if (reader.kind <= TOKEN_TEXT && strcmp(spelt, path) == 0) {
            return reader.number;
        }
    }
    return 0;
}

size_t capture_find_nan(const capture *state)
{
    for (token_reader reader = read_tokens(state); next_token(&reader);) {
        if (reader.kind <= RPK_F64 && number_is_nan((rpk_type)reader.kind, token_bits(&reader))) {
            return reader.number;
        }
    }
    return 0;
}

void capture_path(const capture *state, size_t number, char path[FIELD_PATH_SIZE])
{
    path[0] = '\0';
    for (token_reader reader = read_tokens(state); next_token(&reader);) {
        if (reader.number == number) {
            spell_path(&reader, path);
            return;
        }
    }
}

static bool is_same_token(const token_reader *first, const token_reader *second)
{
    return first->kind == second->kind && first->word_count == second->word_count &&
           memcmp(first->words, second->words, first->word_count * WORD_SIZE) == 0;
}

static void show_token(const token_reader *reader, buffer *out)
{
    if (reader->kind <= TOKEN_TEXT) {
        write_token_value(reader, out, NULL);
    } else if (reader->kind == TOKEN_LIST) {
        buffer_printf(out, "a list of %lu", (unsigned long)reader->words[0]);
    } else {
        buffer_append_text(out, reader->kind == TOKEN_END ? "absent" : "present");
    }
}

void capture_compare(const capture *first, const capture *second, char path[FIELD_PATH_SIZE],
                     buffer *first_value, buffer *second_value)
{
    path[0] = '\0';
    token_reader a = read_tokens(first);
    token_reader b = read_tokens(second);
    while (next_token(&a) && next_token(&b)) {
        if (!is_same_token(&a, &b)) {
            spell_path(a.kind == TOKEN_END ? &b : &a, path);
            show_token(&a, first_value);
            show_token(&b, second_value);
            return;
        }
    }
}
