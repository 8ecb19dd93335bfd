/* Standard base64 (RFC 4648), written with padding. */
#ifndef PROTO_BASE_BASE64_H
#define PROTO_BASE_BASE64_H

#include "proto/base/bytes.h"

void base64_encode(buffer *out, bytes data);

/* Appends the decoded bytes. Padding is optional. Returns false on text that is not base64, or
 * with `out->failed` set. */
bool base64_decode(buffer *out, bytes text);

#endif
