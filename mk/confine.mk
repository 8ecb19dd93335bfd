# What the tests of "confine" need besides the binary.

$(BUILD)/tests/kernel_without: $(call objects,release,tests/server/verify/kernel_without.c)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS_release) $^ $(LIBRARY_LIBS) -o $@

e2e e2e-confined_runners: $(BUILD)/tests/kernel_without
