/* An entry is one line of a JSON Lines report: a verdict and its file. Every other output is made
 * from entries, so one from an earlier report serves as well as a new one. */
#ifndef SERVER_TOOLS_ARCHIVE_ENTRY_H
#define SERVER_TOOLS_ARCHIVE_ENTRY_H

#include "proto/demo/verdict.h"

/* How every entry that runproof writes begins. */
#define ENTRY_OPENING "{\"file\":"

#define ENTRY_KEYS(X)                    \
    X(FILE, "file")                      \
    X(VERDICT, "verdict")                \
    X(REASON, "reason")                  \
    X(GAME, "game")                      \
    X(GAME_VERSION, "gameVersion")       \
    X(AS_VERSION, "asVersion")           \
    X(LEVEL, "level")                    \
    X(LEVEL_HASH, "levelHash")           \
    X(PLATFORM, "platform")              \
    X(BUILD_STAMP, "buildStamp")         \
    X(DEMO_HASH, "demoHash")             \
    X(STEPS, "steps")                    \
    X(CHECKED_THROUGH, "checkedThrough") \
    X(FRESH, "fresh")                    \
    X(RESULT, "result")                  \
    X(PREVIOUS_RESULT, "previousResult") \
    X(CHANGED, "changed")                \
    X(DIVERGENCE, "divergence")

#define ENTRY_KEY_ENUM(name, text) ENTRY_##name,
typedef enum entry_key {
    ENTRY_KEYS(ENTRY_KEY_ENUM) ENTRY_KEY_COUNT
} entry_key;

/* The ranges are JSON, and point into the line. */
typedef struct entry {
    bytes line;
    bytes member[ENTRY_KEY_COUNT];
    verdict_kind kind;
    bool changed; /* under --as-version */
} entry;

void entry_write(buffer *out, const char *path, const verdict *judged);

/* Reads a line that is known to be JSON. Returns false if it is no entry. */
bool entry_read(bytes line, entry *out);

/* Whether two entries agree in verdict, reason code, diverging step and result. */
bool entries_agree(const entry *first, const entry *second);

/* Appends the finding for a person, such as "diverged at step 1307, in player". */
void entry_describe(buffer *out, const entry *item);

/* Appends a result for a person, such as "complete at step 3571, score 12". */
void describe_result(buffer *out, bytes result);

/* Appends a JSON string unescaped, nothing for null, and any other value as it is. */
void append_value(buffer *out, bytes value);

#endif
