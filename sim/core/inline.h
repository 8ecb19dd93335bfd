/* For the few functions where the compiler's own choice costs several percent of a step. */
#ifndef RUNPROOF_CORE_INLINE_H
#define RUNPROOF_CORE_INLINE_H

#if defined(__GNUC__)
#define RP__ALWAYS_INLINE inline __attribute__((always_inline))
#define RP__NEVER_INLINE __attribute__((noinline))
#else
#define RP__ALWAYS_INLINE inline
#define RP__NEVER_INLINE
#endif

#endif
