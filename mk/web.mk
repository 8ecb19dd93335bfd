# The page: sim/ and games/ as WebAssembly behind web/bridge/, and its scripts as one bundle.
# The binary embeds it once it has been built, which plain `make` tries where the tools are present.

PAGE := $(BUILD)/embed/web
PAGE_PACKAGES := web/node_modules/.package-lock.json
PAGE_FILES := $(addprefix $(PAGE)/,simulation.wasm page.js page.css icon.svg index.html licences.txt)
PAGE_OBJECTS := $(call objects,page,$(SIM_SOURCES) $(GAME_SOURCES) $(wildcard web/bridge/*.c \
    $(addprefix proto/base/,base64.c bytes.c public_error.c reason.c suggest.c utf8.c) \
    proto/demo/write.c proto/demo/tape_*.c proto/json/*.c proto/state/*.c))
PAGE_CC ?= clang --target=wasm32-wasi
WASI_NOTICE ?= /usr/share/doc/wasi-libc/copyright
PAGE_INCLUDE := $(BUILD)/obj/page/include
ESBUILD := web/node_modules/.bin/esbuild --bundle --minify --log-level=warning

ifeq ($(wildcard $(PAGE_FILES)),$(PAGE_FILES))
EMBEDDED += $(PAGE_FILES)
endif
LINTS += lint-page

.PHONY: page page-if-possible play page-test lint-page

page: $(PAGE_FILES)

all installables: page-if-possible

page-if-possible:
	@scripts/need build
	@mkdir -p $(BUILD)
	@if ! command -v npm >/dev/null || ! echo 'int main(void) { return 0; }' | \
	        $(PAGE_CC) -x c - -o $(BUILD)/probe.wasm 2>/dev/null; then \
	    [ -f $(PAGE)/page.js ] && echo "Keeping the page that was built before." || \
	        echo "Building without the page, which needs Node and clang for wasm32; make play installs them."; \
	elif ! $(MAKE) -j$(JOBS) page; then \
	    rm -rf $(PAGE); echo "Building without the page, because of the error above."; \
	fi

play: ### Start the service with accounts and series, to play in a browser
	@scripts/need build page
	@$(MAKE) -j$(JOBS) page
	@$(MAKE) -j$(JOBS) $(BUILD)/runproof
	@node scripts/play.mjs

page-test: ## Play, watch and moderate runs in headless Chromium
	@scripts/need build test page browser
	@$(MAKE) -j$(JOBS) page
	@$(MAKE) -j$(JOBS) e2e-programs
	@node --test --test-concurrency=$(JOBS) tests/web/*.slow.mjs

lint-page: node_modules/.package-lock.json $(PAGE_PACKAGES)
	@[ -z "$(filter web/%,$(FILES))" ] || npx tsc --project web

$(PAGE_PACKAGES): web/package-lock.json
	npm ci --prefix web --no-audit --no-fund --ignore-scripts

# Alone in a folder, since the system's other headers are not for this target.
$(PAGE_INCLUDE)/xxhash.h:
	@mkdir -p $(@D)
	@cp "$$(pkg-config --variable=includedir libxxhash)/xxhash.h" $@

$(BUILD)/obj/page/%.o: %.c | $(PAGE_INCLUDE)/xxhash.h
	@mkdir -p $(@D)
	@echo "  CC page $<"
	@$(PAGE_CC) $(EXACT) $(WARNINGS) $(WERROR) -O2 -mbulk-memory -D_GNU_SOURCE $(SIM_INCLUDES) \
	    -Iproto/include -I. -isystem $(PAGE_INCLUDE) -MMD -MP -c $< -o $@

$(PAGE)/simulation.wasm: $(PAGE_OBJECTS)
	@mkdir -p $(@D)
	@$(PAGE_CC) -mexec-model=reactor -Wl,--export-dynamic,--export=malloc,--export=free \
	    -Wl,--strip-all,--stack-first,-z,stack-size=1048576 $^ -o $@

$(PAGE)/page.js: $(wildcard web/src/*.js web/src/*/*.js kits/js/*.js kits/js/*/*.js) $(PAGE_PACKAGES)
	@$(ESBUILD) --format=esm web/src/main.js --outfile=$@ \
	    --banner:js='/*! Holds three.js, fflate and fzstd, whose notices are in licences.txt. */'

# Those of the bundled packages, and of the C that is linked into the WebAssembly.
$(PAGE)/licences.txt: LICENSE $(PAGE_PACKAGES) $(PAGE_INCLUDE)/xxhash.h
	@mkdir -p $(@D)
	@{ title() { printf '\n==== %s ====\n\n' "$$1"; }; \
	    title runproof && cat LICENSE && \
	    title three.js && cat web/node_modules/three/LICENSE && \
	    title fflate && cat web/node_modules/fflate/LICENSE && \
	    title fzstd && cat web/node_modules/fzstd/LICENSE && \
	    title xxHash && sed '/\*\//q' $(PAGE_INCLUDE)/xxhash.h && \
	    title wasi-libc && { cat $(WASI_NOTICE) 2>/dev/null || \
	        echo 'See https://github.com/WebAssembly/wasi-libc/blob/main/LICENSE'; }; } >$@

$(PAGE)/page.css: $(wildcard web/style/*.css) $(PAGE_PACKAGES)
	@$(ESBUILD) web/style/page.css --outfile=$@

$(PAGE)/icon.svg $(PAGE)/index.html: $(PAGE)/%: web/%
	@mkdir -p $(@D)
	@cp $< $@
