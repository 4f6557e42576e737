cmake_minimum_required(VERSION 3.20)
project(three_languages LANGUAGES C CXX CUDA)

add_library(sum STATIC sum.c)
add_executable(program main.cpp kernels.cu)
target_link_libraries(program PRIVATE sum)
set_target_properties(program PROPERTIES CUDA_SEPARABLE_COMPILATION "${SEPARABLE}")
