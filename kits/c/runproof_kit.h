/* The runproof kit for C and C++: records a game's runs, replays them for the verifier, and sends
 * them to a leaderboard. Add runproof_kit.c to your build as C11. It needs only the C library.
 *
 * Describe the game once:
 *
 *     static void describe(void *data, rpk_io *io)
 *     {
 *         world *w = data;
 *         rpk_section(io, "ship");
 *         rpk_f32(io, "x", &w->x);
 *         rpk_i32_in(io, "fuel", &w->fuel, 0, 200);
 *     }
 *
 *     const rpk_game hover = {.name = "hover", .version = "1",
 *                             .inputs = {{"thrust", 0, 1}, {"turn", -127, 127}},
 *                             .channels = {"score"},
 *                             .begin = begin, .end = free, .step = step,
 *                             .state = describe, .result = result};
 *
 * The runner is `int main(void) { return rpk_serve(&hover); }`, and the client is:
 *
 *     rpk_recorder *run = rpk_recorder_create(&hover, level, size, seed, NULL, &error);
 *     rpk_recorder_step(run, (int32_t[]){thrust, turn}, &error);    (once a step)
 *     rpk_recorder_save(run, "run.demo.json", &error);
 *
 * A function that can fail returns false or NULL and fills `error`, which may be NULL. Each handle
 * is for one thread at a time. Compile the game with -ffp-contract=off and without fast math. */
#ifndef RUNPROOF_KIT_H
#define RUNPROOF_KIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Define this to export the kit from a shared library, or to hide it in one. */
#ifndef RPK_API
#define RPK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RPK_MAX_INPUTS = 64,
    RPK_MAX_CHANNELS = 16,
    RPK_MAX_SECTIONS = 32,
    RPK_MAX_DEPTH = 32, /* of groups, arrays and lists, counting the section */
    RPK_MAX_NAME = 63,  /* bytes in the name of an input, a channel, a section or a value */
    RPK_MAX_STEPS = 1000000000,
    RPK_MAX_FILE = 256 * 1024 * 1024 /* bytes in a level, a request or a client's saved runs */
};

typedef struct rpk_error {
    char message[512];
} rpk_error;

/* The release of runproof that this kit came from. */
RPK_API const char *rpk_version(void);

/* All the kit's memory comes from `reallocate`, which acts as realloc and frees the block when
 * `size` is 0. Set it while no handle exists. NULL brings back the C library's. */
typedef void *rpk_reallocate(void *context, void *block, size_t size);
RPK_API void rpk_set_allocator(rpk_reallocate *reallocate, void *context);

/* Frees text that the kit returned as `char *`. */
RPK_API void rpk_free(void *block);

/* Reads a whole file, such as a level, and adds a NUL that `size` does not count. */
RPK_API char *rpk_read_file(const char *path, size_t *size, rpk_error *error);

/* ---- The game ---- */

typedef struct rpk_io rpk_io;
typedef struct rpk_import rpk_import;

/* A whole number that the player controls. It starts at 0, which its range must include. Round
 * analogue input to such a number first. More players are more names. */
typedef struct rpk_input {
    const char *name;
    int32_t min;
    int32_t max;
} rpk_input;

typedef enum rpk_outcome {
    RPK_PLAYING,
    RPK_DEAD,
    RPK_COMPLETE
} rpk_outcome;

/* A run's result is frozen after the first step whose `state` is not RPK_PLAYING. */
typedef struct rpk_result {
    rpk_outcome state;
    double channels[RPK_MAX_CHANNELS]; /* in the order of the game's `channels` */
} rpk_result;

/* Must outlive every handle that is made from it. Leave what you do not use as zero. */
typedef struct rpk_game {
    const char *name;
    const char *version; /* change it whenever the rules change */
    rpk_input inputs[RPK_MAX_INPUTS];
    const char *channels[RPK_MAX_CHANNELS]; /* the numbers that a board can rank by */

    /* Makes a new world, or returns NULL if it cannot. `level` is followed by a NUL and outlives
     * the world. The lines of a text level end in LF, however the file was saved. */
    void *(*begin)(const char *level, size_t size, uint32_t seed);
    /* Frees a world. NULL says that the game has one static world, which `begin` resets. Such a
     * game has no ghosts, and gives no snapshot of a step that its history no longer holds. */
    void (*end)(void *world);
    /* `input` has one value for each of `inputs`, within its range. */
    void (*step)(void *world, const int32_t *input);
    /* Names every value that a later step can depend on. See "The state" below. */
    void (*state)(void *world, rpk_io *io);
    rpk_result (*result)(void *world);

    /* True if writing every value through `state` gives a world that plays on the same. A physics
     * engine's hidden caches usually prevent that. Such a game verifies all the same. */
    bool restores;

    /* Optional: turns one of the game's own replay files into inputs. See "Native replays". Returns
     * NULL, or a message that says what is wrong with the file and outlives the call. */
    const char *(*import_replay)(rpk_import *into, const char *file, const void *data, size_t size);
} rpk_game;

/* ---- The state ----
 *
 * The game's `state` function makes the digest and the snapshot, and also writes values back for a
 * poke or a restore. Only then does a function below change its value and return true, so an
 * engine's value goes through a copy:
 *
 *     float speed = body->GetAngularVelocity();
 *     if (rpk_f32(io, "spin", &speed)) body->SetAngularVelocity(speed);
 *
 * A name has no '.', '[' or ']', and is ignored for an item of an array or a list. A range binds
 * only what is written back. NaN is an error that names its step and field. */

typedef enum rpk_type {
    RPK_BOOL = 1,
    RPK_I8,
    RPK_U8,
    RPK_I16,
    RPK_U16,
    RPK_I32,
    RPK_U32,
    RPK_I64,
    RPK_U64,
    RPK_F32,
    RPK_F64
} rpk_type;

/* Begins a part of the state that a verdict can name. The sections are the same at every step. */
RPK_API void rpk_section(rpk_io *io, const char *name);

static inline bool rpk_bool(rpk_io *io, const char *name, bool *value);
static inline bool rpk_i32(rpk_io *io, const char *name, int32_t *value);
static inline bool rpk_i32_in(rpk_io *io, const char *name, int32_t *value, int32_t min,
                              int32_t max);
static inline bool rpk_u32(rpk_io *io, const char *name, uint32_t *value);
static inline bool rpk_i64(rpk_io *io, const char *name, int64_t *value);
static inline bool rpk_u64(rpk_io *io, const char *name, uint64_t *value);
static inline bool rpk_f32(rpk_io *io, const char *name, float *value);
static inline bool rpk_f64(rpk_io *io, const char *name, double *value);

/* A value of any type. `min` and `max` are both 0 for no range but the type's own. */
RPK_API bool rpk_value(rpk_io *io, const char *name, rpk_type type, void *value, double min,
                       double max);

/* Opaque bytes of a fixed size, which must hold no pointer and no padding. */
RPK_API bool rpk_bytes(rpk_io *io, const char *name, void *data, size_t size);

/* Opaque bytes whose size varies, up to `most`. Returns NULL, or else `*size` new bytes, which the
 * game copies before it names another value. */
RPK_API const void *rpk_blob(rpk_io *io, const char *name, const void *data, size_t *size,
                             size_t most);

/* UTF-8 that ends with a NUL within `capacity`. */
RPK_API bool rpk_text(rpk_io *io, const char *name, char *text, size_t capacity);

/* Each of these three lasts until its rpk_end. A group has named values, and an array a fixed
 * number of items. A list grows: it returns how many items follow, which is `count` unless a
 * restore changes it, and then at most `most`. Items with a member "id" are compared by it.
 *
 *     rocks.resize(rpk_list(io, "rocks", rocks.size(), 1000)); */
static inline void rpk_group(rpk_io *io, const char *name);
RPK_API void rpk_array(rpk_io *io, const char *name);
RPK_API size_t rpk_list(rpk_io *io, const char *name, size_t count, size_t most);
static inline void rpk_end(rpk_io *io);

/* A table describes a struct of the game's, and ends with RPK_END_OF_FIELDS:
 *
 *     static const rpk_field rock_fields[] = {RPK_STRUCT(rock, at, vector_fields),
 *                                             RPK_FIELD_IN(rock, hits, RPK_I32, 0, 3),
 *                                             RPK_END_OF_FIELDS}; */
typedef struct rpk_field {
    const char *name;
    size_t offset;
    size_t size;
    rpk_type type;
    double min;
    double max;
    const struct rpk_field *fields; /* of a member that is a struct, whose `type` is ignored */
} rpk_field;

/* clang-format off */
#define RPK_MEMBER(owner, member) #member, offsetof(owner, member), sizeof(((owner *)0)->member)
#define RPK_FIELD_IN(owner, member, type, min, max) {RPK_MEMBER(owner, member), type, min, max, NULL}
#define RPK_FIELD(owner, member, type) RPK_FIELD_IN(owner, member, type, 0, 0)
#define RPK_STRUCT(owner, member, fields) {RPK_MEMBER(owner, member), RPK_BOOL, 0, 0, fields}
#define RPK_END_OF_FIELDS {NULL, 0, 0, RPK_BOOL, 0, 0, NULL}
/* clang-format on */

/* A struct, as a group. */
RPK_API bool rpk_struct(rpk_io *io, const char *name, void *data, const rpk_field *fields);

/* The next `count` items of the open array or list: structs of `size` bytes, or plain numbers. This
 * is the fastest way to name many values, above all if they have 32 or 64 bits each and the table
 * lists the whole struct in order. */
RPK_API bool rpk_structs(rpk_io *io, void *items, size_t count, size_t size,
                         const rpk_field *fields);
RPK_API bool rpk_numbers(rpk_io *io, void *items, size_t count, rpk_type type);

/* ---- Recording ---- */

typedef struct rpk_recorder rpk_recorder;

#define RPK_NO_HISTORY ((size_t)1)

/* Zero gives each default. The recorder copies the text. */
typedef struct rpk_recorder_options {
    const char *level;       /* the level's name, as a label */
    const char *platform;    /* by default the system and processor, such as "windows-x86_64" */
    const char *build_stamp; /* any label of this build */
    uint32_t every;          /* steps between checkpoints: 60 */
    size_t history_bytes;    /* for how the live state changed: 8 MiB, or RPK_NO_HISTORY */
} rpk_recorder_options;

/* Begins a new game, with a copy of the level. `options` may be NULL. */
RPK_API rpk_recorder *rpk_recorder_create(const rpk_game *game, const void *level, size_t size,
                                          uint32_t seed, const rpk_recorder_options *options,
                                          rpk_error *error);
RPK_API void rpk_recorder_destroy(rpk_recorder *recorder);

/* Plays one step and records it. An input out of range is refused, and nothing is played. After
 * any other failure, such as NaN in the state, the recording ends at the step before, and only a
 * rewind lets it go on. */
RPK_API bool rpk_recorder_step(rpk_recorder *recorder, const int32_t *input, rpk_error *error);

/* Puts the world back to how it was after `step`, and cuts the recording there. A game that
 * `restores` is written in place from the history. Otherwise the tape is played again into a new
 * world, so ask for the world again afterwards. */
RPK_API bool rpk_recorder_rewind(rpk_recorder *recorder, uint32_t step, rpk_error *error);

/* The live world, to draw. Only the game's `step` may change what `state` names. */
RPK_API void *rpk_recorder_world(const rpk_recorder *recorder);
RPK_API uint32_t rpk_recorder_steps(const rpk_recorder *recorder);
RPK_API rpk_result rpk_recorder_result(const rpk_recorder *recorder);

/* The demo as JSON, or written to a file in one move. `size` may be NULL. */
RPK_API char *rpk_recorder_demo(const rpk_recorder *recorder, size_t *size, rpk_error *error);
RPK_API bool rpk_recorder_save(const rpk_recorder *recorder, const char *path, rpk_error *error);

/* The state after `step` as JSON. It is the live state while the history's budget lasted. For a
 * later step the tape is played again, and `is_live`, which may be NULL, is set to false. */
RPK_API char *rpk_recorder_snapshot(const rpk_recorder *recorder, uint32_t step, bool *is_live,
                                    rpk_error *error);

typedef enum rpk_check_status {
    RPK_CHECK_PASSED,
    RPK_CHECK_NONDETERMINISTIC, /* two replays of the same inputs differ */
    RPK_CHECK_OUTSIDE_WRITE,    /* the replays agree, but the live state was different */
    RPK_CHECK_ERROR             /* the check could not be made */
} rpk_check_status;

typedef struct rpk_check {
    rpk_check_status status;
    uint32_t step;
    char field[256]; /* such as "rocks.all[2].x"; empty if the history did not reach `step` */
    char message[512];
} rpk_check;

/* For a studio's own tests: replays the recording twice, and finds the first step and field at
 * which the live state and a replay differ. It resets a static world. */
RPK_API rpk_check rpk_self_check(const rpk_recorder *recorder);

/* ---- Ghosts: another player's demo, played a step at a time ---- */

typedef struct rpk_ghost rpk_ghost;

/* Refuses a demo that is compressed, or of another game, version or level. */
RPK_API rpk_ghost *rpk_ghost_create(const rpk_game *game, const void *level, size_t level_size,
                                    const void *demo, size_t demo_size, rpk_error *error);
RPK_API void rpk_ghost_destroy(rpk_ghost *ghost);
RPK_API bool rpk_ghost_step(rpk_ghost *ghost); /* false when the tape has no more steps */
RPK_API void *rpk_ghost_world(const rpk_ghost *ghost);

/* ---- The runner ---- */

/* Answers the verifier on standard input and output until the input ends, and returns the
 * program's exit code. Whatever the game prints goes to standard error. */
RPK_API int rpk_serve(const rpk_game *game);

/* For an engine that owns the loop: the first line to write, and the answer to each line read. The
 * text ends with a line end. */
RPK_API char *rpk_runner_greeting(const rpk_game *game, rpk_error *error);
RPK_API char *rpk_runner_answer(const rpk_game *game, const char *line, size_t size,
                                rpk_error *error);

/* ---- Native replays: what a game's `import_replay` calls ---- */

/* Adds one step. Returns false if the input is out of range, which refuses the file. */
RPK_API bool rpk_import_step(rpk_import *into, const int32_t *input);
RPK_API void rpk_import_seed(rpk_import *into, uint32_t seed);
/* `key` is "level", "levelHash" or "gameVersion". */
RPK_API void rpk_import_label(rpk_import *into, const char *key, const char *text);
/* What the file says the run achieved: its outcome, and "endStep" or a channel. */
RPK_API void rpk_import_outcome(rpk_import *into, rpk_outcome state);
RPK_API void rpk_import_claim(rpk_import *into, const char *name, double value);

/* ---- The board client ----
 *
 * It never blocks and has no network code. A call queues a request, rpk_client_update hands it to
 * the game's transport, and a later rpk_client_update gives the answer to `done`, which may be
 * NULL. Runs are sent until the service has answered. Every other request is tried once. */

typedef struct rpk_client rpk_client;
typedef struct rpk_answer rpk_answer;
typedef void rpk_done(void *context, rpk_answer *answer);

typedef struct rpk_request {
    uint32_t id;
    const char *method;
    const char *url;
    const char *bearer; /* for the header "Authorization: Bearer ...", or NULL */
    const char *body;   /* JSON, or NULL */
    size_t body_size;
} rpk_request;

typedef struct rpk_response {
    int status; /* 0 if no answer came */
    const void *body;
    size_t body_size;
    int retry_after_seconds; /* the header Retry-After, or 0 */
} rpk_response;

typedef struct rpk_client_options {
    const char *url; /* of the service, such as "https://boards.example" */
    void *context;   /* for `send` and `save` */

    /* Starts a request, whose text lasts only for this call. The transport must answer each one
     * with rpk_client_receive, from within `send` or later, so let it give up after 15 s of
     * silence. */
    void (*send)(void *context, rpk_client *client, const rpk_request *request);

    /* Where unsent runs and the account's secret are kept across a restart: a file that no other
     * client uses, or else `save`, whose last text comes back as `saved`. */
    const char *file;
    bool (*save)(void *context, const char *text, size_t size);
    const char *saved;
} rpk_client_options;

RPK_API rpk_client *rpk_client_create(const rpk_game *game, const rpk_client_options *options,
                                      rpk_error *error);
/* Unsent runs stay saved. Call it neither from `send` nor from a `done`. */
RPK_API void rpk_client_destroy(rpk_client *client);

/* Call it every frame, with any clock that does not go back. Returns true while work remains. */
RPK_API bool rpk_client_update(rpk_client *client, uint64_t now_ms);
RPK_API void rpk_client_receive(rpk_client *client, uint32_t id, const rpk_response *response);

/* Runs from before a restart are sent again by themselves. This sets who gets their answers, and
 * returns how many there are. */
RPK_API size_t rpk_client_resume(rpk_client *client, rpk_done *done, void *context);

/* Why the last attempt to save failed, or NULL. Runs are sent even so, and saving is tried again
 * with each new attempt. */
RPK_API const char *rpk_client_save_error(const rpk_client *client);

/* Makes an account and keeps its secret, or reads the account that is kept. With a `steam_ticket`,
 * which may be NULL, the Steam user's account takes the place of any other. The answer has "player"
 * and "name". */
RPK_API bool rpk_client_sign_in(rpk_client *client, const char *name, const char *steam_ticket,
                                rpk_done *done, void *context, rpk_error *error);
RPK_API bool rpk_client_rename(rpk_client *client, const char *name, rpk_done *done, void *context,
                               rpk_error *error);
RPK_API bool rpk_client_erase_account(rpk_client *client, rpk_done *done, void *context,
                                      rpk_error *error);

/* Forgets the secret, which is the only way into a device's account. This is for when the service
 * no longer knows it, and answers 401. */
RPK_API void rpk_client_sign_out(rpk_client *client);

typedef struct rpk_ticket_request {
    const char *board; /* or else `series` and `level` */
    const char *series;
    const char *level;
    const char *player; /* a guest's name, or NULL for the account */
} rpk_ticket_request;

/* A game whose backend issues tickets fills this in itself. */
typedef struct rpk_ticket {
    char board[129]; /* or the series */
    bool is_series;
    char token[256];
    uint32_t seed; /* begin the run from it at once: the clock is running */
} rpk_ticket;

RPK_API bool rpk_client_ticket(rpk_client *client, const rpk_ticket_request *request,
                               rpk_done *done, void *context, rpk_error *error);

/* Saves the run with its ticket, and sends it until it has a verdict or is refused. On `diverged`
 * it also sends that step's snapshot, unless the game was restarted in between. For that it keeps
 * the recording, so the game may destroy the recorder at once, but must not rewind it. */
RPK_API bool rpk_client_submit(rpk_client *client, const rpk_ticket *ticket, rpk_recorder *recorder,
                               rpk_done *done, void *context, rpk_error *error);

/* Zero leaves each out. */
typedef struct rpk_page {
    uint32_t limit;
    const char *cursor;         /* the "next" or "previous" of another page */
    const char *around;         /* a player to put in the middle */
    const char *const *players; /* only these, such as friends */
    size_t player_count;
} rpk_page;

/* Reads a board, such as "tower" or a series' "main:tower:week". `page` may be NULL. */
RPK_API bool rpk_client_read(rpk_client *client, const char *board, const rpk_page *page,
                             rpk_done *done, void *context, rpk_error *error);

/* Reads one player's entries on every board. */
RPK_API bool rpk_client_entries(rpk_client *client, const char *player, rpk_done *done,
                                void *context, rpk_error *error);

/* Fetches the demo of a board's "entries[0].run", say. The answer's body suits rpk_ghost_create. */
RPK_API bool rpk_client_demo(rpk_client *client, const char *run, rpk_done *done, void *context,
                             rpk_error *error);

/* An answer, and the text that it gives, last until `done` returns. Its status is 0 if the service
 * did not answer. A refusal has "code" and "detail". A run has "verdict", and if that is
 * "rejected" also "reason.code" and "reason.message", even with the status 200. */
RPK_API int rpk_answer_status(const rpk_answer *answer);
RPK_API const char *rpk_answer_body(const rpk_answer *answer, size_t *size);
RPK_API bool rpk_answer_ticket(const rpk_answer *answer, rpk_ticket *ticket);

/* Members by path, such as "entries[2].player". What is absent gives "", `otherwise` or 0. A
 * boolean reads as the number 0 or 1. */
RPK_API const char *rpk_answer_text(rpk_answer *answer, const char *path);
RPK_API double rpk_answer_number(const rpk_answer *answer, const char *path, double otherwise);
RPK_API size_t rpk_answer_count(const rpk_answer *answer, const char *path);

/* ---- Nothing below is for the game. These few lines are inline to keep a digest cheap. ---- */

/* The first member of an rpk_io. It offers no room while the kit needs to see each call. */
typedef struct rpk_io_room {
    uint32_t *at;
    uint32_t *end;
    bool wants_calls;
} rpk_io_room;

RPK_API bool rpk_io_value(rpk_io *io, uint32_t *at, const char *name, rpk_type type, void *value,
                          double min, double max);
RPK_API void rpk_io_group(rpk_io *io, const char *name);
RPK_API void rpk_io_end(rpk_io *io);

#ifdef __GNUC__
#define RPK_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define RPK_RARELY(condition) (condition)
#endif

/* Neither way reads `room->at` again before it has overwritten it. So a compiler keeps `at` in a
 * register, and stores it once for a row of values. */
static inline bool rpk_io_put(rpk_io *io, const char *name, rpk_type type, void *value, double min,
                              double max, uint64_t bits, bool is_nan)
{
    rpk_io_room *room = (rpk_io_room *)(void *)io;
    bool is_wide = type == RPK_I64 || type == RPK_U64 || type == RPK_F64;
    bool is_written = false;
    uint32_t *at = room->at;
    if (RPK_RARELY(is_nan) || RPK_RARELY(is_wide ? room->end - at < 2 : at >= room->end)) {
        room->at = NULL;
        is_written = rpk_io_value(io, at, name, type, value, min, max);
        at = room->at;
    } else {
        *at++ = (uint32_t)bits;
        if (is_wide) {
            *at++ = (uint32_t)(bits >> 32);
        }
    }
    room->at = at;
    return is_written;
}

static inline bool rpk_bool(rpk_io *io, const char *name, bool *value)
{
    return rpk_io_put(io, name, RPK_BOOL, value, 0, 0, *value, false);
}

static inline bool rpk_i32_in(rpk_io *io, const char *name, int32_t *value, int32_t min,
                              int32_t max)
{
    return rpk_io_put(io, name, RPK_I32, value, min, max, (uint32_t)*value, false);
}

static inline bool rpk_i32(rpk_io *io, const char *name, int32_t *value)
{
    return rpk_i32_in(io, name, value, 0, 0);
}

static inline bool rpk_u32(rpk_io *io, const char *name, uint32_t *value)
{
    return rpk_io_put(io, name, RPK_U32, value, 0, 0, *value, false);
}

static inline bool rpk_i64(rpk_io *io, const char *name, int64_t *value)
{
    return rpk_io_put(io, name, RPK_I64, value, 0, 0, (uint64_t)*value, false);
}

static inline bool rpk_u64(rpk_io *io, const char *name, uint64_t *value)
{
    return rpk_io_put(io, name, RPK_U64, value, 0, 0, *value, false);
}

/* NaN is told by its bits, since fast math lets a compiler assume that there is none. */
static inline bool rpk_f32(rpk_io *io, const char *name, float *value)
{
    float copy = *value;
    uint32_t bits;
    memcpy(&bits, &copy, sizeof bits);
    return rpk_io_put(io, name, RPK_F32, value, 0, 0, bits, bits << 1 > UINT32_C(0xff000000));
}

static inline bool rpk_f64(rpk_io *io, const char *name, double *value)
{
    double copy = *value;
    uint64_t bits;
    memcpy(&bits, &copy, sizeof bits);
    bool is_nan = bits << 1 > UINT64_C(0xffe0000000000000);
    return rpk_io_put(io, name, RPK_F64, value, 0, 0, bits, is_nan);
}

static inline void rpk_group(rpk_io *io, const char *name)
{
    if (RPK_RARELY(((rpk_io_room *)(void *)io)->wants_calls)) {
        rpk_io_group(io, name);
    }
}

static inline void rpk_end(rpk_io *io)
{
    if (RPK_RARELY(((rpk_io_room *)(void *)io)->wants_calls)) {
        rpk_io_end(io);
    }
}

#ifdef __cplusplus
}
#endif

#endif
