/* A recording as a file. Apart from write.c, so that a client which uploads text links neither
 * zstd nor zlib. */
#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/public_error.h"
#include "runproof/demo.h"

#include <stdlib.h>

bool rp_demo_save(const rp_recorder *recorder, const rp_demo_options *options, const char *path,
                  rp_error *error)
{
    size_t size;
    char *text = rp_demo_to_json(recorder, options, &size, error);
    if (text == NULL) {
        return false;
    }
    buffer packed = {0};
    reason why;
    bool saved = compression_pack(compression_for_path(path), (bytes){text, size}, &packed, &why) &&
                 file_write(path, buffer_bytes(&packed), &why);
    buffer_free(&packed);
    free(text);
    return saved || error_from_reason(error, &why);
}
