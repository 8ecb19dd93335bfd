/* runproof's kit for C and C++; runproof_kit.h is its manual. The build joins this file from the
 * project's sources, so replace it as a whole rather than editing it. Compile it as C11. */
#ifndef KITS_C_PRELUDE_H
#define KITS_C_PRELUDE_H

#if defined(__cplusplus) || __STDC_VERSION__ < 201112L
#error "Compile runproof_kit.c as C11 or later (cc -c, or cl /std:c11), also in a C++ project."
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#if defined(_WIN32)
#undef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS 1
#undef __USE_MINGW_ANSI_STDIO
#define __USE_MINGW_ANSI_STDIO 1
#elif !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#ifndef __GNUC__
#define __attribute__(ignored)
#else
/* The kit takes whole files of the project, and does not call all their functions. */
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#ifdef _WIN32
/* MinGW checks formats against an older printf than the one that is chosen above. */
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-extra-args"
#endif
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

/* The headers of vector instructions would declare the allocator again, after its redirection. */
#define JSON_PLAIN_SKIP 1

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kit needs a little-endian processor."
#endif

#endif
