# Archives: their checks at scale, the Doom example with the guide, and the fuzz target of bundles.

.PHONY: archive-test bench-archive doom-test

archive-test: ## Verify 10,000 demos against 1,000, and a catalog of 5,000 levels
	@scripts/need build test archive
	@$(MAKE) slow-archive

bench-archive: ## Run archive-test with 100,000 demos against 10,000
	@ARCHIVE_DEMOS=100000 $(MAKE) archive-test

doom-test: ## Test the Doom example on dsda-doom and Freedoom, and follow the archive guide
	@scripts/need build test doom
	@$(MAKE) slow-example_doom

$(BUILD)/fuzz/bundle/target: $(BUILD)/obj/fuzz/server/tools/archive/sealed_name.o

fuzz-bundle: $(BUILD)/fuzz/seeds/bundle

$(BUILD)/fuzz/seeds/bundle: tests/fuzz/make-bundle-seeds $(BUILD)/fuzz/seeds
	@scripts/need test
	@$< $@
