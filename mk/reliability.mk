# The checks of docs/reference/reliability.md that spoil demos, try the limits and fail allocations.

$(BUILD)/tests/failing_malloc.so: tests/server/verify/failing_malloc.c
	@mkdir -p $(@D)
	@$(CC) $(EXACT) $(WARNINGS) $(WERROR) -O2 -D_GNU_SOURCE -shared -fPIC $< -o $@

slow-allocation: $(BUILD)/tests/failing_malloc.so

.PHONY: reliability-test reliability-full

reliability-test: ## Cut and flip each byte of a demo, try each limit, and fail each allocation
	@scripts/need build test reliability
	@$(MAKE) -j$(JOBS) --output-sync=target slow-damage slow-limits slow-allocation

reliability-full: ## Run reliability-test with every bit flipped and 64 expanding uploads at once
	@RELIABILITY=full $(MAKE) reliability-test
