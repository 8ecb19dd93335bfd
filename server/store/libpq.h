/* libpq, loaded when a PostgreSQL store is first opened. Linked in, it and the two dozen libraries
 * that it needs would cost every command and every runner memory and time to start. */
#ifndef SERVER_STORE_LIBPQ_H
#define SERVER_STORE_LIBPQ_H

#include "server/support/shared_library.h"

#include <libpq-fe.h>

#define LIBPQ_FUNCTIONS(X) \
    X(backendPID)          \
    X(clear)               \
    X(connectdbParams)     \
    X(conninfoFree)        \
    X(conninfoParse)       \
    X(consumeInput)        \
    X(enterPipelineMode)   \
    X(errorMessage)        \
    X(exec)                \
    X(exitPipelineMode)    \
    X(finish)              \
    X(flush)               \
    X(fname)               \
    X(ftype)               \
    X(getResult)           \
    X(getisnull)           \
    X(getlength)           \
    X(getvalue)            \
    X(isBusy)              \
    X(nfields)             \
    X(ntuples)             \
    X(parameterStatus)     \
    X(pipelineSync)        \
    X(resultErrorField)    \
    X(resultStatus)        \
    X(sendPrepare)         \
    X(sendQueryParams)     \
    X(sendQueryPrepared)   \
    X(setNoticeProcessor)  \
    X(setnonblocking)      \
    X(socket)              \
    X(sslInUse)            \
    X(status)

/* pq.exec is PQexec, and so on, once libpq_load has succeeded. */
extern struct libpq {
#define LIBPQ_MEMBER(name) __typeof__(PQ##name) *(name);
    LIBPQ_FUNCTIONS(LIBPQ_MEMBER)
#undef LIBPQ_MEMBER
} pq;

/* From any thread. Returns false if the library is not installed. */
bool libpq_load(reason *why);

#endif
