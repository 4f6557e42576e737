# build/ is laid out like an installation, so the programs find their parts in the same way in both.
#
#   make demo      build, show a sample's translation, and run it
#   make test      the Bats suites and the C unit tests, emulated
#   make test-gpu  the same programs on a GPU
#   make bench     time one pointer against hand-written copies, on a GPU
#   make fuzz      check generated programs against plain C and C++; see docs/testing.md
#   make install, uninstall, dist, deb
#   make lint, format, clean
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
LLVM ?= /usr/lib/llvm-22
CUDA := $(firstword $(patsubst %/bin/nvcc,%,$(realpath $(CUDA_HOME:%=%/bin/nvcc) $(shell command -v nvcc) \
                                                       /usr/local/cuda/bin/nvcc)))
# conda keeps the toolkit's headers and libraries in a folder of their own.
CUDA_FILES := $(if $(wildcard $(CUDA)/include/cuda.h),$(CUDA),$(CUDA)/targets/$(shell uname -m)-linux)
export PATH := $(CUDA:%=%/bin:)$(PATH)
export ADSMCC_CACHE ?= $(abspath $(BUILD))/cache

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
            -Wwrite-strings -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -Iruntime/include -isystem $(CUDA_FILES)/include -isystem $(LLVM)/include
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(PART_FLAGS) $(CFLAGS) -MMD -MP

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
needs = @LLVM='$(LLVM)' CC='$(CC)' .ci/packages $(1)
# The targets that people type use every core, unless they chose a number.
PARALLEL = $(MAKE) --no-print-directory -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all tools demo test test-gpu clean
.DELETE_ON_ERROR:
all:

# Each part adds what it builds to PRODUCTS.
include runtime/part.mk runtime/gmac/part.mk runtime/emu/part.mk translator/port/part.mk nvcc-wrap/part.mk
include nvcc-wrap/convert/part.mk nvcc-wrap/package/part.mk
include tests/programs.mk tests/unit/part.mk tests/fuzz/part.mk tests/proof/part.mk tests/bench/part.mk .ci/lint.mk

all: $(PRODUCTS)

tools:
	$(if $(CUDA),,$(error nvcc was not found; put the CUDA toolkit's bin folder on PATH, or set CUDA_HOME))
	$(call needs,build)
	@nvcc-wrap/package/check-versions '$(CUDA)' '$(LLVM)'

$(BUILD)/obj/%.o: %.c | tools
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

demo: tools
	@$(PARALLEL) all
	@samples/demo $(BUILD)

test: tools
	$(call needs,test)
	$(call needs,csmith)
	@$(PARALLEL) all programs-emu unit-tests generator
	BUILD='$(abspath $(BUILD))' bats --jobs $(shell nproc) $(if $(filter-out 1,$(shell nproc)),--no-parallelize-within-files) $(BATS_FLAGS) tests

test-gpu: tools
	@$(PARALLEL) programs-gpu
	tests/run-programs $(BUILD)/gpu

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
