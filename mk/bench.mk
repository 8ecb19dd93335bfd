# The benchmark, which docs/reference/performance.md describes. Only it needs Bullet and dsda-doom.

BENCH_PROGRAMS := $(addprefix $(BUILD)/bench/,measure replay crowd)

$(BENCH_PROGRAMS): $(BUILD)/bench/%: $(BUILD)/obj/release/tests/bench/%.o $(call archive,release)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS_release) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/bench/bullet: tests/bench/bullet.cpp tests/bench/work.h
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CXX) -O2 $(SIM_INCLUDES) -I. $< $$(pkg-config --cflags --libs bullet) -o $@

.PHONY: bench

bench: ## Measure beside Bullet and dsda-doom; takes ROWS="room crowd", ROUNDS=7 and SAVE=1
	@scripts/need build test bench doom
	@$(MAKE) -j$(JOBS) $(BUILD)/runproof $(BENCH_PROGRAMS) $(BUILD)/bench/bullet
	@node tests/bench/main.mjs $(if $(ROUNDS),--rounds $(ROUNDS)) $(if $(SAVE),--save) $(ROWS)
