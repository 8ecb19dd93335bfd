CFLAGS ?= -O2 -g -Wall
# Fused multiply-add rounds once where other processors round twice, so a game must not use it.
override CFLAGS += -ffp-contract=off

GAME := world.o game.o runproof/runproof_kit.o

.PHONY: all run check clean

all: client runner

client: client.o bot.o $(GAME)
runner: runner.o $(GAME)

# The bot plays the level "first", and writes run.demo.json.
run: all
	@./client

# Replays a fresh recording, and names the step and field of any difference.
check: all
	@./client --check

# Plays for a rank on a board. Only this needs libcurl.
online: LDLIBS += -lcurl
online: online.o bot.o $(GAME)

client runner online:
	$(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

%.o: %.c $(wildcard *.h) runproof/runproof_kit.h
	$(CC) $(CFLAGS) -c $< -o $@

clean:
	$(RM) client online runner *.o runproof/*.o
