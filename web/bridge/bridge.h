/* What the page's JavaScript calls in WebAssembly: a worked example of a client that embeds the
 * core. An instance of the module holds one game and is dropped whole, so nothing here is freed.
 *
 * Text that is returned is JSON, good until the next call. After false or NULL, ask page_error. */
#ifndef WEB_BRIDGE_BRIDGE_H
#define WEB_BRIDGE_BRIDGE_H

#include "proto/base/bytes.h"
#include "runproof/timeline.h"

#ifdef __wasm__
#define PAGE_EXPORT __attribute__((visibility("default")))
#else
#define PAGE_EXPORT
#endif

/* ---- session.c ---- */

PAGE_EXPORT const char *page_error(void);

/* Makes the world, as a new game from `seed`. */
PAGE_EXPORT bool page_open(const char *game, const void *cooked, size_t size, uint32_t seed);

PAGE_EXPORT const char *page_snapshot(void);
PAGE_EXPORT const char *page_census(void);

/* ---- play.c ---- */

/* Hands the world as it is now to the player, and records from here. */
PAGE_EXPORT bool page_play(void);

PAGE_EXPORT bool page_bind(uint32_t key, const char *action);
PAGE_EXPORT void page_key(uint32_t key, bool down);
PAGE_EXPORT void page_look(float x, float y);
PAGE_EXPORT void page_slot(int32_t slot);
PAGE_EXPORT void page_release_all(void);

/* Returns the interpolation alpha. The loop pauses at the step that ends the run. */
PAGE_EXPORT float page_advance(double seconds);
PAGE_EXPORT bool page_kill_camera(float seconds);
PAGE_EXPORT const char *page_demo(const char *level);

/* The snapshot after a recorded step, and then whether the tape had to be played again for it. */
PAGE_EXPORT const char *page_recorded_snapshot(uint32_t step);
PAGE_EXPORT bool page_snapshot_was_replayed(void);

/* ---- watch.c. `demo` is a demo's text, uncompressed ---- */

/* Its tape spelled as frames. Needs no game. */
PAGE_EXPORT const char *page_frames(const char *demo, size_t size);

/* Puts the world at the demo's step 0. */
PAGE_EXPORT bool page_watch(const char *demo, size_t size);

/* Goes to any step of the tape. Events on the way are kept only `with_events`. */
PAGE_EXPORT bool page_seek(uint32_t step, bool with_events);

/* ---- view.c ---- */

/* What to draw, and the events since the last view; src/types.js calls it View. */
PAGE_EXPORT const char *page_view(void);

/* What blasts have left of the brushes that they cut. */
PAGE_EXPORT const char *page_pieces(void);

/* The automap, or null: its cells are a string with a digit each, row by row. */
PAGE_EXPORT const char *page_automap(void);

/* The share of the way from one point to another that no wall blocks. */
PAGE_EXPORT float page_clearance(float x, float y, float z, float to_x, float to_y, float to_z);

/* ---- Among these files ---- */

typedef struct page_game {
    const rp_game *game;
    /* Writes the member "player". */
    void (*write_player)(buffer *out, const rp_world *world);
    /* Adds the figures that are not mechanisms to an open list. */
    void (*write_figures)(buffer *out, const rp_world *world);
} page_game;

/* Ends with {0}. */
extern const page_game page_games[];

typedef struct page_session {
    const page_game *game;
    rp_world *world;
    rp_timeline *timeline; /* once the player has the controls */
    buffer events;         /* the items of a list */
    buffer answer;
    rp_error error;
} page_session;

extern page_session page;

/* The world, or the past that the kill camera shows. */
const rp_world *page_shown_world(void);

void page_keep_events(const rp_world *world);

/* Empties the answer for writing, and returns its text. */
buffer *page_begin_answer(void);
const char *page_end_answer(void);

/* Makes text from malloc the answer, and frees it. NULL gives NULL. */
const char *page_answer_with(char *text);

/* To a thousandth, which is all that drawing needs and much quicker to print. */
void page_write_number(buffer *out, const char *key, float value);
void page_write_vector(buffer *out, const char *key, rp_vec3 vector);

/* The members that every figure has, in an open object. `placed` may be NULL. */
void page_write_figure(buffer *out, uint32_t group, uint32_t id, const char *kind, rp_box box,
                       const rp_placement *placed);

#endif
