# One analysis a target. From the top of the tree:
#
#   make -f tests/eva/Makefile link MAX_SIZE=16 STEP=1

OUT := build/eva
SOURCES := $(addprefix src/api/,aead.c schemes.c stream.c) \
           $(wildcard src/cipher/*.c src/backend/portable/*.c)

# The code as GCC sees it at -Os on a 32-bit CPU with no back end of its own.
CPPFLAGS = -Iinclude -U__x86_64__ -D__OPTIMIZE_SIZE__ -DMAX_SIZE=$(MAX_SIZE) -DSTEP=$(STEP)
EVA = frama-c -machdep gcc_x86_32 -cpp-extra-args="$(CPPFLAGS)" $(SOURCES) -eva \
      -eva-min-loop-unroll 2000 -eva-slevel 8 -eva-split-return full -eva-alloc-builtin fresh \
      -eva-no-alloc-returns-null -eva-no-show-progress -eva-msg-key=-initial-state,-final-states

cloc_aes128:        CPPFLAGS += -DKEY_SIZE=16 -DNONCE_SIZE=15 -DTAG_SIZE=16
cloc_twine80_n6t4:  CPPFLAGS += -DKEY_SIZE=10
jambu_simon%_96:    CPPFLAGS += -DKEY_SIZE=12
cloc_%t8:           CPPFLAGS += -DKEY_SIZE=16
jambu_%128:         CPPFLAGS += -DKEY_SIZE=16
link:               SOURCES += $(wildcard src/link/*.c src/backend/custom/*.c)
planted:            CPPFLAGS += -DSCHEME=jambu_simon96_96 -DKEY_SIZE=12 -DSHORTFALL=1

# An analysis that stops early raises no alarm either, so it must also have reached its end.
define analyse
	@$(EVA) $(1) >$(OUT)/$@.log
	@grep -q '^ *0 alarms generated' $(OUT)/$@.log && grep -q ' 100% of the logical' $(OUT)/$@.log && \
	    grep -q 'Frama_C_show_each_the_end' $(OUT)/$@.log || \
	    { grep -A2 eva:alarm $(OUT)/$@.log; echo "Eva does not clear $@: see $(OUT)/$@.log"; exit 1; }
	@echo "Eva: no alarm in $@, for sizes up to $(MAX_SIZE) in steps of $(STEP)"
endef

cloc_%: CPPFLAGS += -DSCHEME=$@
jambu_%: CPPFLAGS += -DSCHEME=$@
cloc_%: | $(OUT)
	$(call analyse,tests/eva/modes.c)
jambu_%: | $(OUT)
	$(call analyse,tests/eva/modes.c)
link: | $(OUT)
	$(call analyse,tests/eva/link.c)

planted: | $(OUT)
	@$(EVA) tests/eva/modes.c | grep -A1 '^\[eva:alarm\] src/' | grep -q 'out of bounds'
	@echo "Eva: a planted overrun raises an alarm"

$(OUT):
	@mkdir -p $@
