# SPDX-License-Identifier: GPL-2.0
# make [O=dir]	build kmark
# make check	run the unit tests, which print TAP
# make tidy	run clang-tidy

O ?= .
CFLAGS ?= -O2 -g
TESTS := ../tests/tools

KMARK_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes -iquote .
KMARK_CFLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libtracecmd))
LDLIBS := -ljson-c -lm
LDLIBS += -ltracecmd -ltracefs -ltraceevent
LDLIBS += -ldw -lelf

sources := $(wildcard *.c)
test_sources := $(wildcard $(TESTS)/*.c)
objects := $(sources:%.c=$(O)/%.o)
test_objects := $(test_sources:$(TESTS)/%.c=$(O)/unit-%.o)
shared_objects := $(filter-out $(O)/main.o $(O)/cmd_%.o,$(objects))

compile = $(CC) $(KMARK_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
link = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/kmark: $(objects)
	$(link)

$(O)/unit-tests: $(test_objects) $(shared_objects)
	$(link)

$(O)/%.o: %.c Makefile | $(O)
	$(compile)

$(O)/page.o: $(wildcard page/*)

$(O)/unit-%.o: $(TESTS)/%.c Makefile | $(O)
	$(compile)

$(O):
	mkdir -p $@

check: $(O)/unit-tests
	@$<

tidy: $(addprefix tidy/,$(sources) $(test_sources))

tidy/%: FORCE
	@clang-tidy --quiet --config-file=.clang-tidy $* -- $(KMARK_CFLAGS) -fno-caret-diagnostics

clean:
	rm -f $(O)/kmark $(O)/unit-tests $(O)/*.o $(O)/*.d

.PHONY: check tidy clean FORCE

-include $(objects:.o=.d) $(test_objects:.o=.d)
