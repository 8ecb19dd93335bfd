/* The label of the platform that is being compiled for, as a demo gives it. */
#ifndef PROTO_BASE_PLATFORM_H
#define PROTO_BASE_PLATFORM_H

#if defined(_WIN32)
#define PLATFORM_SYSTEM "windows"
#elif defined(__APPLE__)
#define PLATFORM_SYSTEM "apple"
#elif defined(__ANDROID__)
#define PLATFORM_SYSTEM "android"
#elif defined(__linux__)
#define PLATFORM_SYSTEM "linux"
#elif defined(__wasm__)
#define PLATFORM_SYSTEM "web"
#else
#define PLATFORM_SYSTEM "other"
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define PLATFORM_PROCESSOR "x86_64"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PLATFORM_PROCESSOR "aarch64"
#elif defined(__i386__) || defined(_M_IX86)
#define PLATFORM_PROCESSOR "i686"
#elif defined(__wasm32__)
#define PLATFORM_PROCESSOR "wasm32"
#else
#define PLATFORM_PROCESSOR "other"
#endif

#define PLATFORM_LABEL PLATFORM_SYSTEM "-" PLATFORM_PROCESSOR

#endif
