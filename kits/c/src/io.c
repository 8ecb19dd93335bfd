/* What a game's `state` function calls, but for the tables of structs.c. */
#include "kits/c/src/io.h"

#include "kits/c/src/number.h"

#include <stdio.h>

static const char unnamed_section[] = "state";

bool io_fail_at(rpk_io *io, size_t token, const char *format, ...)
{
    if (!io->has_failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(io->why->message, sizeof io->why->message, format, arguments);
        va_end(arguments);
        io->has_failed = true;
        io->failed_token = token;
    }
    return false;
}

static size_t count_words(const rpk_io *io)
{
    return (size_t)(io->room.at - words_of(&io->state->words));
}

/* The buffer keeps its last byte for a NUL. */
static void offer_room(rpk_io *io, size_t used)
{
    buffer *words = &io->state->words;
    uint32_t *first = (void *)words->data;
    io->room.at = first + used;
    io->limit = first + (words->capacity - 1) / WORD_SIZE;
    io->room.end = io->room.wants_calls ? first : io->limit;
}

static bool grow_room(rpk_io *io, size_t count)
{
    buffer *words = &io->state->words;
    size_t used = count_words(io);
    words->size = used * WORD_SIZE;
    if (!buffer_reserve(words, count * WORD_SIZE)) {
        return false;
    }
    offer_room(io, used);
    return true;
}

uint32_t *io_add_words(rpk_io *io, size_t count)
{
    if (count > (size_t)(io->limit - io->room.at) && !grow_room(io, count)) {
        return NULL;
    }
    io->room.at += count;
    return io->room.at - count;
}

static bool is_field_name(const char *name)
{
    size_t size = 0;
    while (name && name[size] && name[size] != '.' && name[size] != '[' && name[size] != ']') {
        size++;
    }
    return size > 0 && size <= RPK_MAX_NAME && name[size] == '\0';
}

static bool fail_name(rpk_io *io, const char *name)
{
    return io_fail_at(
        io, io->is_named ? io->open[io->depth].number : 0,
        "has \"%.80s\" for a name, which must be 1 to %d bytes without '.', '[' or ']'",
        name ? name : "", RPK_MAX_NAME);
}

static void open_named(rpk_io *io, int kind, const char *name, size_t *count);

/* Returns false if the pass has failed, after which it captures no more of the shape. */
static bool add_token(rpk_io *io, int kind, const char *name)
{
    if (io->depth == 0 && name != unnamed_section && io->state->section_count == 0) {
        open_named(io, TOKEN_GROUP, unnamed_section, NULL);
    }
    open_container *parent = &io->open[io->depth];
    bool is_item = parent->kind != TOKEN_GROUP;
    if (!is_item && !is_field_name(name)) {
        fail_name(io, name);
    }
    if (io->has_failed) {
        return false;
    }
    capture_add_token(io->state, kind, is_item ? "" : name);
    io->token_count++;
    parent->items++;
    return true;
}

static void open_named(rpk_io *io, int kind, const char *name, size_t *count)
{
    if (!add_token(io, kind, name)) {
        return;
    }
    if (io->depth == RPK_MAX_DEPTH) {
        io_fail(io, "is nested more than %d deep", RPK_MAX_DEPTH);
        return;
    }
    open_container container = {kind, io->token_count, 0, count ? *count : 0};
    if (source_container(io, name, &container) && count) {
        *count = container.declared_items;
    }
    io->open[++io->depth] = container;
}

static void close_named(rpk_io *io)
{
    if (io->has_failed) {
        return;
    }
    open_container *container = &io->open[io->depth];
    bytes extra;
    if (container->kind == TOKEN_LIST && container->items != container->declared_items) {
        io_fail_at(io, container->number, "is a list of %zu, but %zu items were named",
                   container->declared_items, container->items);
    } else if (json_next_item(&container->cursor, &extra)) {
        io_fail_at(io, container->number, "has more than its %zu items", container->items);
    } else {
        capture_add_token(io->state, TOKEN_END, "");
        io->token_count++;
        io->depth--;
    }
}

static void close_named_section(rpk_io *io)
{
    if (io->depth > 1 && !io->has_failed) {
        io_fail_at(io, io->open[io->depth].number, "lacks its rpk_end");
    } else if (io->depth == 1) {
        close_named(io);
    }
}

static void count_section(rpk_io *io, const char *name)
{
    section_names *known = io->sections;
    size_t index = io->state->section_count;
    if (index == RPK_MAX_SECTIONS) {
        io_fail_at(io, 0, "has more than %d sections", RPK_MAX_SECTIONS);
        return;
    }
    if (io->learns_sections && !is_field_name(name)) {
        fail_name(io, name);
    } else if (io->learns_sections) {
        snprintf(known->names[known->count++], sizeof *known->names, "%s", name);
    } else if (index >= known->count || !name || strcmp(known->names[index], name) != 0) {
        io_fail_at(io, 0, "must have the same sections at every step, but \"%.80s\" is new",
                   name ? name : "");
    }
    io->state->section_count++;
}

static void end_section(rpk_io *io, bool is_last)
{
    if (io->is_named) {
        close_named_section(io);
    }
    capture *state = io->state;
    if (state->section_count == 0 && (is_last || count_words(io) > 0)) {
        count_section(io, unnamed_section);
    }
    if (state->section_count > 0) {
        state->section_ends[state->section_count - 1] = count_words(io);
    }
}

static void open_container_of(rpk_io *io, int kind, const char *name, size_t *count)
{
    if (io->is_named) {
        open_named(io, kind, name, count);
    } else {
        io_sign(io, (size_t)kind, name);
    }
}

void rpk_section(rpk_io *io, const char *name)
{
    end_section(io, false);
    count_section(io, name);
    open_container_of(io, TOKEN_GROUP, name, NULL);
}

void rpk_io_group(rpk_io *io, const char *name)
{
    open_container_of(io, TOKEN_GROUP, name, NULL);
}

void rpk_array(rpk_io *io, const char *name)
{
    open_container_of(io, TOKEN_ARRAY, name, NULL);
}

size_t rpk_list(rpk_io *io, const char *name, size_t count, size_t most)
{
    size_t given = count;
    open_container_of(io, TOKEN_LIST, name, &given);
    if (given == count || given <= most) {
        count = given;
    } else {
        io_fail(io, "has %zu items, but may have at most %zu", given, most);
    }
    uint32_t *word = io_add_words(io, 1);
    if (word) {
        *word = (uint32_t)count;
    }
    return count;
}

void rpk_io_end(rpk_io *io)
{
    if (!io->is_named) {
        io_sign(io, TOKEN_END, NULL);
    } else if (io->depth > 1) {
        close_named(io);
    } else {
        io_fail(io, "is followed by an rpk_end that ends nothing");
    }
}

item_row io_begin_row(rpk_io *io)
{
    return (item_row){io->state->shape.size, io->token_count, io->is_named, io->room.wants_calls};
}

void io_repeat_item(rpk_io *io, const item_row *row, size_t more)
{
    io_sign(io, more, NULL);
    if (io->is_named && !io->has_failed) {
        capture_repeat_tokens(io->state, row->shape_start, more);
        io->token_count += more * (io->token_count - row->first_token);
        io->open[io->depth].items += more;
    }
    io->is_named = false;
    io->room.wants_calls = false;
}

void io_end_row(rpk_io *io, const item_row *row)
{
    io->is_named = row->was_named;
    io->room.wants_calls = row->wanted_calls;
    offer_room(io, count_words(io));
}

static bool write_number_back(rpk_io *io, const char *name, rpk_type type, void *value, double min,
                              double max)
{
    uint64_t bits = 0;
    if (!add_token(io, (int)type, name) || !source_number(io, name, type, &bits)) {
        return false;
    }
    if (!number_is_within(type, bits, min, max)) {
        return io_fail(io, "is outside its range of %.15g to %.15g", min, max);
    }
    number_store(type, value, bits);
    return true;
}

bool rpk_value(rpk_io *io, const char *name, rpk_type type, void *value, double min, double max)
{
    if (number_size(type) == 0) {
        return io_fail(io, "is followed by a value whose type is not an rpk_type");
    }
    io_sign(io, type, name);
    bool is_written = io->is_named && write_number_back(io, name, type, value, min, max);
    uint64_t bits = number_load(type, value);
    io->may_hold_nan |= number_is_nan(type, bits);
    size_t count = number_word_count(type);
    uint32_t *words = io_add_words(io, count);
    if (words) {
        words[count - 1] = (uint32_t)(bits >> 32);
        words[0] = (uint32_t)bits;
    }
    return is_written;
}

bool rpk_io_value(rpk_io *io, uint32_t *at, const char *name, rpk_type type, void *value,
                  double min, double max)
{
    io->room.at = at;
    return rpk_value(io, name, type, value, min, max);
}

/* Returns the bytes to write back, whose size is from `least` to `most`, or {0}. */
static bytes name_blob(rpk_io *io, const char *name, int kind, bytes now, size_t least, size_t most)
{
    bytes given = {0};
    io_sign(io, (size_t)kind, name);
    if (io->is_named && add_token(io, kind, name) && source_blob(io, name, kind)) {
        if (io->blob.size >= least && io->blob.size <= most) {
            now = given = buffer_bytes(&io->blob);
        } else {
            io_fail(io, "has %zu bytes, but must have %s%zu", io->blob.size,
                    least < most ? "at most " : "", most);
        }
    }
    size_t count = words_for_bytes(now.size);
    uint32_t *words = io_add_words(io, 1 + count);
    if (words) {
        words[count] = 0;
        words[0] = (uint32_t)now.size;
        memcpy(words + 1, now.size > 0 ? now.data : "", now.size);
    }
    return given;
}

const void *rpk_blob(rpk_io *io, const char *name, const void *data, size_t *size, size_t most)
{
    bytes given = name_blob(io, name, TOKEN_BYTES, (bytes){data, *size}, 0, most);
    if (given.data) {
        *size = given.size;
    }
    return given.data;
}

bool rpk_bytes(rpk_io *io, const char *name, void *data, size_t size)
{
    bytes given = name_blob(io, name, TOKEN_BYTES, (bytes){data, size}, size, size);
    if (given.size > 0) {
        memcpy(data, given.data, size);
    }
    return given.data != NULL;
}

bool rpk_text(rpk_io *io, const char *name, char *text, size_t capacity)
{
    const char *end = memchr(text, '\0', capacity);
    if (!end) {
        return io_fail(io, "is followed by text with no NUL within its capacity");
    }
    bytes now = {text, (size_t)(end - text)};
    bytes given = name_blob(io, name, TOKEN_TEXT, now, 0, capacity - 1);
    if (given.data) {
        memcpy(text, given.data, given.size);
        text[given.size] = '\0';
    }
    return given.data != NULL;
}

static bool report_pass(rpk_io *io, reason *why)
{
    const capture *state = io->state;
    if (state->words.failed || state->shape.failed || io->blob.failed) {
        return refuse_out_of_memory(why);
    }
    if (state->section_count != io->sections->count) {
        io_fail_at(io, 0, "must have the same sections at every step, but lacks one");
    }
    char path[FIELD_PATH_SIZE];
    if (io->has_failed) {
        capture_path(state, io->failed_token, path);
        return refuse(why, REASON_BAD_INPUT, "%s%s %s", path, *path ? ": it" : "the state",
                      why->message);
    }
    size_t nan = io->may_hold_nan ? capture_find_nan(state) : 0;
    if (nan > 0 || (io->may_hold_nan && !io->is_named)) {
        capture_path(state, nan, path);
        return refuse(why, REASON_BAD_INPUT, "%s is NaN", path);
    }
    return true;
}

bool io_run(const rpk_game *game, void *world, pass_kind kind, state_source source,
            section_names *sections, capture *state, reason *why)
{
    buffer_clear(&state->words);
    buffer_clear(&state->shape);
    state->signature = 0;
    state->section_count = 0;
    if (!buffer_reserve(&state->words, 0)) {
        return refuse_out_of_memory(why);
    }
    open_container open[RPK_MAX_DEPTH + 1];
    rpk_io io = {.room.wants_calls = kind != PASS_FAST,
                 .is_named = kind == PASS_NAMED,
                 .source = source,
                 .state = state,
                 .sections = sections,
                 .learns_sections = sections->count == 0,
                 .open = open,
                 .why = why};
    if (io.is_named) {
        bytes snapshot = source.kind == SOURCE_SNAPSHOT ? source.data : (bytes){0};
        open[0] = (open_container){TOKEN_GROUP, .json = snapshot, .cursor = json_enter(snapshot)};
    }
    offer_room(&io, 0);
    game->state(world, &io);
    end_section(&io, true);
    state->words.size = count_words(&io) * WORD_SIZE;
    bool is_captured = report_pass(&io, why);
    buffer_free(&io.blob);
    return is_captured;
}
