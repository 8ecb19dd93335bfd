# The entry points. Each topic has its own file under mk/.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-print-directory --no-builtin-rules

BUILD := build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)

include mk/compile.mk
include $(filter-out mk/compile.mk mk/link.mk,$(wildcard mk/*.mk))
include mk/link.mk

.PHONY: all demo clean help

all: ### Build build/runproof
	@scripts/need build
	@$(MAKE) -j$(JOBS) $(BUILD)/runproof

demo: all ### Start the service and submit an honest, an edited and a boastful run
	@scripts/need demo
	@scripts/demo

clean: ### Remove everything that was built
	rm -rf $(BUILD)

# A target's comment is its help: three marks for users, and two for contributors.
list_targets = grep -hE '^[a-z-]+:[^\#]* \#{$1} ' Makefile mk/*.mk | sed -E 's/^([^:]*):.*\#\# /  \1\t/' | \
    sort | expand -t 20

help:
	@echo "To build, try and install:"
	@$(call list_targets,3)
	@printf '\nTo check and measure; unit-NAME, e2e-NAME and slow-NAME run one file of tests:\n'
	@$(call list_targets,2)
