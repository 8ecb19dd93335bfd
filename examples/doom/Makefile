# Needs cJSON, xxHash and libsodium, as runproof itself does.

CFLAGS ?= -O2 -Wall -Wextra
SOURCES := runner.c engine.c tape.c wad.c

# Several runners may start at once, so the program takes its name only when it is whole.
runner: $(SOURCES) doom.h
	$(CC) -std=c11 -D_GNU_SOURCE $(CFLAGS) $(LDFLAGS) $(SOURCES) -lcjson -lsodium -o .$@.$$$$ && \
	    mv .$@.$$$$ $@

clean:
	rm -f runner

.PHONY: clean
