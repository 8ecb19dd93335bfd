# How C is compiled. Every source builds in each variant, under build/obj/VARIANT/.

VERSION := $(shell sed -n 's/^\#define RP_VERSION "\(.*\)"/\1/p' sim/include/runproof/version.h)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
            -Wno-format-nonliteral -Wno-missing-field-initializers
# CI sets WERROR=-Werror; a newer compiler's warning should not stop anyone else's build.
WERROR ?=
# Fused multiply-add rounds once where the others round twice, and so changes digests.
EXACT := -std=c11 -ffp-contract=off -fno-math-errno

LIBRARIES := libuv libcjson libzstd zlib libsodium libseccomp sqlite3 libpq libutf8proc libcurl
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LIBRARY_LIBS := -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -lm -pthread

SIM_SOURCES := $(sort $(wildcard sim/*/*.c))
PROTO_SOURCES := $(sort $(wildcard proto/*/*.c))
GAME_SOURCES := $(sort $(wildcard games/*/*.c))
SERVER_SOURCES := $(sort $(wildcard server/*/*.c server/*/*/*.c))

# sim/ and games/ see only the public simulation headers, which keeps dependencies one way.
SIM_INCLUDES := -Isim/include
HOST_INCLUDES = $(SIM_INCLUDES) -Iproto/include -I. -D_GNU_SOURCE $(LIBRARY_CFLAGS)
includes_for = $(if $(filter sim/% games/%,$1),$(SIM_INCLUDES),$(HOST_INCLUDES))

# Other files of mk/ add to these.
VARIANTS := release asan tsan
EMBEDDED := $(sort $(wildcard games/*/levels/* games/*/scenes/*))
EXTRA_OBJECTS :=
LINTS := lint-c lint-js lint-shell

FLAGS_release = $(CFLAGS)
FLAGS_asan := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
              -fno-sanitize-recover=all
FLAGS_tsan := -O1 -g -fsanitize=thread

# $(call objects,VARIANT,SOURCES), $(call compiler,VARIANT) and $(call archive,VARIANT)
objects = $(patsubst %.c,$(BUILD)/obj/$1/%.o,$2)
compiler = $(or $(CC_$1),$(CC))
archive = $(BUILD)/obj/$1/everything.a
