/* Between the simulation's errors and the verifier's reasons. */
#include "proto/base/public_error.h"

bool error_from_reason(rp_error *error, const reason *why)
{
    return why->code == REASON_BUSY ? rp_fail_out_of_memory(error)
                                    : rp_fail(error, "%s", why->message);
}

bool reason_from_error(reason *why, reason_code code, const rp_error *error)
{
    return error->out_of_memory ? refuse_out_of_memory(why)
                                : refuse(why, code, "%s", error->message);
}

char *buffer_take_text(buffer *text, size_t *size, rp_error *error)
{
    if (text->failed) {
        buffer_free(text);
        rp_fail_out_of_memory(error);
        return NULL;
    }
    if (size != NULL) {
        *size = text->size;
    }
    return text->data;
}
