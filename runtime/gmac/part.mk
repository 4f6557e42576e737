# GMAC's interface. Its objects are members of libadsm.a, which only a program that calls them takes.
GMAC_OBJECTS := $(call objects,runtime/gmac/*.c)
GMAC_HEADERS := $(patsubst runtime/gmac/%,$(BUILD)/%,$(shell find runtime/gmac/include -type f))
PRODUCTS += $(GMAC_HEADERS)

$(GMAC_OBJECTS): private PART_FLAGS := -fPIC -include $(BUILD)/include/adsm/hooks.h
$(GMAC_OBJECTS): $(BUILD)/include/adsm/hooks.h $(BUILD)/include/adsm/known.h

# One object, whose name cannot be that of another member.
$(BUILD)/obj/adsm-gmac.o: $(GMAC_OBJECTS)
	$(LD) -r $^ -o $@

$(BUILD)/lib/libadsm.a: $(BUILD)/obj/adsm-gmac.o

$(GMAC_HEADERS): $(BUILD)/%: runtime/gmac/%
	@mkdir -p $(@D)
	cp $< $@
