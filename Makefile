# build/ is laid out like an installation, so the programs find their parts in the same way in both.
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
NVCC ?= nvcc
CUDA_HOME ?= $(patsubst %/bin/nvcc,%,$(realpath $(shell command -v $(NVCC)) /usr/local/cuda/bin/nvcc))
CUDA := $(firstword $(CUDA_HOME))
LLVM ?= /usr/lib/llvm-22

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
            -Wwrite-strings -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -Iruntime/include -isystem $(CUDA)/include -isystem $(LLVM)/include

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(PART_FLAGS) $(CFLAGS) -MMD -MP

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

.PHONY: all clean
all:

# Each part adds what it builds to PRODUCTS.
include $(wildcard runtime/part.mk runtime/emu/part.mk nvcc-wrap/part.mk)

all: $(PRODUCTS)

include tests/programs.mk

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
