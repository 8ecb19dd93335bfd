/* Commands between two threads: the handshake, the rings, and serving the game's side. */
#include "runproof/bus.h"

#include "../core/core.h"
#include "../core/hash.h"
#include "ring.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_RING = 1 << 12,
    LARGEST_RING = 1 << 30
};

typedef enum ring_id {
    RING_CHANGES,
    RING_QUERIES,
    RING_REPLIES,
    RING_INTERFACE,
    RING_COUNT
} ring_id;

/* In front of each message's packed values. */
typedef struct header {
    uint32_t tag;
    uint16_t size;
    uint8_t command;
    uint8_t is_reply;
} header;

#define LARGEST_MESSAGE ((uint32_t)sizeof(header) + RP_MAX_COMMAND_SIZE)

/* A command in the coming step whose reply has room kept for it. */
typedef struct promise {
    rp_message reply;
    uint32_t call;
} promise;

struct rp_port {
    rp_bus *bus;
    rp_side side;
    const rp_command *commands;
    uint32_t command_count;
    uint64_t schema;
    atomic_bool connected;
    rp__command_values received;
    promise promises[RP_MAX_FRAME_CALLS];
    uint32_t promise_count;
};

struct rp_bus {
    rp__ring rings[RING_COUNT];
    rp_port ports[2];
};

rp_bus *rp_bus_create(uint32_t ring_size, rp_error *error)
{
    uint32_t size = ring_size != 0 ? ring_size : RP_DEFAULT_RING_SIZE;
    if (size < SMALLEST_RING || size > LARGEST_RING || (size & (size - 1)) != 0) {
        rp_fail(error, "a ring of %u bytes: it must be a power of two from %d to %d", size,
                SMALLEST_RING, LARGEST_RING);
        return NULL;
    }
    rp_bus *bus = calloc(1, sizeof *bus);
    uint8_t *memory = calloc(RING_COUNT, size);
    if (bus == NULL || memory == NULL) {
        free(bus);
        free(memory);
        rp_fail_out_of_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < RING_COUNT; i++) {
        bus->rings[i].data = memory + i * size;
        bus->rings[i].size = size;
    }
    return bus;
}

void rp_bus_destroy(rp_bus *bus)
{
    if (bus != NULL) {
        free(bus->rings[0].data);
        free(bus);
    }
}

static ring_id ring_of_command(const rp_command *command)
{
    if (command->apply != NULL) {
        return RING_CHANGES;
    }
    return command->query != NULL ? RING_QUERIES : RING_INTERFACE;
}

static uint64_t mix(uint64_t hash, const char *name, uint32_t type, uint32_t width)
{
    uint64_t words[] = {hash, rp__hash(name, strlen(name)), type, width};
    return rp__hash(words, sizeof words);
}

static uint64_t mix_parameters(uint64_t hash, const rp_parameter *table)
{
    for (const rp_parameter *next = table; next != NULL && next->name != NULL; next++) {
        hash = mix(hash, next->name, next->type, next->width);
    }
    return mix(hash, "", table != NULL, 0);
}

rp_port *rp_bus_connect(rp_bus *bus, rp_side side, const rp_command *commands, rp_error *error)
{
    rp_port *port = &bus->ports[side];
    if (atomic_load(&port->connected)) {
        rp_fail(error, "that side of the bus is connected already");
        return NULL;
    }
    if (!rp__commands_check(commands, &port->command_count, error)) {
        return NULL;
    }
    port->bus = bus;
    port->side = side;
    port->commands = commands;
    for (uint32_t i = 0; i < port->command_count; i++) {
        port->schema = mix(port->schema, commands[i].name, ring_of_command(&commands[i]), 0);
        port->schema = mix_parameters(port->schema, commands[i].parameters);
        port->schema = mix_parameters(port->schema, commands[i].reply);
    }
    atomic_store(&port->connected, true);
    return port;
}

rp_bus_status rp_port_status(rp_port *port, rp_error *error)
{
    rp_port *other = &port->bus->ports[1 - port->side];
    if (!atomic_load(&other->connected)) {
        rp_fail(error, "the other side has not connected");
        return RP_BUS_WAIT;
    }
    if (other->schema != port->schema) {
        rp_fail(error, "the two sides were built with different commands");
        return RP_BUS_REFUSED;
    }
    return RP_BUS_OK;
}

static const rp_parameter *table_of(const rp_port *port, const rp_message *message)
{
    const rp_command *command = &port->commands[message->command];
    return message->is_reply ? command->reply : command->parameters;
}

static ring_id ring_of(const rp_port *port, const rp_message *message)
{
    if (port->side == RP_SIDE_GAME) {
        return RING_INTERFACE;
    }
    return message->is_reply ? RING_REPLIES : ring_of_command(&port->commands[message->command]);
}

static bool measure(const rp_port *port, const rp_message *message, uint64_t *sizes,
                    rp_error *error)
{
    if (message->command >= port->command_count) {
        return rp_fail(error, "there is no command number %u", message->command);
    }
    const rp_command *command = &port->commands[message->command];
    bool game_asks = ring_of_command(command) == RING_INTERFACE;
    if (((port->side == RP_SIDE_GAME) == game_asks) == message->is_reply) {
        return rp_fail(error, "\"%s\" goes the other way", command->name);
    }
    if (message->is_reply && command->reply == NULL) {
        return rp_fail(error, "\"%s\" has no reply", command->name);
    }
    uint8_t packed[RP_MAX_COMMAND_SIZE];
    uint32_t size;
    if (!rp_parameters_pack(table_of(port, message), message->values, packed, &size)) {
        return rp_fail(error, "\"%s\" has a value that does not fit its parameter", command->name);
    }
    sizes[ring_of(port, message)] += sizeof(header) + size;
    return true;
}

/* Puts a message that has been measured. */
static void put(rp_port *port, const rp_message *message)
{
    uint8_t packed[RP_MAX_COMMAND_SIZE];
    uint32_t size = 0;
    rp_parameters_pack(table_of(port, message), message->values, packed, &size);
    header head = {message->tag, (uint16_t)size, (uint8_t)message->command, message->is_reply};
    rp__ring *ring = &port->bus->rings[ring_of(port, message)];
    rp__ring_put(ring, &head, sizeof head);
    rp__ring_put(ring, packed, size);
}

static bool has_room(rp_port *port, ring_id which, uint64_t size)
{
    uint32_t promised = port->promise_count * LARGEST_MESSAGE;
    return size + promised <= rp__ring_room(&port->bus->rings[which]);
}

static rp_bus_status check_room(rp_port *port, const uint64_t *sizes, rp_error *error)
{
    uint32_t ring_size = port->bus->rings[0].size;
    rp_bus_status status = RP_BUS_OK;
    for (ring_id i = 0; i < RING_COUNT; i++) {
        if (sizes[i] > ring_size) {
            rp_fail(error, "the batch takes %g bytes, and a ring holds %u", (double)sizes[i],
                    ring_size);
            return RP_BUS_REFUSED;
        }
        if (sizes[i] > 0 && !has_room(port, i, sizes[i])) {
            rp_fail(error, "the ring is full");
            status = RP_BUS_WAIT;
        }
    }
    return status;
}

rp_bus_status rp_port_send(rp_port *port, const rp_message *messages, uint32_t count,
                           rp_error *error)
{
    uint64_t sizes[RING_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!measure(port, &messages[i], sizes, error)) {
            rp_fail_within(error, "message %u: ", i);
            return RP_BUS_REFUSED;
        }
    }
    rp_bus_status status = rp_port_status(port, error);
    status = status == RP_BUS_OK ? check_room(port, sizes, error) : status;
    if (status != RP_BUS_OK) {
        return status;
    }
    for (uint32_t i = 0; i < count; i++) {
        put(port, &messages[i]);
    }
    for (ring_id i = 0; i < RING_COUNT; i++) {
        if (sizes[i] > 0) {
            rp__ring_publish(&port->bus->rings[i]);
        }
    }
    return RP_BUS_OK;
}

/* Leaves a command that the game could not yet reply to where it is. */
static bool take(rp_port *port, ring_id from, rp_message *message, rp__command_values *values)
{
    rp__ring *ring = &port->bus->rings[from];
    header head;
    if (rp__ring_waiting(ring) == 0) {
        return false;
    }
    rp__ring_peek(ring, &head, sizeof head);
    if (from <= RING_QUERIES && port->commands[head.command].reply != NULL &&
        !has_room(port, RING_INTERFACE, LARGEST_MESSAGE)) {
        return false;
    }
    uint8_t whole[LARGEST_MESSAGE];
    rp__ring_get(ring, whole, (uint32_t)sizeof head + head.size);
    memset(values, 0, sizeof *values);
    *message = (rp_message){head.command, values, head.tag, head.is_reply != 0};
    return rp_parameters_unpack(table_of(port, message), whole + sizeof head, head.size, values);
}

bool rp_port_receive(rp_port *port, rp_message *message)
{
    ring_id from = port->side == RP_SIDE_GAME ? RING_REPLIES : RING_INTERFACE;
    return take(port, from, message, &port->received);
}

/* A reply that the game filled beyond its widths goes as zeros, so that no one waits for ever. */
static void send_reply(rp_port *port, rp_message reply, const void *values)
{
    static const rp__command_values zeros;
    reply.is_reply = true;
    reply.values = values;
    if (rp_port_send(port, &reply, 1, NULL) == RP_BUS_REFUSED) {
        reply.values = &zeros;
        rp_port_send(port, &reply, 1, NULL);
    }
}

static void answer_queries(void *context, const rp_world *world)
{
    rp_port *port = context;
    rp__ring *ring = &port->bus->rings[RING_QUERIES];
    rp__command_values parameters;
    rp_message query;
    /* Only those waiting now, or a busy interface could hold the game here. */
    uint32_t end = ring->reading + rp__ring_waiting(ring);
    while (ring->reading != end && take(port, RING_QUERIES, &query, &parameters)) {
        rp__command_values reply = {0};
        rp_world_query(world, query.command, &parameters, &reply);
        if (port->commands[query.command].reply != NULL) {
            send_reply(port, query, &reply);
        }
    }
}

static void queue_changes(void *context, const rp_world *world, rp_controls *controls)
{
    (void)world;
    rp_port *port = context;
    rp__command_values parameters;
    rp_message change;
    while (rp_controls_call_count(controls) < RP_MAX_FRAME_CALLS &&
           take(port, RING_CHANGES, &change, &parameters)) {
        promise reply = {change, rp_controls_call_count(controls)};
        if (rp_controls_call(controls, change.command, &parameters) &&
            port->commands[change.command].reply != NULL) {
            port->promises[port->promise_count++] = reply;
        }
    }
}

static void keep_promises(void *context, rp_world *world, const rp_frame *frame)
{
    (void)frame;
    rp_port *port = context;
    uint32_t count = port->promise_count;
    port->promise_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        send_reply(port, port->promises[i].reply, rp_world_reply(world, port->promises[i].call));
    }
}

rp_listener rp_port_listener(rp_port *port)
{
    return (rp_listener){port, answer_queries, queue_changes, keep_promises};
}
