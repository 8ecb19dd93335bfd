# The JavaScript and C# kits: their linters and their slow tests.

LINTS += lint-js-kit lint-csharp
KIT_TSC := npx tsc --noEmit --strict --checkJs --target es2022 --module nodenext --types node
CSHARP_FILES = $(filter %.cs,$(FILES))
CSHARP_KIT := $(wildcard kits/csharp/Runtime/*.cs)
CSHARP_TESTED := $(CSHARP_KIT) $(wildcard tests/kits/csharp/*.cs)
CSHARP_PROGRAMS := $(BUILD)/csharp/probe.exe $(BUILD)/csharp/dotnet/probe.dll
# Begins a recipe that runs "$$dotnet", and ends it at once if there is none.
WITH_DOTNET := set -e; dotnet=$$(scripts/dotnet); [ -n "$$dotnet" ] || exit 0
DOTNET_BUILD := build -c Release --nologo -v quiet --disable-build-servers --artifacts-path $(BUILD)/csharp
export DOTNET_CLI_TELEMETRY_OPTOUT := 1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT := 1

$(BUILD)/csharp/probe.exe: MCS_FLAGS := -checked
$(BUILD)/csharp/probe.exe: $(CSHARP_TESTED)
$(BUILD)/csharp/digest.exe: $(CSHARP_KIT) tests/bench/csharp/DigestBench.cs
$(BUILD)/csharp/probe.exe $(BUILD)/csharp/digest.exe:
	@scripts/need csharp
	@mkdir -p $(@D)
	@mcs -warnaserror -optimize $(MCS_FLAGS) -out:$@ $^

$(BUILD)/csharp/dotnet/probe.dll: tests/kits/csharp/probe.csproj $(CSHARP_TESTED) \
    $(wildcard kits/csharp/starter/*.cs examples/csharp/*.cs tests/bench/csharp/*.cs)
$(BUILD)/csharp/bench/digest.dll: tests/bench/csharp/digest.csproj $(CSHARP_KIT) \
    tests/bench/csharp/DigestBench.cs
$(BUILD)/csharp/dotnet/probe.dll $(BUILD)/csharp/bench/digest.dll:
	@$(WITH_DOTNET); "$$dotnet" $(DOTNET_BUILD) $(filter %.csproj,$^) -o $(@D)

.PHONY: kits-test lint-js-kit lint-csharp format-csharp

kits-test: ## Test the C# kit on Mono and .NET, and the JavaScript kit as a package and in a browser
	@scripts/need build test csharp browser
	@$(MAKE) -j$(JOBS) e2e-programs $(CSHARP_PROGRAMS)
	@node --test tests/kits/csharp.slow.mjs tests/kits/js_package.slow.mjs \
	    tests/kits/online.slow.mjs

slow-csharp: $(CSHARP_PROGRAMS)

# The starter imports the kit from where `runproof init` puts it.
lint-js-kit: node_modules/.package-lock.json
	@set -e; [ -n "$(filter kits/js/%,$(FILES))" ] || exit 0; \
	game=$(BUILD)/lint/js-starter; rm -rf $$game; mkdir -p $$game/runproof; \
	cp -R kits/js/starter/. $$game; cp -R kits/js/src kits/js/package.json $$game/runproof; \
	npx prettier --check --log-level warn kits/js/src/*.d.ts; \
	$(KIT_TSC) kits/js/src/*.js $$game/*.js

# dotnet format walks all of the folder that it is run in. From the top it would follow the link that
# Wine leaves under build/ to the root of the file system.
FORMAT_CSHARP = cd kits && "$$dotnet" format whitespace --folder --include-generated \
    --include $(addprefix ../,$(CSHARP_FILES))

# The kit's own project also asks for a comment on all that is public.
lint-csharp:
	@[ -n "$(CSHARP_FILES)" ] || exit 0; $(WITH_DOTNET); \
	($(FORMAT_CSHARP) --verify-no-changes); \
	"$$dotnet" $(DOTNET_BUILD) -warnaserror kits/csharp/Runproof.csproj; \
	$(MAKE) $(BUILD)/csharp/dotnet/probe.dll

format-csharp:
	@$(WITH_DOTNET); $(FORMAT_CSHARP)
