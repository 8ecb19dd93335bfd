/* Any bytes as a client's snapshot, compared with a replay's as the service does. What would be
 * stored must be JSON of a bounded size, and a snapshot never differs from itself. */
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "server/tools/workbench/state_diff.h"
#include "tests/fuzz/support/target.h"

enum {
    LARGEST_SNAPSHOT = 1 << 16,
    LARGEST_COMPARISON = 200 * 1024
};

static const char replayed[] =
    "{\"ship\":{\"x\":1.5,\"name\":\"a\",\"lit\":true},\"walls\":[0,1,2,3],"
    "\"rocks\":[{\"id\":1,\"at\":[0.1,-0.0]},null,{\"id\":\"b\",\"at\":[]}]}";

static size_t count_differences(bytes left, bytes right)
{
    static const char *const sides[2] = {"replay", "client"};
    state_diff diff = {.columns = bytes_of("{\"walls\":2,\"rocks[].at\":3}")};
    buffer json = {0};
    require(state_diff_compare(&diff, left, right));
    require(state_diff_count(&diff) <= MOST_FIELDS_SHOWN);
    json_begin_object(&json, NULL);
    state_diff_write(&json, &diff, sides);
    json_end_object(&json);
    bytes root;
    reason why;
    require(json.size <= LARGEST_COMPARISON);
    require(json_scan(buffer_bytes(&json), 2 * JSON_DEFAULT_DEPTH, &root, &why));
    size_t total = diff.total;
    buffer_free(&json);
    state_diff_free(&diff);
    return total;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    demo_limits limits = {.expanded_size = LARGEST_SNAPSHOT, .depth = JSON_DEFAULT_DEPTH};
    expansion text = {0};
    bytes client;
    reason why;
    if (snapshot_read((bytes){(const char *)data, size}, &limits, &text, &client, &why)) {
        count_differences(bytes_of(replayed), client);
        count_differences(client, bytes_of(replayed));
        buffer indented = {0};
        json_indent(&indented, client);
        require(count_differences(client, buffer_bytes(&indented)) == 0);
        buffer_free(&indented);
    }
    expansion_free(&text);
    return 0;
}
