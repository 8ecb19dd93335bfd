# The examples in other languages: their packages, their linters and their tests.

JS_EXAMPLE_PACKAGES := examples/js/node_modules/.package-lock.json
DART_FILES = $(filter %.dart,$(FILES))
LINTS += lint-js-example lint-dart-example

$(JS_EXAMPLE_PACKAGES): examples/js/package-lock.json
	npm ci --prefix examples/js --no-audit --no-fund --ignore-scripts

.PHONY: examples-test lint-js-example lint-dart-example

examples-test: ## Test the JavaScript, C# and Dart examples
	@scripts/need build test csharp
	@$(MAKE) -j$(JOBS) e2e-programs $(JS_EXAMPLE_PACKAGES)
	@node --test tests/examples/example_js.slow.mjs tests/examples/example_csharp.slow.mjs \
	    tests/examples/example_dart.slow.mjs

slow-example_js: $(JS_EXAMPLE_PACKAGES)

lint-js-example: node_modules/.package-lock.json $(JS_EXAMPLE_PACKAGES)
	@echo $(filter examples/js/%.js,$(FILES)) | xargs -r npx tsc --noEmit --strict --checkJs \
	    --skipLibCheck --target es2022 --module es2022 --moduleResolution bundler \
	    --customConditions node --types node

lint-dart-example:
	@set -e; [ -n "$(DART_FILES)" ] || exit 0; dart=$$(scripts/dart); [ -n "$$dart" ] || exit 0; \
	"$$dart" --suppress-analytics format --output=none --set-exit-if-changed $(DART_FILES); \
	"$$dart" --suppress-analytics analyze --fatal-infos $(DART_FILES)
