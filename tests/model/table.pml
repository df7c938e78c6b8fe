/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The slot protocol of kernel/table.h and kernel/interval.c, for spin.
 *
 * A task and an interrupt start intervals on one CPU, and another CPU steps,
 * ends or cancels with any cookie that it has seen, stale ones too. The
 * interrupt runs as a peer, which allows more than really happens. Memory is
 * sequentially consistent: this checks the protocol, not its barriers.
 *
 * Each NO_* macro takes out one safeguard, and must make spin find an error.
 */
#define SLOTS		3
#define GENERATION	4
#define BUSY		64
#define HANDED		128
#define FREE		255
#define GAVE_UP		3	/* a verdict that is no cookie */
#define slot(cookie)	((cookie) & 3)

#ifdef NO_GENERATION
#define successor(cookie)	(cookie)
#else
#define successor(cookie)	((cookie) + GENERATION)
#endif

byte state[SLOTS] = FREE, next[SLOTS], id[SLOTS], free_list, returned;

/* Only for the assertions. */
bool taken[SLOTS], in_callback[SLOTS];
byte starter[SLOTS], issued[3], finished[3], done;

#define racy_cmpxchg(word, old, new, ok)	ok = (word == (old)); if :: ok -> word = new :: else fi
#define cmpxchg(word, old, new, ok)		atomic { racy_cmpxchg(word, old, new, ok) }

#ifdef NO_LIST_CMPXCHG
#define list_cmpxchg	racy_cmpxchg
#else
#define list_cmpxchg	cmpxchg
#endif
#ifdef NO_CLAIM_CMPXCHG
#define claim_cmpxchg	racy_cmpxchg
#else
#define claim_cmpxchg	cmpxchg
#endif

inline pop(list, cookie)
{
	do
	:: cookie = list;
	   if
	   :: !cookie -> break
	   :: else
	   fi;
	   seen = next[slot(cookie)];
	   list_cmpxchg(list, cookie, seen, ok);
	   if
	   :: ok -> break
	   :: else
	   fi
	od
}

/* The other CPU would take a note from its own table; here it finds none. */
inline take(cookie)
{
	cookie = 0;
	if
	:: home -> pop(free_list, cookie)
	:: else
	fi;
	if
	:: home && !cookie -> pop(returned, cookie)
	:: else
	fi;
	atomic {
		if
		:: cookie -> assert(!taken[slot(cookie)]);
			     taken[slot(cookie)] = true;
			     id[slot(cookie)] = cookie
		:: else
		fi;
		seen = 0
	}
}

inline push(list, at)
{
	do
	:: seen = list;
	   next[at] = seen;
	   list_cmpxchg(list, seen, successor(id[at]), ok);
	   if
	   :: ok -> seen = 0; break
	   :: else
	   fi
	od
}

inline give_back(at)
{
	atomic {
		assert(taken[at]);
		taken[at] = false
	};
	if
	:: home -> push(free_list, at)
	:: else -> push(returned, at)
	fi
}

/* A probe is called for the interval that the caller means, and alone. */
inline callback(cookie, who)
{
	atomic {
		assert(taken[slot(cookie)] && starter[slot(cookie)] == who);
		assert(!in_callback[slot(cookie)]);
		in_callback[slot(cookie)] = true
	};
	in_callback[slot(cookie)] = false
}

inline finish(cookie, who)
{
	callback(cookie, who);
	finished[who]++;
	give_back(slot(cookie))
}

inline step(cookie, who)
{
	cmpxchg(state[slot(cookie)], cookie, cookie | BUSY, ok);
	if
	:: ok -> callback(cookie, who);
		 atomic {
			note = state[slot(cookie)];
			state[slot(cookie)] = (note == (cookie | BUSY) -> (cookie) : note)
		 };
		 if
		 :: note & HANDED -> state[slot(cookie)] = FREE;
				     finish(cookie, who);
				     if
				     :: note != (GAVE_UP | HANDED) -> give_back(slot(note))
				     :: else
				     fi
		 :: else
		 fi;
		 note = 0
	:: else
	fi
}

/* With no note, this is also a cancel or a restart. */
inline end(cookie, who)
{
	do
	:: claim_cmpxchg(state[slot(cookie)], cookie, FREE, ok);
	   if
	   :: ok -> finish(cookie, who); break
	   :: else
	   fi;
	   if
	   :: (state[slot(cookie)] & ~BUSY) != cookie -> break
	   :: else
	   fi;
	   take(note);
	   cmpxchg(state[slot(cookie)], (cookie | BUSY), (note -> (note) : GAVE_UP) | HANDED, ok);
	   if
	   :: ok -> break
	   :: !ok && note -> give_back(slot(note))
	   :: else
	   fi
	od;
	note = 0
}

proctype at_home(byte me)
{
	bool home = true, ok;
	byte cookie, seen, note;

	take(cookie);
	assert(cookie);
	starter[slot(cookie)] = me;
	state[slot(cookie)] = cookie;
	issued[me] = cookie;
	if
	:: step(cookie, me)
	:: skip
	fi;
	end(cookie, me);
	done++
}

proctype elsewhere()
{
	bool home = false, ok;
	byte cookie, seen, note, who, round;

	for (round : 1 .. 2) {
		if
		:: issued[1] -> who = 1
		:: issued[2] -> who = 2
		fi;
		cookie = issued[who];
		if
		:: step(cookie, who)
		:: end(cookie, who)
		fi
	};
	done++
}

inline count_list(list)
{
	cookie = list;
	do
	:: cookie -> listed++; assert(listed <= SLOTS); cookie = next[slot(cookie)]
	:: else -> break
	od
}

init
{
	byte cookie, listed;

	atomic {
		free_list = GENERATION;
		next[0] = GENERATION + 1;
		next[1] = GENERATION + 2;
		run at_home(1);
		run at_home(2);
		run elsewhere()
	};
	atomic {
		done == 3;
		assert(finished[1] == 1 && finished[2] == 1);
		count_list(free_list);
		count_list(returned);
		assert(listed == SLOTS)
	}
}
