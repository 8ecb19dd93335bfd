# The JavaScript and C# kits: their linters and their slow tests.

LINTS += lint-js-kit
KIT_TSC := npx tsc --noEmit --strict --checkJs --target es2022 --module nodenext --types node

.PHONY: lint-js-kit

# The starter imports the kit from where `runproof init` puts it.
lint-js-kit: node_modules/.package-lock.json
	@set -e; [ -n "$(filter kits/js/%,$(FILES))" ] || exit 0; \
	game=$(BUILD)/lint/js-starter; rm -rf $$game; mkdir -p $$game/runproof; \
	cp -R kits/js/starter/. $$game; cp -R kits/js/src kits/js/package.json $$game/runproof; \
	npx prettier --check --log-level warn kits/js/src/*.d.ts; \
	$(KIT_TSC) kits/js/src/*.js $$game/*.js
