/* A client's address: from its socket, or from the header that a trusted proxy sets. */
#ifndef SERVER_HTTP_ADDRESS_H
#define SERVER_HTTP_ADDRESS_H

#include "proto/base/bytes.h"

#include <netinet/in.h>

/* IPv4 addresses are held in their mapped form, ::ffff:a.b.c.d. */
typedef struct in6_addr client_address;

client_address address_of_socket(const struct sockaddr_storage *socket);

/* Reads the last entry of a header such as X-Forwarded-For, X-Real-IP or Forwarded. That one is the
 * proxy's own; a client can write all those before it. Leaves `out` alone if it is no address. */
bool address_read_forwarded(const char *header, client_address *out);

/* The part that names one subscriber: all of an IPv4 address, and the /64 of an IPv6 one. */
bytes address_subscriber(const client_address *address);

void address_print(const client_address *address, char text[INET6_ADDRSTRLEN]);

/* Reads HOST:PORT, with an IPv6 address in brackets. May block to look a name up. */
bool address_resolve(const char *text, struct sockaddr_storage *address);

#endif
