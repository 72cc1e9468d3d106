// LUFAC_UNROLL stands before a loop of at most 16 rounds, known at compile time, that must be unrolled so
// that its arrays can live in registers.
#pragma once

#if defined(LUFAC_NO_UNROLL)  // the sanitizers take minutes to instrument the unrolled code
#define LUFAC_UNROLL
#elif defined(__clang__)
#define LUFAC_UNROLL _Pragma("unroll")
#else
#define LUFAC_UNROLL _Pragma("GCC unroll 16")
#endif
