RUNTIME_OBJECTS := $(call objects,runtime/*.c)
HOOK_OBJECTS := $(call objects,runtime/hooks/*.c) \
                $(patsubst %.o,%_per_thread.o,$(call objects,runtime/hooks/*_streamed.c))
RUNTIME_HEADERS := $(patsubst runtime/%,$(BUILD)/%,$(wildcard runtime/include/*.h runtime/include/adsm/*.h))
PRODUCTS += $(BUILD)/lib/libadsm.a $(RUNTIME_HEADERS) $(BUILD)/include/adsm/hooks.h

$(RUNTIME_OBJECTS) $(HOOK_OBJECTS): PART_FLAGS := -fPIC -fvisibility=hidden -DADSM_BUILDING_RUNTIME

$(BUILD)/obj/%_per_thread.o: %.c | tools
	@mkdir -p $(@D)
	$(COMPILE) -DCUDA_API_PER_THREAD_DEFAULT_STREAM -c $< -o $@

# One object, so that the internal names can be made local and never meet the program's.
$(BUILD)/obj/adsm.o: $(RUNTIME_OBJECTS)
	$(LD) -r $^ -o $@
	objcopy --localize-hidden $@

$(BUILD)/obj/adsm-hooks.o: $(HOOK_OBJECTS)
	$(LD) -r $^ -o $@

$(BUILD)/lib/libadsm.a: $(BUILD)/obj/adsm-hooks.o $(BUILD)/obj/adsm.o
	@mkdir -p $(@D)
	$(AR) rcsD $@ $^

$(RUNTIME_HEADERS): $(BUILD)/%: runtime/%
	@mkdir -p $(@D)
	cp $< $@

# nvcc's own front end (__CUDACC__) must not see the renames; the host compiler behind it must.
$(BUILD)/include/adsm/hooks.h: $(BUILD)/obj/adsm-hooks.o
	@mkdir -p $(@D)
	{ echo '/* Generated: sends CUDA calls to the hooks of libadsm. */'; \
	  echo '#if !defined(__CUDACC__) && !defined(__ASSEMBLER__)'; \
	  nm -g --defined-only $< | sed -n 's/.* T adsmHook_\(.*\)/#pragma redefine_extname \1 adsmHook_\1/p'; \
	  echo '#endif'; } >$@
