# The service under stress, behind a proxy and in a container, and the files under deploy/.

.PHONY: service-test service-sanitize deploy-test image-test bench-service

SERVICE_TESTS := $(wildcard $(patsubst %,tests/server/%/*.test.mjs,http api boards)) \
                 tests/server/api/stress.slow.mjs

service-test: ## Overload the service, kill its runners, and run two replicas behind nginx
	@scripts/need build test postgres proxy
	@$(MAKE) slow-stress slow-proxy

service-sanitize: ## Run the service's tests against builds with ThreadSanitizer and AddressSanitizer
	@scripts/need build test
	@$(MAKE) -j$(JOBS) $(BUILD)/obj/tsan/runproof $(BUILD)/obj/asan/runproof e2e-programs
	@RUNPROOF_TEST_BINARY=$(BUILD)/obj/tsan/runproof node --test $(SERVICE_TESTS)
	@RUNPROOF_TEST_BINARY=$(BUILD)/obj/asan/runproof node --test $(SERVICE_TESTS)

DEPLOY_TOOLS := $(abspath $(BUILD)/deploy-tools)

deploy-test: ## Check the files under deploy/ with offline tools
	@scripts/need build test deploy
	@scripts/deploy-tools $(DEPLOY_TOOLS)
	@PATH="$$PATH:$(DEPLOY_TOOLS)/bin:$(DEPLOY_TOOLS)/conda/bin" $(MAKE) slow-deploy

image-test: ## Build the image with buildah, as root, and verify demos against it
	@scripts/need build test image
	@$(MAKE) slow-image

bench-service: all ## Measure the service on loopback: cost, overload, slow clients and memory
	@scripts/need test bench-service
	@node tests/bench/service.mjs
