/* Under NDEBUG, CCCL declares __assert_fail for both sides, which clang's own for the device forbids. */
#pragma GCC system_header

#ifdef NDEBUG
#define __assert_fail __assert_fail_of_cccl
#include_next <cuda/std/__cccl/assert.h>
#undef __assert_fail
extern "C" void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
    __attribute__((__noreturn__));
#else
#include_next <cuda/std/__cccl/assert.h>
#endif
