# The C kit, which is kits/c/src/ and a part of proto/ joined into one file, and its tests.

KIT_C := $(BUILD)/kits/c
KIT_C_HEADER := kits/c/runproof_kit.h
# The allocator hook comes before redirect.h, and all that uses it after.
KIT_C_FIRST := $(addprefix kits/c/src/,prelude.h memory.c redirect.h)
KIT_C_PARTS := $(KIT_C_FIRST) \
    $(addprefix proto/base/,bytes.c utf8.c base64.c reason.c) \
    $(addprefix proto/json/,text.c keys.c scan.c read.c write.c number.c) \
    $(filter-out $(KIT_C_FIRST),$(sort $(wildcard kits/c/src/*.c)))
KIT_C_FILES := $(KIT_C)/runproof_kit.h $(KIT_C)/runproof_kit.c

$(KIT_C)/runproof_kit.h: $(KIT_C_HEADER)
	@mkdir -p $(@D)
	@cp $< $@

$(KIT_C)/runproof_kit.c: scripts/amalgamate $(KIT_C_PARTS) sim/include/runproof/version.h \
                         $(wildcard kits/c/src/*.h proto/base/*.h proto/json/*.h) \
                         $(KIT_C)/runproof_kit.h
	@scripts/amalgamate $(KIT_C_HEADER) $(KIT_C_PARTS) >$@

.PHONY: kit-c

kit-c: $(KIT_C_FILES) ## Write the C kit's header and source file to build/kits/c
