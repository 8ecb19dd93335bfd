# Packages: what `make install` gives, as a tarball that works wherever it is unpacked, or a .deb.

.PHONY: dist deb packages-test

dist: ### Build a tarball of the binary, libraries and docs in build/dist
	@MAKE="$(MAKE)" scripts/package tar $(VERSION) $(BUILD)/dist

deb: ### Build a Debian package in build/dist
	@scripts/need deb
	@MAKE="$(MAKE)" scripts/package deb $(VERSION) $(BUILD)/dist

# Both files run make in this checkout, so they take turns.
packages-test: ## Test installing, both packages, a clone, CMake, the guide and the C example
	@scripts/need build test deb page packages-test
	@$(MAKE) -j$(JOBS) e2e-programs library
	@node --test tests/install/install.slow.mjs
	@node --test tests/install/packages.slow.mjs
