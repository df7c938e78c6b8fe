# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build
KERNEL_OPTION = $(if $(KERNEL),-k $(KERNEL))
MAKEFLAGS += --no-print-directory

.PHONY: all module tools demo shell test test-matrix lint bench fuzz clean help
.PHONY: install install-dkms uninstall deb test-install
.PHONY: docs test-loop test-labs
.PHONY: torture torture-mutants

all: module tools

module:
	@scripts/check-host module "$(KDIR)" $(if $(filter file,$(origin KDIR)),running)
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

tools:
	@scripts/check-host tools
	$(MAKE) -C tools
	$(MAKE) -C lib

install: module
install install-dkms: tools
install install-dkms uninstall:
	@KDIR="$(KDIR)" packaging/install $@

deb:
	@packaging/deb

test-install:
	@tests/install/run $(TESTS)

demo:
	@scripts/vm $(KERNEL_OPTION) -b samples scripts/guest/demo

shell:
	@scripts/vm $(KERNEL_OPTION) -b samples -d 256M $(if $(MODULE),-M "$(MODULE)")

test:
	@tests/run $(KERNEL_OPTION) $(TESTS)

test-matrix:
	@tests/matrix $(KERNELS)

test-loop:
	@tests/loop/run

test-labs:
	@scripts/need test
	@tests/execute tests/labs.sh | tests/tally

docs:
	@scripts/docs

torture:
	@tests/torture/run $(KERNELS)

torture-mutants:
	@tests/torture/mutants $(KERNEL)

lint:
	@scripts/lint $(FILES)

bench:
	@tests/bench/run $(KERNEL_OPTION) $(ROWS)

fuzz:
	@for parser in format control duration; do \
		tests/fuzz/run $$parser -max_total_time=$(or $(SECONDS_EACH),60) || exit; \
	done

clean:
	rm -rf build
	$(MAKE) -C tools clean
	$(MAKE) -C lib clean
	find . -name .git -prune -o -type f \( -name '*.o' -o -name '*.ko' -o -name '*.mod' \
		-o -name '*.mod.c' -o -name '.*.cmd' -o -name Module.symvers \
		-o -name modules.order \) -exec rm {} +

help:
	@echo 'make [KDIR=DIR]           marker.ko and tools/kmark, for the running kernel or DIR'
	@echo 'make install              install them, with the headers; takes PREFIX and DESTDIR'
	@echo 'make install-dkms         the same, but DKMS builds marker.ko for each new kernel'
	@echo 'make uninstall            undo either'
	@echo 'make deb                  Debian packages, in build/deb'
	@echo 'make demo                 measure a sample module in a VM'
	@echo 'make shell [MODULE=PATH]  a shell in the VM, with your module (a folder or a .c file)'
	@echo 'make test [TESTS=NAMES]   the tests, on the host and in VMs'
	@echo 'make test-matrix          the tests on 6.1, 6.12, 6.12-rt, debug, 7.3, arm64 and clang, or KERNELS'
	@echo 'make test-install         each way of installing, in a scratch root and a VM'
	@echo 'make test-loop            the marked loop driver under fio, beside bpftrace'
	@echo 'make test-labs            the check of each lab, on its solution and its starting code'
	@echo 'make docs                 the manual, in build/docs'
	@echo 'make torture              try to break marker.ko; takes SEED, SECONDS_EACH and KERNELS'
	@echo 'make torture-mutants      see that torture catches a marker.ko that lacks a safeguard'
	@echo 'make lint [FILES=PATHS]   checkpatch, sparse, clang-tidy and shellcheck'
	@echo 'make bench [ROWS=GROUPS]  the cost of markers, beside BPF and ftrace'
	@echo 'make fuzz [SECONDS_EACH=60] fuzz the parsers on the host'
	@echo 'make clean                remove what was built; guest kernels stay in their cache'
	@echo 'KERNEL=6.12|6.12-rt|6.1|debug|7.3|arm64|clang|kcsan chooses the kernel of the VM.'
