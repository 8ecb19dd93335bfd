/* Any lines as a runner's answers while a native replay is verified: to `import`, to `level`, and
 * to `replay`. The verdict must be sound JSON. The game is tests/fuzz/support/game. */
#include "proto/json/scan.h"
#include "server/support/log.h"
#include "server/verify/verifier.h"
#include "tests/fuzz/support/fake_runner.h"
#include "tests/fuzz/support/target.h"

#include <string.h>

enum {
    DEEPEST = 1000
};

static bytes unread;

bytes fake_runner_next_answer(void)
{
    const char *end = memchr(unread.data, '\n', unread.size);
    bytes line = {unread.data, end != NULL ? (size_t)(end + 1 - unread.data) : unread.size};
    unread = (bytes){unread.data + line.size, unread.size - line.size};
    return line;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    log_configure(LOG_ERROR, false);
    unread = (bytes){(const char *)data, size};
    verifier_settings settings = verifier_default_settings();
    settings.folders[0] = "tests/fuzz/support/game";
    settings.no_builtin = true;
    verdict outcome = {0};
    verifier *checker = verifier_open(&settings, &outcome.reason);
    require(checker != NULL);
    verify_demo(checker, bytes_of("native"), &(verify_options){.file = "a.replay"}, &outcome);
    verifier_close(checker);

    buffer json = {0};
    bytes root;
    verdict_write(&json, NULL, &outcome);
    require(json_scan(buffer_bytes(&json), DEEPEST, &root, &outcome.reason));
    buffer_free(&json);
    verdict_free(&outcome);
    return 0;
}
