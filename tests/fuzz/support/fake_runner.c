#include "tests/fuzz/support/fake_runner.h"

#include "server/verify/process.h"
#include "tests/fuzz/support/target.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

int start_fake_process(const runner_spec *spec, process *child) __asm__("__wrap_process_start");

int start_fake_process(const runner_spec *spec, process *child)
{
    (void)spec;
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends) == 0);
    bytes answer = fake_runner_next_answer();
    size_t half = answer.size / 2;
    bytes messages[] = {bytes_of("{\"protocol\":1}\n"),
                        {answer.data, half},
                        {answer.data + half, answer.size - half}};
    for (size_t index = 0; index < sizeof messages / sizeof *messages; index++) {
        send(ends[1], messages[index].data, messages[index].size, 0);
    }
    close(ends[1]);
    *child = (process){-1, open("/dev/null", O_WRONLY), ends[0], -1, {-1, -1}};
    return 0;
}
