/* A bus carries commands between a game's thread and its interface's, through lock-free rings.
 *
 * Messages keep their order within a ring. Towards the game, commands that change the world have
 * one ring, queries another and replies a third, so a query is answered while a purchase waits for
 * the game to be unpaused. Towards the interface there is one ring. */
#ifndef RUNPROOF_BUS_H
#define RUNPROOF_BUS_H

#include "runproof/loop.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_DEFAULT_RING_SIZE = 64 * 1024
};

typedef struct rp_bus rp_bus;

/* One end of a bus, for one thread. */
typedef struct rp_port rp_port;

typedef enum rp_side {
    RP_SIDE_GAME,
    RP_SIDE_INTERFACE
} rp_side;

typedef enum rp_bus_status {
    RP_BUS_OK,
    RP_BUS_WAIT,   /* the other side has not connected, or the ring is full: try again */
    RP_BUS_REFUSED /* it will never work; the error says why */
} rp_bus_status;

typedef struct rp_message {
    uint32_t command;   /* index in the table */
    const void *values; /* the struct of parameters, or of the reply */
    uint32_t tag;       /* the sender's own number, which the reply repeats */
    bool is_reply;
} rp_message;

/* `ring_size` is the bytes of each ring: 0 for the default, or a power of two from 4 KiB to 1 GiB.
 */
RP_API rp_bus *rp_bus_create(uint32_t ring_size, rp_error *error);
RP_API void rp_bus_destroy(rp_bus *bus);

/* Connects one side, once, with the table that it was built with. The port lasts as the bus does.
 */
RP_API rp_port *rp_bus_connect(rp_bus *bus, rp_side side, const rp_command *commands,
                               rp_error *error);

/* The handshake. Sides whose commands differ in name, order, direction or any parameter refuse
 * each other, and nothing passes between them. */
RP_API rp_bus_status rp_port_status(rp_port *port, rp_error *error);

/* Sends all of the messages or none. A batch that no ring of this size could hold is refused. */
RP_API rp_bus_status rp_port_send(rp_port *port, const rp_message *messages, uint32_t count,
                                  rp_error *error);

/* The next message, whose values are good until the next call. The interface gets the game's
 * commands and replies here; the game gets the interface's replies. */
RP_API bool rp_port_receive(rp_port *port, rp_message *message);

/* Serves the game's side from its loop: answers queries every frame, and puts commands that change
 * the world into steps, RP_MAX_FRAME_CALLS at a time. One that has a reply waits until there is
 * room for it, so none is lost. */
RP_API rp_listener rp_port_listener(rp_port *port);

#ifdef __cplusplus
}
#endif

#endif
