# How well boards tell altered copies from independent runs.

.PHONY: bench-similarity

bench-similarity: ## Count the altered copies and the independent bot runs that boards call similar
	@scripts/need build test
	@$(MAKE) -j$(JOBS) e2e-programs
	@node tests/bench/similarity.mjs
