/* The board client's insides: a queue of calls, each of which is one request at a time. */
#ifndef KITS_C_CLIENT_H
#define KITS_C_CLIENT_H

#include "kits/c/runproof_kit.h"
#include "proto/base/reason.h"

typedef enum call_kind {
    CALL_PLAIN,
    CALL_TICKET,
    CALL_SIGN_IN,
    CALL_ERASE,
    CALL_RUN,
    CALL_SNAPSHOT
} call_kind;

typedef struct client_call {
    struct client_call *next;
    call_kind kind;
    const char *method;
    buffer path;
    buffer bearer;
    buffer body;
    rpk_done *done;
    void *context;

    rpk_ticket ticket;      /* what a ticket's request already knows of it */
    rpk_recorder *recorder; /* of a run, unless it is from before a restart */
    bool is_resumed;
    buffer poll_path; /* of a run that is stored, and whose verdict is awaited */

    uint32_t request_id; /* 0 unless a request is under way */
    uint64_t due_ms;
    uint32_t waits;

    bool has_response;
    int status;
    int retry_after_seconds;
    buffer response;
} client_call;

struct rpk_client {
    const rpk_game *game;
    rpk_client_options options; /* whose text is no longer valid */
    buffer url;
    buffer file;
    buffer secret;
    client_call *calls; /* oldest first */
    uint32_t last_request_id;
    reason save_failure;
};

struct rpk_answer {
    const client_call *call;
    bytes json;   /* {0} unless the body is a JSON object */
    buffer texts; /* the blocks that rpk_answer_text has returned */
};

/* NULL if memory ran out. */
client_call *call_create(call_kind kind, const char *method, rpk_done *done, void *context);
void call_destroy(client_call *call);

/* Takes the call, and destroys it if it could not be made whole. */
bool client_queue(rpk_client *client, client_call *call, rpk_error *error);

/* Appends text with all but letters, digits and "-._~:" escaped. */
void url_append_escaped(buffer *out, bytes text);

/* Whether the text is safe to put in a header. */
bool is_bearer_token(bytes text);

/* The secret and the unsent runs, to and from where the game keeps them. */
void client_save(rpk_client *client);
bool client_load(rpk_client *client, const char *saved, reason *why);

rpk_answer answer_open(const client_call *call);
void answer_close(rpk_answer *answer);
bytes answer_find(const rpk_answer *answer, const char *path);

#endif
