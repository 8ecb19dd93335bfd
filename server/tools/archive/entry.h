/* An entry is one line of a JSON Lines report: a verdict and its file. Every other output is made
 * from entries, so one from an earlier report serves as well as a new one. */
#ifndef SERVER_TOOLS_ARCHIVE_ENTRY_H
#define SERVER_TOOLS_ARCHIVE_ENTRY_H

#include "proto/demo/verdict.h"

/* How every entry that runproof writes begins. */
#define ENTRY_OPENING "{\"file\":"

#define ENTRY_KEYS(X)                    \
    X(FILE, "file")                      \
    X(FILE_BYTES, "fileBytes")           \
    X(FILE_HASH, "fileHash")             \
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
    X(DIVERGENCE, "divergence")          \
    X(WARNINGS, "warnings")              \
    X(EDIT, "edit")                      \
    X(CHANGE, "change")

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

/* How a file differs from what an earlier report says of it. */
typedef enum file_change {
    CHANGE_NONE,
    CHANGE_VERDICT,
    CHANGE_NEW,
    CHANGE_MOVED,
    CHANGE_REPLACED,
    CHANGE_GONE,
    CHANGE_COUNT
} file_change;

const char *file_change_name(file_change change);

/* What a file is known by: the first half of its `demoHash`, or of its `fileHash` if its
 * compression is damaged. All zeros if it could not be read. */
typedef struct content_id {
    unsigned char bytes[16];
} content_id;

bool content_is_known(content_id content);

/* `text` is the file, uncompressed if it is a demo. */
content_id content_id_of(bytes text);

void entry_write(buffer *out, const char *path, const verdict *outcome);

/* Takes the closing brace off an entry that was just written, so that members can be added. */
void entry_reopen(buffer *line);
void entry_add_text(buffer *line, const char *key, const char *text);

/* Writes an earlier entry for the file at `path`, without what a baseline added to it. Where
 * `earlier` is NULL it writes one that has no verdict, for a file that is gone. */
void entry_rewrite(buffer *out, const char *path, const entry *earlier);

/* Reads a line that is known to be JSON. Returns false if it is no entry. */
bool entry_read(bytes line, entry *out);

/* Whether a line that entry_read refused is the note of a file that is gone. */
bool entry_is_gone(const entry *item);

/* Puts the file's path in `out`, byte for byte. Returns false if it is empty or out of memory. */
bool entry_read_path(const entry *item, buffer *out);

content_id entry_content(const entry *item);

/* Whether the verdict is `verified` or `replayed`. */
bool entry_passed(const entry *item);

bool entry_has_warnings(const entry *item);

/* Whether two entries agree in verdict, reason code, diverging step and result. */
bool entries_agree(const entry *first, const entry *second);

/* Appends the finding for a person, such as "diverged at step 1307, in player". */
void entry_describe(buffer *out, const entry *item);

/* Appends a result for a person, such as "complete at step 3571, score 12". */
void describe_result(buffer *out, bytes result);

/* Appends a JSON string unescaped, nothing for null, and any other value as it is. */
void append_value(buffer *out, bytes value);

#endif
