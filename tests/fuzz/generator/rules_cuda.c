// Launches, and the kernels that they run. grammar.h explains the notation.
//
// A kernel with a generated body runs as one thread, so that its pointers may alias with no race. What it
// reads goes into *tally, which is part of the checksum.
#include "grammar.h"

static const struct rule launches[] = {
    {"launch", 2, 0, "add_to<<<$1..2, $1..8>>>($pointer, WINDOW, $value); adsmSync();"},
    {"launch", 1, 0,
     "add_to<<<1, noted($value) % 4 + 1>>>($array + $edge, 2 * WINDOW, $1..99); cudaDeviceSynchronize();"},
    {"statement", 2, 0,
     "{ cell *@p = $pointer; @p[$index] = $value; see(*tally); add_up<<<1, 1>>>(@p, tally); adsmSync(); see(*tally); }"},
    {"statement", 2, 0,
     "{ cell *@p = $pointer, *@q = $pointer; @p[$index] = $value; add_to<<<1, 4>>>(@p, WINDOW, 3); "
     "add_up<<<1, 1>>>(@q, tally); add_to<<<1, 4>>>(@q, 8, 5); adsmSync(); see(@q[$index]); }"},
    // The host may read while a kernel that only reads is still queued.
    {"statement", 1, 0,
     "{ cell *@p = $pointer; @p[$index] = $value; add_up<<<1, 1>>>(@p, tally); see(@p[$index]); adsmSync(); }"},
    {"statement", 1, 0,
     "{ cell *@p = $pointer; for (int @i = 0; add_to<<<1, 2>>>(@p, WINDOW, 7), adsmSync(), @i < 2; @i++) @p[@i] ^= $value; }"},
    {"statement", 1, 0,
     "{ cell *@p = $pointer; if ($condition) add_to<<<1, 2>>>(@p, WINDOW, @p[$index]); else add_up<<<1, 1>>>(@p, tally); adsmSync(); see(@p[$index]); }"},
    {"statement", 1, 0,
     "{ cell *@p = $pointer; add_to<<<1, 2>>>(@p, WINDOW, @p[$0..15]++); adsmSync(); see(@p[$index]); }"},
    {0},
};
const struct group launches_group = {"launches", HOST | CXX, launches};

// The host writes before each kernel and reads after it, so that a wrong summary shows either way.
static const struct rule kernels[] = {
    {"statement", 8, HOST,
     "{ cell *@p = $pointer, *@q = $pointer; @p=input @q=output @p[$index] = $value; @q[$index] += 1; "
     "$kernel see(digest_cells(@p, WINDOW) ^ digest_cells(@q, WINDOW)); }"},
    {"kernel", 4, CXX, "@K<<<1, 1>>>($^input, $^output, tally); adsmSync();",
     "static __global__ void @K(cell *@p, cell *@q, cell *@t) { $device cell sum = 0; @p=pointer @q=pointer $work *@t += sum; }"},
    {"kernel", 3, CXX, "@K<<<1, 1>>>($node, $^output, tally); adsmSync();",
     "static __global__ void @K(Node *@n, cell *@q, cell *@t) { $device cell sum = 0; @n=node @q=pointer $work *@t += sum; }"},
    {"kernel", 2, CXX, "@K<<<1, 1>>>(@S{$^input, {$^output}, tally}); adsmSync();",
     "struct @S { cell *in, *out[1], *tally; }; static __global__ void @K(@S @s) { $device "
     "cell sum = 0, *@p = @s.in, *@q = @s.out[0]; @p=pointer @q=pointer $work *@s.tally += sum; }"},
    {"kernel", 1, CXX, "@K<<<1, 1>>>($^input, $^output); adsmSync();",
     "static __global__ void @K(const cell *@c, const cell *@d) { $device cell *@q = const_cast<cell *>(@d); @q=pointer $place += @c[$index]; }"},
    {"kernel", 2, CXX,
     "@K<<<1, 1>>>($^input, View{$^output}); @K<<<1, 1>>>(View{$^output}, $^input); adsmSync();",
     "template <class A, class B> __global__ void @K(A @a, B @b) { for (int @i = 0; @i < WINDOW; @i++) @b[@i] += @a[15 - @i] * $1..9; }"},
    {"kernel", 2, CXX, "@F($^input, $^output, tally);",
     "static void @F(cell *@p, cell *@q, cell *@t) { call<<<1, 1>>>([=] __device__() { $device cell sum = 0; @p=pointer @q=pointer "
     "$work *@t += sum; }); adsmSync(); }"},
    // The oracle has no device side, so there the argument tells the two apart.
    {"kernel", 2, CXX,
     "see(@F($^input, $^output, false)); @K<<<1, 1>>>($^input, $^output, tally); adsmSync();",
     "static BOTH cell @F(cell *@p, cell *@q, bool @d) { $device cell sum = 0; @p=pointer @q=pointer \n"
     "#if defined(__CUDA_ARCH__) || defined(ORACLE)\nif (@d) { $work }\n#endif\n"
     "#ifndef __CUDA_ARCH__\nif (!@d) { $plain }\n#endif\nreturn sum; } "
     "static __global__ void @K(cell *@p, cell *@q, cell *@t) { *@t += @F(@p, @q, true); }"},
    {"kernel", 4, ONLY_C, "@F($^input, $^output);", "void @F(cell *, cell *);",
     "static __global__ void @K(cell *@p, cell *@q, cell *@t) { $device cell sum = 0; @p=pointer @q=pointer $work *@t += sum; } "
     "extern \"C\" void @F(cell *@p, cell *@q) { @K<<<1, 1>>>(@p, @q, tally); adsmSync(); }"},
    {"kernel", 3, ONLY_C, "@F($node, $^output);", "void @F(Node *, cell *);",
     "static __global__ void @K(Node *@n, cell *@q, cell *@t) { $device cell sum = 0; @n=node @q=pointer $work *@t += sum; } "
     "extern \"C\" void @F(Node *@n, cell *@q) { @K<<<1, 1>>>(@n, @q, tally); adsmSync(); }"},
    {"work", 2, 0, "$plain $plain"},
    {"work", 2, 0, "$statement $plain"},
    {"work", 1, 0, "sum += digest_cells($pointer, WINDOW); $plain"},
    {0},
};
const struct group kernels_group = {"kernels", 0, kernels};
