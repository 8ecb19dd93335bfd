/* What a caller may do. Each role may do what those before it may. */
#ifndef SERVER_SUPPORT_ROLE_H
#define SERVER_SUPPORT_ROLE_H

typedef enum caller_role {
    ROLE_ANYONE, /* no token, or one that is not known */
    ROLE_TICKET,
    ROLE_ACCOUNT,
    ROLE_MODERATOR,
    ROLE_BACKEND,
    ROLE_ADMIN
} caller_role;

#endif
