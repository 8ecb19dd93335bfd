# librunproof, which is sim/ and proto/ with only the public names showing, and `make install`.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= objcopy

# Games embed the public structs, so each release has a name of its own until those settle.
SHARED_NAME := librunproof.so.$(basename $(VERSION))
PUBLIC_HEADERS := $(wildcard sim/include/runproof/*.h proto/include/runproof/*.h)
LIBRARY_NEEDS := libcjson libzstd zlib libseccomp

# objcopy cannot hide a name within link-time-optimised code.
VARIANTS += library
FLAGS_library = $(CFLAGS) -fPIC -fno-semantic-interposition -fno-lto -ffunction-sections \
                -fdata-sections -fvisibility=hidden -DRP_BUILDING_SHARED
LIBRARY_OBJECTS = $(call objects,library,$(SIM_SOURCES) $(PROTO_SOURCES))

# One object, so that every name without RP_API can be made local and never meet a game's own. What
# no public function reaches, such as reading demos, is left out with the libraries it needs.
$(BUILD)/librunproof.o: $(LIBRARY_OBJECTS)
	@$(CC) -r -nostdlib -Wl,--gc-sections,--gc-keep-exported $^ -o $@
	@$(OBJCOPY) --localize-hidden --strip-unneeded --keep-section='.debug_*' $@

$(BUILD)/librunproof.a: $(BUILD)/librunproof.o
	@rm -f $@
	@$(AR) rcs $@ $<

$(BUILD)/$(SHARED_NAME): $(BUILD)/librunproof.o
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(SHARED_NAME),--no-undefined $< \
	    $(LIBRARY_LIBS) -o $@

# The loader does not search every prefix, and a runner is started without LD_LIBRARY_PATH.
comma := ,
RUN_PATH = $(if $(filter /usr/lib /usr/lib/% /usr/lib64,$(LIBDIR)),,-Wl$(comma)-rpath$(comma)$${libdir} )
under_prefix = $(subst $(PREFIX)/,$${prefix}/,$1)
PC_PREFIX ?= $(subst $() ,\ ,$(PREFIX))

define PC_FILE
prefix=$(PC_PREFIX)
libdir=$(call under_prefix,$(LIBDIR))
includedir=$(call under_prefix,$(INCLUDEDIR))

Name: runproof
Description: A deterministic game simulation, its recorder and its runner
Version: $(VERSION)
Cflags: -I$${includedir} -ffp-contract=off
Libs: -L$${libdir} $(RUN_PATH)-lrunproof -lm
Libs.private: $(shell pkg-config --libs --static $(LIBRARY_NEEDS) 2>/dev/null)
endef

# A place under DATADIR, and the runproof command that writes what goes there.
GENERATED := man/man1/runproof.1=manual \
             bash-completion/completions/runproof=completion,bash \
             zsh/site-functions/_runproof=completion,zsh \
             fish/vendor_completions.d/runproof.fish=completion,fish
generated_path = "$(DESTDIR)$(DATADIR)/$(firstword $(subst =, ,$1))"

define install_generated
	@$(BUILD)/runproof $(subst $(comma), ,$(lastword $(subst =, ,$1))) >$(BUILD)/generated
	@install -D -m 644 $(BUILD)/generated $(call generated_path,$1)

endef

.PHONY: library installables install-library installed-library install uninstall

library: $(BUILD)/librunproof.a $(BUILD)/$(SHARED_NAME)

installables:
	@scripts/need build
	@$(MAKE) -j$(JOBS) $(BUILD)/runproof library

define install_library
	@install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/librunproof.a $(BUILD)/$(SHARED_NAME)
	@ln -sf $(SHARED_NAME) "$(DESTDIR)$(LIBDIR)/librunproof.so"
	@install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/runproof" $(PUBLIC_HEADERS)
	@printf '%s\n' "$$PC_TEXT" >$(BUILD)/runproof.pc
	@install -D -m 644 -t "$(DESTDIR)$(LIBDIR)/pkgconfig" $(BUILD)/runproof.pc
endef

install install-library: export PC_TEXT = $(PC_FILE)

install-library: library ### Install only the libraries, their headers and runproof.pc
	$(install_library)

# The tests of the releases build their programs against this, as a user would.
installed-library:
	@rm -rf $(BUILD)/installed
	@$(MAKE) -j$(JOBS) install-library DESTDIR= PREFIX="$(abspath $(BUILD))/installed" \
	    LIBDIR='$$(PREFIX)/lib' INCLUDEDIR='$$(PREFIX)/include'
e2e e2e-release e2e-interface: installed-library

install: installables ### Install the binary, libraries, headers, man page and completions under PREFIX
	@install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(BUILD)/runproof
	$(install_library)
	$(foreach file,$(GENERATED),$(call install_generated,$(file)))
	@rm $(BUILD)/generated
	@echo "Installed runproof $(VERSION) under $(DESTDIR)$(PREFIX)"

uninstall: ### Remove what `make install` put under PREFIX
	@rm -f "$(DESTDIR)$(BINDIR)/runproof" \
	    $(foreach file,librunproof.a librunproof.so $(SHARED_NAME) pkgconfig/runproof.pc,"$(DESTDIR)$(LIBDIR)/$(file)") \
	    $(foreach file,$(notdir $(PUBLIC_HEADERS)),"$(DESTDIR)$(INCLUDEDIR)/runproof/$(file)") \
	    $(foreach file,$(GENERATED),$(call generated_path,$(file)))
	@rmdir "$(DESTDIR)$(INCLUDEDIR)/runproof" 2>/dev/null || true
