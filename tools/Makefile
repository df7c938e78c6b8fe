# SPDX-License-Identifier: GPL-2.0
# make [O=dir]	build kmark
# make check	run the unit tests, which print TAP
# make tidy	run clang-tidy
#
# commands/	a file for each subcommand, on top of the folders below
# cli/		options, and the time for which a command measures
# proc/		the files of /proc/marker
# stat/		histograms, and the results of stat and diff
# slow/		histories, the watchdog and --exec
# stacks/	perf samples, joined into stacks
# unwind/	user stacks, for slow and stacks
# trace/	a tracefs instance, for trace, record and slow
# report/	a trace.dat, and the forms in which it is shown
# page/		flame graphs and the HTML page
# util/		what knows nothing of markers

O ?= .
CFLAGS ?= -O2 -g
TESTS := ../tests/tools

KMARK_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wmissing-prototypes -iquote .
KMARK_CFLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libtracecmd))
LDLIBS := -ljson-c -lm
LDLIBS += -ltracecmd -ltracefs -ltraceevent
LDLIBS += -ldw -lelf

sources := $(wildcard *.c */*.c)
test_sources := $(wildcard $(TESTS)/*.c)
objects := $(sources:%.c=$(O)/%.o)
test_objects := $(test_sources:$(TESTS)/%.c=$(O)/unit-%.o)
shared_objects := $(filter-out $(O)/main.o $(O)/commands/%.o,$(objects))
folders := $(sort $(dir $(objects)))

compile = $(CC) $(KMARK_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
link = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/kmark: $(objects)
	$(link)

$(O)/unit-tests: $(test_objects) $(shared_objects)
	$(link)

$(O)/%.o: %.c Makefile | $(folders)
	$(compile)

$(O)/page/page.o: $(wildcard page/*.css page/*.js)

$(O)/unit-%.o: $(TESTS)/%.c Makefile | $(folders)
	$(compile)

$(folders):
	mkdir -p $@

check: $(O)/unit-tests
	@$<

tidy: $(addprefix tidy/,$(sources) $(test_sources))

tidy/%: FORCE
	@clang-tidy --quiet --config-file=.clang-tidy $* -- $(KMARK_CFLAGS) -fno-caret-diagnostics

clean:
	rm -f $(O)/kmark $(O)/unit-tests $(addsuffix *.[od],$(folders))

.PHONY: check tidy clean FORCE

-include $(objects:.o=.d) $(test_objects:.o=.d)
