/* Nearly every change to a byte of JSON breaks it, and would only try the scan again. So an input
 * that is JSON mostly has one whole value or member changed. Any other goes to libFuzzer. */
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "tests/fuzz/support/target.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

enum {
    LONGEST_WORD = 64
};

static const char EDGES[] =
    "[null,true,false,0,-0.0,1,-1,2,3,0.5,31,32,33,64,255,256,1000,9999,10000,-10000,65535,65536,"
    "2147483647,2147483648,-2147483648,4294967295,4294967296,9007199254740993,1e-4,1e-7,1e-45,"
    "3.4e38,1e39,1e308,1e999,\"\",\"a\",\"AA==\",\"\\ud800\",\"\\n\",\"../a\",\"a/b\",\"#0\","
    "[],{},[0,0,0],[1e-4,1e-4,1e-4],[9999,9999,9999],[[0,0,0],[0,0,0]]]";

typedef struct part {
    bytes key; /* absent for an item of a list */
    bytes value;
} part;

static void list_parts(bytes container, buffer *parts)
{
    json_cursor items = json_enter(container);
    json_cursor members = items;
    for (part each = {0}; json_next_item(&items, &each.value) ||
                          json_next_member(&members, &each.key, &each.value);) {
        buffer_append(parts, &each, sizeof each);
        list_parts(each.value, parts);
    }
}

/* A part at any depth, or `root` itself if it has none. */
static part pick(bytes root, unsigned *seed)
{
    buffer parts = {0};
    list_parts(root, &parts);
    size_t count = parts.size / sizeof(part);
    part picked = count > 0 ? ((part *)parts.data)[rand_r(seed) % count] : (part){.value = root};
    buffer_free(&parts);
    return picked;
}

static bytes whole_of(part each)
{
    const char *begin = each.key.data != NULL ? each.key.data : each.value.data;
    return (bytes){begin, (size_t)(each.value.data + each.value.size - begin)};
}

/* libFuzzer knows which texts the code has compared with. */
static void append_mutated_string(buffer *out, bytes string)
{
    uint8_t word[LONGEST_WORD];
    size_t size = string.size - 2 < sizeof word ? string.size - 2 : sizeof word;
    memcpy(word, string.data + 1, size);
    buffer_printf(out, "\"%.*s\"", (int)LLVMFuzzerMutate(word, size, sizeof word), word);
}

/* Chooses a range of `root`, which it returns, and the text to put in its place. */
static bytes choose_change(bytes root, unsigned *seed, buffer *text)
{
    part chosen = pick(root, seed);
    part other = pick(root, seed);
    bytes range = chosen.value;
    bytes replacement = {"", 0};
    double number;
    switch (rand_r(seed) % 6) {
    case 0:
        replacement = other.value;
        break;
    case 1: /* one more member or item, from anywhere */
        range = (bytes){whole_of(chosen).data, 0};
        replacement = chosen.key.data != NULL ? whole_of(other) : other.value;
        buffer_printf(text, "%.*s,", (int)replacement.size, replacement.data);
        return range;
    case 2: /* one fewer, with its comma */
        range = whole_of(chosen);
        range.size += range.data != root.data && range.data[range.size] == ',';
        break;
    case 3:
    case 4:
        range = chosen.key.data != NULL && rand_r(seed) % 4 == 0 ? chosen.key : chosen.value;
        if (json_type_of(range) == JSON_STRING) {
            append_mutated_string(text, range);
            break;
        }
        if (json_read_double(range, &number)) {
            buffer_printf(text, "%g", number + (rand_r(seed) % 17 - 8) / 2.0);
            break;
        }
        /* fall through */
    default:
        replacement = pick(bytes_of(EDGES), seed).value;
    }
    buffer_append(text, replacement.data, replacement.size);
    return range;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    bytes root;
    reason why;
    if (rand_r(&seed) % 8 == 0 ||
        !json_scan((bytes){(const char *)data, size}, JSON_DEFAULT_DEPTH, &root, &why)) {
        return LLVMFuzzerMutate(data, size, most);
    }
    buffer text = {0};
    bytes range = choose_change(root, &seed, &text);
    size_t before = (size_t)(range.data - (const char *)data);
    buffer_append(&text, range.data + range.size, size - before - range.size);
    if (before + text.size <= most) {
        memcpy(data + before, text.data, text.size);
        size = before + text.size;
    }
    buffer_free(&text);
    return size;
}
