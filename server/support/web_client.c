/* A client is one of libcurl's easy handles. */
#include "server/support/web_client.h"

#include "server/support/shared_library.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <pthread.h>
#include <runproof/version.h>

#define CURL_FUNCTIONS(X)  \
    X(curl_global_init)    \
    X(curl_easy_init)      \
    X(curl_easy_reset)     \
    X(curl_easy_setopt)    \
    X(curl_easy_perform)   \
    X(curl_easy_getinfo)   \
    X(curl_easy_strerror)  \
    X(curl_easy_escape)    \
    X(curl_easy_cleanup)   \
    X(curl_slist_append)   \
    X(curl_slist_free_all) \
    X(curl_free)

/* curl.h defines these as macros that call themselves, only to count their arguments. */
#undef curl_easy_setopt
#undef curl_easy_getinfo

static struct {
    CURL_FUNCTIONS(SHARED_FUNCTION)
} libcurl;

static shared_library library = {"libcurl.so.4", "libcurl4", CURL_FUNCTIONS(SHARED_NAME), &libcurl};

static void start_library(void)
{
    libcurl.curl_global_init(CURL_GLOBAL_DEFAULT);
}

web_client *web_client_open(reason *why)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!shared_library_load(&library, why)) {
        return NULL;
    }
    pthread_once(&once, start_library);
    web_client *client = libcurl.curl_easy_init();
    if (client == NULL) {
        refuse_out_of_memory(why);
    }
    return client;
}

void web_client_close(web_client *client)
{
    if (client != NULL) {
        libcurl.curl_easy_cleanup(client);
    }
}

typedef struct download {
    buffer *body;
    size_t limit;
} download;

static size_t keep_body(char *piece, size_t one, size_t size, void *data)
{
    const download *kept = data;
    size_t room = kept->limit - kept->body->size;

    buffer_append(kept->body, piece, size < room ? size : room);
    return one * size;
}

static int ask_to_go_on(void *data, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                        curl_off_t sent)
{
    const web_request *request = data;

    (void)to_receive;
    (void)received;
    (void)to_send;
    (void)sent;
    return !request->keep_going(request->data);
}

static bool list_headers(const char *const *headers, struct curl_slist **list)
{
    for (; headers != NULL && *headers != NULL; headers++) {
        struct curl_slist *longer = libcurl.curl_slist_append(*list, *headers);
        if (longer == NULL) {
            return false;
        }
        *list = longer;
    }
    return true;
}

static void describe(CURL *handle, const web_request *request, download *kept)
{
    libcurl.curl_easy_setopt(handle, CURLOPT_URL, request->url);
    libcurl.curl_easy_setopt(handle, CURLOPT_USERAGENT, "runproof/" RP_VERSION);
    libcurl.curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    libcurl.curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, request->timeout_ms);
    libcurl.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_body);
    libcurl.curl_easy_setopt(handle, CURLOPT_WRITEDATA, kept);
    libcurl.curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->body.data != NULL) {
        libcurl.curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE, (long)request->body.size);
        libcurl.curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body.data);
    }
    if (request->keep_going != NULL) {
        libcurl.curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, ask_to_go_on);
        libcurl.curl_easy_setopt(handle, CURLOPT_XFERINFODATA, request);
        libcurl.curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    }
}

bool web_client_send(web_client *client, const web_request *request, web_answer *answer,
                     reason *why)
{
    struct curl_slist *headers = NULL;
    download kept = {&answer->body,
                     request->answer_limit > 0 ? request->answer_limit : WEB_ANSWER_LIMIT};
    curl_off_t retry_after = 0;
    CURLcode outcome = CURLE_OUT_OF_MEMORY;

    libcurl.curl_easy_reset(client);
    if (list_headers(request->headers, &headers)) {
        describe(client, request, &kept);
        libcurl.curl_easy_setopt(client, CURLOPT_HTTPHEADER, headers);
        outcome = libcurl.curl_easy_perform(client);
    }
    libcurl.curl_slist_free_all(headers);
    if (outcome != CURLE_OK) {
        return refuse(why, REASON_BUSY, "%s", libcurl.curl_easy_strerror(outcome));
    }
    libcurl.curl_easy_getinfo(client, CURLINFO_RESPONSE_CODE, &answer->status);
    libcurl.curl_easy_getinfo(client, CURLINFO_RETRY_AFTER, &retry_after);
    answer->retry_after_seconds = retry_after;
    return !answer->body.failed || refuse_out_of_memory(why);
}

void web_client_append_escaped(web_client *client, buffer *url, const char *text)
{
    char *escaped = libcurl.curl_easy_escape(client, text, 0);

    url->failed |= escaped == NULL;
    buffer_append_text(url, escaped != NULL ? escaped : "");
    libcurl.curl_free(escaped);
}
