/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probes: code that runs when markers fire.
 *
 * A marker is a name. Its points are its distinct kinds and formats, and a
 * point's sources are its lines of code. These three stay valid for as long as
 * marker.ko is loaded. A probe has a link to each marker that it matches, and
 * a hook on each point.
 */
#ifndef _LINUX_MARKER_PROBE_H
#define _LINUX_MARKER_PROBE_H

#include <linux/list.h>
#include <linux/marker_format.h>
#include <linux/module.h>
#include <linux/sched.h>

/* kmark.mk found no Module.symvers; modpost would only list undefined symbols. */
#ifdef MARKER_NOT_INSTALLED_FOR
static_assert(0, "a probe needs the symbols of marker.ko, which is not installed for Linux "
	      MARKER_NOT_INSTALLED_FOR ". Run: sudo dkms autoinstall -k " MARKER_NOT_INSTALLED_FOR
	      ", or in the source of kmark: sudo make install KDIR=/lib/modules/"
	      MARKER_NOT_INSTALLED_FOR "/build");
#endif

#define MARKER_SAVED_MAX	4096
#define MARKER_NESTING_MAX	9	/* callbacks that can be under way on one CPU */

/* The low half of an interval's id is its CPU and the index of its slot there. */
#define MARKER_INDEX_BITS	17

/**
 * struct marker - a name
 * @name: an interval's has no _start or _end
 * @interval: whether its points are starts, steps, ends and cancels, or events
 */
struct marker {
	const char *name;
	bool interval;
	/* private: */
	bool measured;
	bool pending;
	u32 seed;
	int __percpu *held;
	struct list_head points;
	struct list_head links;
	struct list_head node;
	struct hlist_node hash;
};

/**
 * struct marker_point - the sites of a marker that agree in kind and format
 * @marker: its marker
 * @name: NAME for an event, else NAME_start, NAME_end, NAME_cancel or NAME_STEP
 * @role: what follows NAME and ``_`` in @name; empty for an event
 * @kind: which of the five it is
 * @keyed: whether it pairs by key rather than by cookie
 * @format: its fields, which leave out the cookie or key
 */
struct marker_point {
	struct marker *marker;
	const char *name;
	const char *role;
	enum marker_kind kind;
	bool keyed;
	struct marker_format format;
	/* private: */
	struct hlist_head hit_hooks;
	struct hlist_head interval_hooks;
	struct list_head sources;
	struct list_head old_sources;
	struct list_head node;
};

/**
 * struct marker_source - where a site is
 * @point: what it marks
 * @module: the module's name, or vmlinux
 * @file: the source file
 * @line: the line in it
 */
struct marker_source {
	struct marker_point *point;
	const char *module;
	const char *file;
	u32 line;
	/* private: */
	struct marker_site *site;
	marker_fire_t idle;
	struct list_head node;
	struct list_head module_node;
};

/**
 * enum marker_context - what a CPU was running
 * @MARKER_IN_TASK: a task
 * @MARKER_IN_SOFTIRQ: a softirq
 * @MARKER_IN_HARDIRQ: a hard interrupt
 * @MARKER_IN_NMI: an NMI
 */
enum marker_context {
	MARKER_IN_TASK,
	MARKER_IN_SOFTIRQ,
	MARKER_IN_HARDIRQ,
	MARKER_IN_NMI,
};

/**
 * struct marker_starter - who started an interval; see marker_starter_pid()
 */
struct marker_starter {
	/* private: */
	pid_t pid;
	u32 preempt_count;
	char comm[TASK_COMM_LEN];
};

/**
 * struct marker_interval - an interval in flight, valid during a callback
 * @id: its cookie, which no recent interval shares
 * @source: its start
 * @step: the last step before this callback, or NULL
 * @step_ns: the time from the start to @step
 * @cgroup_id: the starter's, if the start's hook has @wants_cgroup
 * @starter: who started it
 * @args: the start's arguments, with text and bytes cut to fit
 * @began: the clock's raw reading, good for ordering starts; not yet set in a start's callback
 */
struct marker_interval {
	u64 id;
	const struct marker_source *source;
	const struct marker_point *step;
	u64 step_ns;
	u64 cgroup_id;
	struct marker_starter starter;
	u64 args[15];
	u64 began;
};

/**
 * enum marker_cause - why an interval was abandoned
 * @MARKER_CANCELLED: by trace_mark_cancel()
 * @MARKER_RESTARTED: its key was started again
 * @MARKER_RECLAIMED: the table was full
 * @MARKER_UNLOADED: the module that started it has left
 * @MARKER_CLOCK: the clock ran backwards or changed, or the machine slept
 * @MARKER_NR_CAUSES: the number of causes
 */
enum marker_cause {
	MARKER_CANCELLED,
	MARKER_RESTARTED,
	MARKER_RECLAIMED,
	MARKER_UNLOADED,
	MARKER_CLOCK,
	MARKER_NR_CAUSES
};

/**
 * struct marker_counts - what became of a link's firings
 * @started: starts, dropped ones included
 * @dropped: starts that found no room
 * @abandoned: intervals given up, by cause
 * @unmatched: ends and cancels that found no start
 * @lost_steps: steps that met another step of the same interval
 * @missed: firings ignored because a callback kept firing markers
 */
struct marker_counts {
	u64 started;
	u64 dropped;
	u64 abandoned[MARKER_NR_CAUSES];
	u64 unmatched;
	u64 lost_steps;
	u64 missed;
};

/**
 * marker_abandoned - count the abandoned intervals
 * @counts: a link's
 *
 * Return: the sum of all causes.
 */
static inline u64 marker_abandoned(const struct marker_counts *counts)
{
	u64 sum = 0;
	int cause;

	for (cause = 0; cause < MARKER_NR_CAUSES; cause++)
		sum += counts->abandoned[cause];
	return sum;
}

/**
 * marker_still_open - count the intervals in flight
 * @counts: a link's
 * @ended: the ends that its probe has seen, counted before @counts was
 *
 * Return: the starts that are not accounted for otherwise.
 */
static inline u64 marker_still_open(const struct marker_counts *counts, u64 ended)
{
	return counts->started - ended - counts->dropped - marker_abandoned(counts);
}

/**
 * struct marker_link - one probe on one marker
 * @probe: the probe
 * @marker: the marker
 * @data: the probe's own, to set in @attach
 */
struct marker_link {
	struct marker_probe *probe;
	struct marker *marker;
	void *data;
	/* private: */
	bool pairs;
	bool active;
	bool counting;
	bool stopped;
	struct marker_counts __percpu *counts;
	struct list_head hooks;
	struct list_head marker_node;
	struct list_head probe_node;
};

typedef void marker_hit_fn(const struct marker_hook *hook, const u64 *args);
typedef void marker_start_fn(const struct marker_hook *hook,
			     const struct marker_interval *interval, const u64 *args);
typedef void marker_timed_fn(const struct marker_hook *hook,
			     const struct marker_interval *interval, const u64 *args, u64 ns);

/**
 * struct marker_hook - one probe on one point
 * @link: its probe and marker
 * @point: the point, whose format describes a callback's args
 * @start: in an interval's hooks, the start point; a step or an end has a hook for each
 * @data: the probe's own; at first the link's
 * @percpu_data: the same, for a per-CPU pointer
 * @hit: the callback, if @start is NULL
 * @started: the callback, if @point is @start
 * @timed: the callback otherwise
 * @ignores_copies: the callback reads no text or bytes, so they need not be copied
 * @wants_cgroup: on a start, fill in the interval's @cgroup_id
 *
 * The probe's @connect may change all but the first three.
 */
struct marker_hook {
	struct marker_link *link;
	const struct marker_point *point;
	const struct marker_point *start;
	union {
		void *data;
		void __percpu *percpu_data;
	};
	union {
		marker_hit_fn *hit;
		marker_start_fn *started;
		marker_timed_fn *timed;
	};
	bool ignores_copies;
	bool wants_cgroup;
	/* private: */
	u32 seed;
	u64 serial;
	struct marker_counts __percpu *counts;
	int __percpu *held;
	const marker_fire_t *quick_ends;
	void *const *saved;
	size_t saved_size;
	struct hlist_node point_node;
	struct list_head link_node;
};

/* From @connect: leave this point alone. */
#define MARKER_SKIP	1

/**
 * struct marker_probe - callbacks, and the markers to connect them to
 * @name: shown by kmark list
 * @pattern: a glob, for the names of markers or of their points
 * @format: if set, only points with its argument types; for an interval, the start's
 * @saved_size: bytes for marker_saved() in each interval
 * @hit: an event fired; in a probe with no interval callback, any point did
 * @start: an interval is starting
 * @step: it passed a step, ns after its start
 * @end: it ended, after ns
 * @abandon: it will never end; gets the start's hook
 * @attach: a marker matched; returns 0 or a negative errno
 * @detach: undoes @attach
 * @connect: a point matched; returns 0, MARKER_SKIP or a negative errno
 * @disconnect: undoes a @connect that returned 0
 *
 * All callbacks are optional. The first five run wherever the marker fired,
 * NMIs included, with preemption off, and may interrupt each other. Those of
 * one interval never overlap. An interval that is open when the probe leaves
 * gets no further callback. The last four may sleep, but run under marker.ko's
 * mutex and so must not register probes.
 */
struct marker_probe {
	const char *name;
	const char *pattern;
	const char *format;
	size_t saved_size;
	marker_hit_fn *hit;
	marker_start_fn *start;
	marker_timed_fn *step;
	marker_timed_fn *end;
	void (*abandon)(const struct marker_hook *hook, const struct marker_interval *interval,
			enum marker_cause cause);
	int (*attach)(struct marker_link *link);
	void (*detach)(struct marker_link *link);
	int (*connect)(struct marker_hook *hook);
	void (*disconnect)(struct marker_hook *hook);
	/* private: */
	u8 state;
	struct module *owner;
	struct marker *only;	/* if set, the pattern is only shown */
	u64 signature;
	void **saved;
	struct list_head links;
	struct list_head node;
};

int __marker_probes_register(struct marker_probe *const *probes, int nr, struct module *owner);
void marker_probes_unregister(struct marker_probe *const *probes, int nr);
void marker_probe_stop(struct marker_probe *probe);
void marker_link_counts(const struct marker_link *link, struct marker_counts *counts);

/**
 * marker_interval_cpu - where an interval started
 * @interval: the interval
 *
 * Return: the CPU's number.
 */
static inline int marker_interval_cpu(const struct marker_interval *interval)
{
	return (u32)interval->id >> MARKER_INDEX_BITS;
}

/**
 * marker_saved - a probe's own bytes in an interval
 * @hook: as given to the callback
 * @interval: likewise
 *
 * Return: @saved_size bytes, aligned to 8. They hold zeroes, or what the probe
 * left there in an earlier interval.
 */
static inline void *marker_saved(const struct marker_hook *hook,
				 const struct marker_interval *interval)
{
	return hook->saved[(u32)interval->id >> MARKER_INDEX_BITS] +
	       (interval->id & (BIT(MARKER_INDEX_BITS) - 1)) * hook->saved_size;
}

/**
 * marker_sum_cpus - add up a per-CPU counter
 * @counter: the counter, not its address
 */
#define marker_sum_cpus(counter) ({						\
	unsigned int __cpu;							\
	u64 __sum = 0;								\
										\
	for_each_possible_cpu(__cpu)						\
		__sum += READ_ONCE(*per_cpu_ptr(&(counter), __cpu));		\
	__sum;									\
})

typedef int marker_visit_fn(const struct marker_point *point, const struct marker_point *start);

int marker_walk_points(marker_visit_fn *visit);
bool marker_point_is_loaded(const struct marker_point *point);

/**
 * marker_probe_register - connect a probe to all that it matches, now and later
 * @probe: must stay valid until it is unregistered
 *
 * Return: 0, or a negative errno with nothing attached. -EINVAL is explained in the kernel log.
 */
static inline int marker_probe_register(struct marker_probe *probe)
{
	return __marker_probes_register(&probe, 1, THIS_MODULE);
}

/**
 * marker_probe_unregister - disconnect a probe
 * @probe: a probe, registered or not
 *
 * Sleeps. On return no callback is running or will run.
 */
static inline void marker_probe_unregister(struct marker_probe *probe)
{
	marker_probes_unregister(&probe, 1);
}

/**
 * module_marker_probes - the init and exit of a module that only has probes
 * @...: their addresses
 */
#define module_marker_probes(...)							\
static struct marker_probe *const __marker_probes[] = { __VA_ARGS__ };			\
static int __init marker_probes_init(void)						\
{											\
	return __marker_probes_register(__marker_probes, ARRAY_SIZE(__marker_probes),	\
					THIS_MODULE);					\
}											\
static void __exit marker_probes_exit(void)						\
{											\
	marker_probes_unregister(__marker_probes, ARRAY_SIZE(__marker_probes));		\
}											\
module_init(marker_probes_init);							\
module_exit(marker_probes_exit)

void marker_visit_open(void (*fn)(const struct marker_interval *interval, u64 age_ns, void *data),
		       void *data);

/* PREEMPT_RT runs a softirq in whichever task is at hand, and counts it there. */
static __always_inline u32 __marker_preempt_count(void)
{
	return preempt_count() | (IS_ENABLED(CONFIG_PREEMPT_RT) ? in_serving_softirq() : 0);
}

static __always_inline enum marker_context __marker_context(u32 preempt_count)
{
	if (likely(!(preempt_count & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET))))
		return MARKER_IN_TASK;
	if (preempt_count & NMI_MASK)
		return MARKER_IN_NMI;
	return preempt_count & HARDIRQ_MASK ? MARKER_IN_HARDIRQ : MARKER_IN_SOFTIRQ;
}

/**
 * marker_starter_init - describe whoever is running
 * @starter: where to
 */
static __always_inline void marker_starter_init(struct marker_starter *starter)
{
	const struct task_struct *task = current;

	starter->preempt_count = __marker_preempt_count();
	starter->pid = task->pid;
	/* A rename may tear it, but leaves the last byte 0. */
	data_race(__builtin_memcpy(starter->comm, task->comm, TASK_COMM_LEN));
}

/**
 * marker_starter_context - whether a task or an interrupt started an interval
 * @starter: the interval's
 *
 * Return: the context.
 */
static inline enum marker_context marker_starter_context(const struct marker_starter *starter)
{
	return __marker_context(starter->preempt_count);
}

/**
 * marker_starter_pid - the thread that started an interval
 * @starter: the interval's
 *
 * Return: its id; 0 for an interrupt, since the task that it landed on is a bystander.
 */
static inline pid_t marker_starter_pid(const struct marker_starter *starter)
{
	return marker_starter_context(starter) == MARKER_IN_TASK ? starter->pid : 0;
}

static inline const char *marker_context_comm(enum marker_context context, const char *task_comm)
{
	switch (context) {
	case MARKER_IN_SOFTIRQ:
		return "[softirq]";
	case MARKER_IN_HARDIRQ:
		return "[hardirq]";
	case MARKER_IN_NMI:
		return "[nmi]";
	default:
		return task_comm;
	}
}

/**
 * marker_starter_comm - the name of the thread that started an interval
 * @starter: the interval's
 *
 * Return: the name, or [softirq], [hardirq] or [nmi].
 */
static inline const char *marker_starter_comm(const struct marker_starter *starter)
{
	return marker_context_comm(marker_starter_context(starter), starter->comm);
}

/**
 * MARKER_PROBE - define a probe with typed arguments; the callback's body follows
 * @probe: the name of the struct marker_probe to define
 * @_pattern: the markers to match
 * @_format: the argument types to match
 * @...: (type, name) for each argument, which the compiler checks against @_format
 *
 * The body also sees ``hook``. Text and bytes arrive as pointers to their copies.
 */
#define MARKER_PROBE(probe, _pattern, _format, ...)					\
static __always_inline void probe##_body(const struct marker_hook *hook			\
					 __marker_map(__marker_declare, ##__VA_ARGS__)); \
static void probe##_hit(const struct marker_hook *hook, const u64 *args)		\
{											\
	__marker_check_format(_format __marker_map(__marker_unpack, ##__VA_ARGS__));	\
	probe##_body(hook __marker_map(__marker_unpack, ##__VA_ARGS__));		\
}											\
static struct marker_probe probe = {							\
	.name = #probe, .pattern = _pattern, .format = _format, .hit = probe##_hit,	\
};											\
static __always_inline void probe##_body(const struct marker_hook *hook			\
					 __marker_map(__marker_declare, ##__VA_ARGS__))

static __always_inline unsigned long
__marker_typed_arg(const struct marker_hook *hook, const u64 *args, int i)
{
	if (hook->point->format.copied & BIT(i))
		return (unsigned long)args + ((const struct marker_copy *)&args[i])->offset;
	return args[i];
}

#define __marker_pair_type(type, name)		type
#define __marker_pair_declare(type, name)	type name
#define __marker_declare(i, pair)		, __marker_pair_declare pair
#define __marker_unpack(i, pair) \
	, (__force __marker_pair_type pair)__marker_typed_arg(hook, args, i)

#define __marker_map(m, ...) \
	__PASTE(__marker_map, __marker_nargs(m, ##__VA_ARGS__))(m, 0, ##__VA_ARGS__)
#define __marker_map0(m, i)
#define __marker_map1(m, i, pair)	m(i, pair)
#define __marker_map2(m, i, pair, ...)	m(i, pair) __marker_map1(m, i + 1, __VA_ARGS__)
#define __marker_map3(m, i, pair, ...)	m(i, pair) __marker_map2(m, i + 1, __VA_ARGS__)
#define __marker_map4(m, i, pair, ...)	m(i, pair) __marker_map3(m, i + 1, __VA_ARGS__)
#define __marker_map5(m, i, pair, ...)	m(i, pair) __marker_map4(m, i + 1, __VA_ARGS__)
#define __marker_map6(m, i, pair, ...)	m(i, pair) __marker_map5(m, i + 1, __VA_ARGS__)
#define __marker_map7(m, i, pair, ...)	m(i, pair) __marker_map6(m, i + 1, __VA_ARGS__)
#define __marker_map8(m, i, pair, ...)	m(i, pair) __marker_map7(m, i + 1, __VA_ARGS__)

#endif /* _LINUX_MARKER_PROBE_H */
