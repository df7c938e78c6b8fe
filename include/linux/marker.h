/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Static markers: one line that costs a NOP until a probe attaches.
 *
 * This header is all that instrumented code needs. It uses no symbol from
 * marker.ko. Define NOTRACE before including it to compile the markers out.
 */
#ifndef _LINUX_MARKER_H
#define _LINUX_MARKER_H

#include <linux/build_bug.h>
#include <linux/cpumask.h>
#include <linux/jump_label.h>
#include <linux/preempt.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>
#include <linux/stringify.h>
#include <linux/tracepoint-defs.h>

/* The format of a marker that has no arguments. */
#define MARK_NOARGS ""

/**
 * trace_mark - mark an event
 * @name: a bare word, such as ds_cache_miss
 * @...: a printk format and up to eight arguments, evaluated only while a probe is attached
 *
 * NAME_start with a first argument like ``&cookie`` starts an interval, and
 * NAME_end with one like ``cookie`` ends it. The variable must be a long, and
 * the argument's source text must contain the word cookie.
 */
#define trace_mark(name, ...) \
	__marker_plain(#name, __marker_first_text(_, ##__VA_ARGS__, 0, 0), __VA_ARGS__)

/**
 * trace_mark_start - start an interval
 * @name: the interval's name
 * @...: a format and its arguments
 *
 * Return: a long, the cookie to hand to the interval's steps and its end.
 */
#define trace_mark_start(name, ...) \
	__marker(MARKER_START, false, #name, "", 0, __VA_ARGS__)

/**
 * trace_mark_step - mark a point inside an interval
 * @name: the interval's name
 * @cookie: from trace_mark_start()
 * @step: a bare word that names the point
 * @...: a format and its arguments
 */
#define trace_mark_step(name, cookie, step, ...) \
	((void)__marker(MARKER_STEP, false, #name, #step, __marker_cookie(cookie), __VA_ARGS__))

/**
 * trace_mark_end - end an interval, on any CPU and in any context
 * @name: the interval's name
 * @cookie: from trace_mark_start(); any other value is harmless
 * @...: a format and its arguments
 */
#define trace_mark_end(name, cookie, ...) \
	((void)__marker(MARKER_END, false, #name, "", __marker_cookie(cookie), __VA_ARGS__))

/**
 * trace_mark_cancel - give up an interval, so that it is not timed
 * @name: the interval's name
 * @cookie: from trace_mark_start()
 */
#define trace_mark_cancel(name, cookie) \
	((void)__marker(MARKER_CANCEL, false, #name, "", __marker_cookie(cookie), MARK_NOARGS))

/**
 * trace_mark_scope - start an interval that ends on every way out of the block
 * @name: the interval's name
 * @...: a format and its arguments
 */
#define trace_mark_scope(name, ...) __marker_scope(__COUNTER__, #name, __VA_ARGS__)

/**
 * trace_mark_start_key - start an interval that is found again by a key
 * @name: the interval's name
 * @key: any pointer or integer; an open interval with this name and key is abandoned
 * @...: a format and its arguments
 */
#define trace_mark_start_key(name, key, ...) \
	((void)__marker(MARKER_START, true, #name, "", __marker_word(key), __VA_ARGS__))

/**
 * trace_mark_step_key - mark a point inside a keyed interval
 * @name: the interval's name
 * @key: as given to trace_mark_start_key()
 * @step: a bare word that names the point
 * @...: a format and its arguments
 */
#define trace_mark_step_key(name, key, step, ...) \
	((void)__marker(MARKER_STEP, true, #name, #step, __marker_word(key), __VA_ARGS__))

/**
 * trace_mark_end_key - end a keyed interval
 * @name: the interval's name
 * @key: as given to trace_mark_start_key()
 * @...: a format and its arguments
 */
#define trace_mark_end_key(name, key, ...) \
	((void)__marker(MARKER_END, true, #name, "", __marker_word(key), __VA_ARGS__))

/**
 * trace_mark_cancel_key - give up a keyed interval
 * @name: the interval's name
 * @key: as given to trace_mark_start_key()
 */
#define trace_mark_cancel_key(name, key) \
	((void)__marker(MARKER_CANCEL, true, #name, "", __marker_word(key), MARK_NOARGS))

/* The rest is shared with marker.ko, and is not for instrumented code. */

#define MARKER_MAX_ARGS	8

enum marker_kind {
	MARKER_EVENT,
	MARKER_START,
	MARKER_STEP,
	MARKER_END,
	MARKER_CANCEL,
};

/* The type of trace_mark()'s first argument, as far as cookies care. */
enum marker_first {
	MARKER_FIRST_OTHER,
	MARKER_FIRST_LONG,
	MARKER_FIRST_LONG_POINTER,
};

struct marker_site;
struct marker_hook;
struct marker_source;

/* Called with preemption off. @id is a cookie or a key. A start returns a cookie, never 0. */
typedef long (*marker_fire_t)(struct marker_site *site, const u64 *args, long id);

/*
 * The embedded tracepoint supplies the static key and gets the site listed.
 * Its name is MARKER_LAYOUT, something unique, ':' and the marker's name. Two
 * more strings follow it: a step's name or the first argument's source text,
 * and the format. Modules outlive this header: change MARKER_LAYOUT with any
 * of this.
 */
#define MARKER_PREFIX	"marker:"
#define MARKER_LAYOUT	MARKER_PREFIX "1:"

struct marker_site {
	struct tracepoint tp;
	marker_fire_t fire;
	struct marker_hook *hook;	/* these two are marker.ko's */
	struct marker_source *source;
	const char *file;
	u32 line;
	u8 kind;
	u8 keyed;
	u8 nargs;
	u8 first;
};

static __always_inline bool __marker_ends_with(const char *name, const char *suffix)
{
	size_t len = __builtin_strlen(name), tail = __builtin_strlen(suffix);

	return len > tail && !__builtin_strcmp(name + len - tail, suffix);
}

/* What a trace_mark() is. The compiler folds this for the site; marker.ko runs it. */
static __always_inline enum marker_kind
__marker_plain_kind(const char *name, const char *first_text, enum marker_first first)
{
	if (!__builtin_strstr(first_text, "cookie"))
		return MARKER_EVENT;
	if (first == MARKER_FIRST_LONG_POINTER && __marker_ends_with(name, "_start"))
		return MARKER_START;
	if (first == MARKER_FIRST_LONG && __marker_ends_with(name, "_end"))
		return MARKER_END;
	return MARKER_EVENT;
}

/* Below, a macro's "..." is a format and its arguments. Zeros pad it for the pickers. */
#define __marker_pick(f, _1, _2, _3, _4, _5, _6, _7, _8, _9, _a, _b, _c, _d, _e, _f, n, ...) n
#define __marker_nargs(...) \
	__marker_pick(__VA_ARGS__, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define __marker_format(format, ...)			format
#define __marker_first(format, first, ...)		first
#define __marker_first_text(_, format, first, ...)	#first
#define __marker_first_type(...)							\
	_Generic((__marker_first(__VA_ARGS__, 0)), long : MARKER_FIRST_LONG,		\
		 long * : MARKER_FIRST_LONG_POINTER, default : MARKER_FIRST_OTHER)

#define __marker_as_out(x) _Generic((x), long * : (x), default : (long *)NULL)

#define __marker_word(x) ({								\
	static_assert(_Generic((x), float : 0, double : 0, default : 1),		\
		      "the kernel has no floating point: mark a scaled integer, not %f");	\
	(__force unsigned long)(x);							\
})

#define __marker_cookie(x) ({								\
	static_assert(_Generic((x), long : 1, unsigned long : 1, long long : 1,		\
			       unsigned long long : 1, default : 0),			\
		      "a marker's cookie must be a long: write long cookie = trace_mark_start(...)"); \
	(long)(x);									\
})

/* marker.ko follows the format, so one that disagrees with its arguments is an error. */
static inline __printf(1, 2) void __marker_printf(const char *format, ...) { }

#define __marker_check_format(...) do {							\
	_Pragma("GCC diagnostic push")							\
	_Pragma("GCC diagnostic error \"-Wformat\"")					\
	_Pragma("GCC diagnostic error \"-Wformat-extra-args\"")				\
	if (0)										\
		__marker_printf(" " __VA_ARGS__);					\
	_Pragma("GCC diagnostic pop")							\
} while (0)

#define __marker_check(name, nargs, ...) do {						\
	BUILD_BUG_ON_MSG((name)[0] == '"',						\
			 "a marker's name is a bare word: remove the quotes");		\
	BUILD_BUG_ON_MSG((nargs) > MARKER_MAX_ARGS,					\
			 "a marker takes at most eight arguments: split it in two");	\
	__marker_check_format(__VA_ARGS__);						\
} while (0)

#if defined(CONFIG_TRACEPOINTS) && !defined(NOTRACE)

#ifndef CONFIG_64BIT
#error "markers need a 64-bit kernel; define NOTRACE to compile them out"
#endif

/* What a site calls while marker.ko has no handler in it. */
static inline long __marker_idle(struct marker_site *site, const u64 *args, long id)
{
	return 0;
}

static __always_inline long __marker_fire(struct marker_site *site, const u64 *args, long id)
{
	long cookie = 0;

	preempt_disable_notrace();
	/* RCU does not wait for an offline CPU, so marker.ko could leave under it. */
	if (likely(cpu_online(raw_smp_processor_id()))) {
		RCU_LOCKDEP_WARN(!rcu_is_watching(), "marker used where RCU is not watching");
		/* Pairs with the release in marker_arm(). */
		cookie = smp_load_acquire(&site->fire)(site, args, id);
	}
	preempt_enable_notrace();
	return cookie;
}

#if __has_attribute(__no_stack_protector__)
#define __marker_helper static noinline notrace __maybe_unused __attribute__((__no_stack_protector__))
#else
#define __marker_helper static noinline notrace __maybe_unused
#endif

/*
 * Out of line, because the array would put a stack canary into the instrumented
 * function. @id comes third, where the handler wants it.
 */
#define __MARKER_HELPER(n, values, ...)							\
__marker_helper long __marker_call##n(struct marker_site *site, u64 a, long id, ##__VA_ARGS__) \
{											\
	const u64 args[] = { __marker_unwrap values };					\
											\
	return __marker_fire(site, args, id);						\
}

#define __marker_unwrap(...) __VA_ARGS__

__marker_helper long __marker_call0(struct marker_site *site, long id)
{
	return __marker_fire(site, NULL, id);
}

__MARKER_HELPER(1, (a))
__MARKER_HELPER(2, (a, b), u64 b)
__MARKER_HELPER(3, (a, b, c), u64 b, u64 c)
__MARKER_HELPER(4, (a, b, c, d), u64 b, u64 c, u64 d)
__MARKER_HELPER(5, (a, b, c, d, e), u64 b, u64 c, u64 d, u64 e)
__MARKER_HELPER(6, (a, b, c, d, e, f), u64 b, u64 c, u64 d, u64 e, u64 f)
__MARKER_HELPER(7, (a, b, c, d, e, f, g), u64 b, u64 c, u64 d, u64 e, u64 f, u64 g)
__MARKER_HELPER(8, (a, b, c, d, e, f, g, h), u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, u64 h)

static __always_inline long __marker_call(struct marker_site *site, long id, int nargs, u64 a,
					  u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, u64 h)
{
	switch (nargs) {
	case 0: return __marker_call0(site, id);
	case 1: return __marker_call1(site, a, id);
	case 2: return __marker_call2(site, a, id, b);
	case 3: return __marker_call3(site, a, id, b, c);
	case 4: return __marker_call4(site, a, id, b, c, d);
	case 5: return __marker_call5(site, a, id, b, c, d, e);
	case 6: return __marker_call6(site, a, id, b, c, d, e, f);
	case 7: return __marker_call7(site, a, id, b, c, d, e, f, g);
	default: return __marker_call8(site, a, id, b, c, d, e, f, g, h);
	}
}

#ifdef CONFIG_HAVE_ARCH_PREL32_RELOCATIONS
#define __MARKER_ENTRY ".balign 4\n.long %c0 - .\n"
#else
#define __MARKER_ENTRY ".balign 8\n.quad %c0\n"
#endif

/* Define and list the site. Inlining may list it again; dead code does not list it at all. */
#define __marker_define(site, _kind, _keyed, _name, text, _first, ...)			\
	static struct marker_site site __aligned(8) = {					\
		.tp.name = MARKER_LAYOUT KBUILD_MODNAME ":" KBUILD_BASENAME ":"		\
			   __stringify(__COUNTER__) ":" _name "\0" text "\0"		\
			   __marker_format(__VA_ARGS__, 0),				\
		.fire = __marker_idle,							\
		.file = __FILE__,							\
		.line = __LINE__,							\
		.kind = _kind,								\
		.keyed = _keyed,							\
		.nargs = __marker_nargs(__VA_ARGS__),					\
		.first = _first,							\
	};										\
	asm_inline volatile(".pushsection __tracepoints_ptrs, \"a\"\n"			\
			    __MARKER_ENTRY ".popsection" : : "i" (&site))

#define __marker_armed(site) static_branch_unlikely((struct static_key_false *)&(site).tp.key)

#else /* compiled out: the same checks, and no code */

static inline long __marker_call(struct marker_site *site, long id, int nargs, ...)
{
	return 0;
}

#define __marker_call0(site, id) __marker_call(site, id, 0)
#define __marker_define(site, ...) static struct marker_site site
#define __marker_armed(site) false

#endif

#define __marker_words(skip, a, b, c, d, e, f, g, h, ...)				\
	__marker_word(a), __marker_word(b), __marker_word(c), __marker_word(d),		\
	__marker_word(e), __marker_word(f), __marker_word(g), __marker_word(h)
#define __marker_all_words(...) __marker_words(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define __marker_later_words_(format, ...) __marker_all_words(__VA_ARGS__)
#define __marker_later_words(...) __marker_later_words_(__VA_ARGS__, 0)

#define __marker(kind, keyed, name, step, id, ...) ({					\
	long __marker_result = 0;							\
	__marker_define(__marker_site, kind, keyed, name, step, 0, __VA_ARGS__);	\
	__marker_check(name, __marker_nargs(__VA_ARGS__), __VA_ARGS__);			\
	if (__marker_armed(__marker_site))						\
		__marker_result = __marker_call(&__marker_site, (long)(id),		\
						__marker_nargs(__VA_ARGS__),		\
						__marker_all_words(__VA_ARGS__));	\
	__marker_result;								\
})

/* The site itself stores the cookie, so its address never escapes and it can stay in a register. */
#define __marker_plain(name, text, ...) do {						\
	const enum marker_kind __marker_kind =						\
		__marker_plain_kind(name, text, __marker_first_type(__VA_ARGS__));	\
	const int __marker_n = __marker_nargs(__VA_ARGS__) - (__marker_kind != MARKER_EVENT); \
	long *__marker_out = NULL;							\
	long __marker_id = 0;								\
	__marker_define(__marker_site, MARKER_EVENT, false, name, text,			\
			__marker_first_type(__VA_ARGS__), __VA_ARGS__);			\
	__marker_check(name, __marker_n, __VA_ARGS__);					\
	if (!__marker_armed(__marker_site))						\
		break;									\
	if (__marker_kind == MARKER_EVENT) {						\
		__marker_call(&__marker_site, 0, __marker_n, __marker_all_words(__VA_ARGS__)); \
		break;									\
	}										\
	if (__marker_kind == MARKER_START) {						\
		__marker_out = __marker_as_out(__marker_first(__VA_ARGS__, 0));		\
	} else {									\
		__marker_id = (long)__marker_word(__marker_first(__VA_ARGS__, 0));	\
		/* Unset if the start was off; the compiler must not exploit that. */	\
		OPTIMIZER_HIDE_VAR(__marker_id);					\
	}										\
	__marker_id = __marker_call(&__marker_site, __marker_id, __marker_n,		\
				    __marker_later_words(__VA_ARGS__));			\
	if (__marker_out)								\
		*__marker_out = __marker_id;						\
} while (0)

struct __marker_scope {
	struct marker_site *end;
	long cookie;
};

static __always_inline void __marker_leave_scope(const struct __marker_scope *scope)
{
	if (unlikely(scope->cookie))
		__marker_call0(scope->end, scope->cookie);
}

#if defined(__clang__) || defined(__CHECKER__)
#define __marker_forbid_goto(id)
#else
/* gcc lets a goto skip a cleanup variable, but not a variably modified type. */
#define __marker_forbid_goto(id)							\
	_Pragma("GCC diagnostic ignored \"-Wvla\"")					\
	typedef char __PASTE(goto_must_not_skip_trace_mark_scope_, id)[(int){ 1 }] __maybe_unused;
#endif

#define __marker_scope(id, name, ...)							\
	_Pragma("GCC diagnostic push")							\
	_Pragma("GCC diagnostic ignored \"-Wdeclaration-after-statement\"")		\
	__marker_forbid_goto(id)							\
	_Pragma("GCC diagnostic pop")							\
	struct __marker_scope __PASTE(__marker_scope_, id)				\
	__attribute__((__cleanup__(__marker_leave_scope), __unused__)) = {		\
		.end = ({								\
			__marker_define(__marker_site, MARKER_END, false, name, "", 0,	\
					MARK_NOARGS);					\
			&__marker_site;							\
		}),									\
		.cookie = __marker(MARKER_START, false, name, "", 0, __VA_ARGS__),	\
	}

#endif /* _LINUX_MARKER_H */
