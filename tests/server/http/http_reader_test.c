/* Bytes into requests, however the network cuts them up. */
#include "server/http/reader.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct outcome {
    http_head head;
    buffer body;
    int fault_status;
    bool ended;
    size_t used;
} outcome;

static void keep_body(void *data, bytes piece)
{
    buffer_append(data, piece.data, piece.size);
}

static outcome read_in_pieces(bytes text, size_t piece_size)
{
    outcome read = {0};
    http_reader reader;
    reader_event event = READER_MORE;

    reader_begin(&reader, &read.head, keep_body, &read.body);
    while (event == READER_HEAD || (event == READER_MORE && read.used < text.size)) {
        size_t left = text.size - read.used;
        bytes piece = {text.data + read.used, left < piece_size ? left : piece_size};
        event = reader_feed(&reader, &piece);
        read.used = (size_t)(piece.data - text.data);
    }
    read.ended = event == READER_END;
    read.fault_status = reader.fault_status;
    return read;
}

static void outcome_free(outcome *read)
{
    buffer_free(&read->head.text);
    buffer_free(&read->body);
}

static void assert_fault(bytes text, int status)
{
    const size_t sizes[] = {1, 2, 7, text.size};

    for (size_t index = 0; index < sizeof sizes / sizeof sizes[0]; index++) {
        outcome read = read_in_pieces(text, sizes[index]);
        if (read.fault_status != status || read.ended != (status == 0)) {
            fail_msg("%d, not %d, for %.80s", read.fault_status, status, text.data);
        }
        outcome_free(&read);
    }
}

static void a_request_reads_the_same_in_pieces_of_any_size(void **state)
{
    (void)state;
    static const char text[] = "POST /v1/verify?a=b HTTP/1.1\r\nHost: a\r\nEmpty:\r\nX-Twice: 1\r\n"
                               "x-twice:  two \t\r\nTransfer-Encoding: chunked\r\n\r\n"
                               "3;note=1\r\nabc\r\n2\r\nde\r\n0\r\nAuthorization: late\r\n\r\n"
                               "GET /next";

    for (size_t size = 1; size < sizeof text; size++) {
        outcome read = read_in_pieces(bytes_of(text), size);
        assert_true(read.ended && read.head.chunked && read.head.keep_alive);
        assert_string_equal(read.head.method, "POST");
        assert_string_equal(http_head_target(&read.head), "/v1/verify?a=b");
        assert_string_equal(http_head_find(&read.head, "empty"), "");
        assert_string_equal(http_head_find(&read.head, "X-TWICE"), "two");
        assert_null(http_head_find(&read.head, "authorization"));
        assert_string_equal(read.body.data, "abcde");
        assert_string_equal(text + read.used, "GET /next");
        outcome_free(&read);
    }
}

static void an_offer_to_upgrade_does_not_lose_the_body(void **state)
{
    (void)state;
    outcome read = read_in_pieces(bytes_of("POST / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\n"
                                           "Upgrade: h2c\r\nContent-Length: 2\r\n\r\n{}"),
                                  SIZE_MAX);
    assert_true(read.ended);
    assert_string_equal(read.body.data, "{}");
    outcome_free(&read);
}

static void what_a_proxy_might_read_differently_is_refused(void **state)
{
    (void)state;
    static const char *const requests[] = {
        "POST / HTTP/1.1\r\nHost: a\r\nA: b\r\n Content-Length: 5\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: a\r\nA:\r\n\tb\r\n\r\n",
        "GET / HTTP/1.1\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nhost: a\r\n\r\n",
        "GET / HTTP/1.0\r\nHost: a\r\nHost: b\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a b\r\n\r\n",
        "GET / HTTP/1.1\nHost: a\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nA: b\nC: d\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nA: b\r\n\n",
        "GET / HTTP/1.1\r\nHost: a\r\nA: b\rC: d\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nA: b\r\n\rX",
        "POST / HTTP/1.1\r\nHost: a\r\nContent-Length : 1\r\n\r\na",
        "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab",
        "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999999999999999999\r\n\r\n",
        ("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 5\r\nTransfer-Encoding: "
         "chunked\r\n\r\n0\r\n\r\n"),
        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: deflate, chunked\r\n\r\n0\r\n\r\n",
        ("POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: br\r\nTransfer-Encoding: "
         "chunked\r\n\r\n0\r\n\r\n"),
        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding:\r\nContent-Length: 1\r\n\r\na",
        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\naXX0\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\na\r\n0\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nA: b\r\n c\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\nGET",
    };

    for (size_t index = 0; index < sizeof requests / sizeof requests[0]; index++) {
        assert_fault(bytes_of(requests[index]), 400);
    }
    assert_fault(bytes_of("GET / HTTP/2.0\r\n\r\n"), 505);
}

static void chunks_from_an_old_client_end_its_connection(void **state)
{
    (void)state;
    outcome read = read_in_pieces(bytes_of("POST / HTTP/1.0\r\nConnection: keep-alive\r\n"
                                           "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"),
                                  SIZE_MAX);
    assert_true(read.ended);
    assert_false(read.head.keep_alive);
    outcome_free(&read);
}

static void a_head_may_fill_its_limit_and_no_more(void **state)
{
    (void)state;
    int padding = HTTP_HEAD_LIMIT - (int)strlen("GET  HTTP/1.1\r\nHost: a\r\nA: \r\n\r\n");

    for (int extra = 0; extra <= 1; extra++) {
        buffer text = {0};
        buffer_printf(&text, "GET / HTTP/1.1\r\nHost: a\r\nA: %0*d\r\n\r\n", padding + extra, 0);
        assert_fault(buffer_bytes(&text), extra == 0 ? 0 : 431);
        buffer_clear(&text);
        buffer_printf(&text, "GET /%0*d HTTP/1.0\r\n\r\n", HTTP_TARGET_LIMIT - 1 + extra, 0);
        assert_fault(buffer_bytes(&text), extra == 0 ? 0 : 431);
        buffer_free(&text);
    }
}

static void endless_trailers_are_refused(void **state)
{
    (void)state;
    buffer text = {0};

    buffer_printf(&text,
                  "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nA: %0*d",
                  HTTP_HEAD_LIMIT, 0);
    assert_fault(buffer_bytes(&text), 400);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_reads_the_same_in_pieces_of_any_size),
        cmocka_unit_test(an_offer_to_upgrade_does_not_lose_the_body),
        cmocka_unit_test(what_a_proxy_might_read_differently_is_refused),
        cmocka_unit_test(chunks_from_an_old_client_end_its_connection),
        cmocka_unit_test(a_head_may_fill_its_limit_and_no_more),
        cmocka_unit_test(endless_trailers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
