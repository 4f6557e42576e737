# The self-checking programs, built for the emulator in $(BUILD)/emu and for a GPU in $(BUILD)/gpu.
# Each is named after its source. A C test is built as CUDA too, since the two are translated differently.
GPU_FLAGS ?= -arch=native
ADSMCC := $(abspath $(BUILD)/bin/adsmcc)

C_TESTS := $(notdir $(wildcard tests/programs/*.c))
CUDA_TESTS := $(filter-out device.cu,$(notdir $(wildcard tests/programs/*.cu)))
PROGRAMS := $(C_TESTS) $(addsuffix .as-cu,$(filter-out c_only.c,$(C_TESTS))) $(CUDA_TESTS) copies.cu.per-thread \
            launch_forms.cu.per-thread launch_forms.cu.rdc driver_api.cu.per-thread \
            $(notdir $(wildcard samples/*.cu)) matrix_multiply
own_flags = $(shell sed -n 's|^// flags: ||p' $<)

DEVICE_LIBRARIES := -lcublas -lcublasLt -lcusparse -lcusolver -lcufft -lcurand -lnccl

# Built without adsmcc, so that the hooks see as little of it as of the real libraries.
$(BUILD)/emu/library_stand_ins.o: tests/library_stand_ins.cpp
	@mkdir -p $(@D)
	$(CXX) -isystem $(CUDA_FILES)/include -c $< -o $@

# $(1): the folder. $(2): what selects the target. $(3): what stands in for the device libraries.
define program_rules
$(BUILD)/$(1)/%: COMPILE_PROGRAM = $(ADSMCC) $(2) -O2 $$(own_flags)

$(BUILD)/$(1)/device.o: tests/programs/device.cu $(wildcard tests/programs/*.h tests/programs/*.def) $(PRODUCTS)
	@mkdir -p $$(@D)
	$$(COMPILE_PROGRAM) -c $$< -o $$@

$(BUILD)/$(1)/%.program: tests/programs/% $(BUILD)/$(1)/device.o
	$$(COMPILE_PROGRAM) $$^ -o $$@

$(BUILD)/$(1)/device_libraries.cu.program: tests/programs/device_libraries.cu $(BUILD)/$(1)/device.o $(3)
	$$(COMPILE_PROGRAM) $$^ $(if $(3),,$(DEVICE_LIBRARIES)) -o $$@

$(BUILD)/$(1)/%.as-cu.program: tests/programs/% $(BUILD)/$(1)/device.o
	$$(COMPILE_PROGRAM) -x cu -c $$< -o $$@.o
	$$(COMPILE_PROGRAM) $$@.o $(BUILD)/$(1)/device.o -o $$@

$(BUILD)/$(1)/%.per-thread.program: tests/programs/% $(BUILD)/$(1)/device.o
	$$(COMPILE_PROGRAM) --default-stream per-thread $$^ -o $$@

$(BUILD)/$(1)/%.rdc.program: tests/programs/% $(BUILD)/$(1)/device.o
	$$(COMPILE_PROGRAM) -rdc=true $$^ -o $$@

$(BUILD)/$(1)/%.program: samples/% $(PRODUCTS)
	@mkdir -p $$(@D)
	$$(COMPILE_PROGRAM) $$< -o $$@

$(BUILD)/$(1)/matrix_multiply.program: $(wildcard $(addprefix samples/matrix_multiply/,Makefile *.c *.cu *.h)) $(PRODUCTS)
	rm -rf $$@.folder && mkdir -p $$@.folder && cp $$(filter samples/%,$$^) $$@.folder
	$$(MAKE) -C $$@.folder NVCC='$(ADSMCC) $(2)'
	cp $$@.folder/matrix_multiply $$@

.PHONY: programs-$(1)
programs-$(1): $(patsubst %,$(BUILD)/$(1)/%.program,$(PROGRAMS))
endef
$(eval $(call program_rules,emu,-deviceemu,$(BUILD)/emu/library_stand_ins.o))
$(eval $(call program_rules,gpu,$(GPU_FLAGS)))
