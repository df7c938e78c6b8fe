# SPDX-License-Identifier: GPL-2.0
# The programs of a guest, one from each C file. Run from the top by scripts/build.

OUT := build
KMARK_CC ?= $(CC)
BIN := $(OUT)/bin
LIBRARY := $(OUT)/lib/libkmark-stack.so
CFLAGS := -O2 -g -Wall -Wextra -Werror -D_GNU_SOURCE -Iinclude/uapi -Ilib

programs = $(patsubst $(1)/%.c,$(BIN)/%,$(wildcard $(1)/*.c))
vpath %.c samples/user tests/programs tests/bench/programs

.PHONY: samples tests bench kmark

samples: kmark $(call programs,samples/user)
tests: samples $(call programs,tests/programs)
bench: samples $(call programs,tests/bench/programs) \
	$(patsubst tests/bench/%.c,build/%.o,$(wildcard tests/bench/bpf/*.c))

kmark: | $(BIN)
	$(MAKE) -C tools O=$(CURDIR)/$(OUT)/tools CC="$(KMARK_CC) -Werror"
	ln -sf ../tools/kmark $(BIN)/kmark

$(LIBRARY): $(wildcard lib/*.[ch])
	$(MAKE) -C lib O=$(CURDIR)/$(@D) CC="$(CC) -Werror"

# A file adds flags of its own in a line such as: /* build: -O0 -pthread */
$(BIN)/%: %.c | $(BIN) $(LIBRARY)
	$(CC) $(CFLAGS) -L$(dir $(LIBRARY)) -MMD -MP -MF $(BIN)/.$*.d -o $@ $< $(shell sed -n 's|^/\* build: \(.*\) \*/$$|\1|p' $<)

build/bpf/%.o: tests/bench/bpf/%.c $(wildcard tests/bench/bpf/*.h)
	mkdir -p $(@D)
	clang -target bpf -mcpu=v3 -O2 -g -Wall -Werror -I/usr/include/$(shell $(CC) -dumpmachine) -c -o $@ $<

$(BIN):
	mkdir -p $@

-include $(wildcard $(BIN)/.*.d)
