# One game, built three times: the runner for .NET, and the client for Mono with and without care for floats.
SOURCES := $(wildcard *.cs ../../kits/csharp/Runtime/*.cs)

all: bin/bounce.dll bin/client.exe bin/careless.exe

bin/bounce.dll: $(SOURCES) bounce.csproj
	dotnet build -c Release -o bin --nologo -v quiet --disable-build-servers

bin/client.exe bin/careless.exe: $(SOURCES)
	mkdir -p bin
	mcs -optimize $(if $(findstring careless,$@),-define:CARELESS) -out:$@ $(SOURCES)
