# The benchmark of the recorder's history, which docs/core/client.md quotes.

$(BUILD)/bench/history: $(BUILD)/obj/release/tests/bench/history.o $(call archive,release)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS_release) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

.PHONY: bench-history

bench-history: ## Measure what the recorder's history costs a step
	@scripts/need build
	@$(MAKE) -j$(JOBS) $(BUILD)/bench/history
	@$(BUILD)/bench/history
