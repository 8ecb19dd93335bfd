/* Preloaded, this fails one allocation of a program, those of its libraries included. The file that
 * FAILING_MALLOC names holds a 64-bit counter, which all processes share and a test may set at any
 * time: the allocation that counts it down to 0 fails. For glibc. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");

static _Atomic int64_t *allocations_left;

__attribute__((constructor)) static void map_counter(void)
{
    const char *path = getenv("FAILING_MALLOC");
    int file = path != NULL ? open(path, O_RDWR) : -1;
    void *counter = mmap(NULL, sizeof(int64_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (counter == MAP_FAILED) {
        abort();
    }
    close(file);
    allocations_left = counter;
}

/* libseccomp 2.5 crashes or spins when an allocation fails, and each spin would last until the
 * runner's time to start is up. */
static bool is_spared(const void *caller)
{
    Dl_info place;
    return dladdr(caller, &place) != 0 && strstr(place.dli_fname, "libseccomp") != NULL;
}

static bool fails(const void *caller)
{
    if (allocations_left == NULL || is_spared(caller) || --*allocations_left != 0) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : real_realloc(ptr, size);
}
