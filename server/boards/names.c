/* The normal form is stored, hashed, with each ban, so it must not change. */
#include "server/boards/names.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    BLANK_BRAILLE_CELL = 0x2800,
    SOFT_HYPHEN = 0xAD
};

/* Makes every kind of gap a space, and what shows nothing a character that utf8proc leaves out. */
static utf8proc_int32_t fold_unseen(utf8proc_int32_t code_point, void *unused)
{
    (void)unused;
    switch (utf8proc_category(code_point)) {
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return ' ';
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
        return SOFT_HYPHEN;
    default:
        return code_point == BLANK_BRAILLE_CELL ? ' ' : code_point;
    }
}

void name_append_normal_form(buffer *out, const char *name)
{
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_ssize_t size = utf8proc_map_custom(
        (const utf8proc_uint8_t *)name, 0, &mapped,
        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_IGNORE,
        fold_unseen, NULL);
    if (size < 0) {
        out->failed = true;
        return;
    }
    const char *start = (const char *)mapped + strspn((const char *)mapped, " ");
    const char *end = (const char *)mapped + size;
    while (end > start && end[-1] == ' ') {
        end--;
    }
    buffer_append(out, start, (size_t)(end - start));
    free(mapped);
}

bool name_check_normal_form(const char *normal_form, reason *why)
{
    if (normal_form[0] == '\0') {
        return refuse(why, REASON_MALFORMED, "a name needs a character that can be seen");
    }
    if (strcmp(normal_form, ".") == 0 || strcmp(normal_form, "..") == 0) {
        return refuse(why, REASON_MALFORMED, "a name cannot be \"%s\", which has a meaning in URLs",
                      normal_form);
    }
    return true;
}
