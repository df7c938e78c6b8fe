// SPDX-License-Identifier: GPL-2.0
/* Probes that warn if core_stress's intervals are paired wrongly, or if they are called too late. */
#include <linux/delay.h>
#include <linux/marker_probe.h>

#define MAX_LINKS	32

struct checker {
	struct marker_probe probe;
	bool gone;
};

static DEFINE_PER_CPU(u64, ended);
static DEFINE_PER_CPU(unsigned int, calls);
static const struct marker_link *links[MAX_LINKS];
static unsigned int nr_links;

/* Without it, the resident can have the solo start. */
static bool saves;
module_param(saves, bool, 0);

static void check_not_gone(const struct marker_hook *hook)
{
	/* Linger now and then, so that an unregister that does not wait overtakes us. */
	if (this_cpu_inc_return(calls) % 256 == 0)
		udelay(20);
	WARN_ONCE(READ_ONCE(container_of(hook->link->probe, struct checker, probe)->gone),
		  "a callback ran after unregister");
}

static void save(const struct marker_hook *hook, const struct marker_interval *interval,
		 const u64 *args)
{
	check_not_gone(hook);
	*(u64 *)marker_saved(hook, interval) = args[0];
}

static void check(const struct marker_hook *hook, const struct marker_interval *interval,
		  const u64 *args, u64 ns)
{
	u64 token = interval->args[0];

	check_not_gone(hook);
	WARN_ONCE(hook->point->format.nr_args && args[0] != token,
		  "mis-paired: %s of %llx met the start of %llx", hook->point->name, args[0], token);
	WARN_ONCE(hook->saved_size && *(u64 *)marker_saved(hook, interval) != token,
		  "mis-paired: %s of %llx has no start, or has ended", hook->point->name, token);
}

static void check_end(const struct marker_hook *hook, const struct marker_interval *interval,
		      const u64 *args, u64 ns)
{
	check(hook, interval, args, ns);
	if (hook->saved_size)
		*(u64 *)marker_saved(hook, interval) = 0;
}

static void count_end(const struct marker_hook *hook, const struct marker_interval *interval,
		      const u64 *args, u64 ns)
{
	check_end(hook, interval, args, ns);
	this_cpu_inc(ended);
}

static int note_link(struct marker_link *link)
{
	if (nr_links == MAX_LINKS)
		return -ENOSPC;
	links[nr_links++] = link;
	return 0;
}

static struct checker resident = {
	.probe = { .pattern = "stress_*", .step = check, .end = count_end, .attach = note_link },
};

static struct checker visitors[2] = {
	[0 ... 1].probe = {
		.pattern = "stress_*", .saved_size = sizeof(u64),
		.start = save, .step = check, .end = check_end,
	},
};

static int come(struct checker *checker)
{
	WRITE_ONCE(checker->gone, false);
	return marker_probe_register(&checker->probe);
}

static void go(struct checker *checker)
{
	marker_probe_unregister(&checker->probe);
	WRITE_ONCE(checker->gone, true);
	usleep_range(100, 200);
}

/* This many times, two visitors come. The older leaves while the newer still stamps the slots. */
static int set_visits(const char *text, const struct kernel_param *param)
{
	unsigned int visits;
	int err = kstrtouint(text, 10, &visits);

	while (!err && visits--) {
		err = come(&visitors[0]) ?: come(&visitors[1]);
		usleep_range(100, 200);
		go(&visitors[0]);
		go(&visitors[1]);
	}
	return err;
}

static const struct kernel_param_ops visits_ops = { .set = set_visits };
module_param_cb(visits, &visits_ops, NULL, 0200);

/* The resident's accounts for all names, as in /proc/marker/stat. */
static int get_accounts(char *buffer, const struct kernel_param *param)
{
	u64 started = 0, dropped = 0, abandoned = 0;
	struct marker_counts counts;
	unsigned int i;

	for (i = 0; i < nr_links; i++) {
		marker_link_counts(links[i], &counts);
		started += counts.started;
		dropped += counts.dropped;
		abandoned += marker_abandoned(&counts);
	}
	return sprintf(buffer, "interval started=%llu dropped=%llu abandoned=%llu count=%llu\n", started,
		       dropped, abandoned, marker_sum_cpus(ended));
}

static const struct kernel_param_ops accounts_ops = { .get = get_accounts };
module_param_cb(accounts, &accounts_ops, NULL, 0400);

static int __init check_init(void)
{
	if (saves) {
		resident.probe.saved_size = sizeof(u64);
		resident.probe.start = save;
	}
	return come(&resident);
}
module_init(check_init);

static void __exit check_exit(void)
{
	go(&resident);
}
module_exit(check_exit);

MODULE_DESCRIPTION("Check the pairing of core_stress's intervals");
MODULE_LICENSE("GPL");
