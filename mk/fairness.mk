# Honest and cheating players against a service in trouble. FAIRNESS_SEED=N plays another game.

.PHONY: fairness-test

# The two tests mostly wait, so they run side by side.
fairness-test: ## Check that honest runs rank once and cheats never, through outages, on both databases
	@scripts/need build test postgres
	@$(MAKE) -j$(JOBS) e2e-programs
	@node --test --test-concurrency=2 $(call tests_named,fairness_*.slow.mjs)
