# An ordinary nvcc Makefile. Build it with: make NVCC=adsmcc
NVCC ?= nvcc
NVCCFLAGS ?= -O2

matrix_multiply: main.o multiply.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@

%.o: %.c multiply.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

%.o: %.cu multiply.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

.PHONY: clean
clean:
	rm -f matrix_multiply *.o
