# The C kit, which is kits/c/src/ and a part of proto/ joined into one file, and its tests.

KIT_C := $(BUILD)/kits/c
KIT_C_HEADER := kits/c/runproof_kit.h
# The allocator hook comes before redirect.h, and all that uses it after.
KIT_C_FIRST := $(addprefix kits/c/src/,prelude.h memory.c redirect.h)
KIT_C_PARTS := $(KIT_C_FIRST) \
    $(addprefix proto/base/,bytes.c utf8.c base64.c reason.c) \
    $(addprefix proto/json/,text.c keys.c scan.c skip.c read.c write.c number.c) \
    $(filter-out $(KIT_C_FIRST),$(sort $(wildcard kits/c/src/*.c)))
KIT_C_FILES := $(KIT_C)/runproof_kit.h $(KIT_C)/runproof_kit.c

$(KIT_C)/runproof_kit.h: $(KIT_C_HEADER)
	@mkdir -p $(@D)
	@cp $< $@

$(KIT_C)/runproof_kit.c: scripts/amalgamate $(KIT_C_PARTS) sim/include/runproof/version.h \
                         $(wildcard kits/c/src/*.h proto/base/*.h proto/json/*.h) \
                         $(KIT_C)/runproof_kit.h
	@scripts/amalgamate $(KIT_C_HEADER) $(KIT_C_PARTS) >$@

.PHONY: kit-c

kit-c: $(KIT_C_FILES) ### Write the C kit's header and source file to build/kits/c

# The tests use the one file that games get, with the game of kits/vectors.
kit_c_probe = $(call objects,$1,$(KIT_C)/runproof_kit.c tests/kits/c/probe.c)
KIT_C_PROBES := $(BUILD)/tests/kit_c

$(KIT_C_PROBES)/asan/probe: $(call kit_c_probe,asan) $(call objects,asan,tests/kits/c/main.c)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS_asan) $^ -o $@

KIT_C_CROSS_SOURCES := $(KIT_C)/runproof_kit.c $(addprefix tests/kits/c/,probe.c main.c)
KIT_C_CROSS_FLAGS = -std=c11 -O1 -ffp-contract=off -Wall -Wextra -Wpedantic \
    -Wno-missing-field-initializers $(WERROR) -iquote .

$(KIT_C_PROBES)/windows/probe.exe $(KIT_C_PROBES)/wasm32/probe: $(KIT_C_CROSS_SOURCES)
	@mkdir -p $(@D)
	@$(CC_$(notdir $(@D))) $(KIT_C_CROSS_FLAGS) $^ -o $@

# The unit tests also link all of sim/ and proto/, so a clash of names would show there.
$(addprefix $(BUILD)/tests/asan/,c_state c_recorder c_client): $(call kit_c_probe,asan)
$(BUILD)/fuzz/kit_requests/target: $(call kit_c_probe,fuzz)

e2e e2e-c_kit: $(KIT_C_PROBES)/asan/probe
slow-c_platforms: $(KIT_C_PROBES)/windows/probe.exe $(KIT_C_PROBES)/wasm32/probe

# The example is built by its own Makefile, in a copy.
BOX2D := $(BUILD)/examples/box2d
BOX2D_SOURCES := $(wildcard $(addprefix examples/box2d/,*.cpp *.h Makefile game.json levels/*))

$(BOX2D)/dock: $(BOX2D_SOURCES) $(KIT_C_FILES) | $(BUILD)/runproof
	@rm -rf $(@D)
	@mkdir -p $(@D)/levels
	@$(foreach file,$(BOX2D_SOURCES),cp $(file) $(file:examples/box2d/%=$(@D)/%);)
	@$(MAKE) -s -C $(@D) RUNPROOF=$(abspath $(BUILD)/runproof) CXXFLAGS="-O2 -Wall $(WERROR)"

slow-example_box2d: $(BOX2D)/dock

KIT_C_SLOW := tests/kits/starters.slow.mjs tests/kits/c_platforms.slow.mjs \
    tests/kits/c_online.slow.mjs tests/examples/example_box2d.slow.mjs \
    tests/release/frozen_kits.slow.mjs

.PHONY: kit-c-test kit-c-bench-programs

kit-c-test: ## Test the starters, the frozen kits, the C kit on Windows and wasm32, and the Box2D example
	@scripts/need build test kit-c csharp
	@$(MAKE) -j$(JOBS) e2e-programs $(BOX2D)/dock $(KIT_C_PROBES)/windows/probe.exe \
	    $(KIT_C_PROBES)/wasm32/probe
	@node --test $(KIT_C_SLOW)

$(BUILD)/bench/kit_digest: $(call objects,release,tests/bench/kit_digest.c kits/c/src/digest.c \
                                                  $(KIT_C)/runproof_kit.c)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS_release) $^ -o $@

$(BUILD)/bench/box2d_bare: tests/bench/box2d_bare.cpp $(BOX2D)/dock
	@mkdir -p $(@D)
	@$(CXX) -O2 -std=c++20 -I. $< $(BOX2D)/dock.o -lbox2d -o $@

kit-c-bench-programs: $(BUILD)/bench/kit_digest $(BUILD)/bench/box2d_bare
