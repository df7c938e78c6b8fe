// SPDX-License-Identifier: GPL-2.0
/* Load marker.ko, and explain a refusal. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "modprobe.h"
#include "util/file.h"
#include "util/text.h"

#define HOW_TO_SIGN \
	"  Install it with DKMS, which signs it: sudo make install-dkms, or the package kmark-dkms.\n" \
	"  Then enrol the key, and reboot: sudo mokutil --import /var/lib/dkms/mok.pub\n" \
	"  Or use a VM, which needs no key: make shell"

static bool locked_down(void)
{
	char *modes __autofree = file_read("/sys/kernel/security/lockdown");

	return modes && !strstr(modes, "[none]");
}

/* modprobe's status is 1 whatever went wrong; only its words hold the kernel's errno. */
static __noreturn void explain_refusal(const char *complaint)
{
	struct utsname system;

	uname(&system);
	if (strstr(complaint, strerror(EKEYREJECTED)) || strstr(complaint, strerror(ENOKEY)))
		die("the kernel refused marker.ko: under Secure Boot or module.sig_enforce, it must be signed with a trusted key\n"
		    HOW_TO_SIGN);
	if (strstr(complaint, strerror(EPERM)) && locked_down())
		die("the kernel refused marker.ko: under lockdown, which Secure Boot turns on, it must be signed with a trusted key\n"
		    HOW_TO_SIGN);
	if (strstr(complaint, "Module marker not found"))
		die("marker.ko is not loaded, and is not installed for Linux %s\n"
		    "  In kmark's source: make && sudo make install, or just: sudo insmod marker.ko\n"
		    "  With DKMS: sudo apt-get install linux-headers-%s && sudo dkms autoinstall",
		    system.release, system.release);
	die("marker.ko is not loaded, and 'modprobe marker' failed: %s\n"
	    "  dmesg may say why. To build it for this kernel: make && sudo make install",
	    text_safe(complaint));
}

void modprobe_marker(const char *path)
{
	char *complaint __autofree = xstrdup("");
	FILE *modprobe;
	char line[512];

	/* After a plain su, /sbin is not on the PATH. */
	modprobe = popen("PATH=${PATH:+$PATH:}/sbin LC_ALL=C modprobe marker 2>&1", "re");
	if (!modprobe)
		die("cannot run modprobe: %s", strerror(errno));
	while (fgets(line, sizeof(line), modprobe))
		append(&complaint, "%s%.*s", *complaint ? "; " : "", (int)strcspn(line, "\n"), line);
	pclose(modprobe);
	if (access(path, F_OK))
		explain_refusal(complaint);
}
