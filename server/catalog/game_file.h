/* game.json: a game's name, its runners and what they are allowed. */
#ifndef SERVER_CATALOG_GAME_FILE_H
#define SERVER_CATALOG_GAME_FILE_H

#include "proto/demo/demo.h"
#include "server/support/path_list.h"

/* The ranges are JSON of the right shape, and point into `text`. */
typedef struct game_file {
    buffer text;
    char name[DEMO_NAME_SIZE];   /* empty if not given */
    char latest[DEMO_NAME_SIZE]; /* likewise */
    char level_pattern[DEMO_LABEL_SIZE];
    bytes runners;     /* lists of strings by version, or absent */
    bytes environment; /* strings by name, or absent */
    bytes replays;     /* a pattern or a list of them, or absent */
    bytes readable;    /* likewise, of paths */
    bool confine;
    double steps_per_second; /* 0 if not given */
    double startup_timeout_ms;
    double replay_timeout_ms;
    double step_timeout_ms;
    double memory_mib;
} game_file;

/* What a game without a game.json has. */
extern const game_file game_file_defaults;

/* Reads the file at `path` over the defaults in `out`. The caller frees `out->text`. */
bool game_file_read(const char *path, game_file *out, reason *why);

/* Adds the text of a JSON string, or of each string in a list. */
void add_strings(path_list *list, bytes strings);

#endif
