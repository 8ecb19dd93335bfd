.PHONY: all run check

# JavaScript needs no building, so this only checks that the game loads.
all:
	node game.js

# The bot plays the level "first", and writes run.demo.json.
run:
	node client.js

# Replays a fresh recording, and names the step and field of any difference.
check:
	node client.js --check
