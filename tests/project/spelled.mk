# As the older samples have it: the toolkit and the host compilers are named by their paths.
NVCC := $(CUDA_PATH)/bin/nvcc -ccbin /usr/bin/g++

program: main.cpp kernels.cu sum.c
	$(NVCC) -c kernels.cu
	/usr/bin/gcc -c sum.c && /usr/bin/g++ -c main.cpp
	/usr/bin/g++ main.o kernels.o sum.o -L$(CUDA_PATH)/lib64 -lcudart -o $@
