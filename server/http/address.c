/* The addresses of clients, and the one to listen on. */
#include "server/http/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    IPV4_AT = 12, /* where the mapped form keeps its four bytes */
    IPV6_PREFIX_BYTES = 8
};

static client_address mapped(struct in_addr short_form)
{
    client_address address = {0};

    address.s6_addr[IPV4_AT - 2] = UINT8_MAX;
    address.s6_addr[IPV4_AT - 1] = UINT8_MAX;
    memcpy(address.s6_addr + IPV4_AT, &short_form, sizeof short_form);
    return address;
}

client_address address_of_socket(const struct sockaddr_storage *socket)
{
    if (socket->ss_family == AF_INET6) {
        return ((const struct sockaddr_in6 *)socket)->sin6_addr;
    }
    return mapped(((const struct sockaddr_in *)socket)->sin_addr);
}

bool address_read_forwarded(const char *header, client_address *out)
{
    const char *comma = strrchr(header, ',');
    const char *entry = comma != NULL ? comma + 1 : header;
    const char *labelled = strcasestr(entry, "for=");
    char text[INET6_ADDRSTRLEN];
    struct in_addr short_form;
    client_address long_form;

    entry = labelled != NULL ? labelled + strlen("for=") : entry;
    entry += strspn(entry, " \t\"[");
    (void)snprintf(text, sizeof text, "%.*s", (int)strcspn(entry, " \t\"];"), entry);
    if (inet_pton(AF_INET6, text, &long_form) == 1) {
        *out = long_form;
        return true;
    }
    text[strcspn(text, ":")] = '\0'; /* some proxies add the port */
    if (inet_pton(AF_INET, text, &short_form) == 1) {
        *out = mapped(short_form);
        return true;
    }
    return false;
}

bytes address_subscriber(const client_address *address)
{
    size_t size = IN6_IS_ADDR_V4MAPPED(address) ? sizeof address->s6_addr : IPV6_PREFIX_BYTES;
    return (bytes){(const char *)address->s6_addr, size};
}

void address_print(const client_address *address, char text[INET6_ADDRSTRLEN])
{
    if (IN6_IS_ADDR_V4MAPPED(address)) {
        inet_ntop(AF_INET, address->s6_addr + IPV4_AT, text, INET6_ADDRSTRLEN);
    } else {
        inet_ntop(AF_INET6, address, text, INET6_ADDRSTRLEN);
    }
}

static bool resolve(const char *host, const char *port, struct sockaddr_storage *address)
{
    struct addrinfo wanted = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;

    if (getaddrinfo(host[0] != '\0' ? host : NULL, port, &wanted, &found) != 0) {
        return false;
    }
    /* Of a name's addresses IPv4 is the one that every client tries. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next != NULL) {
        chosen = chosen->ai_next;
    }
    memcpy(address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] == '\0' && strtoul(text, NULL, 10) <= UINT16_MAX;
}

bool address_resolve(const char *text, struct sockaddr_storage *address)
{
    const char *colon = strrchr(text, ':');
    char host[NI_MAXHOST];

    if (colon == NULL || !is_port(colon + 1)) {
        return false;
    }
    int brackets = text[0] == '[' && colon[-1] == ']';
    (void)snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    return resolve(host, colon + 1, address);
}
