/* Reads a demo, or a flutter3d run, as ranges of its text. docs/reference/demo-format.md has the
 * format. */
#ifndef PROTO_DEMO_DEMO_H
#define PROTO_DEMO_DEMO_H

#include "proto/base/compression.h"
#include "proto/demo/tape.h"

enum {
    DEMO_NAME_SIZE = 129, /* a game, a version or a level hash; a longer one is malformed */
    DEMO_LABEL_SIZE = 256 /* a level's name, a platform or a build stamp; a longer one is cut */
};

typedef struct demo_limits {
    size_t upload_size;   /* as sent */
    size_t expanded_size; /* uncompressed */
    int depth;
    uint32_t steps;
    uint32_t checkpoints;
    budget *memory; /* what decompression draws on; may be NULL */
} demo_limits;

extern const demo_limits demo_default_limits;

/* What a demo says about itself, unescaped. Text that it leaves out is empty. */
typedef struct demo_labels {
    char game[DEMO_NAME_SIZE];
    char game_version[DEMO_NAME_SIZE];
    char level[DEMO_LABEL_SIZE];
    char level_hash[DEMO_NAME_SIZE];
    char platform[DEMO_LABEL_SIZE];
    char build_stamp[DEMO_LABEL_SIZE];
} demo_labels;

typedef struct demo_checkpoints {
    bytes json;     /* the whole object, or absent */
    uint32_t every; /* 0 if the demo has no checkpoints */
    uint32_t count;
    bytes steps;      /* JSON list */
    bytes digests;    /* JSON list of hex strings */
    bytes sections;   /* JSON object of base64 strings, or absent */
    bytes trail_text; /* JSON string of base64, or absent */
    buffer trail;     /* decoded, two bytes a step; empty if absent */
} demo_checkpoints;

typedef enum demo_format {
    DEMO_RUNPROOF,
    DEMO_FLUTTER3D
} demo_format;

/* What its `format` key says. */
const char *demo_format_name(demo_format format);

/* Every range is JSON for proto/json/read.h, and points into the upload or into `content`. */
typedef struct demo {
    compression compression;
    expansion content;
    bytes root;
    bool foreign; /* it is intact, but plainly some other kind of document */
    demo_format format;
    int version;
    demo_labels labels;
    bytes start; /* absent for a new game */
    bytes tape;
    bytes frames; /* the tape's list of frames, if it is spelled that way */
    bool packed;
    tape_spelling spelling;
    bool has_seed; /* tape.seed is a whole number that fits `seed`; a game may have others */
    uint32_t seed;
    uint32_t steps;
    demo_checkpoints checkpoints;
    bytes claim;
    bool sealed;   /* its digests are a runner's own, taken by `runproof seal` */
    bytes physics; /* this and the next are what a flutter3d run was recorded on, or absent */
    bytes simulation;
    const char *unsupported; /* names a flutter3d feature that cannot be replayed, or NULL */
} demo;

/* Whether a file that begins with these bytes could be a demo at all. */
bool demo_could_begin(bytes head);

/* Decompresses, scans and reads `upload`, which must outlive `out`. Call demo_free whatever the
 * outcome; after a refusal `out` holds what was read before it. */
bool demo_read(bytes upload, const demo_limits *limits, demo *out, reason *why);

/* Whether a demo that was read can be verified: no unsupported feature, and every checkpoint there.
 */
bool demo_check(const demo *recording, reason *why);

/* Adds a warning, as warnings_add does, for each key that was probably meant as a known one. The
 * demo may be one that demo_read refused. */
void demo_find_warnings(const demo *recording, buffer *warnings);

/* The step of checkpoint `index`, from 0, in a demo that passed demo_check. */
uint32_t demo_checkpoint_step(const demo *recording, uint32_t index);

void demo_free(demo *recording);

#endif
