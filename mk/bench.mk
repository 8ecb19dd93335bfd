# The benchmark, which docs/reference/performance.md describes. Only it needs Bullet.

BENCH_PROGRAMS := $(addprefix $(BUILD)/bench/,measure replay crowd)

$(BENCH_PROGRAMS): $(BUILD)/bench/%: $(BUILD)/obj/release/tests/bench/%.o $(call archive,release)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS_release) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/bench/bullet: tests/bench/bullet.cpp tests/bench/work.h
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CXX) -O2 $(SIM_INCLUDES) -I. $< $$(pkg-config --cflags --libs bullet) -o $@

# Release 1.0.0, with which rows take turns. Its own Makefile builds it, with the same CC and CFLAGS.
BASELINE_COMMIT := e14b3648ec81a0943eae2adad30c2287816c1ef8
BASELINE := $(BUILD)/bench/1.0.0

$(BASELINE)/build/runproof:
	@git cat-file -e $(BASELINE_COMMIT) 2>/dev/null || { \
	    echo "bench: release 1.0.0 is built from git, and this copy lacks its commit."; \
	    echo "In a shallow clone, run 'git fetch --unshallow'. In place of a tarball, use a clone."; \
	    exit 1; } >&2
	@mkdir -p $(BASELINE)
	@git archive $(BASELINE_COMMIT) | tar -x -C $(BASELINE)
	@$(MAKE) -C $(BASELINE) BUILD=build build/runproof

.PHONY: bench

bench: ## Measure beside 1.0.0, Bullet and dsda-doom; takes ROWS="room crowd", ROUNDS=7 and SAVE=1
	@scripts/need build test bench doom postgres
	@$(MAKE) -j$(JOBS) $(BUILD)/runproof $(BASELINE)/build/runproof $(BENCH_PROGRAMS) \
	    $(BUILD)/bench/bullet kit-c-bench-programs
	@node tests/bench/main.mjs $(if $(ROUNDS),--rounds $(ROUNDS)) $(if $(SAVE),--save) $(ROWS)
