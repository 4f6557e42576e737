# Launches beside many objects, and memory over many allocations. GPU_FLAGS=-deviceemu runs it without a GPU.
.PHONY: bench-objects
bench-objects: tools
	@$(PARALLEL) $(BUILD)/bench/objects
	@$(BUILD)/bench/objects launches
	@$(BUILD)/bench/objects churn

$(BUILD)/bench/objects: tests/bench/objects.cu $(PRODUCTS)
	@mkdir -p $(@D)
	$(ADSMCC) -O2 $(GPU_FLAGS) $< -o $@

.PHONY: bench-compile
bench-compile: tools
	@$(PARALLEL) all
	@tests/bench/compile-time $(BUILD)
