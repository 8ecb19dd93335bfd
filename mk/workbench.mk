# Clients that are wrong on purpose, for the tests and the measurement of `runproof explain`.

VARIANTS += fused_host
FLAGS_fused_host := -O2 -ffp-contract=fast $(if $(filter x86_64,$(shell uname -m)),-mfma)

OTHER_BUILD := $(call objects,release,tests/bench/other_build.c)
FAULTY_CLIENTS := $(BUILD)/bench/other_rules $(BUILD)/bench/fused_client

$(BUILD)/bench/other_rules: $(OTHER_BUILD) $(call archive,release)
$(BUILD)/bench/fused_client: $(OTHER_BUILD) \
    $(call objects,fused_host,$(filter-out sim/client/%,$(SIM_SOURCES)) $(GAME_SOURCES)) \
    $(call archive,release)
$(FAULTY_CLIENTS):
	@mkdir -p $(@D)
	@$(CC) $(FLAGS_release) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

slow-faulty_clients: $(FAULTY_CLIENTS)

.PHONY: desyncs bench-edits

desyncs: ## Play faulty clients against explain and the service
	@scripts/need build test
	@$(MAKE) -j$(JOBS) e2e-programs $(FAULTY_CLIENTS)
	@$(MAKE) slow-faulty_clients

bench-edits: ## Measure how many seeded edits explain recovers; takes EDITS=1000 and OTHERS=200
	@scripts/need build test
	@$(MAKE) -j$(JOBS) $(BUILD)/runproof $(FAULTY_CLIENTS)
	@node tests/bench/edits.mjs $(or $(EDITS),1000) $(or $(OTHERS),200)

$(BUILD)/fuzz/client_snapshot/target: $(call objects,fuzz,server/tools/workbench/state_diff.c)
