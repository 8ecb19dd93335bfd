# Needs Box2D 2.4 (Debian's libbox2d-dev), and runproof to write the kit.
RUNPROOF ?= $(firstword $(wildcard ../../build/runproof) runproof)
CFLAGS ?= -O2 -g -Wall
CXXFLAGS ?= -O2 -g -Wall
override CXXFLAGS += -std=c++20 -ffp-contract=off

dock: main.o dock.o runproof/runproof_kit.o
	$(CXX) $(LDFLAGS) $^ -lbox2d -o $@

%.o: %.cpp dock.h values.h runproof/runproof_kit.c
	$(CXX) $(CXXFLAGS) -c $< -o $@

runproof/runproof_kit.o: runproof/runproof_kit.c
	$(CC) $(CFLAGS) -c $< -o $@

runproof/runproof_kit.c:
	$(RUNPROOF) init --kit c --kit-only .

.PHONY: clean
clean:
	$(RM) -r dock *.o runproof
