/* Any bytes as a bundle and as a member's name: no name leads a sealed demo out of its folder. */
#include "server/support/bundle.h"

#include "server/tools/archive/sealed_name.h"
#include "tests/fuzz/support/target.h"

#include <string.h>

enum {
    MEMBER_LIMIT = 1 << 16,
    MOST_MEMBERS = 64
};

static void check_name(const char *name)
{
    buffer path = {0};
    sealed_name_append(&path, name);
    require(path.data[0] == '/' && strlen(path.data) == path.size);
    for (const char *part = path.data; *part == '/'; part += 1 + strcspn(part + 1, "/")) {
        size_t size = strcspn(part + 1, "/");
        require(size >= 1 && size <= SEALED_LONGEST_PART && part[1] != '.');
    }
    require(strpbrk(path.data, "\n\r\x1b") == NULL);
    buffer_free(&path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes content = {(const char *)data, size};
    char *name = strndup(content.data, size);
    check_name(name);
    free(name);

    reason why;
    bundle *reader = bundle_begins(content) ? bundle_open(-1, content, &why) : NULL;
    bundle_member member;
    for (int count = 0; reader != NULL && count < MOST_MEMBERS; count++) {
        if (!bundle_next(reader, &member, &why)) {
            break;
        }
        require(member.name[0] != '\0' && strncmp(member.name, "./", 2) != 0);
        check_name(member.name);
        buffer text = {0};
        require(!bundle_read(reader, MEMBER_LIMIT, &text, &why) || text.size <= MEMBER_LIMIT);
        buffer_free(&text);
    }
    bundle_close(reader);
    return 0;
}
