/* Any text through the strict scan. What it accepts, cJSON must accept too, every value must be
 * readable in place, and laying it out again must give JSON. */
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "tests/fuzz/support/target.h"

#include <cJSON.h>
#include <string.h>

static void read_everything(bytes value, buffer *scratch)
{
    double number;
    double again;
    buffer_clear(scratch);
    if (json_read_double(value, &number)) {
        json_write_double(scratch, NULL, number);
        require(json_read_double(buffer_bytes(scratch), &again) && again == number);
    }
    require(json_type_of(value) != JSON_STRING || json_read_string(value, scratch));

    json_cursor items = json_enter(value);
    json_cursor members = items;
    for (bytes key, part;
         json_next_item(&items, &part) || json_next_member(&members, &key, &part);) {
        require(part.data > value.data && part.data + part.size < value.data + value.size);
        read_everything(part, scratch);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes root;
    reason why;
    if (!json_scan((bytes){(const char *)data, size}, JSON_DEFAULT_DEPTH, &root, &why)) {
        require(why.code == REASON_MALFORMED || why.code == REASON_TOO_LARGE);
        return 0;
    }
    /* cJSON refuses a surrogate without its pair, which the standard allows. */
    cJSON *tree = cJSON_ParseWithLength(root.data, root.size);
    require(tree != NULL || memmem(root.data, root.size, "\\u", 2) != NULL);
    cJSON_Delete(tree);

    buffer text = {0};
    read_everything(root, &text);
    buffer_clear(&text);
    json_indent(&text, root);
    require(json_scan(buffer_bytes(&text), JSON_DEFAULT_DEPTH, &root, &why));
    buffer_free(&text);
    return 0;
}
