# What `runproof init` writes. Each kit's starter and the kit itself are laid out as a new game's
# folder under build/embed/init/KIT/, and the binary embeds that.

STARTERS := $(BUILD)/embed/init

# $(call starter_file,SOURCE,PLACE). A starter's .gitignore is kept as gitignore, to be committed.
define starter_file
EMBEDDED += $(STARTERS)/$(2:%/gitignore=%/.gitignore)
$(STARTERS)/$(2:%/gitignore=%/.gitignore): $1
	@mkdir -p $$(@D)
	@cp $$< $$@
endef

# $(call starter_files,FOLDER,FILES,PLACE) keeps the files' paths below FOLDER.
starter_files = $(foreach file,$(sort $2),$(eval $(call starter_file,$(file),$(file:$1/%=$3/%))))

$(foreach starter,$(wildcard kits/*/starter),$(call starter_files,$(starter),\
    $(shell find $(starter) -type f),$(starter:kits/%/starter=%)))

$(call starter_files,$(BUILD)/kits/c,$(addprefix $(BUILD)/kits/c/runproof_kit.,c h),c/runproof)
$(call starter_files,kits/js,$(wildcard kits/js/package.json kits/js/src/*),js/runproof)
$(call starter_files,kits/csharp,\
    $(wildcard $(addprefix kits/csharp/,package.json Runtime/* Runtime/.editorconfig)),csharp/runproof)

# The C starter includes the kit from where `runproof init` puts it.
lint-c: TIDY_FLAGS += -iquote $(STARTERS)/c
lint-c: $(STARTERS)/c/runproof/runproof_kit.h
