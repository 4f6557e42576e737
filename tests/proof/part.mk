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

MIXED_HEADERS := $(addprefix tests/proof/,buffer.h callbacks.h graphs.h)
$(PROOF)/tsan/mixed: PROGRAM_FLAGS := -Xcompiler -fsanitize=thread
$(PROOF)/scarce/mixed: $(call objects,tests/proof/scarcity.c)
$(PROOF)/%/mixed: tests/proof/mixed.cu $(MIXED_HEADERS) $(call objects,tests/proof/untranslated.c) $(PROOF)/%/ready
	$(@D)/bin/adsmcc -deviceemu -O1 -g -w $(PROGRAM_FLAGS) $(filter %.cu %.o,$^) -o $@

$(PROOF)/tsan/racy: tests/proof/racy.c $(PROOF)/tsan/ready
	$(CC) $(LANGUAGE) $(WARNINGS) $(VARIANT_FLAGS) -include $(@D)/include/adsm/hooks.h -c $< -o $@.o
	$(@D)/bin/adsmcc -deviceemu -Xcompiler -fsanitize=thread $@.o -o $@ 2>$@.log || { cat $@.log; false; }

.PHONY: proof-programs fuzz-races
proof-programs: $(addprefix $(PROOF)/,tsan/mixed tsan/racy scarce/mixed) $(call objects,tests/proof/careless_driver.c)
programs-emu: proof-programs

# The sanitizer cannot see how libgomp orders its threads.
fuzz-races: fuzz-tools
	@$(PARALLEL) $(PROOF)/tsan/ready
	@export TSAN_OPTIONS='suppressions=$(abspath tests/proof/tsan.supp) atexit_sleep_ms=0' \
	   EXTRA_FLAGS='-g -Xcompiler -fsanitize=thread' WITHOUT='openmp $(WITHOUT)' SETTINGS="$${SETTINGS:-ADSM_CHECK=0}"; \
	 ADSMCC='$(PROOF)/tsan/bin/adsmcc' BUILD='$(BUILD)' tests/fuzz/concurrent/run $(FIRST) $(or $(COUNT),500)
