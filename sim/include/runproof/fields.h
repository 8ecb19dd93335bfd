/* Field tables describe the state, which is made of 32-bit words and nothing else. They give its
 * digest, its JSON and its range checks. A table lists every member of its struct in order and ends
 * with {0}; a world refuses one that leaves a byte out.
 *
 *     static const rp_field player_fields[] = {
 *         RP_STRUCT(player, body, rp_body_fields),
 *         RP_I32(player, coins, 0, 9999, .channel = "score"),
 *         {0}};
 *
 * A range must hold every value that play can reach, or an honest snapshot will be refused. */
#ifndef RUNPROOF_FIELDS_H
#define RUNPROOF_FIELDS_H

#include "runproof/pool.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The state's boolean: a whole word, 0 or 1. */
typedef uint32_t rp_bool;

typedef enum rp_field_type {
    RP_FIELD_I32 = 1,
    RP_FIELD_U32,
    RP_FIELD_F32,
    RP_FIELD_BOOL,
    RP_FIELD_ENUM,
    RP_FIELD_ENTITY,
    RP_FIELD_BITS,
    RP_FIELD_STRUCT,
    RP_FIELD_LIST,
    RP_FIELD_POOL
} rp_field_type;

typedef struct rp_field {
    const char *name;
    rp_field_type type;
    uint32_t offset;
    uint32_t size;
    uint32_t item_size; /* below `size` for an array */
    double min, max;
    const struct rp_field *fields;
    const char *const *names; /* an enum's, ending with NULL */
    uint32_t name_stride;     /* bytes from one name to the next; 0 for a plain array */

    /* Options, written after a macro's other arguments. */

    /* Publishes a single number, boolean or enum, outside any list or array, under this name. */
    const char *channel;
    /* On a section: zeroed when the scene changes. */
    bool per_scene;
    /* Large and rarely written: hashed again only after rp_world_touch. Not within a list. */
    bool cold;

    /* The words in a row of an array of arrays or of vectors, so that a path can say walls[7][9].
     * The macros set it in C under GCC and Clang. 0 or 1 means a flat array. */
    uint16_t columns;
} rp_field;

#if defined(__GNUC__) && !defined(__cplusplus)
/* An array is classed as a pointer. Any other member counts as one word a row. */
#define RP__ROWS(value)                                                                         \
    __builtin_choose_expr(__builtin_classify_type(value) == __builtin_classify_type((void *)0), \
                          (value), (uint32_t *)0)
#define RP__ROW_WORDS(value) (sizeof(*RP__ROWS(value)) / 4)
#define RP__COLUMNS(value) \
    .columns = (uint16_t)(RP__ROW_WORDS(value) <= UINT16_MAX ? RP__ROW_WORDS(value) : 0),
#else
#define RP__COLUMNS(value)
#endif

#define RP_MEMBER_SIZE(owner, member) ((uint32_t)sizeof(((owner *)0)->member))
#define RP_FIELD(owner, member, field_type, each, ...)                            \
    {                                                                             \
        .name = #member, .type = (field_type), .offset = offsetof(owner, member), \
        .size = RP_MEMBER_SIZE(owner, member), .item_size = (each),               \
        RP__COLUMNS(((owner *)0)->member) __VA_ARGS__                             \
    }

/* Each of these takes one word or an array of them; an rp_vec3 is an array of three floats. */
#define RP_I32(owner, member, low, high, ...) \
    RP_FIELD(owner, member, RP_FIELD_I32, 4, .min = (low), .max = (high), __VA_ARGS__)
#define RP_U32(owner, member, low, high, ...) \
    RP_FIELD(owner, member, RP_FIELD_U32, 4, .min = (low), .max = (high), __VA_ARGS__)
#define RP_F32(owner, member, low, high, ...) \
    RP_FIELD(owner, member, RP_FIELD_F32, 4, .min = (float)(low), .max = (float)(high), __VA_ARGS__)
#define RP_BOOL(owner, member, ...) RP_FIELD(owner, member, RP_FIELD_BOOL, 4, __VA_ARGS__)
#define RP_ENUM(owner, member, name_list, ...) \
    RP_FIELD(owner, member, RP_FIELD_ENUM, 4, .names = (name_list), __VA_ARGS__)
#define RP_ENTITY(owner, member, ...) RP_FIELD(owner, member, RP_FIELD_ENTITY, 4, __VA_ARGS__)

/* An array of uint32_t as bits, the lowest first. JSON holds the lengths of its runs: clear, set,
 * clear and so on. */
#define RP_BITS(owner, member, ...) \
    RP_FIELD(owner, member, RP_FIELD_BITS, RP_MEMBER_SIZE(owner, member), __VA_ARGS__)

#define RP_STRUCT(owner, member, table, ...)                                                   \
    RP_FIELD(owner, member, RP_FIELD_STRUCT, RP_MEMBER_SIZE(owner, member), .fields = (table), \
             __VA_ARGS__)
#define RP_STRUCTS(owner, member, table, ...)                                                     \
    RP_FIELD(owner, member, RP_FIELD_STRUCT, RP_MEMBER_SIZE(owner, member[0]), .fields = (table), \
             __VA_ARGS__)

/* An RP_LIST or RP_POOL of structs. Only the live prefix is hashed and saved. They do not nest. */
#define RP_LIST_OF(owner, member, table, ...)                                      \
    RP_FIELD(owner, member, RP_FIELD_LIST, RP_MEMBER_SIZE(owner, member.items[0]), \
             .fields = (table), __VA_ARGS__)
#define RP_POOL_OF(owner, member, table, ...)                                      \
    RP_FIELD(owner, member, RP_FIELD_POOL, RP_MEMBER_SIZE(owner, member.items[0]), \
             .fields = (table), __VA_ARGS__)

/* Where a field's items begin within it, and how many it has room for. */
RP_API uint32_t rp_field_items_offset(const rp_field *field);
RP_API uint32_t rp_field_capacity(const rp_field *field);

/* The items in use in `data`, which points at the field: a list's count, an array's length. */
RP_API uint32_t rp_field_count(const rp_field *field, const void *data);

/* The name of an enum's value, or NULL if it has none. */
RP_API const char *rp_field_value_name(const rp_field *field, uint32_t value);

#ifdef __cplusplus
}
#endif

#endif
