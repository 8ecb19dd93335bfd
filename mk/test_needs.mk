# What single unit tests need besides their source.

# A say in allocation.
LDFLAGS_json_scan := -Wl,--wrap=realloc
LDFLAGS_level_open = $(FAILING_LDFLAGS)
LDFLAGS_runner_memory = $(FAILING_LDFLAGS)
LDFLAGS_verifier = $(FAILING_LDFLAGS)

# Locales with other decimal points.
$(BUILD)/locales/%.UTF-8:
	@mkdir -p $(@D)
	@localedef -i $* -f UTF-8 $@ || echo "No locale $*, so its test is skipped." >&2

unit-json_values: $(BUILD)/locales/ps_AF.UTF-8
unit-client_state: $(BUILD)/locales/de_DE.UTF-8 $(BUILD)/locales/ps_AF.UTF-8
