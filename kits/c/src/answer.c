/* Reads the service's answer in place, by paths such as "entries[2].player". */
#include "kits/c/src/client.h"
#include "kits/c/src/memory.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"

#include <stdlib.h>

rpk_answer answer_open(const client_call *call)
{
    rpk_answer answer = {call};
    bytes root;
    reason why;
    if (call->status != 0 &&
        json_scan(buffer_bytes(&call->response), JSON_DEFAULT_DEPTH, &root, &why) &&
        json_type_of(root) == JSON_OBJECT) {
        answer.json = root;
    }
    return answer;
}

void answer_close(rpk_answer *answer)
{
    for (size_t at = 0; at < answer->texts.size; at += sizeof(char *)) {
        char *text;
        memcpy(&text, answer->texts.data + at, sizeof text);
        rpk_free(text);
    }
    buffer_free(&answer->texts);
}

static bytes item_at(bytes list, unsigned long index)
{
    json_cursor cursor = json_enter(list);
    for (bytes item; json_next_item(&cursor, &item); index--) {
        if (index == 0) {
            return item;
        }
    }
    return (bytes){0};
}

bytes answer_find(const rpk_answer *answer, const char *path)
{
    bytes value = answer->json;
    for (size_t size; value.data && *path; path += size + strspn(path + size, "].")) {
        size = 1 + strcspn(path + 1, ".[]");
        char name[RPK_MAX_NAME + 1] = "";
        memcpy(name, path, size < sizeof name ? size : 0);
        value =
            *path == '[' ? item_at(value, strtoul(path + 1, NULL, 10)) : json_member(value, name);
    }
    return value;
}

int rpk_answer_status(const rpk_answer *answer)
{
    return answer->call->status;
}

const char *rpk_answer_body(const rpk_answer *answer, size_t *size)
{
    const buffer *body = &answer->call->response;
    if (size) {
        *size = body->size;
    }
    return body->data ? body->data : "";
}

bool rpk_answer_ticket(const rpk_answer *answer, rpk_ticket *ticket)
{
    rpk_ticket read = answer->call->ticket;
    int64_t seed = 0;
    if (answer->call->kind != CALL_TICKET ||
        !json_read_text(answer_find(answer, "ticket"), read.token, sizeof read.token) ||
        !json_read_integer(answer_find(answer, "seed"), 0, UINT32_MAX, &seed)) {
        return false;
    }
    read.seed = (uint32_t)seed;
    *ticket = read;
    return true;
}

const char *rpk_answer_text(rpk_answer *answer, const char *path)
{
    buffer text = {0};
    if (!buffer_reserve(&answer->texts, sizeof text.data) ||
        !json_read_string(answer_find(answer, path), &text)) {
        return "";
    }
    buffer_append(&answer->texts, &text.data, sizeof text.data);
    return text.data;
}

double rpk_answer_number(const rpk_answer *answer, const char *path, double otherwise)
{
    bytes value = answer_find(answer, path);
    bool flag = false;
    if (json_read_bool(value, &flag)) {
        return flag;
    }
    json_read_double(value, &otherwise);
    return otherwise;
}

size_t rpk_answer_count(const rpk_answer *answer, const char *path)
{
    json_cursor cursor = json_enter(answer_find(answer, path));
    size_t count = 0;
    for (bytes item; json_next_item(&cursor, &item);) {
        count++;
    }
    return count;
}
