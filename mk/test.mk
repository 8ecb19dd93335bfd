# The tests. A folder under tests/ has the name of the source folder that it covers, and holds:
#   NAME_test.c     a cmocka program                     make unit-NAME
#   NAME.test.mjs   a quick Node test of the binary      make e2e-NAME
#   NAME.slow.mjs   a slow one, run by its topic's file  make slow-NAME
#   NAME_runner.c   a C game's runner that tests start, built as build/tests/games/NAME

# $(call tests_named,PATTERN)
tests_named = $(sort $(wildcard $(addsuffix /$1,tests/* tests/*/*)))

UNIT_SOURCES := $(call tests_named,*_test.c)
UNIT_NAMES := $(patsubst %_test.c,%,$(notdir $(UNIT_SOURCES)))
TEST_SUPPORT := $(wildcard tests/support/*.c)
TEST_RUNNERS := $(filter-out tests/fuzz/%,$(call tests_named,*_runner.c))
TEST_GAMES := $(patsubst %_runner.c,$(BUILD)/tests/games/%,$(notdir $(TEST_RUNNERS)))
# For a test that uses tests/support/failing.h.
FAILING_LDFLAGS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup

# $(call test_program,PROGRAM,VARIANT,SOURCE,MORE_INPUTS,MORE_FLAGS)
define test_program
$1: $(call objects,$2,$3) $4 $(call archive,$2)
	@mkdir -p $$(@D)
	@$$(CC) $$(FLAGS_$2) $$^ $$(LDFLAGS_$$(@F)) $$(LIBRARY_LIBS) $5 -o $$@
endef

define unit_rules
$(BUILD)/obj/$1/support.a: $(call objects,$1,$(TEST_SUPPORT))
	@mkdir -p $$(@D)
	@rm -f $$@
	@$$(AR) qcs $$@ $$^

$(foreach source,$(UNIT_SOURCES),$(eval $(call test_program,\
    $(BUILD)/tests/$1/$(notdir $(source:_test.c=)),$1,$(source),$(BUILD)/obj/$1/support.a,-lcmocka)))
endef
$(foreach variant,asan tsan,$(eval $(call unit_rules,$(variant))))

$(foreach source,$(TEST_RUNNERS),$(eval $(call test_program,\
    $(BUILD)/tests/games/$(notdir $(source:_runner.c=)),release,$(source))))

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts

.PHONY: test unit e2e e2e-programs

test: ## Run the unit tests under ASan and UBSan, then the end-to-end tests
	@scripts/need build test
	@$(MAKE) -j$(JOBS) --output-sync=target unit e2e-programs
	@$(MAKE) e2e

unit: $(addprefix unit-,$(UNIT_NAMES))

unit-%: $(BUILD)/tests/asan/%
	@$<

tsan-%: $(BUILD)/tests/tsan/%
	@$<

e2e-programs: $(BUILD)/runproof $(TEST_GAMES) node_modules/.package-lock.json

e2e: e2e-programs
	@node --test $(call tests_named,*.test.mjs)

e2e-%: e2e-programs
	@node --test $(or $(call tests_named,$*.test.mjs),$*.test.mjs)

slow-%: e2e-programs
	@node --test $(or $(call tests_named,$*.slow.mjs),$*.slow.mjs)

.PHONY: tsan
tsan: ## Run the tests of the command bus and the channels under TSan
	@scripts/need build test
	@$(MAKE) -j$(JOBS) tsan-bus
