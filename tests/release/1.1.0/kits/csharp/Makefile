# Builds with .NET if `dotnet` is on PATH, and otherwise with Mono. `make -B RUNTIME=mono` chooses.
RUNTIME ?= $(if $(shell command -v dotnet),dotnet,mono)
SOURCES := $(wildcard *.cs runproof/Runtime/*.cs)

BUILD_dotnet := dotnet build game.csproj -c Release -o bin --nologo -v quiet --disable-build-servers
BUILD_mono := mcs -optimize -out:bin/game.dll $(SOURCES)

.PHONY: all run check

all: bin/game.dll

# game.json starts the runner through bin/runtime, so it is the same file for both.
bin/game.dll: $(SOURCES) game.csproj
	@command -v $(RUNTIME) >/dev/null || { echo "Install the .NET SDK, or Mono with mcs." >&2; exit 1; }
	mkdir -p bin
	$(BUILD_$(RUNTIME))
	ln -sf "$$(command -v $(RUNTIME))" bin/runtime

# The bot plays the level "first", and writes run.demo.json.
run: all
	bin/runtime bin/game.dll

# Replays a fresh recording, and names the step and field of any difference.
check: all
	bin/runtime bin/game.dll --check
