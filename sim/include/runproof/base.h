/* What all the headers share: the mark of an exported name, and freeing what the library gives. */
#ifndef RUNPROOF_BASE_H
#define RUNPROOF_BASE_H

/* Define RP_BUILDING_SHARED while compiling runproof itself as a shared library. A program that
 * uses the library defines nothing. A build may also give RP_API a definition of its own. */
#ifndef RP_API
#if !defined(RP_BUILDING_SHARED)
#define RP_API
#elif defined(_WIN32)
#define RP_API __declspec(dllexport)
#else
#define RP_API __attribute__((visibility("default")))
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Frees text that the library returned, such as a demo's JSON. `memory` may be NULL. free() does
 * the same only where the caller shares the library's C runtime. */
RP_API void rp_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
