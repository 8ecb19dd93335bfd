# Formatters, linters and type checkers. `make lint FILES="a.c b.mjs"` checks only those files.

LINTS += lint-town-mesh
FILES ?= $(shell git ls-files --cached --others --exclude-standard)
C_FILES = $(filter %.c %.h %.cpp,$(FILES))
JS_FILES = $(filter %.js %.mjs,$(FILES))
STYLED_FILES = $(JS_FILES) $(filter %.css %.html,$(FILES))
SHELL_FILES = $(shell grep -lE '^\#!.*(/|env )(ba)?sh$$' $(FILES) </dev/null)

# At its default of 225,000 nodes a function, the analyser alone takes a fifth of CI's time.
TIDY_FLAGS = $(EXACT) $(HOST_INCLUDES) -fno-caret-diagnostics \
    -Xclang -analyzer-config -Xclang max-nodes=50000

.PHONY: lint lint-c lint-js lint-shell lint-town-mesh format

lint: ## Run every formatter, linter and type checker, on FILES="..." or on all
	@scripts/need build test lint
	@$(MAKE) $(LINTS)

lint-c:
	@echo $(C_FILES) | xargs -r clang-format --dry-run --Werror
	@echo $(filter %.c,$(FILES)) | xargs -r -n 4 -P $(JOBS) sh -c \
	    'clang-tidy --quiet "$$@" -- $(TIDY_FLAGS)' tidy

lint-js: node_modules/.package-lock.json
	@echo $(STYLED_FILES) | xargs -r npx prettier --check --log-level warn
	@echo $(JS_FILES) | xargs -r npx eslint

lint-shell:
	@echo $(SHELL_FILES) | xargs -r shellcheck

lint-town-mesh: node_modules/.package-lock.json
	@echo $(filter scripts/town-mesh.mjs,$(FILES)) | xargs -r npx tsc --noEmit --strict --checkJs \
	    --skipLibCheck --target es2022 --module nodenext --types node

format: node_modules/.package-lock.json ## Format C, JavaScript, CSS and HTML in place
	@echo $(C_FILES) | xargs -r clang-format -i
	@echo $(STYLED_FILES) | xargs -r npx prettier --write --log-level warn
