/* The version of runproof. Games, demos and cooked levels have versions of their own. */
#ifndef RUNPROOF_VERSION_H
#define RUNPROOF_VERSION_H

#include "runproof/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The version of these headers. */
#define RP_VERSION "1.1.0"

/* The version of the library that is running, spelled as RP_VERSION is. */
RP_API const char *rp_version(void);

#ifdef __cplusplus
}
#endif

#endif
