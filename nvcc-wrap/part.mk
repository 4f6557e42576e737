ADSMCC_OBJECTS := $(call objects,nvcc-wrap/*.c translator/*.c translator/*/*.c)
ADSMCC_DEFINES := -DVERSION='"$(VERSION)"' \
                          -DCLANG_RESOURCES='"$(lastword $(wildcard $(LLVM)/lib/clang/[0-9][0-9]))"'
PRODUCTS += $(BUILD)/bin/adsmcc $(BUILD)/libexec/adsm/overlay.so $(BUILD)/include/adsm/as_nvcc.h

$(ADSMCC_OBJECTS): PART_FLAGS := $(ADSMCC_DEFINES)

$(BUILD)/bin/adsmcc: $(ADSMCC_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -L$(LLVM)/lib -Wl,-rpath,$(LLVM)/lib -lclang -lelf -o $@

# Without CFLAGS: a sanitizer's runtime cannot be preloaded into the compilers.
$(BUILD)/libexec/adsm/overlay.so: nvcc-wrap/overlay/preload.c nvcc-wrap/overlay/names.h
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -fPIC -shared $< -ldl -o $@

$(BUILD)/include/adsm/as_nvcc.h: translator/front/as_nvcc.h
	@mkdir -p $(@D)
	cp $< $@
