# SPDX-License-Identifier: GPL-2.0
# make [O=dir]	build the stack-helper library

O ?= .
CFLAGS ?= -O2 -g

# Its signal handler must outlive dlclose(), and resolve no symbol as it runs.
$(O)/libkmark-stack.so: stack_helper.c kmark_stack.h stack_ring.h Makefile
	mkdir -p $(O)
	$(CC) -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -fPIC -shared $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) \
		-Wl,-z,nodelete,-z,now,-soname,$(@F).0 -o $@ $<
	ln -sf $(@F) $@.0

clean:
	rm -f $(O)/libkmark-stack.so $(O)/libkmark-stack.so.0

.PHONY: clean
