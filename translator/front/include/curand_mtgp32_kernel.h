/* clang's CUDA support includes this header of cuRAND, which a toolkit may lack. */
