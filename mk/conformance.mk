# The same bits on every platform: the simulation built by each compiler that a client may use, and
# the check of what it takes from the C library.

PLATFORMS := unoptimised native clang aarch64 i686 wasm32 windows
VARIANTS += $(PLATFORMS) fused

CONFORMANCE := $(BUILD)/conformance
PURE_SOURCES := $(SIM_SOURCES) $(GAME_SOURCES)
REPLAY_MAIN := tests/conformance/replay.c
# A cross compiler must see xxhash.h and none of the host's other headers.
CROSS_FLAGS := -O2 -isystem $(CONFORMANCE)/include
$(foreach variant,$(PLATFORMS) fused,$(call objects,$(variant),$(REPLAY_MAIN))): LIBRARY_CFLAGS :=

CC_unoptimised := gcc
FLAGS_unoptimised := -O0
CC_native := gcc
FLAGS_native := -O3 -march=native
CC_clang := clang
FLAGS_clang := -O2
CC_aarch64 := aarch64-linux-gnu-gcc
FLAGS_aarch64 := $(CROSS_FLAGS) -static
CC_i686 := i686-linux-gnu-gcc
FLAGS_i686 := $(CROSS_FLAGS) -static -msse2 -mfpmath=sse
CC_wasm32 := clang --target=wasm32-wasi
FLAGS_wasm32 := $(CROSS_FLAGS)
CC_windows := x86_64-w64-mingw32-gcc
FLAGS_windows := $(CROSS_FLAGS)
# Wrong on purpose, for the self-test to catch. Every aarch64 has fused multiply-add.
CC_fused := $(CC_aarch64)
FLAGS_fused := $(FLAGS_aarch64) -ffp-contract=fast

$(CONFORMANCE)/include/xxhash.h:
	@mkdir -p $(@D)
	@cp $(shell pkg-config --variable=includedir libxxhash)/xxhash.h $@

# $(call replay_program,NAME,VARIANT,SOURCES) takes those sources from the fused variant.
define replay_program
OBJECTS_$1 := $(call objects,$2,$(filter-out $3,$(REPLAY_MAIN) $(PURE_SOURCES))) $(call objects,fused,$3)
REPLAY_PROGRAMS += $(CONFORMANCE)/$1

$$(OBJECTS_$1): | $(CONFORMANCE)/include/xxhash.h
$(CONFORMANCE)/$1: $$(OBJECTS_$1)
	@$$(CC_$2) $$(FLAGS_$2) $$^ -lm -o $$@
endef
$(foreach name,$(filter-out windows,$(PLATFORMS)),$(eval $(call replay_program,$(name),$(name))))
$(eval $(call replay_program,windows.exe,windows))
$(eval $(call replay_program,fused-game,aarch64,$(REPLAY_MAIN)))
$(eval $(call replay_program,fused-library,aarch64,sim/core/self_test.c sim/world/body.c))

$(BUILD)/obj/%/symbols.checked: scripts/check-symbols
	@scripts/check-symbols $(filter %.o,$^)
	@touch $@

# Every build checks its own objects. Unoptimised ones also show calls that the optimiser hides.
$(BUILD)/obj/release/symbols.checked: $(call objects,release,$(PURE_SOURCES))
$(BUILD)/obj/unoptimised/symbols.checked: $(call objects,unoptimised,$(PURE_SOURCES))
$(BUILD)/obj/release/runproof: | $(BUILD)/obj/release/symbols.checked

.PHONY: conformance

conformance: ## Replay the golden demos with seven compilers and platforms, and compare every digest
	@scripts/need build test conformance
	@$(MAKE) -j$(JOBS) $(BUILD)/runproof $(BUILD)/obj/unoptimised/symbols.checked $(REPLAY_PROGRAMS)
	@node --test --test-reporter=spec tests/conformance/conformance.slow.mjs
