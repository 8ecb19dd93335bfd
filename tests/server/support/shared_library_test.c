/* Loading a shared library on demand. */
#include "server/support/shared_library.h"

#include <setjmp.h>
#include <string.h>
#include <zlib.h>

#include <cmocka.h>

#define LIBZ_FUNCTIONS(X) X(adler32) X(crc32)

static struct {
    LIBZ_FUNCTIONS(SHARED_FUNCTION)
} libz;

static void each_pointer_calls_the_function_of_its_name(void **state)
{
    (void)state;
    shared_library library = {"libz.so.1", "zlib1g", LIBZ_FUNCTIONS(SHARED_NAME), &libz};
    reason why;
    assert_true(shared_library_load(&library, &why));
    assert_int_equal(libz.crc32(0, (const Bytef *)"123456789", 9), 0xcbf43926);
    assert_int_equal(libz.adler32(1, (const Bytef *)"a", 1), 0x00620062);
}

static void a_missing_file_or_function_is_named_with_the_package(void **state)
{
    (void)state;
    reason why;
    assert_false(shared_library_load(&(shared_library){"libabsent.so.1", "absent1", ""}, &why));
    assert_non_null(strstr(why.message, "libabsent.so.1"));
    assert_non_null(strstr(why.message, "install the package absent1"));
    shared_library older = {"libz.so.1", "zlib1g", SHARED_NAME(crc33), &libz};
    assert_false(shared_library_load(&older, &why));
    assert_non_null(strstr(why.message, "crc33"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pointer_calls_the_function_of_its_name),
        cmocka_unit_test(a_missing_file_or_function_is_named_with_the_package)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
