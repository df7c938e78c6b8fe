# SPDX-License-Identifier: GPL-2.0
# The rest of the Makefile of a marked module or a probe module:
#
#	obj-m += lab.o
#	include kmark.mk
#
# make looks for this file in /usr/local/include and /usr/include.

kmark_dir := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))

ifeq ($(KERNELRELEASE),)

KDIR ?= /lib/modules/$(shell uname -r)/build

ifeq ($(wildcard $(KDIR)/Makefile),)
$(error no kernel headers in $(KDIR). Name their folder in KDIR, or run: \
	sudo apt-get install linux-headers-$(shell uname -r))
endif

.PHONY: modules clean
modules clean:
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" $@

else

# Installed, the headers have a folder of their own: /usr/include is not for kernel code.
ccflags-y += -I$(firstword $(wildcard $(kmark_dir)/kmark) $(kmark_dir))

# From a checkout, DKMS or `make install`; modprobe too prefers DKMS.
KMARK_SYMVERS ?= $(firstword $(wildcard $(kmark_dir)/../Module.symvers \
	/var/lib/dkms/kmark/kernel-$(KERNELRELEASE)-$(shell uname -m)/module/Module.symvers \
	/lib/modules/$(KERNELRELEASE)/extra/kmark/Module.symvers))
KBUILD_EXTRA_SYMBOLS += $(KMARK_SYMVERS)

# Only probes need the symbols, so it is marker_probe.h that complains.
ifeq ($(strip $(KBUILD_EXTRA_SYMBOLS)),)
ccflags-y += -DMARKER_NOT_INSTALLED_FOR='"$(KERNELRELEASE)"'
endif

endif
