# Two more builds of the runtime, each in an installation of its own: one under ThreadSanitizer, and one whose
# allocations can fail. tests/proof_*.bats use them.
PROOF := $(BUILD)/proof
RUNTIME_LIBRARIES = $(patsubst $(BUILD)/%,%,$(filter $(BUILD)/lib/libadsm.%,$(PRODUCTS)))

$(PROOF)/tsan/%: VARIANT_FLAGS := -O1 -g -fsanitize=thread -Wno-tsan
$(PROOF)/scarce/%: VARIANT_FLAGS := -O1 -g -include tests/proof/scarcity.h
$(PROOF)/scarce/ready: tests/proof/scarcity.h

$(PROOF)/tsan/ready $(PROOF)/scarce/ready: $(PRODUCTS)
	@mkdir -p $(@D)
	cp -a $(addprefix $(BUILD)/,bin include lib libexec share) $(@D)
	rm $(addprefix $(@D)/,$(RUNTIME_LIBRARIES))
	$(MAKE) BUILD='$(@D)' CFLAGS='$(VARIANT_FLAGS)' $(addprefix $(@D)/,$(RUNTIME_LIBRARIES))
	touch $@

$(PROOF)/tsan/mixed: PROGRAM_FLAGS := -Xcompiler -fsanitize=thread
$(PROOF)/scarce/mixed: $(call objects,tests/proof/scarcity.c)
$(PROOF)/%/mixed: tests/proof/mixed.cu tests/proof/buffer.h $(call objects,tests/proof/untranslated.c) $(PROOF)/%/ready
	$(@D)/bin/adsmcc -deviceemu -O1 -g -w -DWITHOUT_graphs -DWITHOUT_callbacks $(PROGRAM_FLAGS) $(filter %.cu %.o,$^) -o $@

.PHONY: proof-programs
proof-programs: $(PROOF)/tsan/mixed $(PROOF)/scarce/mixed $(call objects,tests/proof/*.c)
programs-emu: proof-programs
