/* Writes a recording as a demo, the document that runproof verifies. */
#ifndef RUNPROOF_DEMO_H
#define RUNPROOF_DEMO_H

#include "runproof/recorder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every member is optional, and so is the struct. */
typedef struct rp_demo_options {
    const char *level;       /* a label; the level's hash is what finds it */
    const char *build_stamp; /* the client's build, for finding which one diverges */
    const char *platform;    /* by default the compiler's target, such as "windows-x86_64" */
    bool readable;           /* spells the tape as frames */
    bool no_trail;           /* smaller; a divergence is then known only to a checkpoint */
    bool no_sections;
} rp_demo_options;

/* The demo as text with a NUL, to be freed with rp_free. NULL if nothing has been recorded or
 * memory runs out. `size` may be NULL. */
RP_API char *rp_demo_to_json(const rp_recorder *recorder, const rp_demo_options *options,
                             size_t *size, rp_error *error);

/* Writes the demo to a file, compressed if its name ends in .zst or .gz. */
RP_API bool rp_demo_save(const rp_recorder *recorder, const rp_demo_options *options,
                         const char *path, rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
