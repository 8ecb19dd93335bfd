# Archives: the Doom example with the archive guide, and the fuzz target of bundles.

.PHONY: doom-test

doom-test: ## Test the Doom example on dsda-doom and Freedoom, and follow the archive guide
	@scripts/need build test doom
	@$(MAKE) slow-example_doom

$(BUILD)/fuzz/bundle/target: $(BUILD)/obj/fuzz/server/tools/archive/sealed_name.o

fuzz-bundle: $(BUILD)/fuzz/seeds/bundle

$(BUILD)/fuzz/seeds/bundle: tests/fuzz/make-bundle-seeds $(BUILD)/fuzz/seeds
	@scripts/need test
	@$< $@
