/* Commands: typed messages between a game and its user interface, declared once in a table.
 *
 * What a command has decides its shape: a signal has neither parameters nor a reply, a sink has
 * parameters, a supplier has a reply, and a request has both.
 *
 *     typedef struct { uint32_t item; } buy_order;
 *     static const rp_parameter buy_parameters[] = {RP_UINT(buy_order, item, 3), {0}};
 *     static const rp_command commands[] = {{"buy", buy_parameters, .apply = buy}, {0}};
 *
 * runproof/bus.h carries them between threads. */
#ifndef RUNPROOF_COMMAND_H
#define RUNPROOF_COMMAND_H

#include "runproof/fields.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_world rp_world;

/* The largest struct of parameters or reply. */
enum {
    RP_MAX_COMMAND_SIZE = 1024
};

typedef enum rp_parameter_type {
    RP_PARAMETER_UINT = 1, /* uint32_t */
    RP_PARAMETER_INT,      /* int32_t */
    RP_PARAMETER_BOOL,     /* bool */
    RP_PARAMETER_FLOAT,    /* float, finite */
    RP_PARAMETER_ENTITY,   /* rp_entity */
    RP_PARAMETER_FIXED,    /* char or uint8_t array: a string or bytes, sent whole */
    RP_PARAMETER_STRING,   /* char array, sent up to its NUL */
    RP_PARAMETER_BYTES     /* RP_LIST(uint8_t, N), sent up to its count */
} rp_parameter_type;

typedef struct rp_parameter {
    const char *name;
    rp_parameter_type type;
    uint32_t offset;
    uint32_t size;  /* of the member */
    uint32_t width; /* an integer's bits; an array's capacity */
} rp_parameter;

#define RP_PARAMETER(owner, member, type, width)                                                 \
    {                                                                                            \
        .name = #member, (type), offsetof(owner, member), RP_MEMBER_SIZE(owner, member), (width) \
    }
#define RP_UINT(owner, member, bits) RP_PARAMETER(owner, member, RP_PARAMETER_UINT, bits)
#define RP_INT(owner, member, bits) RP_PARAMETER(owner, member, RP_PARAMETER_INT, bits)
#define RP_FLAG(owner, member) RP_PARAMETER(owner, member, RP_PARAMETER_BOOL, 1)
#define RP_FLOAT(owner, member) RP_PARAMETER(owner, member, RP_PARAMETER_FLOAT, 32)
#define RP_HANDLE(owner, member) RP_PARAMETER(owner, member, RP_PARAMETER_ENTITY, 32)
#define RP_FIXED(owner, member) \
    RP_PARAMETER(owner, member, RP_PARAMETER_FIXED, RP_MEMBER_SIZE(owner, member))
#define RP_STRING(owner, member) \
    RP_PARAMETER(owner, member, RP_PARAMETER_STRING, RP_MEMBER_SIZE(owner, member) - 1)
#define RP_BYTES(owner, member) \
    RP_PARAMETER(owner, member, RP_PARAMETER_BYTES, sizeof(((owner *)0)->member.items))

/* A command with neither `apply` nor `query` goes the other way, from the game to its interface. */
typedef struct rp_command {
    const char *name;
    const rp_parameter *parameters; /* ends with {0}; NULL for none */
    const rp_parameter *reply;

    /* Changes the world. It runs at the start of a step and goes on the tape, so its parameters are
     * a player's input: any value that fits their widths may arrive. `reply` starts as zeros. */
    void (*apply)(rp_world *world, const void *parameters, void *reply);

    /* Only reads. It sees a copy of the state and no caches, so it cannot write to the game even
     * through a cast. It is answered while paused and never recorded. */
    void (*query)(const rp_world *world, const void *parameters, void *reply);

    bool unranked; /* using it keeps the run off leaderboards */
} rp_command;

/* Packs a struct into at most RP_MAX_COMMAND_SIZE bytes. Returns false if a value does not fit. */
RP_API bool rp_parameters_pack(const rp_parameter *table, const void *values, uint8_t *packed,
                               uint32_t *size);

/* Returns false unless the bytes are exactly what packing some values gives. */
RP_API bool rp_parameters_unpack(const rp_parameter *table, const uint8_t *packed, uint32_t size,
                                 void *values);

#ifdef __cplusplus
}
#endif

#endif
