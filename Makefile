# `make` builds the plugin, the wrapper and the command.  The README lists the other targets.

ifeq ($(origin CC),default)
CC := gcc
endif
cxx_of = $(foreach word,$(1),$(if $(findstring /,$(word)),$(dir $(word)))$(subst gcc,g++,$(notdir $(word))))
ifeq ($(origin CXX),default)
CXX := $(call cxx_of,$(CC))
endif
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
BUILD ?= build
prefix ?= /usr/local
OLDEST_CC := 16
# The compiler that loads the plugin, and so builds QEMU.  It may be a cross compiler, or an older one.
GCC ?= $(CC)

GCC_INCLUDE := $(shell $(GCC) -print-file-name=plugin 2> /dev/null)/include
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wpointer-arith $(WERROR)
COMMON_FLAGS := -iquote . -isystem $(GCC_INCLUDE) -fPIC -fvisibility=hidden $(WARNINGS)
C_FLAGS := -std=gnu23 -D_GNU_SOURCE -DHAVE_DECL_BASENAME=1 -DH2T_GCC='"$(GCC)"' -DH2T_GXX='"$(call cxx_of,$(GCC))"' $(COMMON_FLAGS) -Wmissing-prototypes -Wstrict-prototypes
CXX_FLAGS := -std=gnu++23 -fno-rtti -fno-exceptions $(COMMON_FLAGS)

# The wrapper runs the passes too, at the link.
SHARED_SOURCES := $(wildcard gimple-passes/*.c gimple-passes/*/*.c emit/*.c) $(addprefix plugin/,outputs.c records.c results.c roots.c)
PLUGIN_SOURCES := $(sort $(SHARED_SOURCES) $(wildcard plugin/*.c plugin/*.cc gimple-passes/read/*.cc emit/target/*.c))
WRAPPER_SOURCES := $(SHARED_SOURCES) $(wildcard plugin/cc/*.c)
COMMAND_SOURCES := $(wildcard command/*.c)
# What the command runs and compiles to verify a build.
VERIFY_SCRIPTS := $(addprefix scripts/,verify sites build-harness qemu-flags)
VERIFY_SOURCES := scripts/lib.sh $(wildcard testsuite/emulator/* testsuite/harness/*)
VERIFIER := $(addprefix $(BUILD)/,$(VERIFY_SCRIPTS) $(VERIFY_SOURCES))
RUNTIME_SOURCES := $(wildcard emit/runtime/*.[ch] emit/runtime/*/*)
RUNTIME := $(patsubst emit/%,$(BUILD)/%,$(RUNTIME_SOURCES)) $(BUILD)/include/tcg/tcg-global-mappings.h
objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))

.DELETE_ON_ERROR:
.PHONY: all install install-gcc uninstall uninstall-gcc dist setup demo check check-qemu check-packages profile bisect verify streams report bench fuzz sanitize faults lint clean
all: $(BUILD)/helper2tcg.so $(BUILD)/helper2tcg-cc $(BUILD)/helper2tcg-c++ $(BUILD)/helper2tcg $(RUNTIME) $(VERIFIER)

# The plugin takes libiberty from cc1, which exports it.
$(BUILD)/helper2tcg.so: $(call objects,$(PLUGIN_SOURCES))
	$(CXX) -shared $(CXXFLAGS) $(LDFLAGS) -o $@ $^

$(BUILD)/helper2tcg-cc: $(call objects,$(WRAPPER_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lelf -liberty

$(BUILD)/helper2tcg: $(call objects,$(COMMAND_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell pkg-config --libs glib-2.0)

$(call objects,$(COMMAND_SOURCES)): C_FLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0))

$(VERIFIER): $(BUILD)/%: %
	mkdir -p $(@D) && cp $< $@

$(BUILD)/helper2tcg-c++: | $(BUILD)/helper2tcg-cc
	ln -sf helper2tcg-cc $@

# The runtime as one text: the files that runtime.c lists, without their includes of each other.
RUNTIME_PARTS := $(shell sed -n 's/^\#include "\(.*\)"/\1/p' emit/runtime/runtime.c)

$(BUILD)/whole-runtime.c: $(RUNTIME_SOURCES)
	@mkdir -p $(@D)
	grep -hvxF $(patsubst %,-e '#include "%"',$(RUNTIME_PARTS)) $(addprefix emit/runtime/,$(RUNTIME_PARTS)) > $@

$(BUILD)/obj/emit/target/runtime.c.o: $(BUILD)/whole-runtime.c
$(BUILD)/obj/emit/target/runtime.c.o: C_FLAGS += --embed-dir=$(BUILD)

# Saved units are read only by a build in which these files are the same.
FORMAT_SOURCES := $(sort $(wildcard gimple-passes/read/* gimple-passes/source/* gimple-passes/base/reasons.def plugin/records.*))
$(BUILD)/obj/plugin/records.c.o: $(FORMAT_SOURCES)
$(BUILD)/obj/plugin/records.c.o: C_FLAGS += -DH2T_FORMAT='"$(firstword $(shell cat $(FORMAT_SOURCES) | cksum))"'

$(BUILD)/runtime/%: emit/runtime/%
	install -D -m 644 $< $@

$(BUILD)/include/%: emit/include/%
	install -D -m 644 $< $@

# A plugin fits one GCC, so another compiler rebuilds it all.
COMPILER_STAMP := $(BUILD)/compiler-$(firstword $(shell { echo '$(GCC)'; $(GCC) --version; } 2>&1 | cksum))

$(COMPILER_STAMP):
	@[ "$$($(CC) -dumpversion | cut -d . -f 1)" -ge $(OLDEST_CC) ] || \
	  { echo "helper2tcg needs GCC $(OLDEST_CC) or later; name one with CC=, and the compiler that builds QEMU with GCC=" >&2; exit 1; }
	@mkdir -p $(@D) && rm -f $(BUILD)/compiler-* && touch $@

$(BUILD)/obj/%.c.o: %.c $(COMPILER_STAMP) | $(GCC_INCLUDE)/gcc-plugin.h
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.cc.o: %.cc $(COMPILER_STAMP) | $(GCC_INCLUDE)/gcc-plugin.h
	@mkdir -p $(@D)
	$(CXX) $(CXX_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(GCC_INCLUDE)/gcc-plugin.h:
	$(error $(GCC) has no plugin headers; `make setup` installs them on Debian)

# The wrapper finds the plugin and the runtime beside the file that its link points to.
install: all
	install -D -t "$(DESTDIR)$(prefix)/lib/helper2tcg" $(BUILD)/helper2tcg.so $(BUILD)/helper2tcg-cc $(BUILD)/helper2tcg
	install -D -t "$(DESTDIR)$(prefix)/lib/helper2tcg/scripts" $(VERIFY_SCRIPTS)
	for file in $(VERIFY_SOURCES); do install -D -m 644 $$file "$(DESTDIR)$(prefix)/lib/helper2tcg/$$file"; done
	for file in $(RUNTIME_SOURCES:emit/%=%); do install -D -m 644 emit/$$file "$(DESTDIR)$(prefix)/lib/helper2tcg/$$file"; done
	install -D -m 644 -t "$(DESTDIR)$(prefix)/include/helper2tcg/tcg" emit/include/tcg/*.h
	ln -sfn ../../include/helper2tcg "$(DESTDIR)$(prefix)/lib/helper2tcg/include"
	for file in examples/*/*; do install -D -m $$([ -x $$file ] && echo 755 || echo 644) $$file "$(DESTDIR)$(prefix)/share/helper2tcg/$${file#*/}"; done
	install -D -m 644 -t "$(DESTDIR)$(prefix)/share/man/man1" doc/helper2tcg.1 doc/helper2tcg-cc.1
	install -D -m 644 -t "$(DESTDIR)$(prefix)/share/doc/helper2tcg" doc/*.md
	mkdir -p "$(DESTDIR)$(prefix)/bin"
	ln -sf ../lib/helper2tcg/helper2tcg ../lib/helper2tcg/helper2tcg-cc "$(DESTDIR)$(prefix)/bin"
	ln -sf ../lib/helper2tcg/helper2tcg-cc "$(DESTDIR)$(prefix)/bin/helper2tcg-c++"
	ln -sf helper2tcg-cc.1 "$(DESTDIR)$(prefix)/share/man/man1/helper2tcg-c++.1"

uninstall:
	for name in bin/helper2tcg bin/helper2tcg-cc bin/helper2tcg-c++ lib/helper2tcg include/helper2tcg share/helper2tcg \
	    share/man/man1/helper2tcg.1 share/man/man1/helper2tcg-cc.1 share/man/man1/helper2tcg-c++.1 share/doc/helper2tcg; do \
	  rm -rf "$(DESTDIR)$(prefix)/$$name"; \
	done

install-gcc: $(BUILD)/helper2tcg.so
	install -D -t "$(DESTDIR)$(dir $(GCC_INCLUDE))" $<

uninstall-gcc:
	rm -f "$(DESTDIR)$(dir $(GCC_INCLUDE))helper2tcg.so"

VERSION := $(shell sed -n 's/.*H2T_VERSION "\(.*\)"/\1/p' emit/runtime/site/release.h)

dist:
	git archive --prefix=helper2tcg-$(VERSION)/ -o helper2tcg-$(VERSION).tar.gz HEAD

# The scripts take these from the environment.
export BUILD CC
OUR_QEMU = "$${QEMU_BUILD:-$$(scripts/build-qemu ours hexagon)}"

setup:
	@$(if $(filter demo,$(MAKECMDGOALS)),echo '== the demo takes 5 to 10 minutes on two cores' >&2)
	@scripts/setup

# The compiler itself may arrive with setup, so these build in a second make.
demo check check-qemu check-packages profile bisect verify streams report bench fuzz sanitize faults lint: $(filter setup,$(MAKECMDGOALS))
	@$(if $(wildcard $(BUILD)/helper2tcg),,echo '== building helper2tcg, which takes about a minute' >&2)
	@$(MAKE) --no-print-directory -s -j$$(nproc) all
	@$(command.$@)

command.demo = scripts/demo
command.check = scripts/check $(TESTS)
command.check-qemu = scripts/check-qemu $(PARTS)
command.check-packages = scripts/check-packages $(PARTS)
command.profile = $(BUILD)/helper2tcg profile $(value RUN)
command.bisect = $(BUILD)/helper2tcg bisect $(value RUN)
command.verify = $(BUILD)/helper2tcg verify $(OUR_QEMU) $(TARGETS)
command.streams = scripts/streams $(OUR_QEMU) $(TARGETS)
command.report = $(BUILD)/helper2tcg report $${TSV:+--tsv} $${SITES:+--sites} $${LOG:+--log "$$LOG"} $(OUR_QEMU) $(TARGETS)
command.bench = scripts/bench $(PARTS)
command.fuzz = scripts/fuzz $(PARTS)
command.sanitize = scripts/sanitize $(PARTS)
command.faults = scripts/faults $(PARTS)
command.lint = scripts/lint

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(call objects,$(PLUGIN_SOURCES) $(WRAPPER_SOURCES) $(COMMAND_SOURCES)))
