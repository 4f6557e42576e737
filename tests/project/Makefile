NVCC ?= nvcc

program: main.o kernels.o libsum.a
	$(NVCC) $^ -o $@

libsum.a: sum.o
	$(AR) rcs $@ $^

%.o: %.cu
	$(NVCC) -c $< -o $@
