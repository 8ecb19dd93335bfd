# libFuzzer under ASan and UBSan. tests/fuzz/NAME.c is a target. It starts from the files in
# tests/fuzz/seeds/NAME/ and those that tests/fuzz/make-seeds writes, and keeps what it learns, its
# log and any input that fails in build/fuzz/NAME/.

FUZZ_NAMES := $(sort $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 4
FUZZ_OPTIONS := -timeout=60 -entropic_scale_per_exec_time=1 -print_final_stats=1

VARIANTS += fuzz
CC_fuzz := clang
FLAGS_fuzz = $(FLAGS_asan) -fsanitize=fuzzer-no-link

# Instrumented code is slow to compile, so the parts of the server that no target reads are left out.
ARCHIVED_fuzz := $(SIM_SOURCES) $(PROTO_SOURCES) $(GAME_SOURCES) $(BUILD)/embedded.c \
    $(wildcard $(patsubst %,server/%/*.c,support catalog verify)) \
    $(addprefix server/http/,address.c reader.c target.c)

FAKE_RUNNER_TARGETS := $(BUILD)/fuzz/runner_reply/target $(BUILD)/fuzz/import/target
$(FAKE_RUNNER_TARGETS): $(call objects,fuzz,tests/fuzz/support/fake_runner.c)
$(FAKE_RUNNER_TARGETS): FUZZ_LDFLAGS := -Wl,--wrap=process_start

$(BUILD)/fuzz/%/target: $(call objects,fuzz,tests/fuzz/%.c tests/fuzz/support/mutate.c) \
                        $(call archive,fuzz)
	@mkdir -p $(@D)/corpus
	@$(CC_fuzz) $(FLAGS_asan) -fsanitize=fuzzer $^ $(FUZZ_LDFLAGS) $(LIBRARY_LIBS) -o $@

$(BUILD)/fuzz/seeds: tests/fuzz/make-seeds $(BUILD)/runproof $(wildcard tests/fuzz/seeds/level/*)
	@mkdir -p $(@D)
	@$< $(BUILD)/runproof $@ 2>$@.log || { cat $@.log; rm -rf $@; exit 1; }

.PHONY: fuzz

fuzz: ## Fuzz each parser for FUZZ_SECONDS; `make fuzz-NAME` fuzzes one
	@scripts/need build fuzz
	@$(MAKE) -j$(JOBS) --output-sync=target $(addprefix fuzz-,$(FUZZ_NAMES))

fuzz-%: $(BUILD)/fuzz/%/target $(BUILD)/fuzz/seeds
	@$< $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(<D)/ $(<D)/corpus \
	    $$(ls -d tests/fuzz/seeds/$* $(BUILD)/fuzz/seeds/$* 2>/dev/null) >$(<D)/log 2>&1 || \
	    { tail -n 60 $(<D)/log; exit 1; }
	@sed -n 's/^#\([0-9]*\).*DONE *cov: \([0-9]*\).*/fuzz $*: \1 runs, \2 edges/p' $(<D)/log
