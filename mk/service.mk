# The service under stress, behind a proxy and in a container, and the files under deploy/.

.PHONY: libuv-test service-test service-sanitize deploy-test image-test bench-service bench-shares

ARCHIVED_fuzz += server/api/steam.c

SERVICE_TESTS := $(wildcard $(patsubst %,tests/server/%/*.test.mjs,http api boards)) \
                 tests/server/api/stress.slow.mjs

service-test: ## Overload the service, run two replicas behind nginx, and test accounts
	@scripts/need build test postgres proxy
	@$(MAKE) slow-stress slow-proxy slow-accounts

service-sanitize: ## Run the service's tests against builds with ThreadSanitizer and AddressSanitizer
	@scripts/need build test
	@$(MAKE) -j$(JOBS) $(BUILD)/obj/tsan/runproof $(BUILD)/obj/asan/runproof e2e-programs
	@RUNPROOF_TEST_BINARY=$(BUILD)/obj/tsan/runproof node --test $(SERVICE_TESTS)
	@RUNPROOF_TEST_BINARY=$(BUILD)/obj/asan/runproof node --test $(SERVICE_TESTS)

# The oldest libuv that is promised: Ubuntu 22.04's. Its headers check the sources that use it, and
# the release objects are linked against it.
OLD_LIBUV := $(abspath $(BUILD)/libuv-1.43)

$(OLD_LIBUV)/include/uv.h:
	@command -v micromamba >/dev/null || { echo "libuv 1.43 comes from conda-forge: install micromamba" >&2; exit 1; }
	micromamba create --quiet --yes --no-deps --prefix $(OLD_LIBUV) -c conda-forge libuv=1.43

$(OLD_LIBUV)/runproof: $(call objects,release,server/cli/main.c) $(call archive,release) $(OLD_LIBUV)/include/uv.h
	@$(CC) $(EXACT) -Werror=implicit-function-declaration -isystem $(OLD_LIBUV)/include \
	    $(HOST_INCLUDES) -fsyntax-only $(shell grep -lE '\b(uv|UV)_' $(SERVER_SOURCES))
	@$(CC) $(filter-out %.h,$^) -L$(OLD_LIBUV)/lib -Wl,-rpath,$(OLD_LIBUV)/lib $(LIBRARY_LIBS) -o $@

libuv-test: ## Build against libuv 1.43, and run the tests of the HTTP server on it
	@scripts/need build test
	@$(MAKE) -j$(JOBS) $(OLD_LIBUV)/runproof e2e-programs
	@ldd $(OLD_LIBUV)/runproof | grep -q $(OLD_LIBUV)/lib/libuv
	@RUNPROOF_TEST_BINARY=$(OLD_LIBUV)/runproof node --test tests/server/http/http.test.mjs \
	    tests/server/api/operating.test.mjs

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

bench-shares: all ## Time keyed runs while anonymous callers send the costliest tapes
	@scripts/need test
	@node tests/bench/service_shares.mjs
